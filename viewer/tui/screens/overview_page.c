/* The findings, each a link to its evidence; then the run at a glance. */
#include "tui/screens/pages.h"

#include "analysis/findings.h"
#include "output/fit.h"
#include "tui/screens/screens.h"
#include "tui/widgets/chart.h"
#include "tui/widgets/grid.h"
#include "tui/widgets/lanes.h"

enum { LABEL_WIDTH = 12, FINDING_LINES = 2, NOTE_LINES = 2, SMALLEST_EXTRA = 5 };
enum { NARROWEST_EXTRA = 76, TALL_SCREEN = 40 };

static const char *const lane_views[LANE_COUNT] = {
    [LANE_CPU] = "timeline",          [LANE_CLASSES] = "classes", [LANE_COMPILES] = "compilations",
    [LANE_EXCEPTIONS] = "exceptions", [LANE_DEOPTS] = "deopts",   [LANE_DEPTH] = "depth",
    [LANE_PAUSES] = "pauses",
};

/* Tables for whatever room is left. Those without rows are passed over. */
static const struct {
    const char *title, *view;
} extras[] = {{"Hot methods", "methods"}, {"Exceptions", "exceptions"}, {"Event types", "events"}};

/* Something that the cursor can rest on. */
struct link {
    const struct view *view;
    const struct finding *finding; /* or NULL */
    struct rect area;              /* empty if out of view */
};

struct overview_page {
    struct session *session;
    struct answer overview, timeline, extras[G_N_ELEMENTS(extras)];
    GArray *links;
    struct list list; /* only its cursor is used */
    size_t first_finding;
};

static void *build_overview(struct desk *desk, const struct query *query,
                            const struct request *request)
{
    return overview_build(query);
}

static const struct work overview_work = {build_overview, (GDestroyNotify)overview_free,
                                          URGENCY_ESSENTIAL, .shows_former = true};

/* Highlights the first `width` columns of its first line if the cursor is on it. */
static void add_link(struct overview_page *page, struct link link, int width)
{
    if (page->links->len == page->list.cursor && link.area.height > 0) {
        struct pen pen = pen_at(link.area, 0);
        pen_text(&pen, STYLE_PLAIN, theme_glyph(GLYPH_POINTER));
        theme_restyle(link.area.x, link.area.y, width, STYLE_CURSOR);
    }
    g_array_append_val(page->links, link);
}

static char **wrap_finding(const struct finding *finding, int width)
{
    int when_width = finding->when ? fit_width(finding->when) + 2 : 0;
    /* A name is shortened rather than a sentence broken, as long as nothing is lost by it. */
    g_autofree char *text = fit_packages(finding->text, width - 6 - when_width);
    return fit_wrap(text, width - 6 - when_width, FINDING_LINES);
}

static int findings_height(const GPtrArray *findings, size_t first, size_t end, int width)
{
    int height = 0;
    for (size_t i = first; i < MIN(end, findings->len); i++) {
        const struct finding *finding = findings->pdata[i];
        g_auto(GStrv) lines = wrap_finding(finding, width);
        height += (int)g_strv_length(lines) + (finding->detail != NULL);
    }
    return height;
}

static void draw_finding(const struct finding *finding, struct rect area)
{
    static const struct {
        const char *sign;
        enum style sign_style, style;
    } looks[] = {
        [SEVERITY_NOTE] = {" i", STYLE_ACCENT, STYLE_PLAIN},
        [SEVERITY_WARNING] = {" !", STYLE_WARNING, STYLE_STRONG},
        [SEVERITY_SERIOUS] = {"!!", STYLE_SEVERE, STYLE_STRONG},
    };
    g_auto(GStrv) lines = wrap_finding(finding, area.width);
    struct pen pen = pen_at(area = rect_padded(area), 0);
    pen_printf(&pen, looks[finding->severity].sign_style, " %s", looks[finding->severity].sign);
    if (finding->when)
        pen_right(&pen, STYLE_FAINT, finding->when);
    rect_take_left(&area, 4);
    for (char **line = lines; *line; line++) {
        pen = pen_take_line(&area);
        pen_text(&pen, looks[finding->severity].style, *line);
    }
    pen = pen_take_line(&area);
    if (finding->detail)
        pen_names(&pen, STYLE_FAINT, finding->detail);
}

