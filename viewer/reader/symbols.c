#include "reader/symbols.h"

#include "reader/decoding.h"
#include "reader/interning.h"
#include "reader/string_codec.h"

enum { FRAME_CACHE_BITS = 13 };

/* A chunk's stacks repeat few frames many times, so those are known by their bytes. */
struct frame_cache {
    struct cached_frame {
        uint64_t bytes[2];
        const struct type *type;
        uint32_t id;
    } frames[1 << FRAME_CACHE_BITS];
};

static uint32_t intern(const struct value *value, enum table table, const void *bytes, size_t size)
{
    return symbols_intern(value->chunk->recording->symbols, table, bytes, size);
}

static uint32_t remember(const struct value *value, uint32_t id)
{
    if (value->constant)
        value->constant->symbol = id + 1;
    return id;
}

static bool is_remembered(const struct value *value)
{
    return value->constant && value->constant->symbol;
}

static uint32_t intern_text(const struct value *value, struct text text)
{
    text = string_without_nul(text, value->chunk->scratch);
    return text.length ? intern(value, TABLE_WORDS, text.data, text.length) : 0;
}

static uint32_t value_word(const struct value *value)
{
    if (value->kind != VALUE_STRING)
        return 0;
    if (is_remembered(value))
        return value->constant->symbol - 1;
    return remember(value, intern_text(value, value_text(value, value->chunk->scratch)));
}

/* Some producers do not mark their one-field types as simple. */
static struct value unwrap(struct value value)
{
    if (value.kind == VALUE_STRUCT && value.type->field_count == 1)
        return value_member(&value, value.type->fields[0].name);
    return value;
}

static const char *member_word(const struct value *value, const char *name)
{
    struct value member = unwrap(value_member(value, name));
    return recording_word(value->chunk->recording, value_word(&member));
}

static uint32_t member_symbol(const struct value *value, const char *name, enum shape shape)
{
    struct value member = value_member(value, name);
    return member.kind == VALUE_STRUCT && member.type->shape == shape ? value_symbol(&member) : 0;
}

static uint32_t intern_class(const struct value *value)
{
    struct value name = unwrap(value_member(value, "name"));
    GString *scratch = value->chunk->scratch;
    struct text text = value_text(&name, scratch);
    if (text.data != scratch->str)
        g_string_append_len(g_string_truncate(scratch, 0), text.data, text.length);
    for (size_t i = 0; i < scratch->len; i++)
        if (scratch->str[i] == '/')
            scratch->str[i] = '.';
    uint32_t word = intern_text(value, (struct text){scratch->str, scratch->len});
    struct java_class class = {recording_word(value->chunk->recording, word)};
    return intern(value, TABLE_CLASSES, &class, sizeof class);
}

static uint32_t intern_method(const struct value *value)
{
    struct method method;
    memset(&method, 0, sizeof method);
    method.class_id = member_symbol(value, "type", SHAPE_CLASS);
    method.class_name = recording_class(value->chunk->recording, method.class_id)->name;
    method.name = member_word(value, "name");
    method.descriptor = member_word(value, "descriptor");
    method.modifiers = value_member_integer(value, "modifiers");
    method.hidden = value_member_integer(value, "hidden");
    return intern(value, TABLE_METHODS, &method, sizeof method);
}

static uint32_t intern_thread(const struct value *value)
{
    struct thread thread;
    memset(&thread, 0, sizeof thread);
    thread.name = member_word(value, "javaName");
    if (!thread.name[0])
        thread.name = member_word(value, "osName");
    thread.java_id = value_member_integer(value, "javaThreadId");
    thread.os_id = value_member_integer(value, "osThreadId");
    thread.is_virtual = value_member_integer(value, "virtual");
    return intern(value, TABLE_THREADS, &thread, sizeof thread);
}

static uint32_t intern_frame(const struct value *value)
{
    struct frame frame;
    memset(&frame, 0, sizeof frame);
    frame.method_id = member_symbol(value, "method", SHAPE_METHOD);
    frame.line = value_member_integer(value, "lineNumber");
    frame.bci = value_member_integer(value, "bytecodeIndex");
    frame.kind = member_word(value, "type");
    return intern(value, TABLE_FRAMES, &frame, sizeof frame);
}

static uint64_t low_bytes(size_t count)
{
    return count >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * count) - 1;
}

