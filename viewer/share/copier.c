#include "share/copier.h"

#include "share/key_map.h"

#include <obstack.h>
#include <string.h>
#include <xxhash.h>

#define obstack_chunk_alloc g_malloc
#define obstack_chunk_free g_free

/* Beyond so many, a field's texts are taken to be all different, and are not pooled. */
enum { MAX_POOLED_TEXTS = 1 << 12 };

enum { MAX_FLAT_FIELDS = 8 };

/* One type's constants under one rule: a symbol may be a class's name and a module's location. */
struct pool {
    struct rule *rule;
    struct key_map keys;
    struct key_map texts; /* by their hash: texts that stood in events, and were replaced */
    struct pool *next;
};

/* A constant that has its new key, but is not written yet. */
struct pending {
    const struct type *type;
    uint64_t key;
    struct rule *rule;
    uint64_t new_key;
};

struct copier {
    struct copier_options options;
    struct pool **pools; /* by type */
    GArray *pending;
    struct obstack values;
    bool in_constant;
    GString *decoded;
    GString *redacted;
};

struct copier *copier_new(const struct copier_options *options)
{
    struct copier *copier = g_new0(struct copier, 1);
    copier->options = *options;
    copier->pools = g_new0(struct pool *, chunk_schema(options->chunk)->type_count);
    copier->pending = g_array_new(false, false, sizeof(struct pending));
    obstack_init(&copier->values);
    copier->decoded = g_string_new(NULL);
    copier->redacted = g_string_new(NULL);
    return copier;
}

void copier_free(struct copier *copier)
{
    for (uint32_t i = 0; i < chunk_schema(copier->options.chunk)->type_count; i++) {
        while (copier->pools[i]) {
            g_autofree struct pool *pool = copier->pools[i];
            copier->pools[i] = pool->next;
            g_free(pool->keys.slots);
            g_free(pool->texts.slots);
        }
    }
    g_free(copier->pools);
    g_string_free(copier->redacted, true);
    g_string_free(copier->decoded, true);
    obstack_free(&copier->values, NULL);
    g_array_unref(copier->pending);
    g_free(copier);
}

static inline struct pool *pool_of(struct copier *copier, const struct type *type,
                                   struct rule *rule)
{
    struct pool **link = &copier->pools[type->index];
    while (*link && (*link)->rule != rule)
        link = &(*link)->next;
    if (!*link)
        *link = g_memdup2(&(struct pool){rule}, sizeof **link);
    return *link;
}

static uint64_t next_key(const struct copier *copier)
{
    return *copier->options.last_key +=
           recording_chunk_count(chunk_recording(copier->options.chunk));
}

G_GNUC_NO_INLINE static uint64_t add_key(struct copier *copier, const struct type *type,
                                         uint64_t key, struct pool *pool)
{
    uint64_t new_key =
        chunk_constant(copier->options.chunk, type, key).kind == VALUE_NULL ? 0 : next_key(copier);
    if (new_key)
        g_array_append_vals(copier->pending, &(struct pending){type, key, pool->rule, new_key}, 1);
    key_map_add(&pool->keys, key, new_key);
    return new_key;
}

static inline uint64_t copy_key(struct copier *copier, const struct type *type, uint64_t key,
                                struct rule *rule)
{
    struct pool *pool = pool_of(copier, type, rule);
    uint64_t new_key;
    return key_map_find(&pool->keys, key, &new_key) ? new_key : add_key(copier, type, key, pool);
}

/* glibc's macro aligns a pointer by adding it to NULL. */
__attribute__((no_sanitize("pointer-overflow"))) static struct jfr_value *
new_values(struct copier *copier, size_t count)
{
    size_t size = count * sizeof(struct jfr_value);
    if (size > INT_MAX / 2) /* obstack's sizes are ints */
        g_error("a value of %zu items is too large to copy", count);
    return obstack_alloc(&copier->values, (int)size);
}

