#include "journal/file/carried_constants.h"

#include "hash.h"
#include "journal/file/recording_file.h"

#include <jfr/format.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* An identity takes eight bytes as a varint. Nesting comes from chains of class loaders. */
enum { IDENTITY_BYTES = 8, MAX_NESTING = 32 };

struct constant {
    const struct jfr_type *type; /* NULL in a free slot */
    uint64_t key;
    uint64_t identity;
    const uint8_t *fields;
    uint32_t size;
    uint32_t visit; /* the last walk that reached it, or ADDED */
};

#define ADDED UINT32_MAX

struct carried {
    struct jfr_writer *summary;
    /* Open addressing. A constant is there under its key, and once hashed under its identity. */
    struct constant *slots;
    size_t slot_count;
    size_t used_bytes;
    uint32_t visit;
    int nesting;
    bool failed;
};

struct walk {
    struct key_visitor visitor;
    struct carried *carried;
    const struct jfr_type *left_out;
    const uint8_t *rest; /* the bytes after the last key */
    uint64_t hash;
    size_t size_bytes;
    uint8_t *out;
};

static struct constant *slot_of(struct carried *carried, const struct jfr_type *type, uint64_t key)
{
    for (size_t at = hash_word(type->id, key) % carried->slot_count;; at++) {
        struct constant *slot = &carried->slots[at < carried->slot_count ? at : (at = 0)];
        if (!slot->type || (slot->type == type && slot->key == key))
            return slot;
    }
}

static struct span fields_of(const struct constant *constant)
{
    return (struct span){constant->fields, constant->fields + constant->size};
}

/* Counts a checkpoint's constants, and indexes them once there are slots. */
static size_t read_checkpoint(struct carried *carried, const struct type_table *types,
                              struct span in)
{
    enum { FIELDS_BEFORE_POOLS = 4 }; /* start, duration, delta, flags */
    for (int i = 0; i < FIELDS_BEFORE_POOLS; i++)
        read_back_varint(&in);
    size_t count = 0;
    for (uint64_t pools = read_back_varint(&in); pools > 0; pools--) {
        const struct jfr_type *type = type_table_get(types, read_back_varint(&in));
        if (!type)
            break;
        for (uint64_t left = read_back_varint(&in); left > 0 && in.at < in.end; left--, count++) {
            struct constant constant = {type, read_back_varint(&in), .fields = NULL};
            constant.identity = constant.key >= RECORDING_FILE_KEY_LIMIT ? constant.key : 0;
            constant.fields = in.at;
            read_back_value(&in, type, NULL);
            constant.size = (uint32_t)(in.at - constant.fields);
            if (carried->slots)
                *slot_of(carried, type, constant.key) = constant;
        }
    }
    return count;
}

static size_t read_constants(struct carried *carried, const struct type_table *types,
                             const struct jfr_dropped *dropped)
{
    struct span chunks[] = {read_back_chunk(dropped->summary, dropped->summary_bytes),
                            read_back_chunk(dropped->chunk, dropped->chunk_bytes)};
    size_t count = 0;
    uint64_t type_id;
    struct span fields;
    for (size_t i = 0; i < 2; i++)
        while (read_back_event(&chunks[i], &type_id, &fields))
            if (type_id == JFR_CHECKPOINT_ID)
                count += read_checkpoint(carried, types, fields);
    return count;
}

struct carried *carried_new(const struct type_table *types, const struct jfr_dropped *dropped,
                            struct jfr_writer *summary)
{
    struct carried *carried = calloc(1, sizeof *carried);
    if (!carried)
        return NULL;
    carried->summary = summary;
    carried->slot_count = read_constants(carried, types, dropped) * 5 / 2 + 1;
    carried->slots = calloc(carried->slot_count, sizeof *carried->slots);
    if (!carried->slots) {
        free(carried);
        return NULL;
    }
    read_constants(carried, types, dropped);
    return carried;
}

static void hash_key(struct key_visitor *visitor, const struct jfr_type *pool, uint64_t key,
                     struct span bytes)
{
    struct walk *walk = (struct walk *)visitor;
    walk->hash = hash_bytes(walk->rest, bytes.at - walk->rest, walk->hash);
    walk->hash = hash_word(walk->hash, carried_identity(walk->carried, pool, key));
    walk->rest = bytes.end;
}

uint64_t carried_hash_field(struct carried *carried, struct span *in, const struct jfr_field *field,
                            uint64_t seed)
{
    struct walk walk = {{hash_key}, carried, .rest = in->at, .hash = seed};
    read_back_field(in, field, &walk.visitor);
    return hash_bytes(walk.rest, in->at - walk.rest, walk.hash);
}

