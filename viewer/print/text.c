/* Events as text, in the JDK's layout. */
#include "print/sheet.h"
#include "reader/format.h"
#include "reader/safe_text.h"

static void put_value(struct sheet *sheet, const struct value *value);

static void put_safe(struct sheet *sheet, const char *text)
{
    safe_text_append(sheet->out, text, -1);
}

/* Thread dumps and the like keep their lines and tabs. */
static void put_string(struct sheet *sheet, const struct value *value)
{
    struct text text = value_text(value, sheet->scratch);
    if (!text.data) {
        sheet_put(sheet, "null");
        return;
    }
    for (size_t start = 0, i = 0; i <= text.length; i++) {
        if (i < text.length && text.data[i] != '\n' && text.data[i] != '\t')
            continue;
        safe_text_append(sheet->out, text.data + start, i - start);
        sheet_add(sheet, text.data + i, i < text.length);
        start = i + 1;
    }
}

static void put_member_string(struct sheet *sheet, const struct value *value, const char *name)
{
    struct value member = value_member(value, name);
    put_string(sheet, &member);
}

static void put_formatted(struct sheet *sheet, const struct value *value)
{
    format_value(g_string_truncate(sheet->scratch, 0), value);
    safe_text_append(sheet->out, sheet->scratch->str, sheet->scratch->len);
}

static void put_thread(struct sheet *sheet, const struct value *thread)
{
    int64_t java_id = value_member_integer(thread, "javaThreadId");
    sheet_put(sheet, "\"");
    put_member_string(sheet, thread, java_id > 0 ? "javaName" : "osName");
    sheet_put(sheet, java_id > 0 ? "\" (javaThreadId = " : "\" (osThreadId = ");
    g_string_append_printf(sheet->out, "%" G_GINT64_FORMAT "%s)",
                           java_id > 0 ? java_id : value_member_integer(thread, "osThreadId"),
                           java_id > 0 && value_member_integer(thread, "virtual") ? ", virtual"
                                                                                  : "");
}

static void put_class(struct sheet *sheet, const struct value *class)
{
    struct value loader = value_member(class, "classLoader");
    struct value name = value_member(&loader, "name"), type = value_member(&loader, "type");
    put_formatted(sheet, class);
    sheet_put(sheet, " (classLoader = ");
    if (name.kind == VALUE_NULL && type.kind != VALUE_NULL)
        put_formatted(sheet, &type);
    else
        put_string(sheet, &name);
    sheet_put(sheet, ")");
}

static void put_loader(struct sheet *sheet, const struct value *loader)
{
    struct value type = value_member(loader, "type");
    if (type.kind == VALUE_NULL) {
        sheet_put(sheet, "null");
        return;
    }
    put_formatted(sheet, &type);
    g_string_append_printf(sheet->out, " (id = %" G_GINT64_FORMAT ")", (int64_t)value_key(loader));
}

static void open_block(struct sheet *sheet, const char *bracket)
{
    sheet_put(sheet, bracket);
    sheet->indent++;
}

static void close_block(struct sheet *sheet, const char *bracket)
{
    sheet->indent--;
    sheet_break(sheet);
    sheet_put(sheet, bracket);
}

static void put_stack(struct sheet *sheet, const struct value *value)
{
    const struct recording *recording = chunk_recording(value->chunk);
    const struct stack *stack = recording_stack(recording, value_symbol(value));
    open_block(sheet, "[");
    uint32_t i = 0;
    for (uint32_t shown = 0; i < stack->frame_count && shown < sheet->stack_depth; i++) {
        const struct frame *frame = recording_frame(recording, stack->frame_ids[i]);
        if (recording_method(recording, frame->method_id)->hidden || !sheet_has_room(sheet))
            continue;
        sheet_break(sheet);
        format_frame(g_string_truncate(sheet->scratch, 0), recording, frame);
        put_safe(sheet, sheet->scratch->str);
        shown++;
    }
    /* The JDK's rule, although it misses the frames left out after a hidden one. */
    if (stack->truncated || i == sheet->stack_depth) {
        sheet_break(sheet);
        sheet_put(sheet, "...");
    }
    close_block(sheet, "]");
}

static void put_old_object(struct sheet *sheet, const struct value *object, int64_t length)
{
    struct value type = value_member(object, "type");
    struct value description = value_member(object, "description");
    if (type.kind == VALUE_NULL)
        return;
    size_t start = sheet->out->len;
    put_formatted(sheet, &type);
    const char *bracket = strchr(sheet->out->str + start, '[');
    if (bracket && length > 0) {
        format_digits(g_string_truncate(sheet->scratch, 0), length, 1);
        g_string_insert(sheet->out, bracket + 1 - sheet->out->str, sheet->scratch->str);
    }
    if (description.kind != VALUE_NULL) {
        sheet_put(sheet, " ");
        put_string(sheet, &description);
    }
}

