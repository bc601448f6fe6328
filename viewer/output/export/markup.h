/* Writes HTML in which text from a recording stays text. */
#ifndef OUTPUT_EXPORT_MARKUP_H
#define OUTPUT_EXPORT_MARKUP_H

#include <glib.h>
#include <stdio.h>

/* As fprintf(), but every argument is escaped for an element or a quoted attribute, and its
 * control characters are made visible. */
void markup(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
