#include "analysis/model_private.h"
#include "analysis/units.h"

#include <string.h>

static int64_t epoch_ns_of(GDateTime *time)
{
    /* Years that nanoseconds cannot hold are before or after every recording. */
    int64_t seconds = g_date_time_to_unix(time);
    return CLAMP(seconds, -9000000000, 9000000000) * 1000000000 +
           (int64_t)g_date_time_get_microsecond(time) * 1000;
}

static bool parse_date_time(const struct model *model, const char *text, int64_t *time_ns)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, zone);
    if (time)
        *time_ns = model_relative_ns(model, epoch_ns_of(time));
    return time != NULL;
}

/* A time of day falls on the day that brings it nearest to the recording, which may have run
 * past midnight. */
static bool parse_clock(const struct model *model, const char *text, int64_t *time_ns)
{
    const struct about *about = &model->about;
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_local(recording_start_ns(model->recording) / 1000000000);
    const char *colon = strchr(text, ':');
    if (!start || !colon)
        return false;
    int64_t least_distance_ns = INT64_MAX;
    for (int days = -1; days <= 1; days++) {
        g_autoptr(GDateTime) day = g_date_time_add_days(start, days);
        g_autofree char *date = g_date_time_format(day, "%Y-%m-%d");
        g_autofree char *full = g_strconcat(date, colon == text + 1 ? "T0" : "T", text,
                                            strchr(colon + 1, ':') ? "" : ":00", NULL);
        int64_t candidate_ns;
        if (!parse_date_time(model, full, &candidate_ns))
            return false;
        int64_t distance_ns = MAX(about->begin_ns - candidate_ns, candidate_ns - about->end_ns);
        if (MAX(distance_ns, 0) < least_distance_ns) {
            least_distance_ns = MAX(distance_ns, 0);
            *time_ns = candidate_ns;
        }
    }
    return true;
}

static bool parse_time(const struct model *model, const char *flag, const char *text,
                       int64_t *time_ns, GError **error)
{
    if (!text)
        return true;
    if (*text == '-' && parse_duration(text + 1, time_ns)) {
        *time_ns = model->about.end_ns - *time_ns;
        return true;
    }
    if (parse_duration(text, time_ns) || parse_date_time(model, text, time_ns) ||
        parse_clock(model, text, time_ns))
        return true;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s: '%s' is not a time. Give 1.5s (from the start of the process), -30s (from "
                "the end), 14:03:20 or 2025-01-31T14:03:20Z",
                flag, text);
    return false;
}

bool selection_parse(const struct model *model, const struct selection_flags *flags,
                     struct selection *out, GError **error)
{
    *out = SELECTION_ALL;
    out->thread = flags->thread && *flags->thread ? flags->thread : NULL;
    out->grep = flags->grep && *flags->grep ? flags->grep : NULL;
    if (!parse_time(model, "--from", flags->from, &out->from_ns, error) ||
        !parse_time(model, "--to", flags->to, &out->to_ns, error))
        return false;
    if (out->from_ns >= out->to_ns) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "--from (%s) is not before --to (%s)", as_time(out->from_ns).text,
                    as_time(out->to_ns).text);
        return false;
    }
    return true;
}

bool selection_has_range(const struct selection *selection)
{
    return selection->from_ns != INT64_MIN || selection->to_ns != INT64_MAX;
}

bool selection_is_all(const struct selection *selection)
{
    return !selection_has_range(selection) && !selection->thread && !selection->grep;
}

bool selection_has_thread(const struct selection *selection, const char *name)
{
    return !selection->thread || !strcmp(selection->thread, name) ||
           (g_utf8_validate(selection->thread, -1, NULL) &&
            g_pattern_match_simple(selection->thread, name));
}

bool selection_has_text(const struct selection *selection, const char *text)
{
    if (!selection->grep || strcasestr(text, selection->grep))
        return true;
    if (g_str_is_ascii(selection->grep) || !g_utf8_validate(selection->grep, -1, NULL) ||
        !g_utf8_validate(text, -1, NULL))
        return false;
    g_autofree char *folded = g_utf8_casefold(text, -1);
    g_autofree char *sought = g_utf8_casefold(selection->grep, -1);
    return strstr(folded, sought) != NULL;
}

char *selection_describe(const struct selection *selection)
{
    GString *text = g_string_new(NULL);
    bool from = selection->from_ns != INT64_MIN, to = selection->to_ns != INT64_MAX;
    if (from && to)
        g_string_printf(text, "%s - %s", as_time(selection->from_ns).text,
                        as_time(selection->to_ns).text);
    else if (from || to)
        g_string_printf(text, "%s %s", from ? "from" : "until",
                        as_time(from ? selection->from_ns : selection->to_ns).text);
    if (selection->thread)
        g_string_append_printf(text, "%sthread %s", text->len ? ", " : "", selection->thread);
    if (selection->grep)
        g_string_append_printf(text, "%stext \"%s\"", text->len ? ", " : "", selection->grep);
    return g_string_free(text, false);
}
