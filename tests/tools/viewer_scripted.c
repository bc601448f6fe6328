/* Writes the recording that standard input describes to standard output, so that a test can state
 * its input event by event. support/scripted.py writes the descriptions.
 *
 * A line is an event: its type, then NAME:KIND:VALUE for each field, separated by tabs, with C
 * escapes in values. The first line of a type declares it; with a leading '?', it does no more.
 * A line with only a number ends the chunk at that time. Times are nanoseconds.
 * A stack is "Class.method:line" for each frame, innermost first, and "..." if it was cut. */
#include <glib.h>
#include <jfr/writer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define START_EPOCH_NS INT64_C(1700000000000000000)

static const struct jfr_type symbol = {32, "jdk.types.Symbol", .simple = true,
                                       JFR_FIELDS({"string", &jfr_string})};
static const struct jfr_type thread = {
    33, "java.lang.Thread", JFR_FIELDS({"javaName", &jfr_string}, {"javaThreadId", &jfr_long})};
static const struct jfr_type class = {34, "java.lang.Class",
                                      JFR_FIELDS({"name", &symbol, .pooled = true})};
static const struct jfr_type method = {35, "jdk.types.Method",
                                       JFR_FIELDS({"type", &class, .pooled = true},
                                                  {"name", &symbol, .pooled = true},
                                                  {"descriptor", &symbol, .pooled = true})};
static const struct jfr_type frame = {
    36, "jdk.types.StackFrame",
    JFR_FIELDS({"method", &method, .pooled = true}, {"lineNumber", &jfr_int})};
static const struct jfr_type stack = {
    37, "jdk.types.StackTrace",
    JFR_FIELDS({"truncated", &jfr_boolean}, {"frames", &frame, .array = true})};

static const struct jfr_field kinds[] = {
    {"long", &jfr_long},
    {"typeid", &jfr_long},
    {"boolean", &jfr_boolean},
    {"string", &jfr_string},
    {"share", &jfr_float, .unit = JFR_PERCENTAGE},
    {"bytes", &jfr_long, .unit = JFR_BYTES},
    {"time", &jfr_long, .unit = JFR_TIMESTAMP_TICKS},
    {"span", &jfr_long, .unit = JFR_TIMESPAN_TICKS},
    {"epoch", &jfr_long, .unit = JFR_TIMESTAMP_EPOCH_MS},
    {"thread", &thread, .pooled = true},
    {"class", &class, .pooled = true},
    {"method", &method, .pooled = true},
    {"stack", &stack, .pooled = true},
};

static struct jfr_writer *writer;
static GHashTable *types; /* by name */
static GHashTable *keys;  /* of this chunk's constants, by type and text */
static uint64_t last_key;

static struct jfr_value constant(const struct jfr_type *type, const char *text);

static struct jfr_value text_value(const char *text)
{
    return (struct jfr_value){.length = strlen(text), .text = text};
}

static void add_stack(uint64_t key, const char *text)
{
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GArray) fields = g_array_new(false, true, sizeof(struct jfr_value));
    bool cut = false;
    for (char *rest = copy, *name; (name = strsep(&rest, " "));) {
        cut = !strcmp(name, "...");
        char *line = name;
        strsep(&line, ":");
        if (!cut)
            g_array_append_vals(fields,
                                (struct jfr_value[]){constant(&method, name),
                                                     {{line ? strtol(line, NULL, 10) : 0}}},
                                2);
    }
    struct jfr_value *frames = g_new0(struct jfr_value, fields->len / 2 + 1);
    for (guint i = 0; i < fields->len / 2; i++)
        frames[i].items = &g_array_index(fields, struct jfr_value, 2 * i);
    jfr_writer_add_constant(
        writer, &stack, key,
        (struct jfr_value[]){{{cut}}, {.length = fields->len / 2, .items = frames}});
    g_free(frames);
}

static void add_method(uint64_t key, const char *text)
{
    const char *name = strrchr(text, '.') + 1;
    g_autofree char *owner = g_strndup(text, name - 1 - text);
    const char *descriptor = strcmp(name, "main") ? "()V" : "([Ljava/lang/String;)V";
    jfr_writer_add_constant(writer, &method, key,
                            (struct jfr_value[]){constant(&class, owner), constant(&symbol, name),
                                                 constant(&symbol, descriptor)});
}

