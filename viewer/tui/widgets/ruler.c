#include "tui/widgets/ruler.h"

#include "output/fit.h"
#include "tui/widgets/chart.h"

enum { RUNGS_A_STEP = 3, LAST_RUNG = 159, NARROWEST_RANGE_COLUMNS = 4 };

/* 10 ns, 12 ns, 15 ns, 20 ns, ... 100 ns, 120 ns, ... */
static int64_t round_length_ns(int rung)
{
    static const int lengths[] = {10, 12, 15, 20, 25, 30, 40, 50, 60, 80};
    int64_t length_ns = lengths[rung % G_N_ELEMENTS(lengths)];
    for (; rung >= (int)G_N_ELEMENTS(lengths); rung -= G_N_ELEMENTS(lengths))
        length_ns *= 10;
    return length_ns;
}

static int64_t floor_to(int64_t time_ns, int64_t length_ns)
{
    return time_ns - (time_ns % length_ns + length_ns) % length_ns;
}

static int rung_to_hold(int64_t from_ns, int64_t to_ns, int columns)
{
    int rung = 0;
    while (rung < LAST_RUNG &&
           (to_ns - 1 - floor_to(from_ns, round_length_ns(rung))) / round_length_ns(rung) >=
               columns)
        rung++;
    return rung;
}

static int widest_rung(const struct ruler *ruler)
{
    return rung_to_hold(ruler->begin_ns, ruler->end_ns, ruler->columns);
}

int64_t ruler_floor(const struct ruler *ruler, int64_t time_ns)
{
    return floor_to(time_ns, ruler->column_ns);
}

void ruler_fit(struct ruler *ruler, int64_t begin_ns, int64_t end_ns, int columns)
{
    ruler->begin_ns = begin_ns;
    ruler->end_ns = MAX(end_ns, begin_ns + 1);
    ruler->columns = MAX(columns, 2);
    if (ruler->zoom > widest_rung(ruler))
        ruler->zoom = 0;
    ruler->column_ns = round_length_ns(ruler->zoom ? ruler->zoom - 1 : widest_rung(ruler));
    ruler->cursor_ns = CLAMP(ruler->cursor_ns, begin_ns, ruler->end_ns - 1);

    int64_t reach_ns = (ruler->columns - 1) * ruler->column_ns;
    int64_t cursor_ns = ruler_floor(ruler, ruler->cursor_ns);
    int64_t from_ns = CLAMP(ruler_floor(ruler, ruler->from_ns), cursor_ns - reach_ns, cursor_ns);
    from_ns = MIN(from_ns, ruler_floor(ruler, ruler->end_ns - 1) - reach_ns);
    ruler->from_ns = MAX(from_ns, ruler_floor(ruler, begin_ns));
}

static void refit(struct ruler *ruler)
{
    ruler_fit(ruler, ruler->begin_ns, ruler->end_ns, ruler->columns);
}

int64_t ruler_time(const struct ruler *ruler, int column)
{
    return ruler->from_ns + column * ruler->column_ns;
}

struct axis ruler_axis(const struct ruler *ruler)
{
    return (struct axis){ruler->from_ns, ruler_time(ruler, ruler->columns), ruler->columns};
}

int ruler_column(const struct ruler *ruler, int64_t time_ns)
{
    if (time_ns < ruler->from_ns)
        return -1;
    if (time_ns >= ruler_time(ruler, ruler->columns))
        return ruler->columns;
    return (int)((time_ns - ruler->from_ns) / ruler->column_ns);
}

void ruler_move(struct ruler *ruler, int columns)
{
    ruler->cursor_ns = ruler_floor(ruler, ruler->cursor_ns) + columns * ruler->column_ns;
    refit(ruler);
}

void ruler_move_to_tick(struct ruler *ruler, int direction)
{
    int64_t tick_ns = CHART_TICK_COLUMNS * ruler->column_ns;
    int64_t cursor_ns = ruler_floor(ruler, ruler->cursor_ns);
    ruler->cursor_ns = floor_to(direction > 0 ? cursor_ns + tick_ns : cursor_ns - 1, tick_ns);
    refit(ruler);
}

void ruler_zoom(struct ruler *ruler, int steps_in)
{
    int column = ruler_column(ruler, ruler->cursor_ns);
    int rung = (ruler->zoom ? ruler->zoom - 1 : widest_rung(ruler)) - steps_in * RUNGS_A_STEP;
    rung = CLAMP(rung, 0, LAST_RUNG);
    ruler->zoom = rung + 1;
    if (rung < widest_rung(ruler))
        ruler->from_ns = ruler->cursor_ns - column * round_length_ns(rung);
    refit(ruler);
}

void ruler_show(struct ruler *ruler, int64_t from_ns, int64_t to_ns)
{
    from_ns = CLAMP(from_ns, ruler->begin_ns, ruler->end_ns - 1);
    to_ns = CLAMP(to_ns, from_ns + 1, ruler->end_ns);
    int64_t columns = (to_ns - from_ns) / ruler->column_ns;
    ruler->cursor_ns = from_ns;
    if (columns < NARROWEST_RANGE_COLUMNS || columns > ruler->columns)
        ruler->zoom = rung_to_hold(from_ns, to_ns, MAX(ruler->columns / 3, 2)) + 1;
    refit(ruler);
    ruler->from_ns = from_ns + (to_ns - from_ns) / 2 - ruler->columns / 2 * ruler->column_ns;
    refit(ruler);
}

void ruler_draw(const struct ruler *ruler, struct pen pen)
{
    int64_t tick_ns = CHART_TICK_COLUMNS * ruler->column_ns;
    int start = pen.x;
    for (int column = 0; column < ruler->columns; column++) {
        int64_t time_ns = ruler_time(ruler, column);
        if (time_ns % tick_ns != 0 || start + column < pen.x)
            continue;
        g_autofree char *label = instant_text(time_ns, tick_ns);
        pen_skip(&pen, start + column - pen.x);
        if (fit_width(label) < pen_room(&pen))
            pen_printf(&pen, STYLE_FAINT, "%s%s", theme_glyph(GLYPH_EDGE), label);
        pen_skip(&pen, 1);
    }
}
