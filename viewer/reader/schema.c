#include "reader/schema.h"

#include "reader/metadata.h"

enum { LARGEST_UTC_OFFSET_MS = 18 * 3600 * 1000 };

static const struct built_in {
    const char *name;
    enum jfr_kind kind;
    enum encoding encoding;
    enum shape shape;
} built_ins[] = {
    {"boolean", JFR_BOOLEAN, ENCODING_BYTE},
    {"byte", JFR_BYTE, ENCODING_BYTE},
    {"char", JFR_CHAR, ENCODING_VARINT},
    {"short", JFR_SHORT, ENCODING_VARINT},
    {"int", JFR_INT, ENCODING_VARINT},
    {"long", JFR_LONG, ENCODING_VARINT},
    {"float", JFR_FLOAT, ENCODING_FLOAT},
    {"double", JFR_DOUBLE, ENCODING_DOUBLE},
    {"java.lang.String", JFR_STRING, ENCODING_STRING},
    {"java.lang.Thread", JFR_STRUCT, ENCODING_STRUCT, SHAPE_THREAD},
    {"java.lang.Class", JFR_STRUCT, ENCODING_STRUCT, SHAPE_CLASS},
    {"jdk.types.Method", JFR_STRUCT, ENCODING_STRUCT, SHAPE_METHOD},
    {"jdk.types.StackTrace", JFR_STRUCT, ENCODING_STRUCT, SHAPE_STACK},
    {"jdk.types.StackFrame", JFR_STRUCT, ENCODING_STRUCT, SHAPE_FRAME},
};

/* JDK 9's names, and today's. */
static const char *const renamed_prefixes[][2] = {
    {"com.oracle.jdk.", "jdk."},
    {"com.oracle.jfr.types.", "jdk.types."},
};

/* The first row that fits a field gives its unit. A row without a value fits any. */
static const struct unit_rule {
    const char *annotation;
    const char *value;
    enum unit unit;
    int64_t unit_ns;
} unit_rules[] = {
    {"jdk.jfr.Timespan", "TICKS", UNIT_TIMESPAN, 0},
    {"jdk.jfr.Timespan", "MICROSECONDS", UNIT_TIMESPAN, 1000},
    {"jdk.jfr.Timespan", "MILLISECONDS", UNIT_TIMESPAN, 1000000},
    {"jdk.jfr.Timespan", "SECONDS", UNIT_TIMESPAN, 1000000000},
    {"jdk.jfr.Timespan", NULL, UNIT_TIMESPAN, 1},
    {"jdk.jfr.Timestamp", "TICKS", UNIT_TIMESTAMP, 0},
    {"jdk.jfr.Timestamp", "NANOSECONDS_SINCE_EPOCH", UNIT_TIMESTAMP, 1},
    {"jdk.jfr.Timestamp", NULL, UNIT_TIMESTAMP, 1000000},
    {"jdk.jfr.Percentage", NULL, UNIT_PERCENTAGE},
    {"jdk.jfr.DataAmount", "BITS", UNIT_BITS},
    {"jdk.jfr.DataAmount", NULL, UNIT_BYTES},
    {"jdk.jfr.MemoryAddress", NULL, UNIT_ADDRESS},
    {"jdk.jfr.Frequency", NULL, UNIT_HERTZ},
};

const char *element_attribute(const struct element *element, const char *name)
{
    for (uint32_t i = 0; element && i < element->attribute_count; i++)
        if (g_str_equal(element->attributes[i].name, name))
            return element->attributes[i].value;
    return NULL;
}

static bool attribute_is(const struct element *element, const char *name, const char *value)
{
    return g_strcmp0(element_attribute(element, name), value) == 0;
}

static uint64_t attribute_number(const struct element *element, const char *name)
{
    const char *text = element_attribute(element, name);
    return text ? strtoull(text, NULL, 10) : 0;
}

const struct type *element_class(const struct element *element, const struct schema *schema)
{
    return schema_find_id(schema, attribute_number(element, "class"));
}

static const char *annotation_name(const struct element *element, const struct schema *schema)
{
    const struct type *type =
        g_str_equal(element->name, "annotation") ? element_class(element, schema) : NULL;
    return type ? type->name : "";
}

