/* Many small allocations that are freed together. All zeros is an empty arena. */
#ifndef READER_ARENA_H
#define READER_ARENA_H

#include <glib.h>

struct arena {
    GSList *blocks;
    char *spare;
    size_t spare_bytes;
};

/* Zeroed, and aligned for pointers and 64-bit numbers. Never NULL. */
void *arena_alloc(struct arena *arena, size_t size);
#define arena_new(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* Adds a NUL. */
void *arena_copy(struct arena *arena, const void *bytes, size_t size);

void arena_clear(struct arena *arena);

#endif
