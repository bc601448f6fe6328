#include "tui/keys.h"

#include <curses.h>
#include <string.h>

const struct binding bindings[] = {
    {ACTION_UP, "k", KEY_UP, "Up k", "Up", "Move"},
    {ACTION_DOWN, "j", KEY_DOWN, "Down j", "Down"},
    {ACTION_LEFT, "h", KEY_LEFT, "Left h", "Left, or close a branch"},
    {ACTION_RIGHT, "l", KEY_RIGHT, "Right l", "Right, or open a branch"},
    {ACTION_FAR_LEFT, "H", KEY_SLEFT, "H", "Far left"},
    {ACTION_FAR_RIGHT, "L", KEY_SRIGHT, "L", "Far right"},
    {ACTION_PAGE_UP, "\002", KEY_PPAGE, "PgUp", "Page up"},
    {ACTION_PAGE_DOWN, "\006", KEY_NPAGE, "PgDn", "Page down"},
    {ACTION_FIRST, "g", KEY_HOME, "g Home", "First"},
    {ACTION_LAST, "G", KEY_END, "G End", "Last"},
    {ACTION_PANE_UP, "K", KEY_SR, "K", "Scroll the details up"},
    {ACTION_PANE_DOWN, "J", KEY_SF, "J", "Scroll the details down"},
    {ACTION_OPEN, "\r\n", KEY_ENTER, "Enter", "Drill in"},
    {ACTION_BACK, "\033\177", KEY_BACKSPACE, "Esc", "Back, or drop last filter"},
    {ACTION_SCREEN, "12345678", 0, "1-8", "Go to a screen"},
    {ACTION_NEXT_SCREEN, "\t", 0, "Tab", "Next screen"},
    {ACTION_PREVIOUS_SCREEN, "", KEY_BTAB, "S-Tab", "Previous screen"},
    {ACTION_SEARCH, "/", 0, "/", "Search"},
    {ACTION_NEXT_MATCH, "n", 0, "n", "Next match"},
    {ACTION_PREVIOUS_MATCH, "N", 0, "N", "Previous match"},

    {ACTION_FILTER, "f", 0, "f", "Filter by text", "Select, on every screen"},
    {ACTION_THREAD, "t", 0, "t", "Filter by thread"},
    {ACTION_RANGE, "r", 0, "r", "Type a time range"},
    {ACTION_MARK, " ", 0, "Space", "Start or end a time range"},

    {ACTION_ZOOM_IN, "+=", 0, "+", "Zoom in", "Show"},
    {ACTION_ZOOM_OUT, "-", 0, "-", "Zoom out"},
    {ACTION_ZOOM_RESET, "0", 0, "0", "Reset the zoom"},
    {ACTION_GROUP, "b", 0, "b", "Group by"},
    {ACTION_SORT, "s", 0, "s", "Sort by"},
    {ACTION_REVERSE, "S", 0, "S", "Reverse the order"},
    {ACTION_LIBRARIES, "a", 0, "a", "Show or fold library frames"},
    {ACTION_EVENTS, "e", 0, "e", "List the single events"},
    {ACTION_DIRECTION, "c", 0, "c", "Callers or callees first"},
    {ACTION_SHAPE, "v", 0, "v", "Flame graph or call tree"},

    {ACTION_SAVE, "w", 0, "w", "Save this screen as text", "Other"},
    {ACTION_SHARE, "x", 0, "x", "Share this selection"},
    {ACTION_HELP, "?", KEY_F(1), "? F1", "Help"},
    {ACTION_QUIT, "q", KEY_F(10), "q", "Quit"},
};
const size_t binding_count = G_N_ELEMENTS(bindings);

enum action keys_action(struct input input)
{
    bool ascii = input.kind == INPUT_TEXT && input.code > 0 && input.code < 0x80;
    for (size_t i = 0; i < binding_count; i++) {
        if (ascii ? strchr(bindings[i].characters, input.code) != NULL
                  : input.kind == INPUT_KEY && input.code == bindings[i].special)
            return bindings[i].action;
    }
    return ACTION_NONE;
}

static const struct binding *binding_of(enum action action)
{
    const struct binding *binding = bindings;
    while (binding->action != action)
        binding++;
    return binding;
}

char *keys_label(enum action action)
{
    const char *label = binding_of(action)->label;
    return g_strndup(label, strcspn(label, " "));
}

struct input keys_input(enum action action)
{
    return (struct input){INPUT_TEXT, binding_of(action)->characters[0]};
}
