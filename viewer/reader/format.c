#include "reader/format.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* What fits on a line; format_value leaves the rest out. */
enum { MOST_MEMBERS = 16, MOST_DEPTH = 3 };

void format_digits(GString *out, uint64_t number, int width)
{
    char digits[20];
    char *at = digits + sizeof digits;
    do {
        *--at = '0' + number % 10;
        number /= 10;
    } while (--width > 0 || number > 0);
    g_string_append_len(out, at, digits + sizeof digits - at);
}

static uint64_t append_sign(GString *out, int64_t number)
{
    if (number >= 0)
        return number;
    g_string_append_c(out, '-');
    return -(uint64_t)number;
}

static uint64_t round_to(uint64_t number, uint64_t step)
{
    return (number + step / 2) / step * step;
}

/* The value of the third significant digit. */
static uint64_t third_digit(uint64_t number)
{
    uint64_t step = 1;
    for (; number >= 1000; number /= 10)
        step *= 10;
    return step;
}

static void append_decimal(GString *out, uint64_t ns, uint64_t unit, const char *suffix)
{
    uint64_t step = third_digit(ns);
    int decimals = 0;
    for (uint64_t scale = step; scale < unit; scale *= 10)
        decimals++;
    format_digits(out, ns / unit, 1);
    if (decimals) {
        g_string_append_c(out, '.');
        format_digits(out, ns % unit / step, decimals);
    }
    g_string_append(out, suffix);
}

void format_span(GString *out, int64_t span_ns)
{
    if (span_ns == 0 || span_ns == INT64_MIN || span_ns == INT64_MAX) {
        g_string_append(out, span_ns == 0 ? "0 s" : span_ns < 0 ? "N/A" : "Forever");
        return;
    }
    uint64_t ns = append_sign(out, span_ns);
    ns = round_to(ns, ns < MINUTE ? third_digit(ns)
                      : ns < HOUR ? SECOND
                      : ns < DAY  ? MINUTE
                                  : HOUR);
    if (ns < SECOND)
        append_decimal(out, ns, MILLISECOND, " ms");
    else if (ns < MINUTE)
        append_decimal(out, ns, SECOND, " s");
    else if (ns < HOUR)
        g_string_append_printf(out, "%d m %d s", (int)(ns / MINUTE), (int)(ns / SECOND % 60));
    else if (ns < DAY)
        g_string_append_printf(out, "%d h %d m", (int)(ns / HOUR), (int)(ns / MINUTE % 60));
    else
        g_string_append_printf(out, "%d d %d h", (int)(ns / DAY), (int)(ns / HOUR % 24));
}

struct amount_names {
    const char *one, *many, *symbol;
};

static void append_amount(GString *out, int64_t amount, const struct amount_names *names)
{
    uint64_t size = append_sign(out, amount);
    if (size < 1024) {
        format_digits(out, size, 1);
        g_string_append_c(out, ' ');
        g_string_append(out, size == 1 ? names->one : names->many);
        return;
    }
    int power = (g_bit_storage(size) - 1) / 10;
    uint64_t tenths = round(ldexp(size, -10 * power) * 10);
    format_digits(out, tenths / 10, 1);
    char middle[] = {'.', '0' + tenths % 10, ' ', "kMGTPE"[power - 1], 0};
    g_string_append(g_string_append(out, middle), names->symbol);
}

static const struct amount_names amount_names[] = {
    [UNIT_BYTES] = {"byte", "bytes", "B"},
    [UNIT_BITS] = {"bit", "bits", "bit"},
    [UNIT_BYTES_PER_SECOND] = {"byte/s", "byte/s", "B/s"},
    [UNIT_BITS_PER_SECOND] = {"bps", "bps", "bps"},
};

void format_bytes(GString *out, int64_t bytes)
{
    append_amount(out, bytes, &amount_names[UNIT_BYTES]);
}

