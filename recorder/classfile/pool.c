#include "classfile/pool.h"

#include <stdlib.h>
#include <string.h>

/* What follows each tag; for a text, its length. JVMS 4.4. */
static const uint8_t entry_bytes[] = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                      4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

bool pool_read(struct pool *pool, struct input *input)
{
    *pool = (struct pool){0};
    pool->count = pool->original_count = input_number(input, 2);
    pool->original = *input;
    pool->offsets = malloc((pool->count + 1) * sizeof *pool->offsets);
    if (!pool->offsets || pool->count == 0)
        return false;

    for (uint32_t i = 1; i < pool->count; i++) {
        pool->offsets[i] = pool->original.left - input->left;
        uint32_t tag = input_number(input, 1);
        if (tag >= sizeof entry_bytes || entry_bytes[tag] == 0)
            return false;
        input_take(input, tag == POOL_UTF8 ? input_number(input, 2) : entry_bytes[tag]);
        if (tag == POOL_LONG || tag == POOL_DOUBLE) {
            pool->offsets[i + 1] = pool->offsets[i];
            if (++i == pool->count)
                return false;
        }
    }
    pool->original.left -= input->left;
    return !input->failed;
}

void pool_write(const struct pool *pool, struct output *output)
{
    output_number(output, pool->count, 2);
    output_input(output, pool->original);
    output_input(output, (struct input){pool->added.bytes, pool->added.size, pool->added.failed});
}

void pool_free(struct pool *pool)
{
    free(pool->offsets);
    free(pool->added.bytes);
}

static struct input entry(const struct pool *pool, uint32_t index, enum pool_tag tag)
{
    if (index == 0 || index >= pool->original_count)
        return (struct input){.failed = true};
    struct input input = pool->original;
    input_take(&input, pool->offsets[index]);
    return input_number(&input, 1) == tag ? input : (struct input){.failed = true};
}

struct input pool_text(const struct pool *pool, uint32_t index)
{
    struct input input = entry(pool, index, POOL_UTF8);
    return input_take(&input, input_number(&input, 2));
}

struct input pool_class_name(const struct pool *pool, uint32_t index)
{
    struct input input = entry(pool, index, POOL_CLASS);
    return pool_text(pool, input_number(&input, 2));
}

struct member pool_method(const struct pool *pool, uint32_t index)
{
    struct input input = entry(pool, index, POOL_METHOD);
    struct member member = {.holder = pool_class_name(pool, input_number(&input, 2))};
    input = entry(pool, input_number(&input, 2), POOL_NAME_AND_TYPE);
    member.name = pool_text(pool, input_number(&input, 2));
    member.descriptor = pool_text(pool, input_number(&input, 2));
    return member;
}

uint16_t pool_find_method(const struct pool *pool, const char *name, const char *descriptor)
{
    for (uint32_t i = 1; i < pool->original_count; i++) {
        if (pool->original.at[pool->offsets[i]] != POOL_METHOD)
            continue;
        struct member member = pool_method(pool, i);
        if (input_equals(member.name, name) && input_equals(member.descriptor, descriptor))
            return i;
    }
    return 0;
}

static uint16_t add(struct pool *pool, enum pool_tag tag, size_t contents)
{
    output_number(&pool->added, tag, 1);
    output_number(&pool->added, contents, entry_bytes[tag]);
    return pool->count++;
}

uint16_t pool_add_text(struct pool *pool, struct input text)
{
    uint16_t index = add(pool, POOL_UTF8, text.left);
    output_input(&pool->added, text);
    return index;
}

uint16_t pool_add_class(struct pool *pool, struct input name)
{
    size_t hash = 0;
    for (size_t i = 0; i < name.left; i++)
        hash = hash * 31 + name.at[i];
    struct recent_class *recent = &pool->recent[hash % POOL_RECENT_CLASSES];
    if (!name.left || recent->name.left != name.left ||
        memcmp(recent->name.at, name.at, name.left) != 0)
        *recent = (struct recent_class){name, add(pool, POOL_CLASS, pool_add_text(pool, name))};
    return recent->index;
}

uint16_t pool_add_member(struct pool *pool, enum pool_tag tag, const char *holder, const char *name,
                         const char *descriptor)
{
    size_t holder_index = pool_add_class(pool, input_of_text(holder));
    size_t name_index = pool_add_text(pool, input_of_text(name));
    size_t descriptor_index = pool_add_text(pool, input_of_text(descriptor));
    uint16_t both = add(pool, POOL_NAME_AND_TYPE, name_index << 16 | descriptor_index);
    return add(pool, tag, holder_index << 16 | both);
}
