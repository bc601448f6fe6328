/* The format's string encodings. Keys into the string pool are the caller's to look up. */
#ifndef READER_STRING_CODEC_H
#define READER_STRING_CODEC_H

#include "reader/cursor.h"
#include "reader/value.h"

void string_skip(struct cursor *cursor);

/* As UTF-8, in the file or in `scratch`. Malformed bytes become U+FFFD, and so does a lone
 * surrogate unless `keep_surrogates`. */
struct text string_read(struct cursor *cursor, GString *scratch, bool keep_surrogates);

/* The same for `count` big-endian UTF-16 units, and for bytes that claim to be UTF-8. */
struct text string_from_utf16(struct cursor *cursor, uint32_t count, GString *scratch);
struct text string_from_utf8(const uint8_t *bytes, size_t size, GString *scratch);

/* For names: replaces each NUL by U+FFFD, in `scratch`, which may be where the text is. */
struct text string_without_nul(struct text text, GString *scratch);

#endif
