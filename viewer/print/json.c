/* Events as JSON, byte for byte in the JDK's layout or on one line. A generator library could not
 * take the text of constants ready made, which is where the speed comes from. */
#include "print/iso_time.h"
#include "print/sheet.h"
#include "reader/format.h"

#include <math.h>

static void put_value(struct sheet *sheet, const struct value *value);

static bool needs_escape(unsigned char byte)
{
    return byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '/';
}

static void put_escaped(struct sheet *sheet, gunichar c)
{
    static const char specials[] = "\b\t\n\f\r\"\\/", letters[] = "btnfr\"\\/";
    static const char hex[] = "0123456789abcdef";
    const char *special = c && c < 0x80 ? strchr(specials, c) : NULL;
    if (special) {
        sheet_add(sheet, (char[]){'\\', letters[special - specials]}, 2);
    } else if (c > 0xffff) {
        put_escaped(sheet, 0xd800 | ((c - 0x10000) >> 10 & 0x3ff));
        put_escaped(sheet, 0xdc00 | (c & 0x3ff));
    } else {
        char escape[] = {'\\', 'u', hex[c >> 12], hex[c >> 8 & 15], hex[c >> 4 & 15], hex[c & 15]};
        sheet_add(sheet, escape, sizeof escape);
    }
}

/* The output is ASCII, and so safe for a terminal. */
static void put_string(struct sheet *sheet, const char *text, size_t length)
{
    sheet_put(sheet, "\"");
    for (const char *end = text + length; text < end;) {
        const char *plain = text;
        while (text < end && !needs_escape(*text))
            text++;
        sheet_add(sheet, plain, text - plain);
        if (text < end) {
            put_escaped(sheet, g_utf8_get_char(text));
            text = g_utf8_next_char(text);
        }
    }
    sheet_put(sheet, "\"");
}

static void put_comma(struct sheet *sheet)
{
    sheet_add(sheet, ", ", sheet->compact ? 1 : 2);
}

static void put_name(struct sheet *sheet, const char *name, bool first)
{
    if (!first)
        put_comma(sheet);
    sheet_break(sheet);
    put_string(sheet, name, strlen(name));
    sheet_add(sheet, ": ", sheet->compact ? 1 : 2);
}

static void open_object(struct sheet *sheet)
{
    sheet_put(sheet, "{");
    sheet->indent++;
}

static void close_object(struct sheet *sheet)
{
    sheet->indent--;
    sheet_break(sheet);
    sheet_put(sheet, "}");
}

static void put_struct(struct sheet *sheet, const struct value *value)
{
    open_object(sheet);
    struct members members = value_members(value);
    struct value member;
    for (uint32_t i = 0; !sheet->overflowed && members_next(&members, &member); i++) {
        put_name(sheet, value->type->fields[i].name, i == 0);
        put_value(sheet, &member);
    }
    close_object(sheet);
}

static void put_array(struct sheet *sheet, const struct value *value)
{
    struct members items = value_members(value);
    if (value->type->shape == SHAPE_FRAME)
        items.count = MIN(items.count, sheet->stack_depth);
    sheet_put(sheet, "[");
    for (struct value item; sheet_has_room(sheet) && members_next(&items, &item);) {
        if (items.next > 1)
            put_comma(sheet);
        put_value(sheet, &item);
    }
    sheet_put(sheet, "]");
}

static void put_integer(struct sheet *sheet, const struct value *value)
{
    if (value->field->unit == UNIT_TIMESTAMP || value->field->unit == UNIT_TIMESPAN) {
        sheet_put(sheet, "\"");
        iso_append_value(sheet->out, value);
        sheet_put(sheet, "\"");
    } else if (value->type->kind == JFR_CHAR) {
        char utf8[8] = {0};
        put_string(sheet, utf8, g_unichar_to_utf8(value->integer, utf8));
    } else {
        format_number(sheet->out, value);
    }
}

static void put_value(struct sheet *sheet, const struct value *value)
{
    if (value->kind == VALUE_INTEGER) {
        put_integer(sheet, value);
    } else if (value->kind == VALUE_STRING) {
        struct text text = value_exact_text(value, sheet->scratch);
        put_string(sheet, text.data ? text.data : "", text.length);
    } else if (value->kind == VALUE_BOOLEAN) {
        sheet_put(sheet, value->integer ? "true" : "false");
    } else if (value->kind == VALUE_REAL && isfinite(value->real)) {
        format_number(sheet->out, value);
    } else if (!(value->kind == VALUE_STRUCT && sheet_nest(sheet, value, put_struct)) &&
               !(value->kind == VALUE_ARRAY && sheet_nest(sheet, value, put_array))) {
        sheet_put(sheet, "null");
    }
}

void json_event(struct sheet *sheet, const struct event *event)
{
    const struct type *type = event->type;
    open_object(sheet);
    put_name(sheet, "type", true);
    put_string(sheet, type->declared_name, strlen(type->declared_name));
    put_name(sheet, "values", false);
    open_object(sheet);
    for (uint32_t i = 0; i < type->field_count && !sheet->overflowed; i++) {
        struct value value = event_value(event, &type->fields[i]);
        put_name(sheet, type->fields[i].name, i == 0);
        put_value(sheet, &value);
    }
    close_object(sheet);
    close_object(sheet);
}

void json_begin(struct sheet *sheet)
{
    open_object(sheet);
    put_name(sheet, "recording", true);
    open_object(sheet);
    put_name(sheet, "events", true);
    sheet_put(sheet, "[");
}

void json_end(struct sheet *sheet)
{
    sheet_put(sheet, "]");
    close_object(sheet);
    close_object(sheet);
    sheet_put(sheet, "\n");
}
