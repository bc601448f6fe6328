#include "reader/legacy/convert.h"

#include "reader/damage.h"
#include "reader/input/mapping.h"
#include "reader/legacy/types.h"

#include <errno.h>
#include <inttypes.h>
#include <jfr/writer.h>

enum { OLD_HEADER_BYTES = 16, OLD_RECORD_HEAD_BYTES = 8, OLD_DATA_LOSS_ID = 2 };

struct old_thread {
    uint64_t os_id;
    struct jfr_value values[THREAD_FIELDS];
};

struct converter {
    struct old_tables tables;
    struct new_types types;
    struct jfr_writer *writer;
    struct spool spool;
    GError *error;
    struct arena values;    /* of one event or constant */
    GHashTable *defined;    /* of GBytes: a pool's id and a key */
    GHashTable *by_os_id;   /* threads */
    GHashTable *by_java_id; /* the same threads */
};

size_t legacy_chunk_size(const uint8_t *bytes, size_t size)
{
    static const char start[] = CHUNK_MAGIC "\0\0\0\0\x09";
    struct cursor cursor = {bytes, bytes + size};
    const uint8_t *magic = cursor_take(&cursor, sizeof start - 1);
    if (!magic || memcmp(magic, start, sizeof start - 1) != 0)
        return 0;
    uint64_t metadata_offset = cursor_fixed(&cursor, 8);
    cursor_take(&cursor, metadata_offset - OLD_HEADER_BYTES);
    uint64_t metadata_bytes = cursor_fixed(&cursor, 4);
    return cursor.failed ? SIZE_MAX : metadata_offset + MAX(metadata_bytes, 4);
}

static int64_t read_integer(struct cursor *cursor, enum old_data data)
{
    static const uint8_t sizes[] = {
        [OLD_BOOLEAN] = 1, [OLD_BYTE] = 1, [OLD_U1] = 1,   [OLD_SHORT] = 2, [OLD_U2] = 2,
        [OLD_INT] = 4,     [OLD_U4] = 4,   [OLD_LONG] = 8, [OLD_U8] = 8,
    };
    uint64_t bits = cursor_fixed(cursor, sizes[data]);
    bool is_signed = data == OLD_BYTE || data == OLD_SHORT || data == OLD_INT;
    uint64_t sign = is_signed ? UINT64_C(1) << (8 * sizes[data] - 1) : 0;
    return (bits ^ sign) - sign;
}

static void name_thread(struct converter *converter, struct old_thread *thread, const char *name,
                        size_t length)
{
    thread->values[THREAD_OS_NAME] = thread->values[THREAD_JAVA_NAME] = (struct jfr_value){
        .length = length, .text = arena_copy(&converter->tables.arena, name, length)};
}

/* async-profiler leaves most threads undefined. Later versions name them like this. */
static struct old_thread *find_thread(struct converter *converter, uint64_t os_id)
{
    struct old_thread *thread = g_hash_table_lookup(converter->by_os_id, &os_id);
    if (thread)
        return thread;
    thread = arena_new(&converter->tables.arena, struct old_thread, 1);
    thread->os_id = thread->values[THREAD_OS_ID].key = os_id;
    g_autofree char *name = g_strdup_printf("[tid=%" PRIu64 "]", os_id);
    name_thread(converter, thread, name, strlen(name));
    g_hash_table_insert(converter->by_os_id, &thread->os_id, thread);
    return thread;
}

static struct jfr_value *read_struct(struct converter *converter, struct cursor *cursor,
                                     const struct old_struct *members, size_t first);

static const struct jfr_value *reshape_frame(struct converter *converter,
                                             const struct old_struct *members,
                                             const struct jfr_value *old)
{
    struct jfr_value *frame = arena_new(&converter->values, struct jfr_value, FRAME_FIELDS);
    frame[FRAME_LINE].integer = frame[FRAME_BCI].integer = -1;
    for (uint32_t i = 0; i < members->field_count; i++) {
        int place = new_frame_place(members->fields[i].name);
        if (place >= 0)
            frame[place].integer = old[i].integer;
    }
    return frame;
}

