#include "commands/type_filter.h"

#include "commands/command_line.h"

typedef bool type_test(const char *pattern, const struct type *type);

static bool has_name(const char *pattern, const struct type *type)
{
    const char *dot = strrchr(type->name, '.');
    return g_pattern_match_simple(pattern, type->name) ||
           g_pattern_match_simple(pattern, type->declared_name) ||
           (dot && g_pattern_match_simple(pattern, dot + 1));
}

static bool has_initials(const char *initials, const char *words)
{
    for (const char *at = words; *at; at++)
        if ((at == words || at[-1] == ' ') && g_ascii_isupper(*at) && *initials++ != *at)
            return false;
    return !*initials && strchr(words, ' ');
}

static bool has_category(const char *pattern, const struct type *type)
{
    for (const char *const *category = type->category; *category; category++)
        if (g_pattern_match_simple(pattern, *category) || has_initials(pattern, *category))
            return true;
    return false;
}

static char **split_list(const char *list)
{
    g_autofree char *valid = g_utf8_make_valid(list, -1);
    char **items = g_strsplit(valid, ",", -1);
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

static bool list_accepts(const char *list, type_test *matches, const struct type *type)
{
    if (!list)
        return true;
    g_auto(GStrv) patterns = split_list(list);
    for (char **pattern = patterns; *pattern; pattern++)
        if (**pattern && matches(*pattern, type))
            return true;
    return false;
}

bool type_filter_accepts(const struct type_filter *filter, const struct type *type)
{
    return type->kind == JFR_EVENT && list_accepts(filter->events, has_name, type) &&
           list_accepts(filter->categories, has_category, type);
}

static bool any_type_matches(const struct recording *recording, type_test *matches,
                             const char *pattern)
{
    for (size_t i = 0; i < recording_event_type_count(recording); i++)
        if (matches(pattern, recording_event_type(recording, i)))
            return true;
    return false;
}

/* An item with a wildcard may match nothing: it is no misspelling to ask for all of jdk.ZGC*. */
static char *find_unmatched(const char *list, type_test *matches, const struct recording *recording)
{
    g_auto(GStrv) patterns = split_list(list ? list : "");
    for (char **pattern = patterns; *pattern; pattern++)
        if (**pattern && !strpbrk(*pattern, "*?") &&
            !any_type_matches(recording, matches, *pattern))
            return g_strdup(*pattern);
    return NULL;
}

bool type_filter_check(const struct type_filter *filter, const struct recording *recording)
{
    g_autofree char *event = find_unmatched(filter->events, has_name, recording);
    g_autofree char *category = find_unmatched(filter->categories, has_category, recording);
    if (!event && !category)
        return true;

    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < recording_event_type_count(recording); i++) {
        const struct type *type = recording_event_type(recording, i);
        const char *const *names = event ? (const char *const[]){type->name, NULL} : type->category;
        for (; *names; names++)
            g_hash_table_add(known, (char *)*names);
    }
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(known, NULL);
    command_unknown(event ? "event type" : "category", event ? event : category, names);
    return false;
}

void type_filter_clear(struct type_filter *filter)
{
    g_free(filter->events);
    g_free(filter->categories);
}