static struct jfr_value constant(const struct jfr_type *type, const char *text)
{
    g_autofree char *identity = g_strconcat(type->name, " ", text, NULL);
    uint64_t key = GPOINTER_TO_SIZE(g_hash_table_lookup(keys, identity));
    if (key || !*text)
        return (struct jfr_value){.key = key};
    key = ++last_key;
    g_hash_table_insert(keys, g_steal_pointer(&identity), GSIZE_TO_POINTER(key));
    if (type == &stack)
        add_stack(key, text);
    else if (type == &method)
        add_method(key, text);
    else
        jfr_writer_add_constant(
            writer, type, key,
            (struct jfr_value[]){type == &class ? constant(&symbol, text) : text_value(text),
                                 {{g_str_hash(text)}}});
    return (struct jfr_value){.key = key};
}

/* Cuts NAME:KIND:VALUE apart, leaving `*part` at the value. */
static struct jfr_field field_of(char **part, const char **kind)
{
    const char *name = strsep(part, ":");
    *kind = strsep(part, ":");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        struct jfr_field field = kinds[i];
        field.name = g_intern_string(name);
        if (!strcmp(kinds[i].name, *kind))
            return field;
    }
    g_error("unknown kind %s", *kind);
}

static struct jfr_value value_of(const struct jfr_field *field, const char *kind, const char *text)
{
    if (field->pooled)
        return constant(field->type, text);
    if (field->type == &jfr_string)
        return *text ? text_value(text) : (struct jfr_value){0};
    if (field->type == &jfr_float)
        return (struct jfr_value){.real = strtod(text, NULL)};
    if (!strcmp(kind, "typeid"))
        return (struct jfr_value){.key = ((struct jfr_type *)g_hash_table_lookup(types, text))->id};
    return (struct jfr_value){{strtoll(text, NULL, 10)}};
}

static void add_event(char *line)
{
    bool declares_only = *line == '?';
    line += declares_only;
    const char *name = g_intern_string(strsep(&line, "\t"));
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(struct jfr_field));
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(struct jfr_value));
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (char *part; (part = strsep(&line, "\t"));) {
        const char *kind;
        struct jfr_field field = field_of(&part, &kind);
        g_ptr_array_add(texts, g_strcompress(part));
        struct jfr_value value = value_of(&field, kind, texts->pdata[texts->len - 1]);
        g_array_append_val(fields, field);
        g_array_append_val(values, value);
    }
    struct jfr_type *type = g_hash_table_lookup(types, name);
    if (!type) {
        type = g_new(struct jfr_type, 1);
        *type = (struct jfr_type){100 + g_hash_table_size(types), name, JFR_EVENT,
                                  .field_count = fields->len};
        type->fields = g_array_steal(fields, NULL);
        g_hash_table_insert(types, (void *)name, type);
        jfr_writer_declare(writer, type);
    }
    if (!declares_only)
        jfr_writer_add_event(writer, type, (struct jfr_value *)values->data);
}

static int write_out(void *context, const uint8_t *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stdout) == size ? 0 : -1;
}

int main(void)
{
    struct jfr_writer_options options = {.clock = {START_EPOCH_NS, 0, 1000000000}};
    if (jfr_writer_open_stream(write_out, NULL, &options, &writer) != 0)
        return 1;
    types = g_hash_table_new(g_str_hash, g_str_equal);
    keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *line = NULL;
    size_t size = 0;
    int64_t end_ns = -1;
    while (getline(&line, &size, stdin) > 0) {
        line[strcspn(line, "\n")] = '\0';
        if (end_ns >= 0) {
            jfr_writer_rotate(writer, end_ns);
            g_hash_table_remove_all(keys);
        }
        end_ns = g_ascii_isdigit(*line) ? strtoll(line, NULL, 10) : -1;
        if (end_ns < 0)
            add_event(line);
    }
    return jfr_writer_close(writer, end_ns) != 0;
}
