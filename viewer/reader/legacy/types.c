#include "reader/legacy/types.h"

#include "reader/legacy/names.h"
#include "reader/limits.h"

enum { USUAL_FIELDS = 4 };

struct maker {
    struct old_tables *tables;
    struct new_types *types;
    uint64_t next_id;
    bool failed;
};

static const struct jfr_type *const primitives[] = {
    [OLD_BOOLEAN] = &jfr_boolean, [OLD_BYTE] = &jfr_int,      [OLD_U1] = &jfr_int,
    [OLD_SHORT] = &jfr_int,       [OLD_U2] = &jfr_int,        [OLD_INT] = &jfr_int,
    [OLD_U4] = &jfr_int,          [OLD_LONG] = &jfr_long,     [OLD_U8] = &jfr_long,
    [OLD_FLOAT] = &jfr_float,     [OLD_DOUBLE] = &jfr_double, [OLD_UTF8] = &jfr_string,
    [OLD_UTF16] = &jfr_string,
};

static const enum jfr_unit units[] = {
    [OLD_BYTES] = JFR_BYTES,           [OLD_EPOCH_MS] = JFR_TIMESTAMP_EPOCH_MS,
    [OLD_MS] = JFR_TIMESPAN_MS,        [OLD_NS] = JFR_TIMESPAN_NS,
    [OLD_TICKS] = JFR_TIMESPAN_TICKS,  [OLD_ADDRESS] = JFR_ADDRESS,
    [OLD_PERCENTAGE] = JFR_PERCENTAGE,
};

static const struct jfr_field start_time = {"startTime", &jfr_long, "Start Time",
                                            .unit = JFR_TIMESTAMP_TICKS};
static const struct jfr_field duration = {"duration", &jfr_long, "Duration",
                                          .unit = JFR_TIMESPAN_TICKS};

int new_frame_place(const char *old_name)
{
    static const char *const names[] = {"method", "line", "bci", "type"};
    for (int i = 0; i < FRAME_FIELDS; i++)
        if (g_str_equal(names[i], old_name))
            return i;
    return -1;
}

/* Today's readers want Java identifiers, which if `dotted` are split where the name has a slash. */
static const char *make_name(const struct maker *maker, const char *prefix, const char *name,
                             bool dotted)
{
    g_autoptr(GString) text = g_string_new(prefix);
    bool starting = true;
    for (; *name; name++) {
        if (starting && !g_ascii_isalpha(*name))
            g_string_append_c(text, '_');
        starting = *name == '/' && dotted;
        g_string_append_c(text, starting ? '.' : g_ascii_isalnum(*name) ? *name : '_');
    }
    if (starting)
        g_string_append_c(text, '_');
    return arena_copy(&maker->tables->arena, text->str, text->len);
}

static struct jfr_type *new_type(struct maker *maker, const char *name, enum jfr_kind kind,
                                 size_t most_fields)
{
    struct arena *arena = &maker->tables->arena;
    struct jfr_type *type = arena_new(arena, struct jfr_type, 1);
    *type = (struct jfr_type){maker->next_id++, name, kind,
                              .fields = arena_new(arena, struct jfr_field, most_fields)};
    return type;
}

static void add_field(struct jfr_type *type, struct jfr_field field)
{
    ((struct jfr_field *)type->fields)[type->field_count++] = field;
}

/* A key whose pool is not declared stays a number. */
static struct jfr_field key_field(const struct maker *maker, const char *name, const char *label,
                                  uint32_t content)
{
    const struct old_pool *pool =
        g_hash_table_lookup(maker->tables->pools, GUINT_TO_POINTER(content));
    bool is_thread = content == OLD_OS_THREAD || content == OLD_JAVA_THREAD;
    const struct jfr_type *type = is_thread ? maker->types->thread : pool ? pool->type : NULL;
    return (struct jfr_field){name, type ? type : &jfr_long, label, .pooled = type != NULL};
}

static struct jfr_field pool_field(const struct maker *maker, const char *name,
                                   const char *pool_name)
{
    for (guint i = 0; i < maker->tables->pool_list->len; i++) {
        const struct old_pool *pool = maker->tables->pool_list->pdata[i];
        if (g_str_equal(pool->name, pool_name))
            return key_field(maker, name, NULL, pool->id);
    }
    return (struct jfr_field){name, &jfr_long};
}

static const struct jfr_type *make_struct(struct maker *maker, const struct old_field *field,
                                          int depth);

static void add_old_fields(struct maker *maker, struct jfr_type *type,
                           const struct old_struct *members, int depth)
{
    for (uint32_t i = 0; i < members->field_count; i++) {
        const struct old_field *old = &members->fields[i];
        const char *name = current_field_name(type->name, old->name);
        struct jfr_field field = {0};
        if (old->data == OLD_STRUCT)
            field.type = make_struct(maker, old, depth + 1);
        else if (old->data > OLD_BOOLEAN && old->data <= OLD_U8)
            field = key_field(maker, NULL, NULL, old->content);
        if (!field.pooled && old->data != OLD_STRUCT) {
            field.type = primitives[old->data];
            field.is_unsigned = old->data == OLD_U4 || old->data == OLD_U8;
            bool is_number = old->data > OLD_BOOLEAN && old->data <= OLD_DOUBLE;
            field.unit = is_number && old->content < G_N_ELEMENTS(units) ? units[old->content] : 0;
        }
        field.name = name ? name : make_name(maker, "", old->name, false);
        field.label = old->label[0] ? old->label : NULL;
        field.description = old->description[0] ? old->description : NULL;
        field.array = old->array;
        add_field(type, field);
    }
}

static bool is_all_integers(const struct old_struct *members)
{
    for (uint32_t i = 0; i < members->field_count; i++)
        if (members->fields[i].data > OLD_U8 || members->fields[i].array)
            return false;
    return true;
}

