/* A class file's constant pool. Entries are only ever added, so existing indexes stay valid. */
#ifndef CLASSFILE_POOL_H
#define CLASSFILE_POOL_H

#include "classfile/bytes.h"

enum pool_tag {
    POOL_UTF8 = 1,
    POOL_LONG = 5,
    POOL_DOUBLE = 6,
    POOL_CLASS = 7,
    POOL_FIELD = 9,
    POOL_METHOD = 10,
    POOL_NAME_AND_TYPE = 12,
};

enum { POOL_RECENT_CLASSES = 256 };

struct pool {
    struct input original;
    uint32_t *offsets; /* of each original entry */
    uint32_t original_count, count;
    struct output added;
    struct recent_class {
        struct input name;
        uint16_t index;
    } recent[POOL_RECENT_CLASSES];
};

struct member {
    struct input holder, name, descriptor;
};

/* Free the pool whether or not this succeeds. */
bool pool_read(struct pool *pool, struct input *input);
void pool_write(const struct pool *pool, struct output *output);
void pool_free(struct pool *pool);

/* These read original entries, and give failed inputs for a wrong index or tag. */
struct input pool_text(const struct pool *pool, uint32_t index);
struct input pool_class_name(const struct pool *pool, uint32_t index);
struct member pool_method(const struct pool *pool, uint32_t index);

/* The index of an original reference to such a method of any class, or 0. */
uint16_t pool_find_method(const struct pool *pool, const char *name, const char *descriptor);

/* A pool that overflows fails in pool_write. Class names must outlive the pool. */
uint16_t pool_add_text(struct pool *pool, struct input text);
uint16_t pool_add_class(struct pool *pool, struct input name);
uint16_t pool_add_member(struct pool *pool, enum pool_tag tag, const char *holder, const char *name,
                         const char *descriptor);

#endif
