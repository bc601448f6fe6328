#include "tui/prompts.h"

#include "tui/screens/pages.h"

struct parsed_range {
    struct selection selection;
    GError *error;
};

/* "1.2-1.6", "300ms - 2s", "1.2-", "-30s", "14:03:20 14:03:25". A bare number takes the unit of
 * the other end, or else seconds. */
static void *parse_range(struct desk *desk, const struct query *query,
                         const struct request *request)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^ *(-?[0-9:.]+) *([a-z]*)(?: *(?:-|\\.\\.| ) *(?:(-?[0-9:.]+) *([a-z]*))?)? *$",
        request->texts[0], 0, 0);
    guint count = g_strv_length(parts);
    struct parsed_range *range = g_new0(struct parsed_range, 1);
    if (count < 4) {
        g_set_error(&range->error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "Write a range as 1.2-1.6, 300ms-2s, or -30s for the end");
        return range;
    }
    bool has_end = count > 4;
    const char *end_unit = has_end && *parts[4] ? parts[4] : "s";
    const char *start_unit = *parts[2] ? parts[2] : end_unit;
    g_autofree char *from = g_strconcat(parts[1], strchr(parts[1], ':') ? "" : start_unit, NULL);
    g_autofree char *to =
        has_end ? g_strconcat(parts[3], strchr(parts[3], ':') ? "" : end_unit, NULL) : NULL;
    selection_parse(desk->model, &(struct selection_flags){from, to}, &range->selection,
                    &range->error);
    return range;
}

static void free_range(void *range)
{
    g_clear_error(&((struct parsed_range *)range)->error);
    g_free(range);
}

static const struct work range_work = {parse_range, free_range, URGENCY_ESSENTIAL};

static void take_range(void *owner, const char *text, size_t choice)
{
    struct prompts *prompts = owner;
    g_clear_pointer(&prompts->range_text, g_free);
    if (*text)
        prompts->range_text = g_strdup(text);
    else
        session_select_range(prompts->session, INT64_MIN, INT64_MAX);
}

static void update_range(struct prompts *prompts)
{
    struct request request = {&range_work, .texts = (const char *[]){prompts->range_text, NULL}};
    const struct parsed_range *range =
        worker_ask(prompts->session->worker, &prompts->range, request);
    if (!range)
        return;
    if (range->error)
        session_say(prompts->session, true, "%s", range->error->message);
    else
        session_select_range(prompts->session, range->selection.from_ns, range->selection.to_ns);
    g_clear_pointer(&prompts->range_text, g_free);
    answer_clear(&prompts->range);
}

static void take_thread(void *owner, const char *name, size_t choice)
{
    session_select_thread(owner, choice == 0 ? NULL : name);
}

static void fill_thread_menu(struct prompts *prompts)
{
    const struct table *table = threads_ask(prompts->session, &prompts->threads);
    if (!answer_is_current(&prompts->threads))
        return;
    struct dialog *menu = g_steal_pointer(&prompts->unfilled_menu);
    dialog_add_item(menu, "(every thread)", "", false);
    g_autoptr(GString) remark = g_string_new(NULL);
    for (guint i = 0; i < table->rows->len; i++) {
        const struct cell *cells = table_row(table, i)->cells;
        cell_format(g_string_truncate(remark, 0), &table->columns[1], &cells[1]);
        if (cells[0].text)
            dialog_add_item(menu, cells[0].text, remark->str,
                            g_strcmp0(cells[0].text, prompts->session->selection.thread) == 0);
    }
}

void prompts_update(struct prompts *prompts)
{
    if (prompts->unfilled_menu != prompts->session->dialog)
        prompts->unfilled_menu = NULL;
    if (prompts->unfilled_menu)
        fill_thread_menu(prompts);
    if (prompts->range_text)
        update_range(prompts);
}

static void take_filter(void *owner, const char *text, size_t choice)
{
    session_select_text(owner, text);
}

static void find(struct session *session, bool backward, bool from_cursor)
{
    const struct page *page = session->pages[session->screen];
    if (!session->search)
        session_say(session, true, "Press / to search first");
    else if (!page->ops->search(page->state,
                                (struct search){session->search, backward, from_cursor}))
        session_say(session, true,
                    "Nothing here holds \"%s\"; f filters the events by their stacks too",
                    session->search);
}

static void take_search(void *owner, const char *text, size_t choice)
{
    struct session *session = owner;
    g_free(session->search);
    session->search = *text ? g_strdup(text) : NULL;
    if (session->search)
        find(session, false, true);
}

bool prompts_handle(struct prompts *prompts, enum action action)
{
    struct session *session = prompts->session;
    switch (action) {
    case ACTION_SEARCH:
        session->dialog =
            dialog_new_prompt("Search", "", "text on this screen", take_search, session);
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        find(session, action == ACTION_PREVIOUS_MATCH, false);
        return true;
    case ACTION_FILTER:
        session->dialog = dialog_new_prompt("Filter", session->selection.grep,
                                            "text in an event or its stack", take_filter, session);
        return true;
    case ACTION_THREAD:
        session->dialog = prompts->unfilled_menu = dialog_new_menu("Thread", take_thread, session);
        return true;
    case ACTION_RANGE:
        session->dialog = dialog_new_prompt("Range", "", "1.2-1.6, 300ms-2s, or -30s for the end",
                                            take_range, prompts);
        return true;
    default:
        return false;
    }
}

void prompts_clear(struct prompts *prompts)
{
    answer_clear(&prompts->threads);
    answer_clear(&prompts->range);
    g_free(prompts->range_text);
}
