#include "tui/bars.h"

#include "output/fit.h"
#include "tui/screens/screens.h"
#include "tui/widgets/chart.h"

enum { FACT_GAP = 3, PROGRESS_WIDTH = 10, SPIN_US = 100000 };

static void add_button(struct bars *bars, int start, struct pen pen, struct input key)
{
    if (bars->button_count < BARS_MOST_BUTTONS)
        bars->buttons[bars->button_count++] =
            (struct button){{start, pen.y, pen.x - start, 1}, key};
}

struct input bars_translate(const struct bars *bars, struct input input)
{
    for (int i = 0; i < bars->button_count && input.kind == INPUT_PRESS; i++)
        if (rect_contains(bars->buttons[i].area, input.x, input.y))
            return bars->buttons[i].key;
    return input;
}

/* A fact that does not fit is left out whole. */
static void draw_fact(struct pen *pen, const char *text, int reserved)
{
    int room = pen_room(pen) - reserved - FACT_GAP;
    g_autofree char *fitted = fit_packages(text ? text : "", room);
    if (*fitted && fit_width(fitted) <= room)
        pen_printf(pen, STYLE_BAR, "%*s%s", FACT_GAP, "", fitted);
}

static void draw_title(struct bars *bars, const struct session *session, const char *name,
                       const char *state, struct pen pen)
{
    pen_fill(pen, STYLE_BAR, " ");
    g_autofree char *selection = selection_describe(&session->selection);
    if (*selection) {
        g_autofree char *fitted = fit_cut(selection, pen_room(&pen) * 4 / 5);
        struct pen chip = pen_take_end(&pen, fit_width(fitted) + 2);
        pen_printf(&chip, STYLE_CHIP, " %s ", fitted);
        add_button(bars, pen.end, chip, keys_input(ACTION_BACK));
    }
    if (state) {
        g_autofree char *label = g_strdup_printf(" %s %s ", theme_glyph(GLYPH_DOT), state);
        pen_right(&pen, STYLE_BAR_STRONG, label);
    }
    const struct about *about = &session->about;
    g_autofree char *length =
        quantity_text(COLUMN_DURATION, (double)about->end_ns - (double)about->begin_ns);
    g_autofree char *count = quantity_text(COLUMN_COUNT, (double)about->event_count);
    g_autofree char *size = about->event_count
                                ? g_strdup_printf("%s%*s%s events", length, FACT_GAP, "", count)
                                : g_strdup(length);
    pen_skip(&pen, 1);
    pen_take_end(&pen, 1);
    pen_text(&pen, STYLE_BAR_STRONG, name);
    draw_fact(&pen, about->jvm, fit_width(size) + FACT_GAP);
    draw_fact(&pen, about->main_class, fit_width(size) + FACT_GAP);
    draw_fact(&pen, size, 0);
}

static void draw_tabs(struct bars *bars, const struct session *session, struct pen pen)
{
    int needed = 1;
    for (enum screen_id screen = 0; screen < SCREEN_COUNT; screen++)
        needed += fit_width(screen_title(screen)) + 3;
    bool named = needed <= pen_room(&pen);
    int gap = needed + SCREEN_COUNT <= pen_room(&pen);
    /* Neighbours share the column between them, where the current one has its brackets. */
    for (enum screen_id screen = 0; screen < SCREEN_COUNT; screen++) {
        int start = pen.x;
        if (screen == session->screen) {
            pen_printf(&pen, STYLE_TAB, "[%d %s]", screen + 1, screen_title(screen));
        } else {
            pen_skip(&pen, gap || screen != session->screen + 1);
            pen_printf(&pen, STYLE_KEY, "%d", screen + 1);
            pen_printf(&pen, STYLE_PLAIN, named ? " %s" : "%.0s", screen_title(screen));
            pen_skip(&pen, gap);
        }
        add_button(bars, start, pen, (struct input){INPUT_TEXT, '1' + (int)screen});
    }
}

static void draw_path(struct bars *bars, const struct page *top, struct pen pen)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (const struct page *page = top->below; page; page = page->below) {
        g_autofree char *step = g_strdup_printf("%s %s ", page->title, theme_glyph(GLYPH_CRUMB));
        g_string_prepend(path, step);
    }
    g_autofree char *fitted =
        fit_names(path->str, MAX(pen_room(&pen) - fit_width(top->title), pen_room(&pen) / 2));
    int start = pen.x;
    pen_text(&pen, STYLE_FAINT, fitted);
    add_button(bars, start, pen, keys_input(ACTION_BACK));
    pen_names(&pen, STYLE_KEY, top->title);
}

void bars_draw_top(struct bars *bars, const struct session *session, const char *name,
                   const char *state, struct rect *area)
{
    bars->button_count = 0;
    draw_title(bars, session, name, state, pen_take_line(area));
    draw_tabs(bars, session, pen_take_line(area));
    const struct page *page = session->pages[session->screen];
    if (page->below)
        draw_path(bars, page, pen_at(rect_padded(rect_take_top(area, 1)), 0));
}

static void draw_hint(struct bars *bars, struct pen *pen, struct hint hint)
{
    g_autofree char *key = keys_label(hint.action);
    if (fit_width(key) + fit_width(hint.text) + 3 > pen_room(pen))
        return;
    int start = pen->x;
    pen_printf(pen, STYLE_BAR_KEY, " %s", key);
    pen_printf(pen, STYLE_BAR, " %s ", hint.text);
    add_button(bars, start, *pen, keys_input(hint.action));
}

void bars_draw_bottom(struct bars *bars, const struct session *session, struct pen pen)
{
    if (session->message) {
        pen_printf(&pen, session->message_is_error ? STYLE_SEVERE : STYLE_OWN_CODE, " %s",
                   session->message);
        return;
    }
    pen_fill(pen, STYLE_BAR, " ");
    struct pen end = pen_take_end(&pen, sizeof " ? help  q quit");
    draw_hint(bars, &end, (struct hint){ACTION_HELP, "help"});
    draw_hint(bars, &end, (struct hint){ACTION_QUIT, "quit"});

    const struct page *page = session->pages[session->screen];
    if (session->search)
        draw_hint(bars, &pen, (struct hint){ACTION_NEXT_MATCH, "next"});
    if (page->below || session->came_from_overview)
        draw_hint(bars, &pen, (struct hint){ACTION_BACK, "back"});
    else if (!selection_is_all(&session->selection))
        draw_hint(bars, &pen, (struct hint){ACTION_BACK, "unfilter"});
    for (const struct hint *hint = page->ops->hints(page->state); hint->action; hint++)
        draw_hint(bars, &pen, *hint);
}

void bars_draw_progress(struct pen *pen, struct activity activity)
{
    static const char spinner[] = "|/-\\";
    bool measured = activity.share >= 0;
    struct pen place = pen_take_end(pen, sizeof " / working" + (measured ? PROGRESS_WIDTH + 6 : 0));
    pen_fill(place, STYLE_TAB, " ");
    pen_printf(&place, STYLE_TAB, " %c working ", spinner[activity.age_us / SPIN_US % 4]);
    if (measured) {
        pen_printf(&place, STYLE_TAB, "%3.0f%% ", activity.share * 100);
        chart_draw_bar(pen_take(&place, PROGRESS_WIDTH), activity.share, STYLE_TAB);
    }
}
