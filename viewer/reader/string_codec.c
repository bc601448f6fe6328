#include "reader/string_codec.h"

#include <jfr/format.h>

enum { REPLACEMENT = 0xfffd };

static bool is_high_surrogate(gunichar unit)
{
    return (unit & 0xfffffc00) == 0xd800;
}

static bool is_low_surrogate(gunichar unit)
{
    return (unit & 0xfffffc00) == 0xdc00;
}

/* Joins UTF-16 units into characters. */
struct joiner {
    GString *out;
    bool keep_surrogates;
    gunichar high; /* waiting for its other half, or 0 */
};

static void append_alone(const struct joiner *joiner, gunichar c)
{
    bool lone = is_high_surrogate(c) || is_low_surrogate(c);
    if (c < 0x80)
        g_string_append_c(joiner->out, c);
    else
        g_string_append_unichar(joiner->out, lone && !joiner->keep_surrogates ? REPLACEMENT : c);
}

static void joiner_add(struct joiner *joiner, gunichar c)
{
    if (joiner->high && is_low_surrogate(c))
        c = 0x10000 + ((joiner->high & 0x3ff) << 10 | (c & 0x3ff));
    else if (joiner->high)
        append_alone(joiner, joiner->high);
    joiner->high = is_high_surrogate(c) ? c : 0;
    if (!joiner->high)
        append_alone(joiner, c);
}

static struct text joiner_end(const struct joiner *joiner)
{
    if (joiner->high)
        append_alone(joiner, joiner->high);
    return (struct text){joiner->out->str, joiner->out->len};
}

static bool is_ascii(const uint8_t *bytes, size_t size)
{
    /* The last piece overlaps the one before, since a loop over odd bytes is mispredicted. */
    uint64_t all = 0, word;
    uint32_t halves[2];
    if (size >= sizeof word) {
        memcpy(&all, bytes + size - sizeof all, sizeof all);
        for (size_t i = 0; i + sizeof word < size; i += sizeof word) {
            memcpy(&word, bytes + i, sizeof word);
            all |= word;
        }
    } else if (size >= sizeof *halves) {
        memcpy(&halves[0], bytes, sizeof *halves);
        memcpy(&halves[1], bytes + size - sizeof *halves, sizeof *halves);
        all = halves[0] | halves[1];
    } else if (size) {
        all = bytes[0] | bytes[size / 2] | bytes[size - 1];
    }
    return !(all & 0x8080808080808080);
}

/* One character of UTF-8, or of the JVM's variant, which spells NUL and surrogates its own way. */
static gunichar take_character(struct cursor *cursor)
{
    const uint8_t *at = cursor->at;
    size_t left = cursor_left(cursor), size = 1;
    gunichar c = at[0];
    if (left >= 2 && c == 0xc0 && at[1] == 0x80) {
        c = 0;
        size = 2;
    } else if (left >= 3 && c == 0xed && (at[1] & 0xe0) == 0xa0 && (at[2] & 0xc0) == 0x80) {
        c = 0xd000 | (at[1] & 0x3f) << 6 | (at[2] & 0x3f);
        size = 3;
    } else if (c >= 0x80) {
        c = g_utf8_get_char_validated((const char *)at, left);
        if (g_unichar_validate(c))
            size = g_unichar_to_utf8(c, NULL);
        else
            c = REPLACEMENT;
    }
    cursor_take(cursor, size);
    return c;
}

static struct text read_bytes(const uint8_t *bytes, size_t size, bool latin1, struct joiner joiner)
{
    if (is_ascii(bytes, size))
        return (struct text){(const char *)bytes, size};
    g_string_truncate(joiner.out, 0);
    for (struct cursor cursor = {bytes, bytes + size}; cursor_left(&cursor) > 0;)
        joiner_add(&joiner, latin1 ? cursor_fixed(&cursor, 1) : take_character(&cursor));
    return joiner_end(&joiner);
}

struct text string_from_utf8(const uint8_t *bytes, size_t size, GString *scratch)
{
    return read_bytes(bytes, size, false, (struct joiner){scratch});
}

struct text string_from_utf16(struct cursor *cursor, uint32_t count, GString *scratch)
{
    struct joiner joiner = {g_string_truncate(scratch, 0)};
    for (; count > 0 && !cursor->failed; count--)
        joiner_add(&joiner, cursor_fixed(cursor, 2));
    return joiner_end(&joiner);
}

struct text string_read(struct cursor *cursor, GString *scratch, bool keep_surrogates)
{
    struct joiner joiner = {scratch, keep_surrogates};
    int tag = cursor_fixed(cursor, 1);
    switch (tag) {
    case JFR_TAG_NULL:
        return (struct text){0};
    case JFR_TAG_EMPTY:
        return (struct text){"", 0};
    case JFR_TAG_UTF8:
    case JFR_TAG_LATIN1: {
        uint32_t size = cursor_count(cursor);
        return read_bytes(cursor_take(cursor, size), size, tag == JFR_TAG_LATIN1, joiner);
    }
    case JFR_TAG_UTF16: {
        uint32_t count = cursor_count(cursor);
        /* Each unit is a varint, so ASCII is spelt as it is in UTF-8. */
        if (is_ascii(cursor->at, count))
            return (struct text){(const char *)cursor_take(cursor, count), count};
        g_string_truncate(scratch, 0);
        for (; count > 0; count--)
            joiner_add(&joiner, (uint16_t)cursor_varint(cursor));
        return joiner_end(&joiner);
    }
    default:
        cursor_fail(cursor);
        return (struct text){0};
    }
}

void string_skip(struct cursor *cursor)
{
    switch (cursor_fixed(cursor, 1)) {
    case JFR_TAG_NULL:
    case JFR_TAG_EMPTY:
        break;
    case JFR_TAG_POOLED:
        cursor_varint(cursor);
        break;
    case JFR_TAG_UTF8:
    case JFR_TAG_LATIN1:
        cursor_take(cursor, cursor_varint(cursor));
        break;
    case JFR_TAG_UTF16: {
        uint32_t count = cursor_count(cursor);
        if (is_ascii(cursor->at, count))
            cursor_take(cursor, count);
        else
            cursor_skip_varints(cursor, count);
        break;
    }
    default:
        cursor_fail(cursor);
    }
}

struct text string_without_nul(struct text text, GString *scratch)
{
    if (!text.data || !memchr(text.data, 0, text.length))
        return text;
    g_autofree char *valid = g_utf8_make_valid(text.data, text.length);
    g_string_assign(scratch, valid);
    return (struct text){scratch->str, scratch->len};
}
