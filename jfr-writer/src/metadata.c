#include "metadata.h"

#include "element_tree.h"

#include <stdio.h>
#include <string.h>

/* The annotations that stand for labels and units. Those from TIMESTAMP on are content types. */
enum builtin {
    LABEL,
    DESCRIPTION,
    CATEGORY,
    CONTENT_TYPE,
    TIMESTAMP,
    TIMESPAN,
    DATA_AMOUNT,
    PERCENTAGE,
    FREQUENCY,
    MEMORY_ADDRESS,
    UNSIGNED,
    BUILTIN_COUNT,
};

static const struct jfr_type builtins[BUILTIN_COUNT] = {
#define VALUE(...) JFR_FIELDS({"value", &jfr_string, __VA_ARGS__})
#define BUILTIN(index, name, ...) [index] = {11 + (index), name, JFR_ANNOTATION, __VA_ARGS__}
    BUILTIN(LABEL, "jdk.jfr.Label", VALUE()),
    BUILTIN(DESCRIPTION, "jdk.jfr.Description", VALUE()),
    BUILTIN(CATEGORY, "jdk.jfr.Category", VALUE(.array = true)),
    BUILTIN(CONTENT_TYPE, "jdk.jfr.ContentType"),
    BUILTIN(TIMESTAMP, "jdk.jfr.Timestamp", VALUE()),
    BUILTIN(TIMESPAN, "jdk.jfr.Timespan", VALUE()),
    BUILTIN(DATA_AMOUNT, "jdk.jfr.DataAmount", VALUE()),
    BUILTIN(PERCENTAGE, "jdk.jfr.Percentage"),
    BUILTIN(FREQUENCY, "jdk.jfr.Frequency"),
    BUILTIN(MEMORY_ADDRESS, "jdk.jfr.MemoryAddress"),
    BUILTIN(UNSIGNED, "jdk.jfr.Unsigned"),
};

static const struct {
    enum builtin annotation;
    const char *value;
} units[] = {
    [JFR_TIMESTAMP_TICKS] = {TIMESTAMP, "TICKS"},
    [JFR_TIMESTAMP_EPOCH_MS] = {TIMESTAMP, "MILLISECONDS_SINCE_EPOCH"},
    [JFR_TIMESPAN_TICKS] = {TIMESPAN, "TICKS"},
    [JFR_TIMESPAN_NS] = {TIMESPAN, "NANOSECONDS"},
    [JFR_TIMESPAN_MS] = {TIMESPAN, "MILLISECONDS"},
    [JFR_TIMESPAN_S] = {TIMESPAN, "SECONDS"},
    [JFR_BYTES] = {DATA_AMOUNT, "BYTES"},
    [JFR_PERCENTAGE] = {PERCENTAGE},
    [JFR_HERTZ] = {FREQUENCY},
    [JFR_ADDRESS] = {MEMORY_ADDRESS},
};

struct metadata {
    struct jfrw_tree tree;
    /* Each built-in annotation, or the caller's own type of that name. */
    const struct jfr_type *annotations[BUILTIN_COUNT];
};

static void begin_annotation(struct metadata *metadata, const struct jfr_type *type,
                             size_t value_count)
{
    jfrw_tree_begin(&metadata->tree, "annotation", 1 + value_count);
    jfrw_tree_number(&metadata->tree, "class", (int64_t)type->id);
}

static void put_builtin(struct metadata *metadata, enum builtin which, const char *value)
{
    begin_annotation(metadata, metadata->annotations[which], value != NULL);
    if (value)
        jfrw_tree_attribute(&metadata->tree, "value", value);
    jfrw_tree_children(&metadata->tree, 0);
}

static void put_category(struct metadata *metadata, const char *const *path)
{
    size_t length = 0;
    while (path[length])
        length++;
    begin_annotation(metadata, metadata->annotations[CATEGORY], length);
    for (size_t i = 0; i < length; i++) {
        char name[32];
        snprintf(name, sizeof name, "value-%zu", i);
        jfrw_tree_attribute(&metadata->tree, name, path[i]);
    }
    jfrw_tree_children(&metadata->tree, 0);
}

/* Starts an element's children with its annotations; the caller adds `others` more. */
static void put_annotations(struct metadata *metadata, const char *label, const char *description,
                            const struct jfr_annotation *annotations, size_t count, size_t others)
{
    jfrw_tree_children(&metadata->tree, (label != NULL) + (description != NULL) + count + others);
    if (label)
        put_builtin(metadata, LABEL, label);
    if (description)
        put_builtin(metadata, DESCRIPTION, description);
    for (size_t i = 0; i < count; i++) {
        const struct jfr_attribute *attributes = annotations[i].attributes;
        begin_annotation(metadata, annotations[i].type, annotations[i].attribute_count);
        for (size_t j = 0; j < annotations[i].attribute_count; j++)
            jfrw_tree_attribute(&metadata->tree, attributes[j].name, attributes[j].text);
        jfrw_tree_children(&metadata->tree, 0);
    }
}