static void draw_findings(struct overview_page *page, const GPtrArray *findings, struct rect area)
{
    struct pen first_line = pen_at(rect_padded(area), 0);
    if (findings->len == 0) {
        pen_text(&first_line, STYLE_GREEN, "Nothing here calls for attention.");
        return;
    }
    if (findings_height(findings, 0, findings->len, area.width) <= area.height)
        page->first_finding = 0;
    size_t cursor = MIN(page->list.cursor, findings->len - 1);
    page->first_finding = MIN(page->first_finding, cursor);
    while (page->list.cursor < findings->len && page->first_finding < cursor &&
           findings_height(findings, page->first_finding, cursor + 1, area.width) > area.height)
        page->first_finding++;

    struct pen below = {area.x, area.y + area.height, area.x + area.width - 1};
    int hidden = 0;
    for (size_t i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        int height = i < page->first_finding ? 0 : findings_height(findings, i, i + 1, area.width);
        struct rect place = rect_take_top(&area, height);
        hidden += place.height == 0;
        draw_finding(finding, place);
        add_link(page, (struct link){finding->view, finding, place}, place.width);
    }
    g_autofree char *more = g_strdup_printf("%d more", hidden);
    if (hidden)
        pen_right(&below, STYLE_FAINT, more);
}

static int notes_height(const GPtrArray *notes, int width)
{
    int height = 0;
    for (guint i = 0; i < notes->len; i++) {
        g_auto(GStrv) lines = fit_wrap(notes->pdata[i], width, NOTE_LINES);
        height += (int)g_strv_length(lines);
    }
    return height;
}

static void draw_startup(struct overview_page *page, const char *startup, struct rect line)
{
    struct pen pen = pen_at(rect_padded(line), 0);
    pen_printf(&pen, STYLE_STRONG, "%-*s", LABEL_WIDTH, "Start-up");
    pen_names(&pen, STYLE_PLAIN, startup);
    add_link(page, (struct link){view_find("startup"), .area = line}, LABEL_WIDTH);
}

static int chart_width(int width)
{
    return width < 100 ? (width - LABEL_WIDTH) / 3 : width - LABEL_WIDTH - 56;
}

static void draw_lanes(struct overview_page *page, const struct timeline *timeline,
                       struct rect area, int lane_height)
{
    struct rect chart = {area.x + 1 + LABEL_WIDTH, .width = (int)timeline->axis.buckets};
    chart.width = MIN(chart.width, area.width - 1 - LABEL_WIDTH);
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        const struct series *series = &timeline->lanes[lane];
        if (!series->summary)
            continue;
        struct rect strip = rect_take_top(&area, lane_height);
        chart.y = strip.y;
        chart.height = strip.height;
        lanes_draw_gaps(chart, timeline, lane);
        chart_draw(chart, series, timeline->axis.buckets, lane_style(lane));
        struct rect line = rect_take_bottom(&strip, 1);
        struct pen pen = pen_at(rect_padded(line), 0);
        pen_printf(&pen, STYLE_STRONG, "%-*s", LABEL_WIDTH, series->name);
        pen_skip(&pen, chart.width + 2);
        pen_names(&pen, STYLE_PLAIN, series->summary);
        add_link(page, (struct link){view_find(lane_views[lane]), .area = line}, LABEL_WIDTH);
    }
    chart.y = area.y;
    chart.height = area.height;
    chart_draw_times(pen_at(chart, 0), timeline->axis);
}

static void draw_extras(struct overview_page *page, struct rect area)
{
    int places = MAX(MIN(area.width / NARROWEST_EXTRA, 2), 1);
    for (size_t i = 0; i < G_N_ELEMENTS(extras) && places > 0; i++) {
        struct request request =
            session_request(page->session, &extra_report_work, (struct scope){0});
        request.view = view_find(extras[i].view);
        const struct report *report = worker_ask(page->session->worker, &page->extras[i], request);
        if (!report)
            return;
        const struct table *table = report_table(report, 0);
        if (table->rows->len == 0)
            continue;
        struct rect place = rect_take_left(&area, area.width / places--);
        struct link link = {request.view, .area = place};
        paint_heading(&place, extras[i].title);
        struct grid grid = GRID_START;
        grid_place(&grid, place, MIN(table->rows->len, (size_t)place.height - 1));
        grid_draw(&grid, table, 0, 0);
        add_link(page, link, fit_width(extras[i].title) + 3);
    }
}

