#include "analysis/code.h"
#include "analysis/units.h"

#include <string.h>

enum { MAX_CYCLE_LENGTH = 32, MIN_REPEATS = 3, SHOWN_LINES = 40 };

struct cycle {
    uint32_t length, repeats;
};

/* Rounds of a recursion may call from different lines, so methods are compared. */
static struct cycle cycle_at(const uint32_t *methods, uint32_t count)
{
    struct cycle best = {1, 1};
    for (uint32_t length = 1; length <= MAX_CYCLE_LENGTH && length * MIN_REPEATS <= count;
         length++) {
        if (best.repeats > 1 && length % best.length == 0 && length < best.length * best.repeats)
            continue; /* the same recursion again */
        uint32_t end = length;
        while (end < count && methods[end] == methods[end - length])
            end++;
        uint32_t repeats = end / length;
        if (repeats >= MIN_REPEATS && repeats * length > best.repeats * best.length)
            best = (struct cycle){length, repeats};
    }
    return best;
}

static uint32_t *methods_of(const struct model *model, const struct stack *stack)
{
    uint32_t *methods = g_new0(uint32_t, stack->frame_count + 1);
    for (uint32_t i = 0; i < stack->frame_count; i++)
        methods[i] = code_frame(model, stack, i)->method_id;
    return methods;
}

static void clear_line(void *line)
{
    g_free(((struct stack_line *)line)->name);
}

GArray *stack_lines(struct model *model, uint32_t stack_id, uint32_t thrown_class)
{
    const struct stack *stack = recording_stack(model->recording, stack_id);
    g_autofree uint32_t *methods = methods_of(model, stack);
    GArray *lines = g_array_new(false, false, sizeof(struct stack_line));
    g_array_set_clear_func(lines, clear_line);
    uint32_t at = thrown_class ? code_origin(model, stack_id, thrown_class).top : 0;
    while (at < stack->frame_count) {
        struct cycle cycle = cycle_at(methods + at, stack->frame_count - at);
        /* The innermost round stops at another line than the one that recurses. */
        uint32_t shown = at + (cycle.repeats - 1) * cycle.length;
        for (uint32_t i = 0; i < cycle.length; i++) {
            const struct frame *frame = code_frame(model, stack, shown + i);
            struct stack_line line = {g_strdup(code_frame_name(model, frame)), frame->kind,
                                      code_owner(model, frame)};
            if (i == 0 && cycle.repeats > 1) {
                line.cycle_length = cycle.length;
                line.repeats = cycle.repeats;
            }
            g_array_append_val(lines, line);
        }
        at += cycle.length * cycle.repeats;
    }
    if (stack->truncated) {
        struct stack_line cut = {g_strdup("(the outer frames were not recorded)"), "", OWNER_JDK};
        g_array_append_val(lines, cut);
    }
    return lines;
}

char *stack_recursion(struct model *model, uint32_t stack_id)
{
    const struct stack *stack = recording_stack(model->recording, stack_id);
    g_autofree uint32_t *methods = methods_of(model, stack);
    struct cycle best = {1, 1};
    uint32_t best_at = 0;
    for (uint32_t at = 0; at < stack->frame_count;) {
        struct cycle cycle = cycle_at(methods + at, stack->frame_count - at);
        if (cycle.length * cycle.repeats > best.length * best.repeats) {
            best = cycle;
            best_at = at;
        }
        at += cycle.length * cycle.repeats;
    }
    if (best.repeats == 1)
        return NULL;

    GString *text = g_string_new(best.length > 1 ? "(" : "");
    const char *last_class = "";
    for (uint32_t i = best.length; i-- > 0;) {
        uint32_t id = methods[best_at + i];
        const struct method *method = recording_method(model->recording, id);
        g_string_append(text, strcmp(method->class_name, last_class) != 0
                                  ? code_short(code_method_name(model, id))
                                  : method->name);
        g_string_append(text, i > 0 ? " > " : best.length > 1 ? ")" : "");
        last_class = method->class_name;
    }
    g_string_append_printf(text, " x %s", as_count(best.repeats).text);
    return g_string_free(text, false);
}

void stack_add_table(struct model *model, struct report *report, const struct row *row,
                     const char *title)
{
    static const struct column columns[] = {{"frame", "Frame", COLUMN_CODE},
                                            {"repeats", "Repeats", COLUMN_COUNT}};
    g_autoptr(GArray) lines = stack_lines(model, row->stack, row->thrown_class);
    struct table *table = report_add_table(report, "stack", title, COLUMNS(columns));
    table->shown_rows = SHOWN_LINES;
    uint32_t repeats = 0, lines_left = 0;
    for (guint i = 0; i < lines->len; i++) {
        const struct stack_line *line = &g_array_index(lines, struct stack_line, i);
        if (line->repeats) {
            repeats = line->repeats;
            lines_left = line->cycle_length;
        }
        struct row *shown = table_add_row(table);
        shown->cells[0] = table_text(table, line->name);
        if (lines_left > 0) {
            shown->cells[1] = cell_number(repeats);
            lines_left--;
        }
    }
    table_drop_empty_column(table, "repeats");
}
