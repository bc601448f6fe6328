/* Measures text in terminal columns and shortens it to fit. */
#ifndef OUTPUT_FIT_H
#define OUTPUT_FIT_H

#include <glib.h>
#include <stdbool.h>

/* Whether the locale is UTF-8. In any other, only ASCII is shown. */
bool fit_has_unicode(void);

/* Returns the character to draw for the one at `*text`, and moves past it. Controls, bad UTF-8
 * and what this terminal cannot show come back as a harmless stand-in. */
gunichar fit_next(const char **text, int *columns);

int fit_width(const char *text);

/* The length in bytes of the "java.util." at the start of `word`; 0 unless a class follows it. */
size_t fit_package_length(const char *word);

/* Shortens the Java names within `text` as far as needed: packages go down to their initials, then
 * altogether. The result, which the caller frees, may still be too wide. */
char *fit_packages(const char *text, int columns);

/* Each of these returns text of at most `columns`, which the caller frees. */

/* Cuts the end off. */
char *fit_cut(const char *text, int columns);

/* Shortens packages first, and only then cuts the end off. */
char *fit_names(const char *text, int columns);

/* As fit_names(), but a single word loses its middle: threads and paths differ at their ends. */
char *fit_label(const char *text, int columns);

/* As fit_names() for one frame, but gives up the class before the method and its line. */
char *fit_frame(const char *text, int columns);

/* Breaks `text` into at most `max_lines` lines, between words and by choice at a wide gap. Free
 * them with g_strfreev(). */
char **fit_wrap(const char *text, int columns, int max_lines);

#endif
