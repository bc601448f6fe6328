#include "print/iso_time.h"

#include "reader/format.h"

#include <time.h>

enum { SECOND = 1000000000 };

/* A long of seconds or milliseconds can overflow a long of nanoseconds. */
__extension__ typedef __int128 wide_ns;

static void append_part(GString *out, char before, uint64_t number, int width)
{
    g_string_append_c(out, before);
    format_digits(out, number, width);
}

/* Drops trailing zeros in groups of `step` digits. */
static void append_fraction(GString *out, uint32_t ns, int step)
{
    if (ns == 0)
        return;
    append_part(out, '.', ns, 9);
    while (strspn(out->str + out->len - step, "0") == (size_t)step)
        g_string_truncate(out, out->len - step);
}

static void append_offset(GString *out, int64_t offset_s)
{
    if (offset_s == 0) {
        g_string_append_c(out, 'Z');
        return;
    }
    append_part(out, offset_s < 0 ? '-' : '+', ABS(offset_s) / 3600, 2);
    append_part(out, ':', ABS(offset_s) / 60 % 60, 2);
    if (offset_s % 60)
        append_part(out, ':', ABS(offset_s) % 60, 2);
}

/* Events come in order of time, so the calendar is consulted once a second. */
static const struct tm *find_civil(time_t seconds)
{
    static _Thread_local struct tm civil;
    static _Thread_local time_t known = INT64_MIN;
    if (seconds != known)
        gmtime_r(&seconds, &civil);
    known = seconds;
    return &civil;
}

static void append_instant(GString *out, wide_ns time_ns, int64_t utc_offset_ms)
{
    int64_t seconds = time_ns / SECOND, ns = time_ns - (wide_ns)seconds * SECOND;
    const struct tm *civil = find_civil(seconds - (ns < 0) + utc_offset_ms / 1000);
    ns += ns < 0 ? SECOND : 0;
    int year = civil->tm_year + 1900;
    if (year < 0 || year > 9999)
        g_string_append_c(out, year < 0 ? '-' : '+');
    format_digits(out, ABS(year), 4);
    append_part(out, '-', civil->tm_mon + 1, 2);
    append_part(out, '-', civil->tm_mday, 2);
    append_part(out, 'T', civil->tm_hour, 2);
    append_part(out, ':', civil->tm_min, 2);
    if (civil->tm_sec || ns)
        append_part(out, ':', civil->tm_sec, 2);
    append_fraction(out, ns, 3);
    append_offset(out, utc_offset_ms / 1000);
}

void iso_append_instant(GString *out, int64_t time_ns, int64_t utc_offset_ms)
{
    append_instant(out, time_ns, utc_offset_ms);
}

static void append_amount(GString *out, bool negative, uint64_t amount, uint32_t ns, char unit)
{
    if (negative)
        g_string_append_c(out, '-');
    format_digits(out, amount, 1);
    append_fraction(out, ns, 1);
    g_string_append_c(out, unit);
}

static void append_duration(GString *out, wide_ns span_ns)
{
    bool negative = span_ns < 0;
    wide_ns size_ns = negative ? -span_ns : span_ns;
    uint64_t seconds = size_ns / SECOND;
    uint32_t ns = size_ns - (wide_ns)seconds * SECOND;
    g_string_append_len(out, "PT", 2);
    if (seconds >= 3600)
        append_amount(out, negative, seconds / 3600, 0, 'H');
    if (seconds / 60 % 60)
        append_amount(out, negative, seconds / 60 % 60, 0, 'M');
    if (seconds % 60 || ns || seconds == 0)
        append_amount(out, negative, seconds % 60, ns, 'S');
}

void iso_append_value(GString *out, const struct value *value)
{
    int64_t number = value->integer, unit_ns = value->field->unit_ns;
    if (value->field->unit == UNIT_TIMESTAMP && number == INT64_MIN)
        g_string_append(out, "-999999999-01-01T00:00+18:00");
    else if (value->field->unit == UNIT_TIMESTAMP)
        append_instant(out,
                       unit_ns ? (wide_ns)number * unit_ns : chunk_time_ns(value->chunk, number),
                       chunk_schema(value->chunk)->utc_offset_ms);
    else if (number == INT64_MIN || number == INT64_MAX)
        append_duration(out, (wide_ns)number * SECOND + (number > 0 ? SECOND - 1 : 0));
    else
        append_duration(out,
                        unit_ns ? (wide_ns)number * unit_ns : chunk_span_ns(value->chunk, number));
}
