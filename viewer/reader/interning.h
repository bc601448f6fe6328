/* Gives equal byte strings equal ids. Adding takes a lock; looking an id up does not. */
#ifndef READER_INTERNING_H
#define READER_INTERNING_H

#include <stddef.h>
#include <stdint.h>

enum table {
    TABLE_WORDS,
    TABLE_CLASSES,
    TABLE_METHODS,
    TABLE_FRAMES,
    TABLE_STACKS,
    TABLE_THREADS,
    TABLE_COUNT
};

struct symbols;

struct symbols *symbols_new(void);
void symbols_free(struct symbols *symbols);

/* Ids start at 1. A struct used as `bytes` must have its padding zeroed. In TABLE_STACKS, `bytes`
 * is frame ids and then whether the stack is truncated, all uint32_t. */
uint32_t symbols_intern(struct symbols *symbols, enum table table, const void *bytes, size_t size);

/* The bytes followed by a NUL, or in TABLE_STACKS a struct stack. */
const void *symbols_get(const struct symbols *symbols, enum table table, uint32_t id);

#endif
