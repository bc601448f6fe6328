/* Random types, constants and events go through jfr-writer and must come back from the reader. */
#include "reader/arena.h"
#include "reader/value.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <jfr/writer.h>
#include <unistd.h>

enum { SEEDS = 200, STRUCTS = 5, EVENT_TYPES = 4, CHUNKS = 3, EVENTS = 40, KEYS = 6 };

static const struct jfr_type *const primitives[] = {
    &jfr_boolean, &jfr_byte,  &jfr_char,   &jfr_short,  &jfr_int,
    &jfr_long,    &jfr_float, &jfr_double, &jfr_string,
};

static const enum unit read_units[] = {
    [JFR_TIMESTAMP_TICKS] = UNIT_TIMESTAMP,
    [JFR_TIMESTAMP_EPOCH_MS] = UNIT_TIMESTAMP,
    [JFR_TIMESPAN_TICKS] = UNIT_TIMESPAN,
    [JFR_TIMESPAN_NS] = UNIT_TIMESPAN,
    [JFR_TIMESPAN_MS] = UNIT_TIMESPAN,
    [JFR_TIMESPAN_S] = UNIT_TIMESPAN,
    [JFR_BYTES] = UNIT_BYTES,
    [JFR_PERCENTAGE] = UNIT_PERCENTAGE,
    [JFR_HERTZ] = UNIT_HERTZ,
    [JFR_ADDRESS] = UNIT_ADDRESS,
};

/* The last is never defined. */
static const uint64_t keys[KEYS + 1] = {1, 127, 128, 0x100000001, INT64_MAX, UINT64_MAX, 77};

struct trial {
    GRand *random;
    struct arena arena;
    struct jfr_type types[STRUCTS + EVENT_TYPES];
    const struct jfr_value *constants[STRUCTS][KEYS];
    struct {
        const struct jfr_type *type;
        const struct jfr_value *values;
    } events[CHUNKS][EVENTS];
};

static int below(const struct trial *trial, int bound)
{
    return g_rand_int_range(trial->random, 0, bound);
}

static uint64_t random_bits(const struct trial *trial)
{
    uint64_t bits = (uint64_t)g_rand_int(trial->random) << 32 | g_rand_int(trial->random);
    bits >>= below(trial, 64);
    return below(trial, 4) ? bits : ~bits;
}

static const char *numbered_name(struct trial *trial, const char *stem, int number)
{
    g_autofree char *name = g_strdup_printf("%s%d", stem, number);
    return arena_copy(&trial->arena, name, strlen(name));
}

/* Structs are inline only in later ones, but any may refer to any through a pool. */
static struct jfr_field random_field(struct trial *trial, int type_index, int number)
{
    struct jfr_field field = {numbered_name(trial, "field", number),
                              primitives[below(trial, G_N_ELEMENTS(primitives))],
                              numbered_name(trial, "Label ", below(trial, 9))};
    int choice = below(trial, 6);
    field.array = below(trial, 4) == 0;
    field.pooled = choice == 0;
    if (field.pooled)
        field.type = &trial->types[below(trial, STRUCTS)];
    else if (choice == 1 && type_index > 0)
        field.type = &trial->types[below(trial, MIN(type_index, STRUCTS))];
    if (field.type == &jfr_long)
        field.unit = below(trial, G_N_ELEMENTS(read_units));
    field.is_unsigned =
        field.type->kind >= JFR_BYTE && field.type->kind <= JFR_LONG && below(trial, 2);
    return field;
}

static void make_types(struct trial *trial)
{
    for (int i = 0; i < STRUCTS + EVENT_TYPES; i++) {
        size_t count = 1 + below(trial, 6);
        struct jfr_field *fields = arena_new(&trial->arena, struct jfr_field, count);
        for (size_t j = 0; j < count; j++)
            fields[j] = random_field(trial, i, j);
        if (i >= STRUCTS)
            fields[0] = (struct jfr_field){"startTime", &jfr_long, .unit = JFR_TIMESTAMP_TICKS};
        trial->types[i] = (struct jfr_type){
            .id = JFR_FIRST_TYPE_ID + i + 100 * (uint64_t)(1 << below(trial, 24)),
            .name = numbered_name(trial, "test.Type", i),
            .kind = i < STRUCTS ? JFR_STRUCT : JFR_EVENT,
            .fields = fields,
            .field_count = count,
        };
    }
}