/* Interns the next of an array's frames, which are inline and nothing but varints. */
static uint32_t next_plain_frame(struct members *frames)
{
    struct chunk *chunk = frames->parent.chunk;
    const struct type *type = frames->parent.type;
    struct value value = {VALUE_STRUCT, chunk, frames->parent.field, type, .at = frames->at};
    struct cursor cursor = {frames->at, chunk->end};
    uint64_t bytes[2];
    bool has_room = cursor_left(&cursor) >= sizeof bytes;
    cursor_skip_varints(&cursor, type->field_count);
    frames->at = cursor.at;
    size_t size = cursor.at - value.at;
    if (!has_room || size > sizeof bytes)
        return intern_frame(&value);

    memcpy(bytes, value.at, sizeof bytes);
    /* Varints end themselves, so zeros in place of what follows cannot make two frames equal. */
    bytes[0] = GUINT64_FROM_LE(bytes[0]) & low_bytes(size);
    bytes[1] = GUINT64_FROM_LE(bytes[1]) & low_bytes(size > 8 ? size - 8 : 0);
    uint64_t hash = ((bytes[0] ^ bytes[0] >> 31) + bytes[1] * 1000003) * 0x9e3779b97f4a7c15;
    if (!chunk->frames)
        chunk->frames = g_new0(struct frame_cache, 1);
    struct cached_frame *cached = &chunk->frames->frames[hash >> (64 - FRAME_CACHE_BITS)];
    if (cached->type != type || cached->bytes[0] != bytes[0] || cached->bytes[1] != bytes[1])
        *cached = (struct cached_frame){{bytes[0], bytes[1]}, type, intern_frame(&value)};
    return cached->id;
}

static uint32_t next_frame(struct members *frames)
{
    if (frames->parent.type->only_varints && !frames->parent.field->pooled)
        return next_plain_frame(frames);
    struct value frame;
    return members_next(frames, &frame) && frame.kind == VALUE_STRUCT &&
                   frame.type->shape == SHAPE_FRAME
               ? value_symbol(&frame)
               : 0;
}

static uint32_t intern_stack(const struct value *value)
{
    struct value array = value_member(value, "frames");
    struct members frames = value_members(&array);
    uint32_t count =
        array.kind == VALUE_ARRAY && array.type->shape == SHAPE_FRAME ? frames.count : 0;
    g_autofree uint32_t *words = g_new(uint32_t, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++)
        words[i] = next_frame(&frames);
    words[count] = value_member_integer(value, "truncated") != 0;
    return intern(value, TABLE_STACKS, words, ((size_t)count + 1) * sizeof *words);
}

uint32_t value_symbol(const struct value *value)
{
    static uint32_t (*const interners[])(const struct value *) = {
        [SHAPE_THREAD] = intern_thread, [SHAPE_CLASS] = intern_class,
        [SHAPE_METHOD] = intern_method, [SHAPE_STACK] = intern_stack,
        [SHAPE_FRAME] = intern_frame,
    };
    if (value->kind != VALUE_STRUCT || value->type->shape == SHAPE_OTHER)
        return 0;
    if (is_remembered(value))
        return value->constant->symbol - 1;
    return remember(value, interners[value->type->shape](value));
}

/* The constant that a plain pooled field names, if its id is known already. */
static const struct constant *find_remembered(const struct event *event, const struct field *field)
{
    if (!field->pooled || field->array)
        return NULL;
    const struct constant *constant =
        pools_find(event->chunk, field->type, event->slots[field->index]);
    return constant && constant->symbol ? constant : NULL;
}

uint32_t event_symbol(const struct event *event, const struct field *field)
{
    if (!field || field->type->shape == SHAPE_OTHER || field->type->simple)
        return 0;
    const struct constant *constant = find_remembered(event, field);
    if (constant)
        return constant->symbol - 1;
    struct value value = event_value(event, field);
    return value_symbol(&value);
}

uint32_t event_stack(const struct event *event)
{
    return event_symbol(event, event->type->stack);
}

uint32_t event_thread(const struct event *event)
{
    return event_symbol(event, event->type->thread);
}

uint32_t event_word(const struct event *event, const struct field *field)
{
    struct value value = unwrap(event_value(event, field));
    return value_word(&value);
}

static const void *get(const struct recording *recording, enum table table, uint32_t id,
                       const void *unknown)
{
    return id ? symbols_get(recording->symbols, table, id) : unknown;
}

const struct stack *recording_stack(const struct recording *recording, uint32_t id)
{
    static const uint32_t no_frames[1];
    static const struct stack unknown = {no_frames};
    return get(recording, TABLE_STACKS, id, &unknown);
}

const struct frame *recording_frame(const struct recording *recording, uint32_t id)
{
    static const struct frame unknown = {.kind = ""};
    return get(recording, TABLE_FRAMES, id, &unknown);
}

const struct method *recording_method(const struct recording *recording, uint32_t id)
{
    static const struct method unknown = {.class_name = "", .name = "", .descriptor = ""};
    return get(recording, TABLE_METHODS, id, &unknown);
}

const struct java_class *recording_class(const struct recording *recording, uint32_t id)
{
    static const struct java_class unknown = {""};
    return get(recording, TABLE_CLASSES, id, &unknown);
}

const struct thread *recording_thread(const struct recording *recording, uint32_t id)
{
    static const struct thread unknown = {""};
    return get(recording, TABLE_THREADS, id, &unknown);
}

const char *recording_word(const struct recording *recording, uint32_t id)
{
    return get(recording, TABLE_WORDS, id, "");
}