int64_t clock_ticks_at(const struct clock *clock, int64_t time_ns)
{
    __int128_t ticks = ((__int128_t)time_ns - clock->start_ns) * clock->ticks_per_second;
    return (int64_t)(clock->start_ticks + ticks / 1000000000);
}

static int64_t copy_integer(const struct copier *copier, const struct value *value)
{
    const struct clock *clock = copier->options.clock;
    const struct field *field = value->field;
    if (!clock || !field || field->unit_ns != 0 || value->integer == INT64_MIN ||
        value->integer == INT64_MAX)
        return value->integer;
    if (field->unit == UNIT_TIMESTAMP)
        return clock_ticks_at(clock, value_time_ns(value));
    if (field->unit == UNIT_TIMESPAN)
        return clock_ticks_at(&(struct clock){.ticks_per_second = clock->ticks_per_second},
                              value_span_ns(value));
    return value->integer;
}

/* A placeholder is longer than most texts, so events refer to it by key. */
static struct jfr_value redact_event_text(struct copier *copier, const struct type *type,
                                          struct text text, struct rule *rule)
{
    struct key_map *texts = &pool_of(copier, type, rule)->texts;
    uint64_t hash = XXH3_64bits(text.data, text.length);
    uint64_t key;
    if (key_map_find(texts, hash, &key))
        return (struct jfr_value){.key = key};
    struct text left = redaction_apply(copier->options.redaction, rule, text, copier->redacted);
    struct jfr_value value = {.length = left.length, .text = left.data};
    if (texts->count == MAX_POOLED_TEXTS ||
        (left.length == text.length && memcmp(left.data, text.data, text.length) == 0))
        return value;
    key = next_key(copier);
    key_map_add(texts, hash, key);
    jfr_writer_add_constant(copier->options.writer, &jfr_string, key, &value);
    return (struct jfr_value){.key = key};
}

static struct jfr_value copy_text(struct copier *copier, const struct value *value,
                                  struct rule *rule)
{
    struct redaction *redaction = copier->options.redaction;
    struct text text = value_text(value, copier->decoded);
    if (redaction && copier->in_constant)
        text = redaction_apply(redaction, rule, text, copier->redacted);
    struct jfr_value copied = redaction && !copier->in_constant && text.length
                                  ? redact_event_text(copier, value->type, text, rule)
                                  : (struct jfr_value){.length = text.length, .text = text.data};
    if (copied.text == copier->decoded->str || copied.text == copier->redacted->str)
        copied.text = memcpy(new_values(copier, copied.length / sizeof copied + 1), copied.text,
                             copied.length);
    return copied;
}

static struct jfr_value copy(struct copier *copier, const struct value *value, struct rule *rule);

static struct jfr_value copy_struct(struct copier *copier, const struct value *value,
                                    struct rule *rule)
{
    const struct type_layout *layout = &copier->options.types[value->type->index];
    size_t count = layout->written->field_count;
    struct jfr_value *items = memset(new_values(copier, count), 0, count * sizeof *items);
    struct members members = value_members(value);
    struct value member;
    for (const struct field_layout *field = layout->fields; members_next_raw(&members, &member);
         field++)
        items[field->place] = copy(copier, &member, layout->is_wrapper ? rule : field->rule);
    return (struct jfr_value){.items = items};
}

static const struct type *unwrapped(const struct copier *copier, const struct type *type)
{
    enum { MAX_WRAPPERS = 8 };
    for (int i = 0; i < MAX_WRAPPERS && copier->options.types[type->index].is_wrapper; i++)
        type = type->fields[0].type;
    return type;
}