static struct jfr_value random_text(struct trial *trial)
{
    static const gunichar limits[] = {0x80, 0x800, 0xd800, 0x110000};
    if (below(trial, 6) == 0)
        return (struct jfr_value){0};
    g_autoptr(GString) text = g_string_new(NULL);
    gunichar limit = limits[below(trial, G_N_ELEMENTS(limits))];
    for (int length = below(trial, 1 << below(trial, 8)); length > 0; length--) {
        gunichar c = below(trial, limit);
        g_string_append_unichar(text, g_unichar_validate(c) ? c : 0);
    }
    return (struct jfr_value){.length = text->len,
                              .text = arena_copy(&trial->arena, text->str, text->len)};
}

static const struct jfr_value *random_fields(struct trial *trial, const struct jfr_type *type);

static struct jfr_value random_item(struct trial *trial, const struct jfr_field *field)
{
    uint64_t bits = random_bits(trial);
    int spare_bits = 0;
    switch (field->pooled ? JFR_EVENT : field->type->kind) {
    case JFR_EVENT:
        return (struct jfr_value){.key = keys[below(trial, KEYS + 1)]};
    case JFR_STRUCT:
        return (struct jfr_value){.items = random_fields(trial, field->type)};
    case JFR_STRING:
        return random_text(trial);
    case JFR_FLOAT:
        return (struct jfr_value){.real = (float)((int64_t)bits / 1e9)};
    case JFR_DOUBLE:
        return (struct jfr_value){.real = (int64_t)bits / 1e9};
    case JFR_BOOLEAN:
        return (struct jfr_value){.key = bits & 1};
    case JFR_CHAR:
        return (struct jfr_value){.key = bits & 0xffff};
    default:
        spare_bits = field->type == &jfr_byte    ? 56
                     : field->type == &jfr_short ? 48
                     : field->type == &jfr_int   ? 32
                                                 : 0;
    }
    bits <<= spare_bits;
    return (struct jfr_value){.integer = field->is_unsigned ? (int64_t)(bits >> spare_bits)
                                                            : (int64_t)bits >> spare_bits};
}

static const struct jfr_value *random_fields(struct trial *trial, const struct jfr_type *type)
{
    struct jfr_value *values = arena_new(&trial->arena, struct jfr_value, type->field_count);
    for (size_t i = 0; type->fields && i < type->field_count; i++) {
        const struct jfr_field *field = &type->fields[i];
        size_t count = !field->array ? 1 : below(trial, field->type->fields ? 4 : 24);
        struct jfr_value *items = arena_new(&trial->arena, struct jfr_value, count);
        for (size_t j = 0; j < count; j++)
            items[j] = random_item(trial, field);
        values[i] = field->array ? (struct jfr_value){.length = count, .items = items} : items[0];
    }
    return values;
}

static void write_chunk(struct trial *trial, struct jfr_writer *writer, int chunk)
{
    for (int i = 0; i < EVENTS; i++) {
        const struct jfr_type *type = &trial->types[STRUCTS + below(trial, EVENT_TYPES)];
        trial->events[chunk][i].type = type;
        trial->events[chunk][i].values = random_fields(trial, type);
        jfr_writer_add_event(writer, type, trial->events[chunk][i].values);
        if (i < STRUCTS * KEYS)
            jfr_writer_add_constant(writer, &trial->types[i / KEYS], keys[i % KEYS],
                                    trial->constants[i / KEYS][i % KEYS]);
        if (below(trial, 8) == 0)
            jfr_writer_flush(writer, chunk * EVENTS + i);
    }
}

static void write_file(struct trial *trial, int fd)
{
    for (int i = 0; i < STRUCTS * KEYS; i++)
        trial->constants[i / KEYS][i % KEYS] = random_fields(trial, &trial->types[i / KEYS]);
    struct jfr_writer_options options = {.clock = {1700000000000000000, 0, 1000000000},
                                         .lz4 = below(trial, 3) == 0};
    struct jfr_writer *writer;
    cr_assert_eq(jfr_writer_open(fd, &options, &writer), 0);
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        if (chunk > 0)
            jfr_writer_rotate(writer, chunk * EVENTS);
        write_chunk(trial, writer, chunk);
    }
    cr_assert_eq(jfr_writer_close(writer, CHUNKS * EVENTS), 0);
    jfr_writer_free(writer);
}

