#include "tui/widgets/dialog.h"

#include "output/fit.h"

#include <string.h>

enum { CONTROL_U = 'U' - '@', CONTROL_W = 'W' - '@', DELETE = 0177 };
enum { MENU_MIN_WIDTH = 32 };

struct dialog {
    char *title, *hint;
    GString *text;
    dialog_answer *answer;
    void *owner;
    GPtrArray *items, *remarks; /* NULL in a prompt */
    GArray *shown;              /* indexes of the items that hold `text` */
    int width;
    struct list list;
};

struct dialog *dialog_new_prompt(const char *title, const char *text, const char *hint,
                                 dialog_answer *answer, void *owner)
{
    struct dialog *dialog = g_new(struct dialog, 1);
    *dialog = (struct dialog){g_strdup(title), g_strdup(hint), g_string_new(text), answer, owner};
    return dialog;
}

struct dialog *dialog_new_menu(const char *title, dialog_answer *answer, void *owner)
{
    struct dialog *dialog = dialog_new_prompt(title, "", "type to narrow the list", answer, owner);
    dialog->items = g_ptr_array_new_with_free_func(g_free);
    dialog->remarks = g_ptr_array_new_with_free_func(g_free);
    dialog->shown = g_array_new(false, false, sizeof(guint));
    dialog->width = MENU_MIN_WIDTH;
    return dialog;
}

void dialog_add_item(struct dialog *dialog, const char *text, const char *remark, bool current)
{
    if (current && dialog->text->len == 0)
        dialog->list.cursor = dialog->items->len;
    if (search_matches(text, dialog->text->str))
        g_array_append_val(dialog->shown, dialog->items->len);
    g_ptr_array_add(dialog->items, g_strdup(text));
    g_ptr_array_add(dialog->remarks, g_strdup(remark));
    int width = fit_width(text) + fit_width(remark) + 6;
    dialog->width = MAX(dialog->width, width);
}

void dialog_free(struct dialog *dialog)
{
    if (!dialog)
        return;
    g_free(dialog->title);
    g_free(dialog->hint);
    g_string_free(dialog->text, true);
    g_clear_pointer(&dialog->items, g_ptr_array_unref);
    g_clear_pointer(&dialog->remarks, g_ptr_array_unref);
    g_clear_pointer(&dialog->shown, g_array_unref);
    g_free(dialog);
}

static void draw_line(const struct dialog *dialog, struct pen line)
{
    pen_printf(&line, STYLE_KEY, " %s: ", dialog->title);
    const char *tail = dialog->text->str;
    for (int excess = fit_width(tail) - pen_room(&line) + 1, width; *tail && excess > 0;
         excess -= width)
        fit_next(&tail, &width);
    pen_text(&line, STYLE_PLAIN, tail);
    pen_text(&line, STYLE_CURSOR, " ");
    if (dialog->text->len == 0)
        pen_printf(&line, STYLE_FAINT, " %s", dialog->hint);
}

void dialog_draw(struct dialog *dialog, struct rect body, struct pen line)
{
    draw_line(dialog, line);
    if (!dialog->items)
        return;
    struct rect inside = paint_box(body, dialog->width, (int)dialog->items->len, dialog->title);
    list_place(&dialog->list, inside, dialog->shown->len);
    for (size_t row = dialog->list.top; row < list_end(&dialog->list); row++) {
        guint item = g_array_index(dialog->shown, guint, row);
        struct pen pen = list_pen(&dialog->list, row);
        pen_right(&pen, STYLE_FAINT, dialog->remarks->pdata[item]);
        pen_take_end(&pen, 1);
        pen_names(&pen, STYLE_PLAIN, dialog->items->pdata[item]);
    }
    list_mark_cursor(&dialog->list);
}

static void narrow(struct dialog *dialog)
{
    g_array_set_size(dialog->shown, 0);
    for (guint item = 0; item < dialog->items->len; item++)
        if (search_matches(dialog->items->pdata[item], dialog->text->str))
            g_array_append_val(dialog->shown, item);
    dialog->list.count = dialog->shown->len;
    dialog->list.cursor = 0;
}

static bool edit(GString *text, struct input input)
{
    bool typed = input.kind == INPUT_TEXT;
    if (typed ? input.code == DELETE || input.code == '\b' : input.code == KEY_BACKSPACE) {
        const char *last = g_utf8_find_prev_char(text->str, text->str + text->len);
        g_string_truncate(text, last ? last - text->str : 0);
    } else if (typed && input.code == CONTROL_U) {
        g_string_truncate(text, 0);
    } else if (typed && input.code == CONTROL_W) {
        const char *space = strrchr(text->str, ' ');
        g_string_truncate(text, space ? space - text->str : 0);
    } else if (typed && g_unichar_isprint(input.code)) {
        g_string_append_unichar(text, input.code);
    } else {
        return false;
    }
    return true;
}

static enum action read_action(struct dialog *dialog, struct input input)
{
    if (input.kind == INPUT_PRESS && !rect_contains(dialog->list.area, input.x, input.y))
        return ACTION_BACK;
    if (input.kind != INPUT_TEXT && input.kind != INPUT_KEY) {
        list_mouse(&dialog->list, input);
        return input.kind == INPUT_PRESS ? ACTION_OPEN : ACTION_NONE;
    }
    if (!edit(dialog->text, input))
        return keys_action(input);
    if (dialog->items)
        narrow(dialog);
    return ACTION_NONE;
}

void dialog_handle(struct dialog **slot, struct input input)
{
    struct dialog *dialog = *slot;
    enum action action = read_action(dialog, input);
    list_move(&dialog->list, action == ACTION_NEXT_SCREEN ? ACTION_DOWN : action);
    if (action != ACTION_OPEN && action != ACTION_BACK)
        return;
    *slot = NULL;
    if (action == ACTION_OPEN && !dialog->items) {
        dialog->answer(dialog->owner, dialog->text->str, 0);
    } else if (action == ACTION_OPEN && dialog->list.cursor < dialog->shown->len) {
        guint item = g_array_index(dialog->shown, guint, dialog->list.cursor);
        dialog->answer(dialog->owner, dialog->items->pdata[item], item);
    }
    dialog_free(dialog);
}
