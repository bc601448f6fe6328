#include "commands/query_input.h"

#include "commands/input.h"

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
