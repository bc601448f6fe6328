#include "commands/raw_selection.h"

#include "analysis/model.h"
#include "reader/scan.h"

struct raw_selection {
    struct model *model;
    struct selection selection;
    GPtrArray *matchers;
};

struct raw_selection *raw_selection_new(struct recording *recording,
                                        const struct command_line *line)
{
    struct raw_selection *raw = g_new0(struct raw_selection, 1);
    if (!line->from && !line->to && !line->thread && !line->grep)
        return raw;
    raw->model = model_new(recording, NULL);
    struct selection_flags flags = {line->from, line->to, line->thread, line->grep};
    g_autoptr(GError) error = NULL;
    if (!selection_parse(raw->model, &flags, &raw->selection, &error)) {
        command_error(STATUS_USAGE, "%s", error->message);
        raw_selection_free(raw);
        return NULL;
    }
    raw->matchers = g_ptr_array_new_with_free_func((GDestroyNotify)matcher_free);
    while (raw->matchers->len < scan_worker_count(recording))
        g_ptr_array_add(raw->matchers, matcher_new(raw->model, &raw->selection));
    return raw;
}

void raw_selection_free(struct raw_selection *selection)
{
    g_clear_pointer(&selection->matchers, g_ptr_array_unref);
    g_clear_pointer(&selection->model, model_free);
    g_free(selection);
}

struct matcher *raw_selection_matcher(const struct raw_selection *selection, size_t worker)
{
    return selection->matchers ? selection->matchers->pdata[worker] : NULL;
}
