#include "reader/safe_text.h"

#include <stdbool.h>

static bool is_plain_ascii(char byte)
{
    return byte >= ' ' && byte <= '~';
}

/* C1 controls, line and paragraph separators, and the marks that change the direction of text. */
static bool disturbs_terminal(gunichar c)
{
    return c < 0xa0 || c == 0x061c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

static const char *append_special(GString *out, const char *at, const char *end)
{
    gunichar c = g_utf8_get_char_validated(at, end - at);
    if (c == '\n' || c == '\t' || c == '\r') {
        g_string_append(out, c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r");
        return at + 1;
    }
    if (c < 0x80 || !g_unichar_validate(c)) {
        g_string_append_printf(out, "\\x%02x", (guchar)*at);
        return at + 1;
    }
    if (disturbs_terminal(c))
        g_string_append_printf(out, "\\u%04x", c);
    else
        g_string_append_unichar(out, c);
    return g_utf8_next_char(at);
}

void safe_text_append(GString *out, const char *text, gssize length)
{
    if (!text)
        return;
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    while (text < end) {
        const char *plain = text;
        while (text < end && is_plain_ascii(*text))
            text++;
        g_string_append_len(out, plain, text - plain);
        if (text < end)
            text = append_special(out, text, end);
    }
}

char *safe_text(const char *text)
{
    GString *out = g_string_new(NULL);
    safe_text_append(out, text, -1);
    return g_string_free(out, false);
}
