/* Applies a selection to an event of any type. */
#include "analysis/model_private.h"
#include "reader/format.h"

/* Constants can refer to each other in a circle, and to each other many times over. */
enum { MAX_NESTING = 4, MAX_VALUES = 10000 };

enum verdict { UNDECIDED, ACCEPTED, REJECTED };
enum subject { SELECTED_THREADS, STACKS, FRAMES, METHODS, CLASSES, THREADS, SUBJECT_COUNT };

struct matcher {
    const struct model *model;
    struct selection selection;
    GArray *verdicts[SUBJECT_COUNT]; /* by the reader's id */
    GString *text, *scratch;
    int values_left; /* in this event */
};

static bool symbol_matches(struct matcher *matcher, enum subject subject, uint32_t id);

static bool text_matches(struct matcher *matcher)
{
    return selection_has_text(&matcher->selection, matcher->text->str);
}

static bool judge(struct matcher *matcher, enum subject subject, uint32_t id)
{
    const struct recording *recording = matcher->model->recording;
    if (subject == SELECTED_THREADS)
        return selection_has_thread(&matcher->selection,
                                    thread_label(recording_thread(recording, id)));
    if (subject == STACKS) {
        const struct stack *stack = recording_stack(recording, id);
        for (uint32_t i = 0; i < stack->frame_count; i++)
            if (symbol_matches(matcher, FRAMES, stack->frame_ids[i]))
                return true;
        return false;
    }
    if (subject == THREADS) {
        g_string_assign(matcher->text, recording_thread(recording, id)->name);
    } else if (subject == CLASSES) {
        format_class_name(g_string_truncate(matcher->text, 0),
                          recording_class(recording, id)->name);
    } else {
        /* As the views write it, so that "Order.parse:31" can be pasted. */
        const struct frame *frame = subject == FRAMES ? recording_frame(recording, id) : NULL;
        const struct method *method = recording_method(recording, frame ? frame->method_id : id);
        g_string_printf(matcher->text, "%s.%s", method->class_name, method->name);
        if (frame && frame->line > 0)
            g_string_append_printf(matcher->text, ":%d", frame->line);
    }
    return text_matches(matcher);
}

static bool symbol_matches(struct matcher *matcher, enum subject subject, uint32_t id)
{
    GArray *verdicts = matcher->verdicts[subject];
    if (id >= verdicts->len)
        g_array_set_size(verdicts, id + 1);
    if (verdicts->data[id] == UNDECIDED)
        verdicts->data[id] = judge(matcher, subject, id) ? ACCEPTED : REJECTED;
    return verdicts->data[id] == ACCEPTED;
}

static bool value_matches(struct matcher *matcher, const struct value *value, int nesting)
{
    if (value->kind == VALUE_STRING) {
        struct text text = value_text(value, matcher->scratch);
        g_string_append_len(g_string_truncate(matcher->text, 0), text.data, (gssize)text.length);
        for (size_t i = 0; i < text.length; i++) /* a NUL must not hide what follows it */
            if (!matcher->text->str[i])
                matcher->text->str[i] = '\n';
        return text_matches(matcher);
    }
    if (value->kind != VALUE_STRUCT && value->kind != VALUE_ARRAY)
        return false;
    enum shape shape = value->kind == VALUE_STRUCT ? value->type->shape : SHAPE_OTHER;
    if (shape != SHAPE_OTHER && shape != SHAPE_FRAME) {
        static const enum subject subjects[] = {[SHAPE_THREAD] = THREADS,
                                                [SHAPE_CLASS] = CLASSES,
                                                [SHAPE_METHOD] = METHODS,
                                                [SHAPE_STACK] = STACKS};
        return symbol_matches(matcher, subjects[shape], value_symbol(value));
    }
    struct members members = value_members(value);
    struct value member;
    while (nesting < MAX_NESTING && matcher->values_left-- > 0 && members_next(&members, &member))
        if (value_matches(matcher, &member, nesting + 1))
            return true;
    return false;
}

static bool event_has_text(struct matcher *matcher, const struct event *event)
{
    matcher->values_left = MAX_VALUES;
    for (uint32_t i = 0; i < event->type->field_count; i++) {
        const struct field *field = &event->type->fields[i];
        if (field->type->kind != JFR_STRING && field->type->kind != JFR_STRUCT)
            continue;
        struct value value = event_value(event, field);
        if (value_matches(matcher, &value, 0))
            return true;
    }
    return false;
}

struct matcher *matcher_new(const struct model *model, const struct selection *selection)
{
    struct matcher *matcher = g_new(struct matcher, 1);
    *matcher = (struct matcher){model, *selection, .text = g_string_new(NULL),
                                .scratch = g_string_new(NULL)};
    for (int i = 0; i < SUBJECT_COUNT; i++)
        matcher->verdicts[i] = g_array_new(false, true, 1);
    return matcher;
}

bool matcher_accepts(struct matcher *matcher, const struct event *event)
{
    const struct selection *selection = &matcher->selection;
    return selection_overlaps(selection, model_relative_ns(matcher->model, event->start_ns),
                              bounded_span_ns(event->duration_ns)) &&
           (!selection->thread || symbol_matches(matcher, SELECTED_THREADS, event_thread(event))) &&
           (!selection->grep || event_has_text(matcher, event));
}

void matcher_free(struct matcher *matcher)
{
    if (!matcher)
        return;
    for (int i = 0; i < SUBJECT_COUNT; i++)
        g_array_unref(matcher->verdicts[i]);
    g_string_free(matcher->text, true);
    g_string_free(matcher->scratch, true);
    g_free(matcher);
}