uint64_t carried_identity(struct carried *carried, const struct jfr_type *pool, uint64_t key)
{
    struct constant *constant = slot_of(carried, pool, key);
    if (!constant->type || constant->identity || constant->visit || carried->nesting >= MAX_NESTING)
        return constant->identity;

    constant->visit = 1; /* ends a cycle */
    carried->nesting++;
    struct span in = fields_of(constant);
    uint64_t hash = carried_hash_field(carried, &in, &(struct jfr_field){.type = pool}, pool->id);
    carried->nesting--;

    enum { IDENTITY_BITS = 7 * IDENTITY_BYTES };
    constant->identity = hash >> (64 - IDENTITY_BITS) | UINT64_C(1) << (IDENTITY_BITS - 1);
    struct constant *twin = slot_of(carried, pool, constant->identity);
    if (!twin->type)
        *twin = (struct constant){pool, constant->identity, constant->identity, constant->fields,
                                  constant->size};
    return constant->identity;
}

/* The constant that the summary holds for `key`, if this walk has yet to deal with it. */
static struct constant *reach(struct walk *walk, const struct jfr_type *pool, uint64_t key,
                              uint32_t visit)
{
    struct carried *carried = walk->carried;
    uint64_t identity = pool == walk->left_out ? 0 : carried_identity(carried, pool, key);
    struct constant *constant = slot_of(carried, pool, identity);
    if (!identity || constant->visit >= visit || carried->nesting >= MAX_NESTING)
        return NULL;
    constant->visit = visit;
    return constant;
}

static void walk_into(struct walk *walk, const struct constant *constant)
{
    struct span in = fields_of(constant);
    walk->carried->nesting++;
    read_back_value(&in, constant->type, &walk->visitor);
    walk->carried->nesting--;
}

static void measure_key(struct key_visitor *visitor, const struct jfr_type *pool, uint64_t key,
                        struct span bytes)
{
    struct walk *walk = (struct walk *)visitor;
    walk->size_bytes += IDENTITY_BYTES - (bytes.end - bytes.at);
    struct constant *constant = reach(walk, pool, key, walk->carried->visit);
    if (constant) {
        walk->size_bytes += IDENTITY_BYTES + constant->size;
        walk_into(walk, constant);
    }
}

static void rewrite_key(struct key_visitor *visitor, const struct jfr_type *pool, uint64_t key,
                        struct span bytes)
{
    struct walk *walk = (struct walk *)visitor;
    walk->out = mempcpy(walk->out, walk->rest, bytes.at - walk->rest);
    walk->out = jfr_put_varint(
        walk->out, pool == walk->left_out ? 0 : carried_identity(walk->carried, pool, key));
    walk->rest = bytes.end;
}

/* Adds an event, or with an `identity` a constant, with identities in place of keys. */
static void add_rewritten(const struct walk *parent, const struct jfr_type *type, uint64_t identity,
                          struct span in)
{
    struct carried *carried = parent->carried;
    size_t room = (in.end - in.at + 3) * JFR_VARINT_MAX_BYTES;
    uint8_t *start = calloc(1, room);
    if (!start) {
        carried->failed = true;
        return;
    }
    struct walk walk = {{rewrite_key}, carried, parent->left_out, .rest = in.at};
    walk.out = identity ? start : jfr_begin_event(start, start + room, type);
    read_back_value(&in, type, &walk.visitor);
    uint8_t *end = mempcpy(walk.out, walk.rest, in.at - walk.rest);
    if (identity)
        jfr_writer_add_encoded_constant(carried->summary, type, identity, start, end - start);
    else if (jfr_writer_declare(carried->summary, type) == 0)
        jfr_writer_add_encoded_events(carried->summary, start,
                                      jfr_end_event(start, end, start + room) - start);
    free(start);
}

static void add_key(struct key_visitor *visitor, const struct jfr_type *pool, uint64_t key,
                    struct span bytes)
{
    struct walk *walk = (struct walk *)visitor;
    struct constant *constant = reach(walk, pool, key, ADDED);
    if (constant) {
        walk_into(walk, constant);
        add_rewritten(walk, pool, constant->identity, fields_of(constant));
    }
}

bool carried_add_event(struct carried *carried, const struct jfr_type *type, struct span fields,
                       const struct jfr_type *left_out, size_t limit_bytes)
{
    enum { EVENT_HEAD_BYTES = 4 };
    const struct constant event = {type, .fields = fields.at, .size = fields.end - fields.at};
    struct walk walk = {{measure_key}, carried, left_out};
    walk.size_bytes = carried->used_bytes + EVENT_HEAD_BYTES + event.size;
    if (walk.size_bytes > limit_bytes)
        return false;
    carried->visit++;
    walk_into(&walk, &event);
    if (walk.size_bytes > limit_bytes)
        return false;

    carried->used_bytes = walk.size_bytes;
    walk.visitor.visit = add_key;
    walk_into(&walk, &event);
    add_rewritten(&walk, type, 0, fields);
    return true;
}

int carried_free(struct carried *carried)
{
    bool failed = carried->failed;
    free(carried->slots);
    free(carried);
    return failed ? -ENOMEM : 0;
}