static struct jfr_value read_item(struct converter *converter, struct cursor *cursor,
                                  const struct old_field *field)
{
    struct jfr_value value = {0};
    if (field->data == OLD_STRUCT) {
        value.items = read_struct(converter, cursor, field->members, 0);
        if (field->members->type == converter->types.frame)
            value.items = reshape_frame(converter, field->members, value.items);
    } else if (field->data == OLD_UTF8 || field->data == OLD_UTF16) {
        struct text text = old_read_text(cursor, field->data, &converter->values);
        value = (struct jfr_value){.length = text.length, .text = text.data};
    } else if (field->data == OLD_FLOAT) {
        float real;
        memcpy(&real, &(uint32_t){cursor_fixed(cursor, 4)}, sizeof real);
        value.real = real;
    } else if (field->data == OLD_DOUBLE) {
        value.key = cursor_fixed(cursor, 8); /* the bits of `real` */
    } else {
        value.integer = read_integer(cursor, field->data);
        if (field->content == OLD_OS_THREAD && value.key != 0)
            find_thread(converter, value.key);
        if (field->content == OLD_JAVA_THREAD) {
            const struct old_thread *thread =
                g_hash_table_lookup(converter->by_java_id, &value.key);
            value.key = thread ? thread->os_id : 0;
        }
    }
    return value;
}

/* Leaves `first` values free before the fields. */
static struct jfr_value *read_struct(struct converter *converter, struct cursor *cursor,
                                     const struct old_struct *members, size_t first)
{
    struct jfr_value *values =
        arena_new(&converter->values, struct jfr_value, first + members->field_count);
    for (uint32_t i = 0; i < members->field_count && !cursor->failed; i++) {
        const struct old_field *field = &members->fields[i];
        if (!field->array) {
            values[first + i] = read_item(converter, cursor, field);
            continue;
        }
        uint32_t count = old_read_count(cursor);
        struct jfr_value *items = arena_new(&converter->values, struct jfr_value, count);
        for (uint32_t j = 0; j < count && !cursor->failed; j++)
            items[j] = read_item(converter, cursor, field);
        values[first + i] = (struct jfr_value){.length = count, .items = items};
    }
    return values;
}

static struct jfr_value find_value(const struct old_struct *members, const struct jfr_value *values,
                                   const char *name, bool is_text)
{
    for (uint32_t i = 0; i < members->field_count; i++) {
        const struct old_field *field = &members->fields[i];
        bool fits =
            is_text ? field->data == OLD_UTF8 || field->data == OLD_UTF16 : field->data <= OLD_U8;
        if (fits && !field->array && g_str_equal(field->name, name))
            return values[i];
    }
    return (struct jfr_value){0};
}

/* The system's threads have the names, and Java's refer to them. */
static void merge_thread(struct converter *converter, const struct old_pool *pool, uint64_t key,
                         const struct jfr_value *values)
{
    bool is_java = pool->id == OLD_JAVA_THREAD;
    uint64_t os_id = is_java ? find_value(pool->members, values, "thread", false).key : key;
    struct old_thread *thread = find_thread(converter, os_id);
    if (is_java) {
        thread->values[THREAD_JAVA_ID].key = key;
        thread->values[THREAD_GROUP] = find_value(pool->members, values, "group", false);
        g_hash_table_insert(converter->by_java_id,
                            arena_copy(&converter->tables.arena, &key, sizeof key), thread);
        return;
    }
    struct jfr_value name = find_value(pool->members, values, "name", true);
    if (name.text)
        name_thread(converter, thread, name.text, name.length);
}

static void convert_checkpoint(struct converter *converter, struct cursor *cursor)
{
    cursor_take(cursor, 16); /* its time, and the checkpoint before */
    while (cursor_left(cursor) > 0) {
        const struct old_pool *pool =
            g_hash_table_lookup(converter->tables.pools, GUINT_TO_POINTER(cursor_fixed(cursor, 4)));
        uint32_t count = old_read_count(cursor);
        if (!pool && count > 0)
            cursor_fail(cursor);
        for (; pool && count > 0 && !cursor->failed; count--) {
            uint64_t key = read_integer(cursor, pool->key);
            const struct jfr_value *values = read_struct(converter, cursor, pool->members, 0);
            bool is_new =
                !cursor->failed &&
                g_hash_table_add(converter->defined,
                                 g_bytes_new((uint64_t[]){pool->id, key}, 2 * sizeof key));
            if (is_new && (pool->id == OLD_OS_THREAD || pool->id == OLD_JAVA_THREAD))
                merge_thread(converter, pool, key, values);
            else if (is_new && pool->type->field_count > 0)
                jfr_writer_add_constant(converter->writer, pool->type, key, values);
            arena_clear(&converter->values);
        }
    }
}

