#include "tui/widgets/chart.h"

#include "output/fit.h"

#include <math.h>

enum { TIME_LABEL_SPACING = 24 };

char *quantity_text(enum column_kind kind, double number)
{
    GString *text = g_string_new(NULL);
    struct cell cell = cell_number(number);
    cell_format(text, &(struct column){.kind = kind}, &cell);
    return g_string_free(text, false);
}

char *instant_text(int64_t time_ns, int64_t step_ns)
{
    int decimals = 9;
    for (int64_t rest = MAX(step_ns, 1); decimals > 0 && rest % 10 == 0; rest /= 10)
        decimals--;
    return g_strdup_printf("%.*f s", decimals, (double)time_ns / 1e9);
}

enum style lane_style(enum lane lane)
{
    static const enum style styles[LANE_COUNT] = {
        [LANE_CPU] = STYLE_GREEN,     [LANE_CLASSES] = STYLE_BLUE,
        [LANE_COMPILES] = STYLE_TEAL, [LANE_EXCEPTIONS] = STYLE_ORANGE,
        [LANE_DEOPTS] = STYLE_PURPLE, [LANE_DEPTH] = STYLE_YELLOW,
        [LANE_PAUSES] = STYLE_RED,
    };
    return styles[lane];
}

static int eighths_of(double share, int full)
{
    return share > 0 ? (int)fmax(1, round(fmin(share, 1) * full)) : 0;
}

void chart_draw(struct rect area, const struct series *series, size_t buckets, enum style style)
{
    double full = series->unit == COLUMN_SHARE ? 1 : series->max;
    for (int row = 0; row < area.height && series->values; row++) {
        struct pen pen = pen_at(area, area.height - 1 - row);
        for (size_t i = 0; i < buckets && pen_room(&pen) > 0; i++) {
            /* The top eighth stays empty, to part this chart from the one above. */
            int eighths = eighths_of(series->values[i] / full, area.height * 8 - 1) - row * 8;
            if (eighths <= 0 && row == 0 && series->waiting && series->waiting[i] > 0)
                pen_text(&pen, STYLE_RULE, theme_glyph(GLYPH_WAITING));
            else if (eighths <= 0)
                pen_skip(&pen, 1);
            else
                pen_text(&pen, style, theme_column(eighths));
        }
    }
}

void chart_draw_bar(struct pen pen, double share, enum style style)
{
    for (int eighths = eighths_of(share, pen_room(&pen) * 8); eighths > 0; eighths -= 8)
        pen_text(&pen, style, theme_bar(eighths));
}

void chart_draw_times(struct pen pen, struct axis axis)
{
    int width = pen_room(&pen), start = pen.x;
    int parts = MAX(width / TIME_LABEL_SPACING, 1);
    double span_ns = (double)axis.to_ns - (double)axis.from_ns;
    int64_t step_ns = (int64_t)pow(10, floor(log10(fmax(span_ns / 30, 1))));
    pen_fill(pen, STYLE_RULE, theme_glyph(GLYPH_HORIZONTAL));
    g_autofree char *last = instant_text(axis.to_ns, step_ns);
    pen_right(&pen, STYLE_FAINT, last);
    pen_right(&pen, STYLE_FAINT, " ");
    for (int part = 0; part < parts; part++) {
        g_autofree char *label =
            instant_text(axis.from_ns + (int64_t)(span_ns * part / parts), step_ns);
        /* All but the first are centred on their time. */
        pen_skip(&pen, start + width * part / parts - fit_width(label) / 2 - 1 - pen.x);
        if (fit_width(label) + 2 < pen_room(&pen))
            pen_printf(&pen, STYLE_FAINT, "%s%s ", part ? " " : "", label);
    }
}
