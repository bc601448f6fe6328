#include "share/layout.h"

#include <string.h>
#include <xxhash.h>

struct layouts {
    struct redaction *redaction;
    struct type_layout **by_schema;
    GHashTable *ids; /* by signature */
    GPtrArray *memory;
    GString *scratch;
};

static void *allocate(struct layouts *layouts, size_t count, size_t size)
{
    void *memory = g_malloc0_n(count, size);
    g_ptr_array_add(layouts->memory, memory);
    return memory;
}

static char *copy_text(struct layouts *layouts, const char *text, size_t length)
{
    return memcpy(allocate(layouts, length + 1, 1), text, length);
}

static uint64_t hash_name(const char *name, uint64_t seed)
{
    return XXH3_64bits_withSeed(name, strlen(name), seed);
}

/* For each type, a hash of its name and fields, and of theirs. The caller frees the array. */
static uint64_t *signatures_of(const struct schema *schema)
{
    /* Types refer to each other in circles. This many rounds reach from a stack to a module. */
    enum { ROUNDS = 8 };
    uint64_t *signatures = g_new0(uint64_t, schema->type_count);
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree uint64_t *previous = signatures;
        signatures = g_new(uint64_t, schema->type_count);
        for (uint32_t i = 0; i < schema->type_count; i++) {
            const struct type *type = &schema->types[i];
            signatures[i] = hash_name(type->name, type->kind);
            for (const struct field *field = type->fields; field < type->fields + type->field_count;
                 field++) {
                uint64_t shape = previous[field->type->index] + 2 * field->pooled + field->array;
                signatures[i] = hash_name(field->name, 31 * signatures[i] + shape);
            }
        }
    }
    return signatures;
}

/* The JDK keeps what it learnt about an id from one chunk to the next, so an id must mean one
 * layout in the whole output, though the input's chunks may come from different JVMs. */
static uint64_t id_for(struct layouts *layouts, uint64_t signature, GHashTable *taken)
{
    for (;; signature++) { /* a chunk may declare a type twice, from two class loaders */
        void *id = g_hash_table_lookup(layouts->ids, &signature);
        if (!id) {
            id = GUINT_TO_POINTER(JFR_FIRST_TYPE_ID + g_hash_table_size(layouts->ids));
            g_hash_table_insert(layouts->ids, g_memdup2(&signature, sizeof signature), id);
        }
        if (g_hash_table_add(taken, id))
            return GPOINTER_TO_UINT(id);
    }
}

/* JMC accepts any name, and the JDK only a Java one. */
static const char *legal_name(struct layouts *layouts, const char *name)
{
    if (jfr_is_type_name(name))
        return name;
    char *legal = g_strconcat("_", name, NULL);
    g_ptr_array_add(layouts->memory, legal);
    g_strcanon(legal, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".", '_');
    if (!jfr_is_type_name(legal + 1))
        g_strdelimit(legal, ".", '_');
    return jfr_is_type_name(legal + 1) ? legal + 1 : legal;
}

static enum jfr_kind kind_of(const struct type *type)
{
    const char *super_type = element_attribute(type->element, "superType");
    if (g_strcmp0(super_type, "java.lang.annotation.Annotation") == 0)
        return JFR_ANNOTATION;
    return super_type && g_str_has_suffix(super_type, ".SettingControl") ? JFR_SETTING : type->kind;
}

/* One schema's types while they are being described. */
struct work {
    struct layouts *layouts;
    const struct schema *schema;
    struct type_layout *types;
};

static const struct jfr_type *class_of(const struct work *work, const struct element *element,
                                       const char *element_name)
{
    const char *id = element_attribute(element, "class");
    if (!id || !g_str_equal(element->name, element_name))
        return NULL;
    const struct type *type = schema_find_id(work->schema, g_ascii_strtoull(id, NULL, 10));
    return type ? work->types[type->index].written : NULL;
}