const struct element *element_annotation(const struct element *element, const struct schema *schema,
                                         const char *type_name)
{
    for (uint32_t i = 0; i < element->child_count; i++)
        if (g_str_equal(annotation_name(&element->children[i], schema), type_name))
            return &element->children[i];
    return NULL;
}

const struct type *schema_find(const struct schema *schema, const char *name)
{
    return g_hash_table_lookup(schema->by_name, name);
}

const struct field *type_field(const struct type *type, const char *name)
{
    for (uint32_t i = 0; type && i < type->field_count; i++)
        if (type->fields[i].name[0] == name[0] && g_str_equal(type->fields[i].name, name))
            return &type->fields[i];
    return NULL;
}

static const char *current_name(struct arena *arena, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(renamed_prefixes); i++) {
        const char *old = renamed_prefixes[i][0];
        if (g_str_has_prefix(name, old)) {
            g_autofree char *new = g_strconcat(renamed_prefixes[i][1], name + strlen(old), NULL);
            return arena_copy(arena, new, strlen(new));
        }
    }
    return name;
}

static void name_type(struct arena *arena, struct type *type, const struct element *element)
{
    const char *name = element_attribute(element, "name");
    type->element = element;
    type->id = attribute_number(element, "id");
    type->declared_name = name ? name : "";
    type->name = current_name(arena, type->declared_name);
    type->kind = attribute_is(element, "superType", "jdk.jfr.Event") ? JFR_EVENT : JFR_STRUCT;
    type->encoding = ENCODING_STRUCT;
    for (size_t i = 0; type->kind == JFR_STRUCT && i < G_N_ELEMENTS(built_ins); i++)
        if (g_str_equal(built_ins[i].name, type->name)) {
            type->kind = built_ins[i].kind;
            type->encoding = built_ins[i].encoding;
            type->shape = built_ins[i].shape;
        }
}

static const struct unit_rule *find_unit_rule(const char *annotation, const char *value)
{
    for (const struct unit_rule *rule = unit_rules; rule < unit_rules + G_N_ELEMENTS(unit_rules);
         rule++)
        if (g_str_equal(rule->annotation, annotation) &&
            (!rule->value || g_strcmp0(rule->value, value) == 0))
            return rule;
    return NULL;
}

static void annotate_field(const struct schema *schema, struct field *field)
{
    const struct unit_rule *best = NULL;
    bool per_second = false;
    for (uint32_t i = 0; i < field->element->child_count; i++) {
        const struct element *child = &field->element->children[i];
        const char *name = annotation_name(child, schema);
        const char *value = element_attribute(child, "value");
        if (g_str_equal(name, "jdk.jfr.Label")) {
            field->label = value;
        } else if (g_str_equal(name, "jdk.jfr.Description")) {
            field->description = value;
        } else if (g_str_equal(name, "jdk.jfr.Unsigned")) {
            field->is_unsigned = true;
        } else {
            const struct unit_rule *rule = find_unit_rule(name, value);
            per_second |= rule && rule->unit == UNIT_HERTZ;
            if (rule && (!best || rule < best))
                best = rule;
        }
    }
    if (best) {
        field->unit = best->unit;
        field->unit_ns = best->unit_ns;
    }
    if (per_second && field->unit == UNIT_BYTES)
        field->unit = UNIT_BYTES_PER_SECOND;
    if (per_second && field->unit == UNIT_BITS)
        field->unit = UNIT_BITS_PER_SECOND;
}

static bool build_field(const struct schema *schema, struct field *field,
                        const struct element *element)
{
    field->element = element;
    field->name = element_attribute(element, "name");
    field->type = element_class(element, schema);
    if (!field->name || !field->type)
        return false;
    field->pooled = attribute_is(element, "constantPool", "true");
    field->array = attribute_number(element, "dimension") > 0;
    field->encoding = field->pooled ? ENCODING_VARINT : field->type->encoding;
    annotate_field(schema, field);
    return true;
}

static const char *const *build_category(struct arena *arena, const struct element *annotation)
{
    uint32_t count = annotation ? annotation->attribute_count : 0;
    const char **path = arena_new(arena, const char *, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const struct attribute *attribute = &annotation->attributes[i];
        const char *name = attribute->name;
        uint64_t place = g_str_has_prefix(name, "value-") ? strtoull(name + 6, NULL, 10) : 0;
        if (g_str_has_prefix(name, "value") && place < count - 1)
            path[place] = attribute->value;
    }
    return path;
}

