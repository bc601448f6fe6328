#include "tui/widgets/sheet.h"

#include "analysis/stack.h"
#include "output/fit.h"
#include "tui/widgets/chart.h"

enum { LABEL_WIDTH = 22, NARROWEST_VALUE = 10, SHORTEST_FOLD = 2 };

static void clear_line(void *data)
{
    struct sheet_line *line = data;
    g_free(line->label);
    g_free(line->text);
    g_free(line->remark);
}

GArray *sheet_new(void)
{
    GArray *sheet = g_array_new(false, false, sizeof(struct sheet_line));
    g_array_set_clear_func(sheet, clear_line);
    return sheet;
}

void sheet_free(void *sheet)
{
    g_array_unref(sheet);
}

void sheet_add_field(GArray *sheet, const char *label, const char *text, int width)
{
    g_auto(GStrv) parts =
        fit_wrap(*text ? text : " ", MAX(width - LABEL_WIDTH, NARROWEST_VALUE), G_MAXINT);
    for (char **part = parts; *part; part++) {
        struct sheet_line line = {g_strdup(part == parts ? label : ""), g_strdup(*part)};
        g_array_append_val(sheet, line);
    }
}

static void add_frame(GArray *sheet, const struct stack_line *frame, bool bracketed)
{
    struct sheet_line line = {
        .text = g_strdup(frame->name),
        .style = frame->owner == OWNER_APP       ? STYLE_OWN_CODE
                 : frame->owner == OWNER_MACHINE ? STYLE_ORANGE
                                                 : STYLE_PLAIN,
        .remark_style = frame->repeats ? STYLE_SEVERE : STYLE_FAINT,
        .bracketed = bracketed,
    };
    if (frame->repeats) {
        g_autofree char *repeats = quantity_text(COLUMN_COUNT, frame->repeats);
        line.remark = g_strconcat("x ", repeats, NULL);
    } else if (*frame->type) {
        line.remark = g_ascii_strdown(frame->type, -1);
    }
    g_array_append_val(sheet, line);
}

/* How many frames from `first` can be folded. The frame that the user's code calls stays, and so
 * do the innermost one, the outermost one and every recursion. */
static guint foldable_run(const struct stack_line *frames, guint first, guint count)
{
    guint end = first;
    while (first > 0 && end + 1 < count && frames[end].owner != OWNER_APP &&
           frames[end + 1].owner != OWNER_APP && !frames[end].repeats)
        end++;
    return end - first;
}

void sheet_add_stack(GArray *sheet, const GArray *stack_lines, bool folded)
{
    const struct stack_line *frames = (const void *)stack_lines->data;
    bool has_own = false;
    for (guint i = 0; i < stack_lines->len; i++)
        has_own |= frames[i].owner == OWNER_APP;

    for (guint i = 0, cycle_end = 0; i < stack_lines->len;) {
        cycle_end = MAX(cycle_end, i + frames[i].cycle_length);
        bool in_cycle = i < cycle_end;
        guint run = folded && has_own && !in_cycle ? foldable_run(frames, i, stack_lines->len) : 0;
        if (run < SHORTEST_FOLD) {
            add_frame(sheet, &frames[i++], in_cycle);
            continue;
        }
        struct sheet_line line = {
            .text = g_strdup_printf("%s %u library frames", theme_glyph(GLYPH_ELLIPSIS), run),
            .style = STYLE_FAINT};
        g_array_append_val(sheet, line);
        i += run;
    }
}

void sheet_draw_line(struct pen pen, const struct sheet_line *line)
{
    if (line->label) {
        struct pen label = pen_take(&pen, LABEL_WIDTH - 1);
        pen_text(&label, STYLE_ACCENT, line->label);
        pen_skip(&pen, 1);
        pen_text(&pen, line->style, line->text);
        return;
    }
    if (line->bracketed)
        pen_printf(&pen, STYLE_RED, "%s ", theme_glyph(GLYPH_VERTICAL));
    /* The kind of a frame gives way to its name; the count of a recursion does not. */
    int remark_width = line->remark ? fit_width(line->remark) + 2 : 0;
    if (line->remark_style == STYLE_FAINT && fit_width(line->text) + remark_width > pen_room(&pen))
        remark_width = 0;
    pen.end -= remark_width;
    pen_code(&pen, line->style, line->text);
    pen.end += remark_width;
    if (remark_width)
        pen_printf(&pen, line->remark_style, "  %s", line->remark);
}

void sheet_draw(struct rect area, const GArray *sheet, int *scroll)
{
    int count = (int)sheet->len;
    *scroll = MAX(MIN(*scroll, count - area.height), 0);
    for (int row = 0; row < area.height && *scroll + row < count; row++) {
        struct pen pen = pen_at(area, row);
        int below = count - *scroll - row - 1;
        if (row == area.height - 1 && below > 0) {
            g_autofree char *more = g_strdup_printf("  %d more: J K", below);
            pen_right(&pen, STYLE_FAINT, more);
        }
        sheet_draw_line(pen, &g_array_index(sheet, struct sheet_line, *scroll + row));
    }
}
