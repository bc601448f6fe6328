#include "tui/widgets/help.h"

#include "tui/keys.h"

enum { COLUMN_WIDTH = 37, LABEL_WIDTH = 9 };

static int count_lines(void)
{
    int lines = (int)binding_count;
    for (size_t i = 0; i < binding_count; i++)
        lines += bindings[i].section != NULL;
    return lines;
}

/* Lines run down the left column, then down the right one. */
static struct pen pen_for_line(struct rect inside, int line, int rows, int scroll)
{
    struct pen pen = pen_at(inside, line % rows - scroll);
    pen_skip(&pen, line / rows * COLUMN_WIDTH);
    return pen_take(&pen, COLUMN_WIDTH);
}

void help_draw(struct rect area, int *scroll)
{
    for (int row = 0; row < area.height; row++)
        pen_fill(pen_at(area, row), STYLE_PLAIN, " ");
    int columns = area.width >= 2 * COLUMN_WIDTH + 4 ? 2 : 1;
    int rows = (count_lines() + columns - 1) / columns;
    struct rect inside = paint_box(area, columns * COLUMN_WIDTH, rows, "Keys");
    *scroll = CLAMP(*scroll, 0, rows - inside.height);
    int line = 0;
    for (size_t i = 0; i < binding_count; i++) {
        if (bindings[i].section) {
            struct pen title = pen_for_line(inside, line++, rows, *scroll);
            pen_text(&title, STYLE_STRONG, bindings[i].section);
        }
        struct pen pen = pen_for_line(inside, line++, rows, *scroll);
        struct pen label = pen_take(&pen, LABEL_WIDTH);
        pen_printf(&label, STYLE_KEY, " %s", bindings[i].label);
        pen_text(&pen, STYLE_PLAIN, bindings[i].help);
    }
}
