/* Makes text from a recording harmless to a terminal. */
#ifndef READER_SAFE_TEXT_H
#define READER_SAFE_TEXT_H

#include <glib.h>

/* Appends `text` as one line of valid UTF-8. Control characters, those that reorder text and bytes
 * that are not UTF-8 become visible escapes: \n, \t, \x1b, \u202e. A `length` of -1 means that the
 * text ends in NUL. */
void safe_text_append(GString *out, const char *text, gssize length);

/* The same as a new string, for g_free. */
char *safe_text(const char *text);

#endif
