#include "reader/legacy/tables.h"

#include "reader/limits.h"
#include "reader/string_codec.h"

enum { NS_PER_MS = 1000000 };

struct parser {
    struct old_tables *tables;
    struct cursor *cursor;
    size_t item_count;
    struct old_struct *structs; /* of the producer being read */
    uint32_t struct_count;
};

uint32_t old_read_count(struct cursor *cursor)
{
    uint32_t count = cursor_fixed(cursor, 4);
    if (count > cursor_left(cursor))
        cursor_fail(cursor);
    return cursor->failed ? 0 : count;
}

struct text old_read_text(struct cursor *cursor, enum old_data data, struct arena *arena)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    struct text text;
    if (data == OLD_UTF16) {
        text = string_from_utf16(cursor, old_read_count(cursor), scratch);
    } else {
        size_t size = cursor_fixed(cursor, 2);
        const uint8_t *bytes = cursor_take(cursor, size);
        text = bytes ? string_from_utf8(bytes, size, scratch) : (struct text){""};
    }
    return (struct text){arena_copy(arena, text.data, text.length), text.length};
}

static const char *read_string(const struct parser *parser)
{
    return old_read_text(parser->cursor, OLD_UTF8, &parser->tables->arena).data;
}

static uint32_t read_count(struct parser *parser)
{
    uint32_t count = old_read_count(parser->cursor);
    parser->item_count += count;
    if (parser->item_count > LIMIT_METADATA_ITEMS)
        cursor_fail(parser->cursor);
    return parser->cursor->failed ? 0 : count;
}

static struct old_struct *find_struct(const struct parser *parser, uint32_t index)
{
    if (index < parser->struct_count)
        return &parser->structs[index];
    cursor_fail(parser->cursor);
    return NULL;
}

static void read_field(const struct parser *parser, struct old_field *field)
{
    struct cursor *cursor = parser->cursor;
    field->name = read_string(parser);
    field->label = read_string(parser);
    field->description = read_string(parser);
    cursor_take(cursor, 1); /* transition */
    uint32_t data = cursor_fixed(cursor, 1);
    field->content = cursor_fixed(cursor, 4);
    uint32_t inner = cursor_fixed(cursor, 4);
    cursor_take(cursor, 4); /* unused */

    if (data > OLD_STRUCT_ARRAY || (data == OLD_ARRAY && inner >= OLD_ARRAY))
        cursor_fail(cursor);
    field->array = data == OLD_ARRAY || data == OLD_STRUCT_ARRAY;
    field->data = data == OLD_ARRAY ? inner : MIN(data, OLD_STRUCT);
    if (field->data == OLD_STRUCT)
        field->members = find_struct(parser, inner);
}

static void read_structs(struct parser *parser)
{
    struct arena *arena = &parser->tables->arena;
    parser->struct_count = read_count(parser);
    parser->structs = arena_new(arena, struct old_struct, parser->struct_count);
    for (uint32_t i = 0; i < parser->struct_count; i++) {
        struct old_struct *members = &parser->structs[i];
        members->field_count = read_count(parser);
        members->fields = arena_new(arena, struct old_field, members->field_count);
        for (uint32_t j = 0; j < members->field_count && !parser->cursor->failed; j++)
            read_field(parser, &members->fields[j]);
    }
}

/* Many types may share one structure, and each gets a copy of its fields. */
static struct old_struct *read_members(struct parser *parser)
{
    struct old_struct *members = find_struct(parser, cursor_fixed(parser->cursor, 4));
    parser->item_count += members ? members->field_count : 0;
    if (parser->item_count > LIMIT_METADATA_ITEMS)
        cursor_fail(parser->cursor);
    return members;
}

static void read_event(struct parser *parser, bool from_oracle)
{
    struct cursor *cursor = parser->cursor;
    struct old_event *event = arena_new(&parser->tables->arena, struct old_event, 1);
    event->id = cursor_fixed(cursor, 4);
    event->label = read_string(parser);
    event->description = read_string(parser);
    event->path = read_string(parser);
    event->from_oracle = from_oracle;
    event->has_start = cursor_fixed(cursor, 1);
    event->has_thread = cursor_fixed(cursor, 1);
    event->has_stack = cursor_fixed(cursor, 1);
    event->is_periodic = cursor_fixed(cursor, 1);
    event->members = read_members(parser);
    cursor_take(cursor, 4); /* unused */
    g_hash_table_insert(parser->tables->events, GUINT_TO_POINTER(event->id), event);
    g_ptr_array_add(parser->tables->event_list, event);
}

static void read_pool(struct parser *parser)
{
    struct old_pool *pool = arena_new(&parser->tables->arena, struct old_pool, 1);
    pool->id = cursor_fixed(parser->cursor, 4);
    pool->name = read_string(parser);
    read_string(parser); /* description */
    pool->key = cursor_fixed(parser->cursor, 1);
    pool->members = read_members(parser);
    if (pool->key > OLD_U8)
        cursor_fail(parser->cursor);
    g_hash_table_insert(parser->tables->pools, GUINT_TO_POINTER(pool->id), pool);
    g_ptr_array_add(parser->tables->pool_list, pool);
}

static void read_producer(struct parser *parser)
{
    cursor_take(parser->cursor, 4); /* id */
    read_string(parser);            /* name */
    read_string(parser);            /* description */
    bool from_oracle = g_str_has_prefix(read_string(parser), "http://www.oracle.com/hotspot/");
    for (uint32_t relations = read_count(parser); relations > 0; relations--)
        read_string(parser);
    read_structs(parser);
    for (uint32_t count = read_count(parser); count > 0 && !parser->cursor->failed; count--)
        read_event(parser, from_oracle);
    for (uint32_t count = read_count(parser); count > 0 && !parser->cursor->failed; count--)
        read_pool(parser);
}

bool old_tables_read(struct old_tables *tables, struct cursor *cursor)
{
    *tables = (struct old_tables){
        .events = g_hash_table_new(NULL, NULL),
        .pools = g_hash_table_new(NULL, NULL),
        .event_list = g_ptr_array_new(),
        .pool_list = g_ptr_array_new(),
    };
    struct parser parser = {tables, cursor};
    for (uint32_t count = read_count(&parser); count > 0 && !cursor->failed; count--)
        read_producer(&parser);
    tables->clock.start_ns = cursor_fixed(cursor, 8) * NS_PER_MS;
    tables->end_ns = cursor_fixed(cursor, 8) * NS_PER_MS;
    tables->clock.start_ticks = cursor_fixed(cursor, 8);
    tables->clock.ticks_per_second = cursor_fixed(cursor, 8);
    if (cursor->failed || tables->clock.ticks_per_second <= 0)
        return false;

    cursor_take(cursor, 8); /* the last checkpoint: all are met among the events anyway */
    read_string(&parser);   /* the locale, which async-profiler leaves out with the zone */
    tables->utc_offset_ms = (int32_t)cursor_fixed(cursor, 4);
    return true;
}

void old_tables_clear(struct old_tables *tables)
{
    g_hash_table_unref(tables->events);
    g_hash_table_unref(tables->pools);
    g_ptr_array_unref(tables->event_list);
    g_ptr_array_unref(tables->pool_list);
    arena_clear(&tables->arena);
}
