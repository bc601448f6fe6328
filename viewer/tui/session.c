#include "tui/session.h"

static void note_filter(struct session *session, enum filter filter, bool set)
{
    unsigned last = 0;
    for (int i = 0; i < FILTER_COUNT; i++)
        last = MAX(last, session->filter_order[i]);
    session->filter_order[filter] = set ? last + 1 : 0;
}

void session_select_range(struct session *session, int64_t from_ns, int64_t to_ns)
{
    session->selection.from_ns = from_ns;
    session->selection.to_ns = to_ns;
    note_filter(session, FILTER_RANGE, selection_has_range(&session->selection));
}

void session_select_thread(struct session *session, const char *thread)
{
    session->selection.thread = thread && *thread ? g_intern_string(thread) : NULL;
    note_filter(session, FILTER_THREAD, session->selection.thread);
}

void session_select_text(struct session *session, const char *text)
{
    session->selection.grep = text && *text ? g_intern_string(text) : NULL;
    note_filter(session, FILTER_TEXT, session->selection.grep);
}

bool session_drop_last_filter(struct session *session)
{
    enum filter last = FILTER_RANGE;
    for (int i = 0; i < FILTER_COUNT; i++)
        if (session->filter_order[i] > session->filter_order[last])
            last = i;
    if (!session->filter_order[last])
        return false;
    if (last == FILTER_RANGE)
        session_select_range(session, INT64_MIN, INT64_MAX);
    else if (last == FILTER_THREAD)
        session_select_thread(session, NULL);
    else
        session_select_text(session, NULL);
    return true;
}

struct request session_request(const struct session *session, const struct work *work,
                               struct scope scope)
{
    struct request request = {.work = work, .selection = session->selection, .focus = scope.focus};
    if (scope.from_ns != scope.to_ns) {
        request.selection.from_ns = scope.from_ns;
        request.selection.to_ns = scope.to_ns;
    }
    if (scope.thread)
        request.selection.thread = scope.thread;
    return request;
}

struct axis session_axis(const struct session *session, struct selection selection, int buckets)
{
    const struct about *about = &session->about;
    int64_t end_ns = MAX(about->begin_ns, about->end_ns);
    int64_t from_ns = CLAMP(selection.from_ns, about->begin_ns, end_ns);
    int64_t to_ns = MIN(selection.to_ns, end_ns);
    return (struct axis){from_ns, MAX(to_ns, from_ns + 1), MAX(buckets, 1)};
}

void session_push(struct session *session, const struct page_ops *ops, void *state,
                  const char *title)
{
    g_clear_pointer(&session->search, g_free);
    struct page *page = g_new(struct page, 1);
    *page = (struct page){ops, state, g_strdup(title), session->pages[session->screen]};
    session->pages[session->screen] = page;
}

void session_pop(struct session *session)
{
    struct page *page = session->pages[session->screen];
    session->pages[session->screen] = page->below;
    page->ops->free(page->state);
    g_free(page->title);
    g_free(page);
}

void session_say(struct session *session, bool is_error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(session->message);
    session->message = g_strdup_vprintf(format, arguments);
    session->message_is_error = is_error;
    va_end(arguments);
}

void session_clear(struct session *session)
{
    for (session->screen = 0; session->screen < SCREEN_COUNT; session->screen++)
        while (session->pages[session->screen])
            session_pop(session);
    dialog_free(session->dialog);
    g_free(session->search);
    g_free(session->message);
}
