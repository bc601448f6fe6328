/* Numbers for a person to read, and times as a person types them. The results are values, so
 * that `as_count(n).text` can be an argument. */
#ifndef ANALYSIS_UNITS_H
#define ANALYSIS_UNITS_H

#include <stdbool.h>
#include <stdint.h>

struct figure {
    char text[48];
};

struct figure as_count(double count);    /* 4,712 */
struct figure as_duration(double ns);    /* 850 us, 41 ms, 1.18 s, 2m05s */
struct figure as_time(double ns);        /* 0.041 s, 2.310 s, 3h02m05.3s */
struct figure as_bytes(double bytes);    /* 1.5 MB */
struct figure as_share(double fraction); /* 58%, 0.4% */

/* "1 trap", "2 traps"; "1 class", "2 classes". */
struct figure as_plural(double count, const char *noun);

/* "200ms", "1.5s", "2m05s", "1h": numbers, each with a unit from ns to d. */
bool parse_duration(const char *text, int64_t *ns);

#endif
