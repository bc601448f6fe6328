#include "output/fit.h"

#include <langinfo.h>
#include <string.h>
#include <wchar.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, SHORTEST_CLASS = 7 };

bool fit_has_unicode(void)
{
    return g_str_equal(nl_langinfo(CODESET), "UTF-8");
}

gunichar fit_next(const char **text, int *columns)
{
    gunichar character = (unsigned char)**text;
    *columns = 1;
    if (character < 0x80) {
        (*text)++;
        if (g_ascii_isprint(character))
            return character;
        if (g_ascii_isspace(character))
            return ' ';
    } else if (!g_unichar_validate(character = g_utf8_get_char_validated(*text, -1))) {
        (*text)++;
    } else {
        *text = g_utf8_next_char(*text);
        int width = wcwidth((wchar_t)character);
        /* Format characters include those that reverse the direction of a line. */
        if (fit_has_unicode() && width >= 0 && g_unichar_isprint(character)) {
            *columns = width;
            return character;
        }
    }
    return fit_has_unicode() ? REPLACEMENT_CHARACTER : '?';
}

/* The end of the longest start of `text` that fits. */
static const char *end_of_fitting(const char *text, int columns)
{
    while (*text) {
        const char *next = text;
        int width;
        fit_next(&next, &width);
        if ((columns -= width) < 0)
            break;
        text = next;
    }
    return text;
}

static bool fits(const char *text, int columns)
{
    return !*end_of_fitting(text, columns);
}

int fit_width(const char *text)
{
    int total = 0;
    for (int width; *text; total += width)
        fit_next(&text, &width);
    return total;
}

char *fit_cut(const char *text, int columns)
{
    if (fits(text, columns))
        return g_strdup(text);
    if (columns <= 0)
        return g_strdup("");
    int length = (int)(end_of_fitting(text, columns - 1) - text);
    return g_strdup_printf("%.*s%s", length, text, fit_has_unicode() ? "…" : "~");
}

static bool is_name_part(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || byte == '.';
}

size_t fit_package_length(const char *word)
{
    const char *at = word;
    while (g_ascii_islower(*at)) {
        while (is_name_part(*at) && *at != '.')
            at++;
        if (*at++ != '.')
            return 0;
    }
    return g_ascii_isupper(*at) || *at == '$' ? (size_t)(at - word) : 0;
}

static char *shorten_packages(const char *text, bool keep_initials)
{
    GString *shorter = g_string_new(NULL);
    while (*text) {
        const char *class_name = text + fit_package_length(text);
        for (; keep_initials && text < class_name; text = strchr(text, '.') + 1)
            g_string_append_printf(shorter, "%c.", *text);
        const char *end = class_name;
        while (is_name_part(*end))
            end++;
        while (*end && !is_name_part(*end))
            end++;
        g_string_append_len(shorter, class_name, end - class_name);
        text = end;
    }
    return g_string_free(shorter, false);
}

char *fit_packages(const char *text, int columns)
{
    if (fits(text, columns))
        return g_strdup(text);
    g_autofree char *initials = shorten_packages(text, true);
    return fits(initials, columns) ? g_steal_pointer(&initials) : shorten_packages(text, false);
}

char *fit_names(const char *text, int columns)
{
    g_autofree char *shorter = fit_packages(text, columns);
    return fit_cut(shorter, columns);
}

char *fit_label(const char *text, int columns)
{
    g_autofree char *shorter = fit_packages(text, columns);
    if (fits(shorter, columns) || strchr(shorter, ' ') || columns < 2)
        return fit_cut(shorter, columns);
    const char *tail = end_of_fitting(shorter, fit_width(shorter) - columns / 2 + 1);
    g_autofree char *head = fit_cut(shorter, columns - fit_width(tail));
    return g_strconcat(head, tail, NULL);
}

char *fit_frame(const char *text, int columns)
{
    g_autofree char *shorter = fit_packages(text, columns);
    const char *method = strrchr(shorter, '.');
    if (fits(shorter, columns) || !method || strchr(shorter, ' '))
        return fit_cut(shorter, columns);
    int class_columns = columns - fit_width(method);
    if (class_columns < SHORTEST_CLASS)
        return fit_cut(method + 1, columns);
    g_autofree char *whole_class = g_strndup(shorter, method - shorter);
    g_autofree char *class_name = fit_cut(whole_class, class_columns);
    return g_strconcat(class_name, method, NULL);
}

char **fit_wrap(const char *text, int columns, int max_lines)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (int count = 1; *text && count <= max_lines; count++) {
        const char *end = end_of_fitting(text, columns);
        g_autofree char *line = NULL;
        if (count == max_lines || end == text) {
            line = fit_names(text, columns);
            text = "";
        } else {
            const char *space = *end ? memrchr(text, ' ', end - text + 1) : NULL;
            const char *gap = *end ? g_strrstr_len(text, end - text + 1, "  ") : NULL;
            if (gap && gap - text > (end - text) / 2)
                end = gap;
            else if (space && space > text)
                end = space;
            line = g_strndup(text, end - text);
            text = end + strspn(end, " ");
        }
        g_strv_builder_add(lines, line);
    }
    return g_strv_builder_end(lines);
}