static void put_field(struct metadata *metadata, const struct jfr_field *field)
{
    struct jfrw_tree *tree = &metadata->tree;
    jfrw_tree_begin(tree, "field", 2 + field->pooled + field->array);
    jfrw_tree_attribute(tree, "name", field->name);
    jfrw_tree_number(tree, "class", (int64_t)field->type->id);
    /* Left out when false: the JDK takes any value for true. */
    if (field->pooled)
        jfrw_tree_attribute(tree, "constantPool", "true");
    if (field->array)
        jfrw_tree_attribute(tree, "dimension", "1");

    put_annotations(metadata, field->label, field->description, field->annotations,
                    field->annotation_count, (field->unit != JFR_NO_UNIT) + field->is_unsigned);
    if (field->unit != JFR_NO_UNIT)
        put_builtin(metadata, units[field->unit].annotation, units[field->unit].value);
    if (field->is_unsigned)
        put_builtin(metadata, UNSIGNED, NULL);
}

static void put_setting(struct metadata *metadata, const struct jfr_setting *setting)
{
    struct jfrw_tree *tree = &metadata->tree;
    jfrw_tree_begin(tree, "setting", 3);
    jfrw_tree_attribute(tree, "name", setting->name);
    jfrw_tree_number(tree, "class", (int64_t)setting->type->id);
    jfrw_tree_attribute(tree, "defaultValue", setting->default_value ? setting->default_value : "");
    put_annotations(metadata, NULL, NULL, setting->annotations, setting->annotation_count, 0);
}

static void put_class(struct metadata *metadata, const struct jfr_type *type, bool is_content_type)
{
    static const char *const super_types[] = {
        [JFR_EVENT] = "jdk.jfr.Event",
        [JFR_ANNOTATION] = "java.lang.annotation.Annotation",
        [JFR_SETTING] = "jdk.jfr.SettingControl",
    };
    struct jfrw_tree *tree = &metadata->tree;
    const char *super_type = super_types[type->kind];
    jfrw_tree_begin(tree, "class", 2 + (super_type != NULL) + type->simple);
    jfrw_tree_attribute(tree, "name", type->name);
    jfrw_tree_number(tree, "id", (int64_t)type->id);
    if (super_type)
        jfrw_tree_attribute(tree, "superType", super_type);
    if (type->simple)
        jfrw_tree_attribute(tree, "simpleType", "true");

    put_annotations(
        metadata, type->label, type->description, type->annotations, type->annotation_count,
        (type->category != NULL) + is_content_type + type->field_count + type->setting_count);
    if (type->category)
        put_category(metadata, type->category);
    if (is_content_type)
        put_builtin(metadata, CONTENT_TYPE, NULL);
    for (size_t i = 0; i < type->field_count; i++)
        put_field(metadata, &type->fields[i]);
    for (size_t i = 0; i < type->setting_count; i++)
        put_setting(metadata, &type->settings[i]);
}

/* Gives the number of built-in annotations that the catalog does not replace. */
static size_t choose_annotations(struct metadata *metadata, const struct jfrw_catalog *catalog)
{
    size_t count = 0;
    for (size_t which = 0; which < BUILTIN_COUNT; which++) {
        const struct jfr_type *chosen = &builtins[which];
        for (size_t i = 0; i < catalog->count; i++) {
            const struct jfr_type *type = catalog->types[i].type;
            if (type->kind == JFR_ANNOTATION && strcmp(type->name, chosen->name) == 0)
                chosen = type;
        }
        metadata->annotations[which] = chosen;
        count += chosen == &builtins[which];
    }
    return count;
}

void jfrw_metadata_append(const struct jfrw_catalog *catalog, int64_t ticks, int64_t gmt_offset_ms,
                          struct jfrw_buffer *out)
{
    struct metadata metadata = {0};
    struct jfrw_tree *tree = &metadata.tree;
    size_t builtin_count = catalog->count ? choose_annotations(&metadata, catalog) : 0;

    jfrw_tree_begin(tree, "root", 0);
    jfrw_tree_children(tree, 2);
    jfrw_tree_begin(tree, "metadata", 0);
    jfrw_tree_children(tree, 1 + catalog->count + builtin_count -
                                 (jfrw_catalog_find(catalog, &jfr_string) != NULL));
    put_class(&metadata, &jfr_string, false); /* the annotations refer to it */
    for (size_t i = 0; i < catalog->count; i++)
        if (catalog->types[i].type != &jfr_string)
            put_class(&metadata, catalog->types[i].type, false);
    for (size_t which = 0; which < BUILTIN_COUNT; which++)
        if (metadata.annotations[which] == &builtins[which])
            put_class(&metadata, &builtins[which], which >= TIMESTAMP);

    /* The JDK fails without a region. */
    jfrw_tree_begin(tree, "region", 1);
    jfrw_tree_number(tree, "gmtOffset", gmt_offset_ms);
    jfrw_tree_children(tree, 0);
    jfrw_tree_finish(tree, ticks, out);
}
