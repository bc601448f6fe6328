#include "reader/arena.h"

enum { ALIGNMENT = 8, BLOCK_BYTES = 16 << 10 };

static void *add_block(struct arena *arena, size_t size)
{
    arena->blocks = g_slist_prepend(arena->blocks, g_malloc0(size));
    return arena->blocks->data;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > BLOCK_BYTES / 8)
        return add_block(arena, size);
    if (!arena->spare || size > arena->spare_bytes) {
        arena->spare = add_block(arena, BLOCK_BYTES);
        arena->spare_bytes = BLOCK_BYTES;
    }
    void *memory = arena->spare;
    arena->spare += size;
    arena->spare_bytes -= size;
    return memory;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    return memcpy(arena_alloc(arena, size + 1), bytes, size);
}

void arena_clear(struct arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (struct arena){0};
}
