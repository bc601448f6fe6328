/* Times and durations in ISO 8601, as java.time writes them. */
#ifndef PRINT_ISO_TIME_H
#define PRINT_ISO_TIME_H

#include "reader/value.h"

/* "2025-01-31T14:03:07.250+01:00". */
void iso_append_instant(GString *out, int64_t time_ns, int64_t utc_offset_ms);

/* A value with UNIT_TIMESTAMP as the above, or one with UNIT_TIMESPAN as "PT1M2.5S". */
void iso_append_value(GString *out, const struct value *value);

#endif