static const struct jfr_type *make_struct(struct maker *maker, const struct old_field *field,
                                          int depth)
{
    struct old_struct *members = field->members;
    maker->failed |= members->in_making || members->field_count == 0 || depth >= LIMIT_NESTING;
    if (maker->failed || members->type)
        return members->type;
    if (field->array && g_str_equal(field->name, "frames") && is_all_integers(members))
        return members->type = maker->types->frame;

    g_autofree char *name = g_strdup_printf("%s%" G_GUINT64_FORMAT, field->name, maker->next_id);
    name[0] = g_ascii_toupper(name[0]);
    members->type = new_type(maker, make_name(maker, "jdk.types.", name, false), JFR_STRUCT,
                             members->field_count);
    members->in_making = true;
    add_old_fields(maker, members->type, members, depth);
    members->in_making = false;
    return members->type;
}

static const char *const *make_category(const struct maker *maker, const char *path)
{
    static const char *const roots[][2] = {
        {"java", "Java Application"},
        {"vm", "Java Virtual Machine"},
        {"os", "Operating System"},
        {"recordings", "Flight Recorder"},
    };
    const char **category = arena_new(&maker->tables->arena, const char *, 2);
    size_t length = strcspn(path, "/");
    category[0] = arena_copy(&maker->tables->arena, path, length);
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        if (g_str_equal(category[0], roots[i][0]))
            category[0] = roots[i][1];
    return category;
}

static struct jfr_type *make_event(struct maker *maker, const struct old_event *event)
{
    const char *name = event->from_oracle ? current_event_name(event->path) : NULL;
    struct jfr_type *type = new_type(maker, name ? name : make_name(maker, "", event->path, true),
                                     JFR_EVENT, USUAL_FIELDS + event->members->field_count);
    type->label = event->label[0] ? event->label : NULL;
    type->description = event->description[0] ? event->description : NULL;
    type->category = make_category(maker, event->path);
    add_field(type, start_time);
    if (event->has_start)
        add_field(type, duration);
    if (event->has_thread)
        add_field(type, key_field(maker, "eventThread", "Event Thread", OLD_OS_THREAD));
    if (event->has_stack)
        add_field(type, key_field(maker, "stackTrace", "Stack Trace", OLD_STACK));
    add_old_fields(maker, type, event->members, 0);
    return g_str_equal(type->name, maker->types->setting->name) ? maker->types->setting : type;
}

static void make_reshaped(struct maker *maker)
{
    struct jfr_type *type = maker->types->thread;
    add_field(type, (struct jfr_field){"osName", &jfr_string, "OS Thread Name"});
    add_field(type, (struct jfr_field){"osThreadId", &jfr_long, "OS Thread Id"});
    add_field(type, (struct jfr_field){"javaName", &jfr_string, "Java Thread Name"});
    add_field(type, (struct jfr_field){"javaThreadId", &jfr_long, "Java Thread Id"});
    add_field(type, pool_field(maker, "group", "ThreadGroup"));

    type = maker->types->frame = new_type(maker, "jdk.types.StackFrame", JFR_STRUCT, FRAME_FIELDS);
    add_field(type, pool_field(maker, "method", "Method"));
    add_field(type, (struct jfr_field){"lineNumber", &jfr_int, "Line Number"});
    add_field(type, (struct jfr_field){"bytecodeIndex", &jfr_int, "Bytecode Index"});
    add_field(type, pool_field(maker, "type", "FrameType"));

    type = maker->types->setting = new_type(maker, "jdk.ActiveSetting", JFR_EVENT, USUAL_FIELDS);
    type->label = "Recording Setting";
    type->category = make_category(maker, "recordings");
    add_field(type, start_time);
    add_field(type, (struct jfr_field){"id", &jfr_long, "Event Id"});
    add_field(type, (struct jfr_field){"name", &jfr_string, "Setting Name"});
    add_field(type, (struct jfr_field){"value", &jfr_string, "Setting Value"});

    type = maker->types->data_loss = new_type(maker, "jdk.DataLoss", JFR_EVENT, USUAL_FIELDS);
    type->label = "Data Loss";
    type->category = maker->types->setting->category;
    add_field(type, start_time);
    add_field(type, key_field(maker, "eventThread", "Event Thread", OLD_OS_THREAD));
    add_field(type, (struct jfr_field){"amount", &jfr_long, "Dropped Data", .unit = JFR_BYTES});
}

bool new_types_make(struct old_tables *tables, struct new_types *types)
{
    struct maker maker = {tables, types, JFR_FIRST_TYPE_ID};
    types->thread = new_type(&maker, "java.lang.Thread", JFR_STRUCT, THREAD_FIELDS);
    /* Pools refer to each other, so all have their types before any has its fields. */
    for (guint i = 0; i < tables->pool_list->len; i++) {
        struct old_pool *pool = tables->pool_list->pdata[i];
        const char *name = current_pool_name(pool->name);
        pool->type =
            new_type(&maker, name ? name : make_name(&maker, "jdk.types.", pool->name, false),
                     JFR_STRUCT, pool->members->field_count);
    }
    make_reshaped(&maker);
    for (guint i = 0; i < tables->pool_list->len; i++) {
        struct old_pool *pool = tables->pool_list->pdata[i];
        add_old_fields(&maker, pool->type, pool->members, 0);
        pool->type->simple = pool->type->field_count == 1 && !pool->type->fields->array &&
                             pool->type->fields->type == &jfr_string && pool->id != OLD_CLASS;
    }
    for (guint i = 0; i < tables->event_list->len; i++) {
        struct old_event *event = tables->event_list->pdata[i];
        event->type = make_event(&maker, event);
    }
    return !maker.failed;
}