/* Bytes and chars may spell anything, so they are redacted as one text. */
static struct jfr_value redact_array(struct copier *copier, const struct value *array,
                                     struct rule *rule)
{
    if (!jfr_primitive(array->type->kind))
        return (struct jfr_value){0};
    GString *bytes = g_string_truncate(copier->decoded, 0);
    struct members members = value_members(array);
    for (struct value item; members_next(&members, &item);) {
        if (array->type->kind == JFR_CHAR)
            g_string_append_unichar(bytes, (gunichar)value_integer(&item));
        else
            g_string_append_c(bytes, (char)value_integer(&item));
    }
    g_autofree char *valid = NULL;
    struct text text = {bytes->str, bytes->len};
    if (array->type->kind == JFR_CHAR && !g_utf8_validate_len(text.data, text.length, NULL)) {
        valid = g_utf8_make_valid(text.data, (gssize)text.length);
        text = (struct text){valid, strlen(valid)};
    }
    text = redaction_apply(copier->options.redaction, rule, text, copier->redacted);

    struct jfr_value *items = new_values(copier, text.length);
    size_t count = 0;
    for (const char *at = text.data; at < text.data + text.length; count++) {
        bool is_char = array->type->kind == JFR_CHAR;
        items[count] = (struct jfr_value){.integer = is_char ? g_utf8_get_char(at) : (uint8_t)*at};
        at = is_char ? g_utf8_next_char(at) : at + 1;
    }
    return (struct jfr_value){.length = count, .items = items};
}

/* Whether its fields are few, and each is a number or a key, as a stack frame's are. */
static bool is_flat(const struct copier *copier, const struct type *type)
{
    const struct type_layout *layout = &copier->options.types[type->index];
    bool flat = type->only_varints && type->field_count <= MAX_FLAT_FIELDS && !layout->is_wrapper &&
                !layout->dissolves && layout->written->field_count == type->field_count;
    for (uint32_t i = 0; flat && i < type->field_count; i++)
        flat = layout->fields[i].shortcut == SHORTCUT_INTEGER ||
               layout->fields[i].shortcut == SHORTCUT_KEY;
    return flat;
}

static struct jfr_value copy_flat_item(struct copier *copier, struct members *array)
{
    const struct type *type = array->parent.type;
    uint64_t bits[MAX_FLAT_FIELDS];
    members_next_varints(array, bits);
    struct jfr_value *items = new_values(copier, type->field_count);
    const struct field_layout *field = copier->options.types[type->index].fields;
    for (uint32_t i = 0; i < type->field_count; i++, field++)
        items[field->place] = (struct jfr_value){
            .key = field->shortcut == SHORTCUT_KEY
                       ? copy_key(copier, type->fields[i].type, bits[i], field->rule)
                       : bits[i]};
    return (struct jfr_value){.items = items};
}

static struct jfr_value copy_array(struct copier *copier, const struct value *array,
                                   struct rule *rule)
{
    enum jfr_kind kind = unwrapped(copier, array->type)->kind;
    if (copier->options.redaction && (kind == JFR_BYTE || kind == JFR_CHAR))
        return redact_array(copier, array, rule);
    struct members members = value_members(array);
    struct jfr_value *items = new_values(copier, members.count);
    size_t count = 0;
    if (!array->field->pooled && is_flat(copier, array->type))
        while (count < members.count)
            items[count++] = copy_flat_item(copier, &members);
    for (struct value item; members_next_raw(&members, &item);)
        items[count++] = copy(copier, &item, rule);
    return (struct jfr_value){.length = count, .items = items};
}

static struct jfr_value copy(struct copier *copier, const struct value *value, struct rule *rule)
{
    switch (value->kind) {
    case VALUE_KEY: {
        /* JDK 8 and 11 cannot read a pooled string inside a constant. */
        enum jfr_kind kind = value->type->kind;
        if (!jfr_primitive(kind) || (kind == JFR_STRING && !copier->in_constant))
            return (struct jfr_value){.key = copy_key(copier, value->type, value->key, rule)};
        struct value resolved = value_resolve(*value);
        return resolved.kind == VALUE_KEY ? (struct jfr_value){0} : copy(copier, &resolved, rule);
    }
    case VALUE_BOOLEAN:
    case VALUE_INTEGER:
        return (struct jfr_value){.integer = copy_integer(copier, value)};
    case VALUE_REAL:
        return (struct jfr_value){.real = value->real};
    case VALUE_STRING:
        return copy_text(copier, value, rule);
    case VALUE_STRUCT: {
        struct jfr_value copied = copy_struct(copier, value, rule);
        return copier->options.types[value->type->index].dissolves ? copied.items[0] : copied;
    }
    case VALUE_ARRAY:
        return copy_array(copier, value, rule);
    default:
        return (struct jfr_value){0};
    }
}