static void add_setting(const struct converter *converter, int64_t ticks,
                        const struct old_event *about, const char *name, const char *value)
{
    const struct jfr_value values[] = {
        {.integer = ticks},
        {.key = about->type->id},
        {.length = strlen(name), .text = name},
        {.length = strlen(value), .text = value},
    };
    jfr_writer_add_event(converter->writer, converter->types.setting, values);
}

/* One old event has all the settings of a type; today each is an event. */
static void convert_setting(struct converter *converter, struct cursor *cursor,
                            const struct old_struct *members, int64_t ticks)
{
    const struct jfr_value *old = read_struct(converter, cursor, members, 0);
    const struct old_event *about = g_hash_table_lookup(
        converter->tables.events, GUINT_TO_POINTER(find_value(members, old, "id", false).key));
    if (!about || cursor->failed)
        return;
    add_setting(converter, ticks, about, "enabled",
                find_value(members, old, "enabled", false).integer ? "true" : "false");
    if (about->has_stack)
        add_setting(converter, ticks, about, "stackTrace",
                    find_value(members, old, "stacktrace", false).integer ? "true" : "false");
    g_autofree char *threshold =
        g_strdup_printf("%" PRId64 " ns", find_value(members, old, "threshold", false).integer);
    if (about->has_start)
        add_setting(converter, ticks, about, "threshold", threshold);
    int64_t period_ms = find_value(members, old, "period", false).integer;
    g_autofree char *period = g_strdup_printf("%" PRId64 " ms", period_ms);
    if (about->is_periodic)
        add_setting(converter, ticks, about, "period", period_ms > 0 ? period : "everyChunk");
}

static void convert_event(struct converter *converter, struct cursor *cursor,
                          const struct old_event *event)
{
    struct jfr_value usual[4] = {0};
    size_t count = 0;
    uint64_t end = cursor_fixed(cursor, 8);
    uint64_t start = event->has_start ? cursor_fixed(cursor, 8) : end;
    usual[count++].key = start;
    if (event->has_start)
        usual[count++].key = end - start;
    if (event->has_thread)
        usual[count++].key = cursor_fixed(cursor, 4);
    if (event->has_stack)
        usual[count++].key = cursor_fixed(cursor, 8);
    if (event->type == converter->types.setting) {
        convert_setting(converter, cursor, event->members, start);
        return;
    }
    struct jfr_value *values = read_struct(converter, cursor, event->members, count);
    memcpy(values, usual, count * sizeof *usual);
    if (!cursor->failed)
        jfr_writer_add_event(converter->writer, event->type, values);
}

static void convert_data_loss(const struct converter *converter, struct cursor *cursor)
{
    struct jfr_value values[3] = {0};
    values[0].key = cursor_fixed(cursor, 8);
    values[1].key = cursor_fixed(cursor, 4);
    values[2].key = cursor_fixed(cursor, 4);
    jfr_writer_add_event(converter->writer, converter->types.data_loss, values);
}

static void convert_record(struct converter *converter, struct cursor *body, bool checkpoints)
{
    uint32_t id = cursor_fixed(body, 4);
    const struct old_event *event =
        g_hash_table_lookup(converter->tables.events, GUINT_TO_POINTER(id));
    if (checkpoints != (id == JFR_CHECKPOINT_ID) || id == JFR_METADATA_ID)
        return;
    if (checkpoints)
        convert_checkpoint(converter, body);
    else if (id == OLD_DATA_LOSS_ID)
        convert_data_loss(converter, body);
    else if (event)
        convert_event(converter, body, event);
    else
        cursor_fail(body);
    arena_clear(&converter->values);
}