static void draw(void *state, struct rect area)
{
    struct overview_page *page = state;
    struct session *session = page->session;
    const struct overview *overview =
        worker_ask(session->worker, &page->overview,
                   session_request(session, &overview_work, (struct scope){0}));
    struct request request = session_request(session, &timeline_work, (struct scope){0});
    request.axis = session_axis(session, request.selection, chart_width(area.width));
    const struct timeline *timeline = worker_ask(session->worker, &page->timeline, request);
    g_array_set_size(page->links, 0);
    if (!overview)
        return;

    int lane_height = area.height >= TALL_SCREEN ? 2 : 1, lanes_height = 0;
    for (enum lane lane = 0; timeline && lane < LANE_COUNT; lane++)
        lanes_height += timeline->lanes[lane].summary ? lane_height : 0;
    lanes_height += lanes_height > 0;
    int startup_height = overview->startup != NULL;
    int note_height = MIN(notes_height(overview->notes, area.width - 2), area.height / 5);
    int needed = MAX(findings_height(overview->findings, 0, SIZE_MAX, area.width), 1);
    int room = area.height - 1 - lanes_height - startup_height - note_height;
    rect_take_top(&area, room > needed);
    draw_findings(page, overview->findings, rect_take_top(&area, MIN(needed, MAX(room, 3))));
    rect_take_top(&area, 1);

    struct rect notes = rect_padded(rect_take_top(&area, note_height));
    for (guint i = 0; i < overview->notes->len; i++)
        paint_paragraph(&notes, STYLE_WARNING, overview->notes->pdata[i], NOTE_LINES);
    rect_take_top(&area, note_height > 0 && room > needed + 1);
    if (overview->startup)
        draw_startup(page, overview->startup, rect_take_top(&area, 1));
    if (lanes_height > 0)
        draw_lanes(page, timeline, rect_take_top(&area, lanes_height), lane_height);
    rect_take_top(&area, lanes_height > 0);
    if (timeline && area.height >= SMALLEST_EXTRA)
        draw_extras(page, area);

    page->list.count = page->links->len;
    page->list.area.height = 2 * SMALLEST_EXTRA;
    if (page->list.cursor >= page->list.count && page->list.cursor > 0) {
        list_move(&page->list, ACTION_LAST);
        session->draw_again = true;
    }
}

static bool handle(void *state, enum action action)
{
    struct overview_page *page = state;
    if (page->list.cursor >= page->links->len)
        return false;
    const struct link *link = &g_array_index(page->links, struct link, page->list.cursor);
    const struct finding *finding = link->finding;
    if (action == ACTION_OPEN && link->view) {
        screens_show_view(page->session, link->view, finding ? finding->grouping : 0,
                          finding ? finding->focus : (struct focus){0});
        return true;
    }
    if (action == ACTION_MARK && finding && finding->when) {
        session_select_range(page->session, finding->from_ns,
                             MAX(finding->to_ns, finding->from_ns) + 1);
        return true;
    }
    return list_move(&page->list, action);
}

static enum action mouse(void *state, struct input input)
{
    struct overview_page *page = state;
    if (input.kind == INPUT_SCROLL)
        return input.code < 0 ? ACTION_UP : ACTION_DOWN;
    for (guint i = 0; i < page->links->len && input.kind == INPUT_PRESS; i++) {
        if (rect_contains(g_array_index(page->links, struct link, i).area, input.x, input.y)) {
            page->list.cursor = i;
            return ACTION_OPEN;
        }
    }
    return ACTION_NONE;
}

static bool link_matches(const void *rows, size_t row, const char *pattern)
{
    const GArray *links = rows;
    const struct finding *finding =
        row < links->len ? g_array_index(links, struct link, row).finding : NULL;
    return finding &&
           (search_matches(finding->text, pattern) || search_matches(finding->detail, pattern));
}

static bool search(void *state, struct search wanted)
{
    struct overview_page *page = state;
    return list_search(&page->list, wanted, link_matches, page->links);
}

static const struct hint *hints(const void *state)
{
    static const struct hint keys[] = {
        {ACTION_OPEN, "evidence"}, {ACTION_SCREEN, "screens"}, {ACTION_FILTER, "filter"},
        {ACTION_THREAD, "thread"}, {ACTION_RANGE, "range"},    {ACTION_MARK, "select its time"},
        {ACTION_SHARE, "share"},   {ACTION_SAVE, "save"},      {0}};
    return keys;
}

static void free_page(void *state)
{
    struct overview_page *page = state;
    answer_clear(&page->overview);
    answer_clear(&page->timeline);
    for (size_t i = 0; i < G_N_ELEMENTS(extras); i++)
        answer_clear(&page->extras[i]);
    g_array_unref(page->links);
    g_free(page);
}

void overview_page_open(struct session *session)
{
    static const struct page_ops ops = {draw, handle, mouse, search, hints, free_page};
    struct overview_page *page = g_new(struct overview_page, 1);
    *page =
        (struct overview_page){session, .links = g_array_new(false, false, sizeof(struct link))};
    session_push(session, &ops, page, "Overview");
}
