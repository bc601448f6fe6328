#include "output/export/markup.h"

#include "reader/safe_text.h"

void markup(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_auto(GStrv) lines = g_strsplit(escaped, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *safe = safe_text(*line);
        fprintf(out, "%s%s", line == lines ? "" : "\n", safe);
    }
}
