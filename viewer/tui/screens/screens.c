#include "tui/screens/screens.h"

#include "tui/screens/pages.h"

static void flame_page_open(struct session *session)
{
    tree_page_open(session, "Flame", (struct scope){0});
}

static const struct {
    const char *title;
    const char *view;
    void (*open)(struct session *session); /* NULL: the view's tables */
} screens[SCREEN_COUNT] = {
    [SCREEN_OVERVIEW] = {"Overview", "overview", overview_page_open},
    [SCREEN_TIMELINE] = {"Timeline", "timeline", timeline_page_open},
    [SCREEN_EXCEPTIONS] = {"Exceptions", "exceptions"},
    [SCREEN_DEOPTS] = {"Deopts", "deopts"},
    [SCREEN_DEPTH] = {"Depth", "depth"},
    [SCREEN_PAUSES] = {"Pauses", "pauses"},
    [SCREEN_FLAME] = {"Flame", "flame", flame_page_open},
    [SCREEN_EVENTS] = {"Events", "events"},
};

const char *screen_title(enum screen_id screen)
{
    return screens[screen].title;
}

static void open_first_page(struct session *session, int grouping, struct focus wanted)
{
    enum screen_id screen = session->screen;
    if (screens[screen].open)
        screens[screen].open(session);
    else
        report_page_open(session, screens[screen].title, view_find(screens[screen].view), grouping,
                         (struct scope){0}, wanted);
}

void screens_show(struct session *session, enum screen_id screen)
{
    session->screen = screen;
    session->came_from_overview = false;
    g_clear_pointer(&session->search, g_free);
    if (!session->pages[screen])
        open_first_page(session, 0, (struct focus){0});
}

void screens_show_view(struct session *session, const struct view *view, int grouping,
                       struct focus wanted)
{
    enum screen_id screen = SCREEN_TIMELINE;
    while (screen < SCREEN_COUNT && !g_str_equal(screens[screen].view, view->name))
        screen++;
    if (screen == SCREEN_COUNT) {
        report_page_open(session, view->name, view, grouping, (struct scope){0}, wanted);
        return;
    }
    session->screen = screen;
    session->came_from_overview = true;
    while (session->pages[screen])
        session_pop(session);
    open_first_page(session, grouping, wanted);
}
