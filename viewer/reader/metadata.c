#include "reader/metadata.h"

#include "reader/limits.h"
#include "reader/string_codec.h"

#include <xxhash.h>

struct parser {
    struct cursor cursor;
    struct arena *arena;
    const char **strings;
    uint32_t string_count;
    size_t item_count;
    const struct element *classes; /* the `metadata` element, once it is whole */
    const char *problem;
};

static void refuse(struct parser *parser, const char *problem)
{
    parser->problem = problem;
    cursor_fail(&parser->cursor);
}

static uint32_t read_count(struct parser *parser)
{
    uint32_t count = cursor_count(&parser->cursor);
    parser->item_count += count;
    if (parser->item_count <= LIMIT_METADATA_ITEMS)
        return count;
    refuse(parser, "is over the limit of a million strings, elements and attributes");
    return 0;
}

static void read_strings(struct parser *parser)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    parser->string_count = read_count(parser);
    parser->strings = g_new(const char *, parser->string_count);
    for (uint32_t i = 0; i < parser->string_count; i++) {
        struct text text = string_read(&parser->cursor, scratch, false);
        text = string_without_nul(text, scratch);
        parser->strings[i] = text.length ? arena_copy(parser->arena, text.data, text.length) : "";
    }
}

static const char *read_name(struct parser *parser)
{
    uint64_t index = cursor_varint(&parser->cursor);
    if (index < parser->string_count)
        return parser->strings[index];
    cursor_fail(&parser->cursor);
    return "";
}

static void read_element(struct parser *parser, struct element *element, int depth)
{
    if (depth > LIMIT_NESTING)
        refuse(parser, "is nested over the limit of 32 levels");
    element->name = read_name(parser);

    element->attribute_count = read_count(parser);
    struct attribute *attributes =
        arena_new(parser->arena, struct attribute, element->attribute_count);
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        attributes[i].name = read_name(parser);
        attributes[i].value = read_name(parser);
    }
    element->attributes = attributes;

    uint32_t count = read_count(parser);
    struct element *children = arena_new(parser->arena, struct element, count);
    element->children = children;
    while (element->child_count < count && !parser->cursor.failed)
        read_element(parser, &children[element->child_count++], depth + 1);

    if (depth == 1 && !parser->cursor.failed && g_str_equal(element->name, "metadata"))
        parser->classes = element;
}

static void number_event_types(struct catalog *catalog, struct schema *schema)
{
    for (uint32_t i = 0; i < schema->type_count; i++) {
        struct type *type = (struct type *)&schema->types[i];
        if (type->kind != JFR_EVENT)
            continue;
        const struct type *first = g_hash_table_lookup(catalog->event_type_by_name, type->name);
        type->event_index = first ? first->event_index : catalog->event_types->len;
        if (!first) {
            g_ptr_array_add(catalog->event_types, type);
            g_hash_table_insert(catalog->event_type_by_name, (char *)type->name, type);
        }
    }
}

static struct schema *parse(struct arena *arena, struct cursor body, const char **problem)
{
    struct parser parser = {body, arena, .problem = "is cut short or malformed"};
    struct element *root = arena_new(arena, struct element, 1);
    read_strings(&parser);
    read_element(&parser, root, 0);
    g_free(parser.strings);
    *problem = parser.classes ? "has a field of an undeclared type" : parser.problem;
    return parser.classes ? schema_build(arena, root, parser.classes) : NULL;
}

const struct schema *catalog_read(struct catalog *catalog, struct cursor body, const char **problem)
{
    cursor_skip_varints(&body, 3); /* time, duration and an id that not all producers change */
    XXH128_hash_t hash = XXH3_128bits(body.at, cursor_left(&body));
    g_autoptr(GBytes) digest = g_bytes_new(&hash, sizeof hash);
    struct schema *schema = g_hash_table_lookup(catalog->by_digest, digest);
    if (schema)
        return schema;

    struct arena arena = {0};
    schema = parse(&arena, body, problem);
    if (!schema) {
        arena_clear(&arena);
        return NULL;
    }
    catalog->arena.blocks = g_slist_concat(arena.blocks, catalog->arena.blocks);
    schema->index = catalog->schemas->len;
    g_ptr_array_add(catalog->schemas, schema);
    g_hash_table_insert(catalog->by_digest, g_steal_pointer(&digest), schema);
    number_event_types(catalog, schema);
    return schema;
}

static void free_names(void *schema)
{
    g_hash_table_unref(((struct schema *)schema)->by_name);
}

void catalog_init(struct catalog *catalog)
{
    *catalog = (struct catalog){
        .schemas = g_ptr_array_new_with_free_func(free_names),
        .by_digest =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .event_types = g_ptr_array_new(),
        .event_type_by_name = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void catalog_clear(struct catalog *catalog)
{
    g_ptr_array_unref(catalog->schemas);
    g_hash_table_unref(catalog->by_digest);
    g_ptr_array_unref(catalog->event_types);
    g_hash_table_unref(catalog->event_type_by_name);
    arena_clear(&catalog->arena);
}
