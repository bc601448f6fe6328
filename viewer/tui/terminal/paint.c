#include "tui/terminal/paint.h"

#include "output/fit.h"

struct rect rect_take_top(struct rect *area, int height)
{
    struct rect strip = {area->x, area->y, area->width, CLAMP(height, 0, area->height)};
    area->y += strip.height;
    area->height -= strip.height;
    return strip;
}

struct rect rect_take_bottom(struct rect *area, int height)
{
    struct rect strip = *area;
    *area = rect_take_top(&strip, area->height - height);
    return strip;
}

struct rect rect_take_left(struct rect *area, int width)
{
    struct rect strip = {area->x, area->y, CLAMP(width, 0, area->width), area->height};
    area->x += strip.width;
    area->width -= strip.width;
    return strip;
}

struct rect rect_take_right(struct rect *area, int width)
{
    struct rect strip = *area;
    *area = rect_take_left(&strip, area->width - width);
    return strip;
}

struct rect rect_padded(struct rect area)
{
    rect_take_left(&area, 1);
    rect_take_right(&area, 1);
    return area;
}

bool rect_contains(struct rect area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

struct pen pen_at(struct rect area, int row)
{
    bool inside = row >= 0 && row < area.height;
    return (struct pen){area.x, area.y + row, area.x + (inside ? area.width : 0)};
}

struct pen pen_take_line(struct rect *area)
{
    return pen_at(rect_take_top(area, 1), 0);
}

int pen_room(const struct pen *pen)
{
    return pen->end - pen->x;
}

void pen_skip(struct pen *pen, int columns)
{
    pen->x += CLAMP(columns, 0, pen_room(pen));
}

struct pen pen_take(struct pen *pen, int columns)
{
    int start = pen->x;
    pen_skip(pen, columns);
    return (struct pen){start, pen->y, pen->x};
}

struct pen pen_take_end(struct pen *pen, int columns)
{
    struct pen last = *pen;
    *pen = pen_take(&last, pen_room(pen) - columns);
    return last;
}

static void write_fitted(struct pen *pen, enum style style, const char *text)
{
    if (pen_room(pen) <= 0 || move(pen->y, pen->x) == ERR)
        return;
    theme_use(style);
    while (*text) {
        int width;
        wchar_t character = (wchar_t)fit_next(&text, &width);
        addnwstr(&character, 1);
        pen->x += width;
    }
}

void pen_text(struct pen *pen, enum style style, const char *text)
{
    g_autofree char *fitted = fit_cut(text, pen_room(pen));
    write_fitted(pen, style, fitted);
}

void pen_names(struct pen *pen, enum style style, const char *text)
{
    g_autofree char *fitted = fit_names(text, pen_room(pen));
    write_fitted(pen, style, fitted);
}

void pen_frame(struct pen *pen, enum style style, const char *text)
{
    g_autofree char *fitted = fit_frame(text, pen_room(pen));
    write_fitted(pen, style, fitted);
}

void pen_label(struct pen *pen, enum style style, const char *text)
{
    g_autofree char *fitted = fit_label(text, pen_room(pen));
    write_fitted(pen, style, fitted);
}

void pen_code(struct pen *pen, enum style style, const char *text)
{
    g_autofree char *fitted = fit_frame(text, pen_room(pen));
    g_autofree char *package = g_strndup(fitted, fit_package_length(fitted));
    write_fitted(pen, STYLE_FAINT, package);
    write_fitted(pen, style, fitted + strlen(package));
}

void pen_printf(struct pen *pen, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pen_names(pen, style, text);
}

void pen_right(struct pen *pen, enum style style, const char *text)
{
    g_autofree char *fitted = fit_names(text, pen_room(pen));
    struct pen last = pen_take_end(pen, fit_width(fitted));
    write_fitted(&last, style, fitted);
}

void pen_fill(struct pen pen, enum style style, const char *glyph)
{
    for (int count = pen_room(&pen); count > 0; count--)
        write_fitted(&pen, style, glyph);
}

void paint_paragraph(struct rect *area, enum style style, const char *text, int max_lines)
{
    g_auto(GStrv) lines = fit_wrap(text, area->width, MIN(max_lines, area->height));
    for (char **line = lines; *line; line++) {
        struct pen pen = pen_take_line(area);
        pen_text(&pen, style, *line);
    }
}

struct pen paint_heading(struct rect *area, const char *title)
{
    struct pen pen = pen_take_line(area);
    pen_fill(pen, STYLE_RULE, theme_glyph(GLYPH_HORIZONTAL));
    pen_skip(&pen, 1);
    pen_take_end(&pen, 1);
    if (*title)
        pen_printf(&pen, STYLE_STRONG, " %s ", title);
    return pen;
}

/* How many columns from x, y hold `pattern`; 0 if they do not. */
static int match_width(int x, int y, int end, const char *pattern)
{
    int start = x;
    for (int width; *pattern; x += width) {
        gunichar wanted = fit_next(&pattern, &width);
        cchar_t cell;
        if (width > 0 && (x >= end || mvin_wch(y, x, &cell) == ERR ||
                          g_unichar_tolower(cell.chars[0]) != g_unichar_tolower(wanted)))
            return 0;
    }
    return x - start;
}

void paint_matches(struct rect area, const char *pattern)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            theme_restyle(x, y, match_width(x, y, area.x + area.width, pattern), STYLE_MATCH);
}

static void paint_ends(struct pen pen, enum glyph left, enum glyph right)
{
    pen_text(&pen, STYLE_RULE, theme_glyph(left));
    pen_right(&pen, STYLE_RULE, theme_glyph(right));
}

struct rect paint_box(struct rect area, int width, int height, const char *title)
{
    rect_take_left(&area, (area.width - width - 4) / 2);
    rect_take_top(&area, (area.height - height - 2) / 2);
    area = rect_take_left(&area, width + 4);
    area = rect_take_top(&area, height + 2);

    struct pen top = pen_at(area, 0);
    paint_heading(&area, title);
    paint_ends(top, GLYPH_TOP_LEFT, GLYPH_TOP_RIGHT);
    struct pen bottom = pen_at(rect_take_bottom(&area, 1), 0);
    pen_fill(bottom, STYLE_RULE, theme_glyph(GLYPH_HORIZONTAL));
    paint_ends(bottom, GLYPH_BOTTOM_LEFT, GLYPH_BOTTOM_RIGHT);
    for (int row = 0; row < area.height; row++) {
        pen_fill(pen_at(area, row), STYLE_PLAIN, " ");
        paint_ends(pen_at(area, row), GLYPH_VERTICAL, GLYPH_VERTICAL);
    }
    return rect_padded(rect_padded(area));
}
