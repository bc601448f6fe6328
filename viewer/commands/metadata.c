/* jfrtui metadata: the types that a recording declares. */
#include "commands/command_line.h"
#include "commands/input.h"
#include "commands/type_filter.h"
#include "print/declarations.h"

#include <stdio.h>

struct declaration {
    const struct schema *schema;
    const struct type *type;
};

/* The JDK's order: primitives, java.*, other values, annotations and settings, and events last. */
static int rank(const struct type *type)
{
    if (element_attribute(type->element, "superType"))
        return type->kind == JFR_EVENT ? 4 : 3;
    return !strchr(type->name, '.') ? 0 : g_str_has_prefix(type->name, "java.lang.") ? 1 : 2;
}

static int compare_declarations(const void *left, const void *right)
{
    const struct type *a = ((const struct declaration *)left)->type;
    const struct type *b = ((const struct declaration *)right)->type;
    int order = rank(a) - rank(b);
    if (order == 0)
        order = g_strcmp0(element_attribute(a->element, "superType"),
                          element_attribute(b->element, "superType"));
    return order ? order : strcmp(a->declared_name, b->declared_name);
}

static GArray *list_declarations(const struct recording *recording,
                                 const struct type_filter *filter)
{
    GArray *list = g_array_new(false, false, sizeof(struct declaration));
    bool all = !filter->events && !filter->categories;
    for (size_t i = 0; i < recording_schema_count(recording); i++) {
        const struct schema *schema = recording_schema(recording, i);
        for (uint32_t j = 0; j < schema->type_count; j++)
            if (all || type_filter_accepts(filter, &schema->types[j]))
                g_array_append_val(list, ((struct declaration){schema, &schema->types[j]}));
    }
    g_array_sort(list, compare_declarations);
    return list;
}

/* A type that chunks declare in different ways is printed in each of them. */
static void print_declarations(const GArray *list)
{
    g_autoptr(GHashTable) printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++) {
        const struct declaration *declaration = &g_array_index(list, struct declaration, i);
        declaration_append(g_string_truncate(text, 0), declaration->schema, declaration->type);
        if (g_hash_table_add(printed, g_strdup(text->str)))
            fputs(text->str, stdout);
    }
}

int metadata_command(int argc, char **argv)
{
    g_auto(TypeFilter) filter = {0};
    const struct usage usage = {
        .operands = "FILE...",
        .summary = "Lists the types that a recording declares, with their fields and units.",
        .flags = (const GOptionEntry[]){TYPE_FILTER_FLAGS(&filter), {0}},
        .min_operands = 1,
    };
    g_auto(CommandLine) line = {0};
    if (!command_line_parse(&line, &usage, argc, argv))
        return STATUS_USAGE;
    struct recording *recording = input_open(line.operands, false);
    if (!recording)
        return STATUS_FAILED;
    if (!type_filter_check(&filter, recording))
        return input_close(recording, STATUS_USAGE);
    g_autoptr(GArray) list = list_declarations(recording, &filter);
    print_declarations(list);
    return input_close(recording, STATUS_DONE);
}