static const char *label_text(struct layouts *layouts, const char *text)
{
    if (!layouts->redaction || !text)
        return text;
    struct text kept = redaction_apply_to_label(
        layouts->redaction, (struct text){text, strlen(text)}, layouts->scratch);
    return kept.data == text ? text : copy_text(layouts, kept.data, kept.length);
}

static const struct jfr_annotation *annotations_of(const struct work *work,
                                                   const struct element *parent, size_t *count)
{
    struct jfr_annotation *annotations =
        allocate(work->layouts, parent->child_count, sizeof *annotations);
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct element *element = &parent->children[i];
        const struct jfr_type *type = class_of(work, element, "annotation");
        if (!type)
            continue;
        struct jfr_attribute *values =
            allocate(work->layouts, element->attribute_count, sizeof *values);
        size_t value_count = 0;
        for (uint32_t j = 0; j < element->attribute_count; j++) {
            const struct attribute *attribute = &element->attributes[j];
            if (!g_str_equal(attribute->name, "class"))
                values[value_count++] = (struct jfr_attribute){
                    attribute->name, label_text(work->layouts, attribute->value)};
        }
        annotations[(*count)++] = (struct jfr_annotation){type, values, value_count};
    }
    return annotations;
}

static void describe_settings(const struct work *work, const struct element *parent,
                              struct jfr_type *written)
{
    struct jfr_setting *settings = allocate(work->layouts, parent->child_count, sizeof *settings);
    written->settings = settings;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct element *element = &parent->children[i];
        struct jfr_setting setting = {element_attribute(element, "name"),
                                      class_of(work, element, "setting")};
        if (!setting.name || !setting.type)
            continue;
        setting.default_value =
            label_text(work->layouts, element_attribute(element, "defaultValue"));
        setting.annotations = annotations_of(work, element, &setting.annotation_count);
        settings[written->setting_count++] = setting;
    }
}

/* The JDK finds an event's times by their position, and JMC a frame's fields. */
static void place_fields(const struct type *type, struct type_layout *layout)
{
    const struct field *leading[4] = {0};
    if (type->kind == JFR_EVENT) {
        leading[0] = type->start_time;
        leading[1] = type->duration;
    } else if (type->shape == SHAPE_FRAME) {
        static const char *const names[] = {"method", "lineNumber", "bytecodeIndex", "type"};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            leading[i] = type_field(type, names[i]);
    }

    for (uint32_t i = 0; i < type->field_count; i++)
        layout->fields[i].place = UINT32_MAX;
    uint32_t place = layout->gains_start_time;
    for (size_t i = 0; i < G_N_ELEMENTS(leading); i++)
        if (leading[i])
            layout->fields[leading[i]->index].place = place++;
    for (uint32_t i = 0; i < type->field_count; i++)
        if (layout->fields[i].place == UINT32_MAX)
            layout->fields[i].place = place++;
}

/* The JDK may take a struct with one field for an unknown primitive, unless it is pooled. */
static bool dissolves(const struct type *type)
{
    return kind_of(type) == JFR_STRUCT && type->field_count == 1 && !type->fields[0].array;
}

static struct jfr_field written_field(const struct work *work, const struct field *field)
{
    const struct field *inner = field;
    for (uint32_t depth = 0;
         depth < work->schema->type_count && !inner->pooled && dissolves(inner->type); depth++)
        inner = &inner->type->fields[0];
    /* JMC cannot read a pool of numbers, so their values are written in place. */
    return (struct jfr_field){field->name, work->types[inner->type->index].written,
                              .pooled = inner->pooled && !jfr_primitive(inner->type->kind),
                              .array = field->array};
}

static enum shortcut shortcut_for(const struct field *field)
{
    enum jfr_kind kind = field->type->kind;
    if (field->array)
        return SHORTCUT_NONE;
    if (field->pooled)
        return jfr_primitive(kind) ? SHORTCUT_NONE : SHORTCUT_KEY;
    if (kind < JFR_BOOLEAN || kind > JFR_LONG)
        return SHORTCUT_NONE;
    bool is_time = field->unit == UNIT_TIMESTAMP || field->unit == UNIT_TIMESPAN;
    return is_time && field->unit_ns == 0 ? SHORTCUT_TICKS : SHORTCUT_INTEGER;
}