static void append_civil(GString *out, const struct tm *civil, int64_t ns)
{
    const struct {
        int number, width;
        const char *after;
    } parts[] = {
        {civil->tm_hour, 2, ":"},    {civil->tm_min, 2, ":"},         {civil->tm_sec, 2, "."},
        {ns / MILLISECOND, 3, " ("}, {civil->tm_year + 1900, 4, "-"}, {civil->tm_mon + 1, 2, "-"},
        {civil->tm_mday, 2, ")"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        format_digits(out, parts[i].number, parts[i].width);
        g_string_append(out, parts[i].after);
    }
}

void format_time(GString *out, int64_t time_ns, int64_t utc_offset_ms)
{
    if (time_ns == INT64_MIN || time_ns == INT64_MAX) {
        g_string_append(out, "N/A");
        return;
    }
    int64_t fraction_ns = (time_ns % SECOND + SECOND) % SECOND;
    time_t seconds = time_ns / SECOND - (time_ns % SECOND < 0) + utc_offset_ms / 1000;
    struct tm civil;
    append_civil(out, gmtime_r(&seconds, &civil), fraction_ns);
}

void format_real(GString *out, double real, bool is_float)
{
    if (!isfinite(real) || real == 0) {
        g_string_append(out, signbit(real) && !isnan(real) ? "-" : "");
        g_string_append(out, isnan(real) ? "NaN" : real == 0 ? "0.0" : "Infinity");
        return;
    }
    /* The fewest digits, from two, that read back as the same number. */
    char text[32];
    for (int decimals = 1; decimals <= 16; decimals++) {
        g_snprintf(text, sizeof text, "%.*e", decimals, fabs(real));
        if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == fabs(real))
            break;
    }
    char *end = strchr(text, 'e');
    int exponent = strtol(end + 1, NULL, 10);
    text[1] = text[0];
    const char *digits = text + 1;
    int count = end - digits - (end[-1] == '0');

    bool plain = exponent >= -3 && exponent < 7;
    int point = plain ? exponent : 0;
    g_string_append(out, real < 0 ? "-" : "");
    for (int i = MIN(point, 0); i < MAX(count, point + 2); i++) {
        g_string_append_c(out, i >= 0 && i < count ? digits[i] : '0');
        if (i == point)
            g_string_append_c(out, '.');
    }
    if (!plain)
        g_string_append_printf(out, "E%d", exponent);
}

void format_number(GString *out, const struct value *value)
{
    if (value->kind == VALUE_REAL)
        format_real(out, value->real, value->type->kind == JFR_FLOAT);
    else if (value->field && value->field->is_unsigned)
        format_digits(out, value->integer, 1);
    else
        format_digits(out, append_sign(out, value->integer), 1);
}

/* Appends one type of a descriptor, and returns what follows it; NULL if it is malformed. */
static const char *append_descriptor(GString *out, const char *at, bool with_package)
{
    static const char codes[] = "ZBCSIJFD";
    static const char *const primitives[] = {"boolean", "byte", "char",  "short",
                                             "int",     "long", "float", "double"};
    size_t dimensions = strspn(at, "[");
    at += dimensions;
    const char *code = *at ? strchr(codes, *at) : NULL;
    const char *end = code ? at : *at == 'L' ? strchr(at, ';') : NULL;
    if (!end)
        return NULL;
    if (code) {
        g_string_append(out, primitives[code - codes]);
    } else {
        const char *name = with_package ? at + 1 : end;
        while (name > at + 1 && name[-1] != '/' && name[-1] != '.')
            name--;
        g_string_append_len(out, name, end - name);
    }
    while (dimensions-- > 0)
        g_string_append(out, "[]");
    return end + 1;
}

void format_class_name(GString *out, const char *name)
{
    if (name[0] != '[' || !append_descriptor(out, name, true))
        g_string_append(out, name);
}

void format_method(GString *out, const struct method *method)
{
    if (!method->class_name[0] && !method->name[0]) {
        g_string_append(out, "(unknown)");
        return;
    }
    g_string_append(out, method->class_name);
    g_string_append_c(out, '.');
    g_string_append(out, method->name);

    size_t before = out->len;
    const char *at = method->descriptor[0] == '(' ? method->descriptor + 1 : NULL;
    g_string_append_c(out, '(');
    while (at && *at != ')') {
        if (out->len > before + 1)
            g_string_append(out, ", ");
        at = append_descriptor(out, at, false);
    }
    if (at)
        g_string_append_c(out, ')');
    else
        g_string_append(g_string_truncate(out, before), method->descriptor);
}

void format_frame(GString *out, const struct recording *recording, const struct frame *frame)
{
    format_method(out, recording_method(recording, frame->method_id));
    if (frame->line >= 0)
        format_digits(g_string_append(out, " line: "), frame->line, 1);
}