/* A list rather than recursion, because constants form long chains and circles. */
static void write_pending(struct copier *copier)
{
    copier->in_constant = true;
    while (copier->pending->len) {
        struct pending next =
            g_array_index(copier->pending, struct pending, copier->pending->len - 1);
        g_array_set_size(copier->pending, copier->pending->len - 1);
        const struct jfr_type *type = copier->options.types[next.type->index].written;
        struct value constant = chunk_constant(copier->options.chunk, next.type, next.key);
        struct jfr_value *value = new_values(copier, 1);
        *value = (type == &jfr_string ? copy : copy_struct)(copier, &constant, next.rule);
        jfr_writer_add_constant(copier->options.writer, type, next.new_key,
                                type == &jfr_string ? value : value->items);
        obstack_free(&copier->values, value);
    }
    copier->in_constant = false;
}

static int64_t start_value(const struct copier *copier, const struct field *field, int64_t time_ns)
{
    if (field && field->unit_ns)
        return time_ns / field->unit_ns;
    const struct clock *clock = copier->options.clock;
    return clock_ticks_at(clock ? clock : &chunk_info(copier->options.chunk)->clock, time_ns);
}

static inline struct jfr_value copy_field(struct copier *copier, const struct event *event,
                                          const struct field *field,
                                          const struct field_layout *layout)
{
    uint64_t slot = event->slots[field->index];
    struct rule *rule = layout->rule_varies
                            ? redaction_rule_for(layout->rule, event, copier->decoded)
                            : layout->rule;
    if (layout->shortcut == SHORTCUT_KEY)
        return (struct jfr_value){.key = copy_key(copier, field->type, slot, rule)};
    if (layout->shortcut == SHORTCUT_INTEGER ||
        (layout->shortcut == SHORTCUT_TICKS && !copier->options.clock))
        return (struct jfr_value){.key = slot};
    struct value value = event_raw(event, field);
    if (value.kind == VALUE_KEY && value.type->kind == JFR_STRING)
        return (struct jfr_value){.key = copy_key(copier, value.type, value.key, rule)};
    return copy(copier, &value, rule);
}

void copier_add(struct copier *copier, const struct event *event, int64_t start_ns)
{
    const struct type *type = event->type;
    const struct type_layout *layout = &copier->options.types[type->index];
    const struct type *named = NULL;
    if (layout->type_id) {
        /* JMC refuses a whole file for one setting of a type that it does not declare. */
        named = schema_find_id(chunk_schema(event->chunk), event_integer(event, layout->type_id));
        if (!named)
            return;
    }

    struct jfr_value *values = new_values(copier, layout->written->field_count);
    for (uint32_t i = 0; i < type->field_count; i++)
        values[layout->fields[i].place] =
            copy_field(copier, event, &type->fields[i], &layout->fields[i]);
    if (layout->gains_start_time || start_ns != event->start_ns)
        values[0] = (struct jfr_value){.integer = start_value(copier, type->start_time, start_ns)};
    if (named)
        values[layout->fields[layout->type_id->index].place] =
            (struct jfr_value){.key = copier->options.types[named->index].written->id};

    jfr_writer_add_event(copier->options.writer, layout->written, values);
    obstack_free(&copier->values, values);
    if (copier->pending->len)
        write_pending(copier);
}
