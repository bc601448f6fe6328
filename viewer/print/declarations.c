#include "print/declarations.h"

#include "reader/safe_text.h"

enum { MOST_ARGUMENTS = 64 };

static void append_short_name(GString *out, const struct type *type)
{
    const char *dot = strrchr(type->declared_name, '.');
    safe_text_append(out, dot ? dot + 1 : type->declared_name, -1);
}

static void append_argument(GString *out, const struct field *parameter, const char *value)
{
    const char *quote = parameter->type->kind == JFR_STRING ? "\"" : "";
    g_string_append(out, quote);
    safe_text_append(out, value ? value : "", -1);
    g_string_append(out, quote);
}

/* An array's items are the attributes NAME-0, NAME-1 and so on. */
static void append_arguments(GString *out, const struct field *parameter,
                             const struct element *annotation)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    while (items->len < MOST_ARGUMENTS) {
        g_autofree char *name = g_strdup_printf("%s-%u", parameter->name, items->len);
        const char *item = element_attribute(annotation, name);
        if (!item)
            break;
        g_ptr_array_add(items, (char *)item);
    }
    g_string_append(out, items->len == 1 ? "" : "{");
    for (guint i = 0; i < items->len; i++)
        append_argument(g_string_append(out, i ? ", " : ""), parameter, items->pdata[i]);
    g_string_append(out, items->len == 1 ? "" : "}");
}

static void append_annotation(GString *out, const struct type *type, const struct element *element)
{
    append_short_name(g_string_append_c(out, '@'), type);
    for (uint32_t i = 0; i < MIN(type->field_count, MOST_ARGUMENTS); i++) {
        const struct field *parameter = &type->fields[i];
        g_string_append(out, i ? ", " : "(");
        if (type->field_count > 1 || !g_str_equal(parameter->name, "value")) {
            safe_text_append(out, parameter->name, -1);
            g_string_append_c(out, '=');
        }
        if (parameter->array)
            append_arguments(out, parameter, element);
        else
            append_argument(out, parameter, element_attribute(element, parameter->name));
    }
    g_string_append(out, type->field_count ? ")\n" : "\n");
}

static void append_annotations(GString *out, const struct schema *schema,
                               const struct element *element, const char *indent)
{
    for (uint32_t i = 0; i < element->child_count; i++) {
        const struct element *child = &element->children[i];
        const struct type *type = element_class(child, schema);
        if (type && g_str_equal(child->name, "annotation") &&
            !g_str_equal(type->name, "jdk.jfr.Name"))
            append_annotation(g_string_append(out, indent), type, child);
    }
}

void declaration_append(GString *out, const struct schema *schema, const struct type *type)
{
    if (strchr(type->declared_name, '.')) {
        safe_text_append(g_string_append(out, "@Name(\""), type->declared_name, -1);
        g_string_append(out, "\")\n");
    }
    append_annotations(out, schema, type->element, "");
    append_short_name(g_string_append(out, "class "), type);
    const char *super_type = element_attribute(type->element, "superType");
    if (super_type)
        safe_text_append(g_string_append(out, " extends "), super_type, -1);
    g_string_append(out, " {\n");
    for (uint32_t i = 0; i < type->field_count; i++) {
        const struct field *field = &type->fields[i];
        append_annotations(g_string_append(out, i ? "\n" : ""), schema, field->element, "  ");
        const struct type *shown = field->type->simple ? field->type->fields->type : field->type;
        append_short_name(g_string_append(out, "  "), shown);
        safe_text_append(g_string_append(out, field->array ? "[] " : " "), field->name, -1);
        g_string_append(out, ";\n");
    }
    g_string_append(out, "}\n\n");
}