static bool same_field(const struct jfr_field *field, const struct jfr_value *written,
                       const struct value *read);

static bool same_struct(const struct jfr_type *type, const struct jfr_value *written,
                        const struct value *read)
{
    struct members members = value_members(read);
    bool same = read->kind == VALUE_STRUCT && members.count == type->field_count;
    for (struct value member; same && members_next_raw(&members, &member); written++)
        same = same_field(&type->fields[members.next - 1], written, &member);
    return same;
}

static bool same_item(const struct jfr_field *field, const struct jfr_value *written,
                      const struct value *read)
{
    if (field->pooled)
        return read->kind == VALUE_KEY && read->key == written->key;
    if (field->type->kind == JFR_STRUCT)
        return same_struct(field->type, written->items, read);
    if (field->type->kind == JFR_FLOAT || field->type->kind == JFR_DOUBLE)
        return value_real(read) == written->real;
    if (field->type->kind != JFR_STRING)
        return value_integer(read) == written->integer;
    g_autoptr(GString) scratch = g_string_new(NULL);
    struct text text = value_text(read, scratch);
    if (!written->text || !text.data)
        return !written->text && read->kind == VALUE_NULL;
    return text.length == written->length && memcmp(text.data, written->text, text.length) == 0;
}

static bool same_field(const struct jfr_field *field, const struct jfr_value *written,
                       const struct value *read)
{
    if (!g_str_equal(read->field->name, field->name) ||
        !g_str_equal(read->type->name, field->type->name) ||
        g_strcmp0(read->field->label, field->label) != 0 ||
        read->field->unit != read_units[field->unit])
        return false;
    if (!field->array)
        return same_item(field, written, read);
    struct members items = value_members(read);
    bool same = read->kind == VALUE_ARRAY && items.count == written->length;
    for (struct value item; same && members_next_raw(&items, &item);)
        same = same_item(field, &written->items[items.next - 1], &item);
    return same;
}

static bool same_chunk(const struct trial *trial, struct chunk *chunk)
{
    bool same = true;
    struct event event;
    chunk_want_all(chunk);
    for (int i = 0; i < EVENTS && same; i++) {
        const struct jfr_type *type = trial->events[chunk_index(chunk)][i].type;
        same = chunk_next(chunk, &event) && g_str_equal(event.type->name, type->name) &&
               event.type->field_count == type->field_count;
        for (size_t j = 0; j < type->field_count && same; j++) {
            struct value value = event_raw(&event, &event.type->fields[j]);
            same = same_field(&type->fields[j], &trial->events[chunk_index(chunk)][i].values[j],
                              &value);
        }
    }
    for (int i = 0; i < STRUCTS && same; i++) {
        const struct type *type = schema_find(chunk_schema(chunk), trial->types[i].name);
        same = type && chunk_constant(chunk, type, keys[KEYS]).kind == VALUE_NULL;
        for (int j = 0; j < KEYS && same; j++) {
            struct value value = chunk_constant(chunk, type, keys[j]);
            same = same_struct(&trial->types[i], trial->constants[i][j], &value);
        }
    }
    return same && !chunk_next(chunk, &event);
}

Test(round_trip, the_reader_gives_back_what_the_writer_took)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        struct trial trial = {g_rand_new_with_seed(seed)};
        g_autofree char *path = NULL;
        int fd = g_file_open_tmp(NULL, &path, NULL);
        make_types(&trial);
        write_file(&trial, fd);
        close(fd);

        struct recording *recording =
            recording_open((const char *[]){path, NULL}, false, NULL, NULL);
        g_unlink(path);
        cr_assert(recording && recording_chunk_count(recording) == CHUNKS, "seed %d", seed);
        for (int i = 0; i < CHUNKS; i++) {
            struct chunk *chunk = chunk_open(recording, i);
            cr_assert(same_chunk(&trial, chunk), "seed %d, chunk %d", seed, i);
            chunk_close(chunk);
        }
        g_auto(GStrv) damage = recording_damage(recording);
        cr_assert_null(damage[0], "seed %d: %s", seed, damage[0]);
        recording_close(recording);
        arena_clear(&trial.arena);
        g_rand_free(trial.random);
    }
}
