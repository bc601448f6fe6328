#include "commands/query_input.h"

#include "analysis/views.h"
#include "commands/input.h"

#include <string.h>

int query_open(struct query *query, char *const *paths, bool follow,
               const struct command_line *line, const char *app_prefix)
{
    struct recording *recording = input_open(paths, follow);
    if (!recording)
        return STATUS_FAILED;
    *query = (struct query){model_new(recording, app_prefix)};
    struct selection_flags flags = {line->from, line->to, line->thread, line->grep};
    g_autoptr(GError) error = NULL;
    if (!selection_parse(query->model, &flags, &query->selection, &error))
        return query_close(query, command_error(STATUS_USAGE, "%s", error->message));
    return STATUS_DONE;
}

int query_close(struct query *query, int status)
{
    struct recording *recording = model_recording(query->model);
    g_clear_pointer(&query->model, model_free);
    return input_close(recording, status);
}

static const char *simple_name(const char *type_name)
{
    const char *dot = strrchr(type_name, '.');
    return dot ? dot + 1 : type_name;
}

/* By its whole name, or by the last part of it. Returns NULL after printing the error. */
static const char *find_event_type(const struct recording *recording, const char *name,
                                   bool or_view)
{
    const struct type *exact = recording_find_event_type(recording, name);
    if (exact)
        return exact->name;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    for (const struct view *view = views; or_view && view->name; view++)
        g_ptr_array_add(names, (void *)view->name);
    for (size_t i = 0; i < recording_event_type_count(recording); i++) {
        const char *type = recording_event_type(recording, i)->name;
        if (!strcmp(simple_name(type), name))
            g_ptr_array_add(matches, (void *)type);
        g_ptr_array_add(names, (void *)(strchr(name, '.') ? type : simple_name(type)));
    }
    if (matches->len == 1)
        return matches->pdata[0];
    g_ptr_array_add(names, NULL);
    if (matches->len > 1)
        command_error(STATUS_USAGE, "'%s' could be %s or %s", name, (char *)matches->pdata[0],
                      (char *)matches->pdata[1]);
    else
        command_unknown(or_view ? "view or event type" : "event type", name,
                        (const char *const *)names->pdata);
    return NULL;
}

static int focus_on(struct query *query, const char *name, bool or_view)
{
    const char *type = find_event_type(model_recording(query->model), name, or_view);
    if (type)
        query->focus = focus_on_type(query->model, type);
    return type ? STATUS_DONE : STATUS_USAGE;
}

int query_focus_on_type(struct query *query, const char *name)
{
    return focus_on(query, name, false);
}

int query_focus_on_name(struct query *query, const char *name)
{
    return focus_on(query, name, true);
}