static const struct field *find_shaped(const struct type *type, const char *name, enum shape shape)
{
    const struct field *field = type_field(type, name);
    return field && !field->array && field->type->shape == shape ? field : NULL;
}

static const struct field *find_time(const struct type *type, const char *name, enum unit unit)
{
    const struct field *field = type_field(type, name);
    bool is_long = field && !field->array && !field->pooled && field->type->kind == JFR_LONG;
    return is_long && (field->unit == unit || field->unit == UNIT_NONE) ? field : NULL;
}

static void find_usual_fields(struct type *type)
{
    type->start_time = find_time(type, "startTime", UNIT_TIMESTAMP);
    type->duration = find_time(type, "duration", UNIT_TIMESPAN);
    type->stack = find_shaped(type, "stackTrace", SHAPE_STACK);
    type->thread = find_shaped(type, "sampledThread", SHAPE_THREAD);
    if (!type->thread)
        type->thread = find_shaped(type, "eventThread", SHAPE_THREAD);
}

static bool build_type(struct arena *arena, const struct schema *schema, struct type *type)
{
    const struct element *element = type->element;
    type->label = element_attribute(element_annotation(element, schema, "jdk.jfr.Label"), "value");
    type->description =
        element_attribute(element_annotation(element, schema, "jdk.jfr.Description"), "value");
    type->category = build_category(arena, element_annotation(element, schema, "jdk.jfr.Category"));
    for (uint32_t i = 0; type->encoding == ENCODING_STRUCT && i < element->child_count; i++)
        type->field_count += g_str_equal(element->children[i].name, "field");
    struct field *fields = arena_new(arena, struct field, type->field_count);
    type->fields = fields; /* never NULL, so that its end can be computed */
    if (type->encoding != ENCODING_STRUCT)
        return true;

    type->only_varints = type->field_count > 0;
    for (uint32_t i = 0, count = 0; i < element->child_count; i++) {
        if (!g_str_equal(element->children[i].name, "field"))
            continue;
        struct field *field = &fields[count];
        field->index = count++;
        if (!build_field(schema, field, &element->children[i]))
            return false;
        type->only_varints &= field->encoding == ENCODING_VARINT && !field->array;
    }
    type->simple = type->field_count == 1 && attribute_is(element, "simpleType", "true");
    if (type->kind == JFR_EVENT)
        find_usual_fields(type);
    return true;
}

static int64_t find_utc_offset_ms(const struct element *root)
{
    for (uint32_t i = 0; i < root->child_count; i++) {
        const struct element *child = &root->children[i];
        if (!g_str_equal(child->name, "region"))
            continue;
        int64_t offset_ms = attribute_number(child, "gmtOffset") + attribute_number(child, "dst");
        if (offset_ms >= -LARGEST_UTC_OFFSET_MS && offset_ms <= LARGEST_UTC_OFFSET_MS)
            return offset_ms;
    }
    return 0;
}

struct schema *schema_build(struct arena *arena, const struct element *root,
                            const struct element *classes)
{
    struct schema *schema = arena_new(arena, struct schema, 1);
    struct type *types = arena_new(arena, struct type, classes->child_count);
    int id_bits = g_bit_storage(classes->child_count) + 2;
    *schema = (struct schema){
        .types = types,
        .root = root,
        .utc_offset_ms = find_utc_offset_ms(root),
        .by_id = arena_new(arena, const struct type *, (size_t)1 << id_bits),
        .by_id_shift = 64 - id_bits,
    };
    for (uint32_t i = 0; i < classes->child_count; i++) {
        if (!g_str_equal(classes->children[i].name, "class"))
            continue;
        struct type *type = &types[schema->type_count];
        type->index = schema->type_count++;
        name_type(arena, type, &classes->children[i]);
        *schema_id_slot(schema, type->id) = type;
    }
    for (uint32_t i = 0; i < schema->type_count; i++) {
        if (!build_type(arena, schema, &types[i]))
            return NULL;
        schema->most_fields = MAX(schema->most_fields, types[i].field_count);
    }
    schema->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = schema->type_count; i-- > 0;) {
        struct type *type = &types[i];
        type->namesake = schema_find(schema, type->name);
        g_hash_table_insert(schema->by_name, (char *)type->name, type);
    }
    schema->string_type = schema_find(schema, "java.lang.String");
    return schema;
}
