/* Values as people read them, with their units, in the notation of the JDK's `jfr print`. Each
 * function appends to `out`. Text from the recording is not made safe here: see safe_text.h. */
#ifndef READER_FORMAT_H
#define READER_FORMAT_H

#include "reader/symbols.h"

/* Any value on one line: "12.3 ms", "1.5 MB", a string, a thread's or class's name, a method, a
 * stack's first frame, "{a = 1, b = 2}", "[1, 2, ...]"; "N/A" for null. */
void format_value(GString *out, const struct value *value);

/* "850 ns" is "0.000850 ms"; then "12.3 ms", "1.20 s", "2 m 5 s". */
void format_span(GString *out, int64_t span_ns);

/* "512 bytes", "1.5 MB". */
void format_bytes(GString *out, int64_t bytes);

/* "14:03:07.250 (2025-01-31)", in the time zone of a schema's utc_offset_ms. */
void format_time(GString *out, int64_t time_ns, int64_t utc_offset_ms);

/* With leading zeros up to `width`, which is at most 20. */
void format_digits(GString *out, uint64_t number, int width);

/* The shortest text that reads back as the same number, as Java spells it: "0.5", "1.0E-4". */
void format_real(GString *out, double real, bool is_float);

/* An integer or real value without its unit. */
void format_number(GString *out, const struct value *value);

/* "java.util.Map.get(Object) line: 12". */
void format_frame(GString *out, const struct recording *recording, const struct frame *frame);

/* "java.util.Map.get(Object)". A malformed descriptor is shown as it is. */
void format_method(GString *out, const struct method *method);

/* "java.lang.Object[]" for an array class; any other name as it is. */
void format_class_name(GString *out, const char *name);

#endif