static void describe_fields(const struct work *work, const struct type *type,
                            struct jfr_type *written)
{
    struct layouts *layouts = work->layouts;
    struct type_layout *layout = &work->types[type->index];
    layout->gains_start_time = type->kind == JFR_EVENT && !type->start_time;
    layout->fields = allocate(layouts, type->field_count, sizeof *layout->fields);
    place_fields(type, layout);

    written->field_count = type->field_count + layout->gains_start_time;
    struct jfr_field *fields = allocate(layouts, written->field_count, sizeof *fields);
    written->fields = fields;
    if (layout->gains_start_time)
        fields[0] = (struct jfr_field){"startTime", &jfr_long, .unit = JFR_TIMESTAMP_TICKS};

    for (const struct field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        struct field_layout *plan = &layout->fields[field->index];
        struct jfr_field *out = &fields[plan->place];
        plan->shortcut = shortcut_for(field);
        *out = written_field(work, field);
        out->annotations = annotations_of(work, field->element, &out->annotation_count);
        if (layouts->redaction)
            plan->rule = redaction_rule(layouts->redaction, type, field);
        plan->rule_varies = type->kind == JFR_EVENT && redaction_rule_varies(plan->rule);
    }
}

static void describe(const struct work *work, const struct type *type, struct jfr_type *written)
{
    static const char *const context[] = {
        "jdk.JVMInformation",  "jdk.OSInformation", "jdk.CPUInformation",       "jdk.ActiveSetting",
        "jdk.ActiveRecording", "jfrtui.Notice",     "jfrtui.ExceptionsOmitted", NULL,
    };
    struct type_layout *layout = &work->types[type->index];
    layout->is_wrapper = redaction_is_wrapper(type);
    layout->dissolves = dissolves(type);
    layout->is_context = g_strv_contains(context, type->name);
    if (g_str_equal(type->name, "jdk.ActiveSetting"))
        layout->type_id = type_field(type, "id");

    written->name = legal_name(work->layouts, type->declared_name);
    written->kind = kind_of(type);
    written->simple = type->simple;
    written->annotations = annotations_of(work, type->element, &written->annotation_count);
    describe_settings(work, type->element, written);
    describe_fields(work, type, written);
}

static struct type_layout *lay_out(struct layouts *layouts, const struct schema *schema)
{
    struct work work = {layouts, schema, allocate(layouts, schema->type_count, sizeof *work.types)};
    struct jfr_type *written = allocate(layouts, schema->type_count, sizeof *written);
    g_autofree uint64_t *signatures = signatures_of(schema);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < schema->type_count; i++) {
        const struct jfr_type *primitive = jfr_primitive(schema->types[i].kind);
        work.types[i].written = primitive ? primitive : &written[i];
        if (!primitive)
            written[i].id = id_for(layouts, signatures[i], taken);
    }
    for (uint32_t i = 0; i < schema->type_count; i++)
        if (written[i].id)
            describe(&work, &schema->types[i], &written[i]);
    return work.types;
}

struct layouts *layouts_new(const struct recording *recording, struct redaction *redaction)
{
    struct layouts *layouts = g_new0(struct layouts, 1);
    layouts->redaction = redaction;
    layouts->ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    layouts->memory = g_ptr_array_new_with_free_func(g_free);
    layouts->scratch = g_string_new(NULL);
    size_t count = recording_schema_count(recording);
    layouts->by_schema = allocate(layouts, count, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        layouts->by_schema[i] = lay_out(layouts, recording_schema(recording, i));
    return layouts;
}

void layouts_free(struct layouts *layouts)
{
    g_string_free(layouts->scratch, true);
    g_ptr_array_unref(layouts->memory);
    g_hash_table_unref(layouts->ids);
    g_free(layouts);
}

const struct type_layout *layouts_of(const struct layouts *layouts, const struct schema *schema)
{
    return layouts->by_schema[schema->index];
}