/* A leaked object, then each that holds the one before. */
static void put_reference_chain(struct sheet *sheet, struct value object, int64_t length)
{
    open_block(sheet, " [");
    sheet_break(sheet);
    put_old_object(sheet, &object, length);
    for (int i = 0; i < SHEET_MOST_DEPTH && sheet_has_room(sheet); i++) {
        struct value reference = value_member(&object, "referrer");
        if (reference.kind != VALUE_STRUCT)
            break;
        if (value_member_integer(&reference, "skip") > 0) {
            sheet_break(sheet);
            sheet_put(sheet, "...");
        }
        sheet_break(sheet);
        struct value array = value_member(&reference, "array");
        struct value field = value_member(&reference, "field");
        if (field.kind != VALUE_NULL)
            put_member_string(sheet, &field, "name");
        else if (array.kind != VALUE_NULL)
            g_string_append_printf(sheet->out, "[%d]", (int)value_member_integer(&array, "index"));
        sheet_put(sheet, " : ");
        object = value_member(&reference, "object");
        put_old_object(sheet, &object, value_member_integer(&array, "size"));
    }
    close_block(sheet, "]");
}

static void put_name(struct sheet *sheet, const struct field *field)
{
    sheet_break(sheet);
    put_safe(sheet, field->name);
    sheet_put(sheet, " = ");
}

static void put_members(struct sheet *sheet, const struct value *value)
{
    bool is_struct = value->kind == VALUE_STRUCT;
    struct members members = value_members(value);
    open_block(sheet, is_struct ? "{" : "[");
    for (struct value member; !sheet->overflowed && members_next(&members, &member);) {
        if (is_struct)
            put_name(sheet, &value->type->fields[members.next - 1]);
        else
            sheet_break(sheet);
        put_value(sheet, &member);
        if (!is_struct && members.next < members.count)
            sheet_put(sheet, ", ");
    }
    close_block(sheet, is_struct ? "}" : "]");
}

static sheet_painter *choose_painter(const struct value *value)
{
    static sheet_painter *const by_shape[] = {
        [SHAPE_OTHER] = put_members,    [SHAPE_THREAD] = put_thread, [SHAPE_CLASS] = put_class,
        [SHAPE_METHOD] = put_formatted, [SHAPE_STACK] = put_stack,   [SHAPE_FRAME] = put_formatted,
    };
    if (value->kind == VALUE_ARRAY)
        return put_members;
    if (value->type->shape == SHAPE_OTHER &&
        g_str_equal(value->type->name, "jdk.types.ClassLoader"))
        return put_loader;
    return by_shape[value->type->shape];
}

static void put_value(struct sheet *sheet, const struct value *value)
{
    if (value->kind == VALUE_STRING) {
        sheet_put(sheet, "\"");
        put_string(sheet, value);
        sheet_put(sheet, "\"");
    } else if (value->kind != VALUE_STRUCT && value->kind != VALUE_ARRAY) {
        put_formatted(sheet, value);
    } else if (!sheet_nest(sheet, value, choose_painter(value))) {
        sheet_put(sheet, "N/A");
    }
}

static void put_field(struct sheet *sheet, const struct event *event, const struct field *field)
{
    struct value value = event_value(event, field);
    put_name(sheet, field);
    if (value.kind == VALUE_STRUCT && value.type->shape == SHAPE_OTHER &&
        g_str_equal(value.type->name, "jdk.types.OldObject"))
        put_reference_chain(sheet, value,
                            event_integer(event, type_field(event->type, "arrayElements")));
    else
        put_value(sheet, &value);
}

void text_event(struct sheet *sheet, const struct event *event)
{
    const struct type *type = event->type;
    const struct field *last[] = {type_field(type, "eventThread"), type_field(type, "stackTrace")};
    put_safe(sheet, type->declared_name);
    open_block(sheet, " {");
    for (uint32_t i = 0; i < type->field_count && !sheet->overflowed; i++) {
        const struct field *field = &type->fields[i];
        bool is_instant = field == type->duration && event_integer(event, field) == 0;
        if (!is_instant && field != last[0] && field != last[1])
            put_field(sheet, event, field);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(last); i++)
        if (event_value(event, last[i]).kind != VALUE_NULL)
            put_field(sheet, event, last[i]);
    close_block(sheet, "}\n\n");
}
