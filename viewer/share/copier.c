#include "share/copier.h"

#include <obstack.h>
#include <string.h>

#define obstack_chunk_alloc g_malloc
#define obstack_chunk_free g_free

/* One constant under one rule: a symbol may be both a class's name and a module's location. */
struct copied {
    const struct type *type; /* NULL in a free slot */
    uint64_t key;
    struct rule *rule;
    uint64_t new_key;
};

struct copier {
    struct copier_options options;
    /* Open addressing, because there are several look-ups for each event. */
    struct copied *slots;
    size_t slot_count;
    size_t copied_count;
    GArray *pending; /* struct copied: have a key, but are not written yet */
    struct obstack values;
    bool in_constant;
    GString *decoded;
    GString *redacted;
};

struct copier *copier_new(const struct copier_options *options)
{
    struct copier *copier = g_new0(struct copier, 1);
    copier->options = *options;
    copier->slot_count = 1024;
    copier->slots = g_new0(struct copied, copier->slot_count);
    copier->pending = g_array_new(false, false, sizeof(struct copied));
    obstack_init(&copier->values);
    copier->decoded = g_string_new(NULL);
    copier->redacted = g_string_new(NULL);
    return copier;
}

void copier_free(struct copier *copier)
{
    g_string_free(copier->redacted, true);
    g_string_free(copier->decoded, true);
    obstack_free(&copier->values, NULL);
    g_array_unref(copier->pending);
    g_free(copier->slots);
    g_free(copier);
}

static struct copied *slot_of(const struct copier *copier, const struct copied *wanted)
{
    uint64_t hash = (wanted->key + ((uint64_t)wanted->type->index << 44)) * 0x9e3779b97f4a7c15;
    for (size_t at = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32;; at++) {
        struct copied *slot = &copier->slots[at & (copier->slot_count - 1)];
        if (!slot->type ||
            (slot->key == wanted->key && slot->type == wanted->type && slot->rule == wanted->rule))
            return slot;
    }
}

static void grow_slots(struct copier *copier)
{
    g_autofree struct copied *old = copier->slots;
    size_t old_count = copier->slot_count;
    copier->slot_count *= 2;
    copier->slots = g_new0(struct copied, copier->slot_count);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].type)
            *slot_of(copier, &old[i]) = old[i];
}

static uint64_t new_key(struct copier *copier, const struct value *value, struct rule *rule)
{
    struct copied wanted = {value->type, value->key, rule};
    struct copied *slot = slot_of(copier, &wanted);
    if (slot->type)
        return slot->new_key;

    copier->copied_count++;
    if (chunk_constant(copier->options.chunk, value->type, value->key).kind != VALUE_NULL) {
        wanted.new_key = *copier->options.last_key +=
            recording_chunk_count(chunk_recording(copier->options.chunk));
        g_array_append_val(copier->pending, wanted);
    }
    *slot = wanted;
    if (4 * copier->copied_count > 3 * copier->slot_count)
        grow_slots(copier);
    return wanted.new_key;
}

static struct jfr_value *new_values(struct copier *copier, size_t count)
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

static struct jfr_value copy_text(struct copier *copier, const struct value *value,
                                  struct rule *rule)
{
    struct text text = value_text(value, copier->decoded);
    if (copier->options.redaction)
        text = redaction_apply(copier->options.redaction, rule, text, copier->redacted);
    if (text.data == copier->decoded->str || text.data == copier->redacted->str)
        text.data = memcpy(new_values(copier, text.length / sizeof(struct jfr_value) + 1),
                           text.data, text.length);
    return (struct jfr_value){.length = text.length, .text = text.data};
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

static struct jfr_value copy_array(struct copier *copier, const struct value *array,
                                   struct rule *rule)
{
    enum jfr_kind kind = unwrapped(copier, array->type)->kind;
    if (copier->options.redaction && (kind == JFR_BYTE || kind == JFR_CHAR))
        return redact_array(copier, array, rule);
    struct members members = value_members(array);
    struct jfr_value *items = new_values(copier, members.count);
    size_t count = 0;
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
            return (struct jfr_value){.key = new_key(copier, value, rule)};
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
        struct copied next =
            g_array_index(copier->pending, struct copied, copier->pending->len - 1);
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
    for (uint32_t i = 0; i < type->field_count; i++) {
        const struct field_layout *field = &layout->fields[i];
        struct rule *rule = field->rule_varies
                                ? redaction_rule_for(field->rule, event, copier->decoded)
                                : field->rule;
        struct value value = event_raw(event, &type->fields[i]);
        values[field->place] = copy(copier, &value, rule);
    }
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