/* The JDK writes the smallest number of a type where it has no value. */
static bool is_unavailable(const struct value *value)
{
    if (value->kind == VALUE_REAL)
        return isnan(value->real) || value->real == -INFINITY;
    bool is_unsigned = value->field && value->field->is_unsigned;
    return value->integer == (value->type->kind == JFR_INT ? INT32_MIN : INT64_MIN) &&
           (!is_unsigned || value->field->unit == UNIT_TIMESPAN);
}

static void append_quantity(GString *out, const struct value *value)
{
    enum unit unit = value->field ? value->field->unit : UNIT_NONE;
    if (is_unavailable(value)) {
        g_string_append(out, "N/A");
    } else if (unit == UNIT_TIMESTAMP) {
        format_time(out, value_time_ns(value), chunk_schema(value->chunk)->utc_offset_ms);
    } else if (unit == UNIT_TIMESPAN) {
        format_span(out, value_span_ns(value));
    } else if (unit == UNIT_PERCENTAGE) {
        g_string_append_printf(out, "%.2f%%", round(value_real(value) * 100 * 100) / 100);
    } else if (unit == UNIT_ADDRESS) {
        g_string_append_printf(out, "0x%08" PRIX64, (uint64_t)value_integer(value));
    } else if (unit >= UNIT_BYTES && unit <= UNIT_BITS_PER_SECOND) {
        append_amount(out, value_integer(value), &amount_names[unit]);
    } else if (value->type->kind == JFR_CHAR) {
        g_string_append_unichar(out, g_unichar_validate(value->integer) ? value->integer : 0xfffd);
    } else {
        format_number(out, value);
        g_string_append(out, unit == UNIT_HERTZ ? " Hz" : "");
    }
}

static void append_symbol(GString *out, const struct value *value)
{
    const struct recording *recording = chunk_recording(value->chunk);
    uint32_t id = value_symbol(value);
    if (value->type->shape == SHAPE_THREAD) {
        g_string_append(out, recording_thread(recording, id)->name);
    } else if (value->type->shape == SHAPE_CLASS) {
        format_class_name(out, recording_class(recording, id)->name);
    } else if (value->type->shape == SHAPE_METHOD) {
        format_method(out, recording_method(recording, id));
    } else if (value->type->shape == SHAPE_FRAME) {
        format_frame(out, recording, recording_frame(recording, id));
    } else {
        const struct stack *stack = recording_stack(recording, id);
        if (stack->frame_count > 0)
            format_frame(out, recording, recording_frame(recording, stack->frame_ids[0]));
    }
}

static void append_value(GString *out, const struct value *value, int depth);

static void append_members(GString *out, const struct value *value, int depth)
{
    bool is_struct = value->kind == VALUE_STRUCT;
    struct members members = value_members(value);
    g_string_append_c(out, is_struct ? '{' : '[');
    for (uint32_t i = 0; i < members.count; i++) {
        g_string_append(out, i ? ", " : "");
        struct value member;
        if (i == MOST_MEMBERS || depth == MOST_DEPTH || !members_next(&members, &member)) {
            g_string_append(out, "...");
            break;
        }
        if (is_struct)
            g_string_append(g_string_append(out, value->type->fields[i].name), " = ");
        append_value(out, &member, depth + 1);
    }
    g_string_append_c(out, is_struct ? '}' : ']');
}

static void append_value(GString *out, const struct value *value, int depth)
{
    if (value->kind == VALUE_BOOLEAN) {
        g_string_append(out, value->integer ? "true" : "false");
    } else if (value->kind == VALUE_INTEGER || value->kind == VALUE_REAL) {
        append_quantity(out, value);
    } else if (value->kind == VALUE_STRING) {
        g_autoptr(GString) scratch = g_string_new(NULL);
        struct text text = value_text(value, scratch);
        g_string_append_len(out, text.data, text.length);
    } else if (value->kind == VALUE_STRUCT && value->type->shape != SHAPE_OTHER) {
        append_symbol(out, value);
    } else if (value->kind == VALUE_STRUCT || value->kind == VALUE_ARRAY) {
        append_members(out, value, depth);
    } else {
        g_string_append(out, "N/A");
    }
}

void format_value(GString *out, const struct value *value)
{
    struct value resolved = value_resolve(*value);
    append_value(out, &resolved, 0);
}