/* Converts either the checkpoints or the events. */
static void convert_records(struct converter *converter, struct cursor cursor, bool checkpoints,
                            struct input_file *file, uint64_t file_offset)
{
    for (const uint8_t *first = cursor.at; cursor_left(&cursor) > 0;) {
        uint64_t place = file_offset + (cursor.at - first);
        uint32_t size = cursor_fixed(&cursor, 4);
        const uint8_t *at = size >= OLD_RECORD_HEAD_BYTES ? cursor_take(&cursor, size - 4) : NULL;
        if (!at) {
            damage_note_file(file, place,
                             "an event of size %u is impossible, so the rest of the "
                             "chunk is lost",
                             size);
            return;
        }
        struct cursor body = {at, cursor.at};
        convert_record(converter, &body, checkpoints);
        if (body.failed)
            damage_note_file(file, place, "a malformed event or constant pool is skipped");
    }
}

static int write_spool(void *context, const uint8_t *bytes, size_t size)
{
    struct converter *converter = context;
    return spool_write(&converter->spool, bytes, size, &converter->error) ? 0 : -EIO;
}

static int convert(struct converter *converter, struct cursor records, struct input_file *file,
                   uint64_t file_offset)
{
    const struct old_tables *tables = &converter->tables;
    const struct clock *clock = &tables->clock;
    struct jfr_writer_options options = {
        .clock = {clock->start_ns, clock->start_ticks, clock->ticks_per_second},
        .gmt_offset_ms = tables->utc_offset_ms,
    };
    int result = jfr_writer_open_stream(write_spool, converter, &options, &converter->writer);
    if (result != 0)
        return result;
    for (guint i = 0; i < tables->event_list->len; i++)
        jfr_writer_declare(converter->writer,
                           ((struct old_event *)tables->event_list->pdata[i])->type);

    convert_records(converter, records, true, file, file_offset);
    convert_records(converter, records, false, file, file_offset);
    GHashTableIter threads;
    g_hash_table_iter_init(&threads, converter->by_os_id);
    for (struct old_thread *thread; g_hash_table_iter_next(&threads, NULL, (void **)&thread);)
        jfr_writer_add_constant(converter->writer, converter->types.thread, thread->os_id,
                                thread->values);

    double ticks = ((double)tables->end_ns - clock->start_ns) / 1e9 * clock->ticks_per_second;
    return jfr_writer_close(converter->writer,
                            clock->start_ticks + (uint64_t)CLAMP(ticks, 0, LATEST_NS));
}

GBytes *legacy_convert(const uint8_t *bytes, size_t size, struct input_file *file,
                       uint64_t file_offset)
{
    struct cursor cursor = {bytes, bytes + size};
    cursor_take(&cursor, OLD_HEADER_BYTES - 8);
    uint64_t metadata_offset = cursor_fixed(&cursor, 8);
    struct cursor records = {cursor_take(&cursor, metadata_offset - OLD_HEADER_BYTES)};
    records.end = cursor.at;
    cursor_take(&cursor, OLD_RECORD_HEAD_BYTES);

    struct converter converter = {
        .defined =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .by_os_id = g_hash_table_new(g_int64_hash, g_int64_equal),
        .by_java_id = g_hash_table_new(g_int64_hash, g_int64_equal),
    };
    int result = -EINVAL;
    if (old_tables_read(&converter.tables, &cursor) &&
        new_types_make(&converter.tables, &converter.types))
        result = convert(&converter, records, file, file_offset + OLD_HEADER_BYTES);
    GBytes *converted = result == 0 ? spool_finish(&converter.spool, &converter.error) : NULL;
    if (!converted)
        damage_note_file(file, file_offset, "the chunk of format 0.9 cannot be read: %s",
                         converter.error     ? converter.error->message
                         : result == -ENOMEM ? g_strerror(ENOMEM)
                                             : "its metadata is missing or malformed");
    g_clear_error(&converter.error);
    spool_discard(&converter.spool);
    jfr_writer_free(converter.writer);
    g_hash_table_unref(converter.defined);
    g_hash_table_unref(converter.by_os_id);
    g_hash_table_unref(converter.by_java_id);
    old_tables_clear(&converter.tables);
    return converted;
}
