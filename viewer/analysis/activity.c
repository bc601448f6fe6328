#include "analysis/activity.h"

#include <string.h>

static const char *const loading_methods[] = {
    "loadClass", "findClass", "defineClass", "findBootstrapClass", "forName", NULL,
};

/* The innermost frame that puts its callees to a purpose of the JVM's. */
struct context {
    enum activity activity; /* ACTIVITY_CODE if there is none */
    uint32_t frame;
};

bool is_initializer(const struct model *model, uint32_t method)
{
    return !strcmp(recording_method(model->recording, method)->name, "<clinit>");
}

static enum activity purpose_of(const struct model *model, uint32_t id)
{
    const struct method *method = recording_method(model->recording, id);
    if (is_initializer(model, id))
        return ACTIVITY_INITIALIZING;
    if (!strcmp(method->class_name, "java.lang.invoke.MethodHandleNatives"))
        return ACTIVITY_LINKING;
    bool is_loader = g_str_has_suffix(method->class_name, "ClassLoader") ||
                     !strcmp(method->class_name, "java.lang.Class");
    return is_loader && has_any_prefix(method->name, loading_methods) ? ACTIVITY_LOADING
                                                                      : ACTIVITY_CODE;
}

static struct context context_of(struct model *model, uint32_t stack_id)
{
    uint64_t *memo = model_memo(model, MEMO_STACK_CONTEXT, stack_id);
    if (!*memo) {
        const struct stack *stack = recording_stack(model->recording, stack_id);
        *memo = 1 + ACTIVITY_CODE;
        for (uint32_t i = 0; i < stack->frame_count && *memo == 1 + ACTIVITY_CODE; i++) {
            enum activity purpose = purpose_of(model, code_frame(model, stack, i)->method_id);
            if (purpose != ACTIVITY_CODE)
                *memo = (uint64_t)i << 32 | (1 + purpose);
        }
    }
    return (struct context){(uint32_t)*memo - 1, *memo >> 32};
}

static const char *class_at(const struct model *model, uint32_t stack, uint32_t frame)
{
    return recording_method(model->recording, site_method(code_site(model, stack, frame)))
        ->class_name;
}

static enum activity activity_of(struct model *model, const struct fact *sample)
{
    static const char *const io_classes[] = {"java.io.", "java.net.", "sun.nio.", NULL};
    static const enum activity by_state[STATE_COUNT] = {
        [STATE_RUNNING] = ACTIVITY_CODE,    [STATE_NATIVE] = ACTIVITY_IO,
        [STATE_WAITING] = ACTIVITY_WAITING, [STATE_BLOCKED] = ACTIVITY_BLOCKED,
        [STATE_IN_VM] = ACTIVITY_IN_VM,
    };
    if (code_depth(model, sample) == 0)
        return ACTIVITY_OUTSIDE_JAVA;
    enum activity purpose = context_of(model, sample->stack).activity;
    if (purpose != ACTIVITY_CODE)
        return purpose;
    /* async-profiler calls every thread that is off the processor sleeping. */
    uint32_t top = code_origin(model, sample->stack, 0).top;
    if (sample->state == STATE_WAITING &&
        has_any_prefix(class_at(model, sample->stack, top), io_classes))
        return ACTIVITY_IO;
    return by_state[sample->state];
}

struct key key_activity(struct model *model, const struct fact *sample)
{
    enum activity activity = activity_of(model, sample);
    if (activity != ACTIVITY_CODE)
        return (struct key){activity};
    uint32_t method =
        site_method(code_site(model, sample->stack, code_origin(model, sample->stack, 0).caller));
    uint64_t *library = model_memo(model, MEMO_METHOD_PACKAGE, method);
    if (!*library) {
        /* Code without a package goes by its outermost class. */
        const char *name = recording_method(model->recording, method)->class_name;
        size_t length = strcspn(name, ".$");
        *library =
            (uintptr_t)(name[length] == '.' || !length ? code_package(model, name, LIBRARY_PARTS)
                                                       : model_intern_prefix(model, name, length));
    }
    return (struct key){activity, *library};
}

/* Who asked for a class or a lambda: past the loaders and the JDK. */
static uint32_t requester(struct model *model, uint32_t stack_id, uint32_t from)
{
    const struct stack *stack = recording_stack(model->recording, stack_id);
    for (uint32_t i = from; i < stack->frame_count; i++) {
        const struct frame *frame = code_frame(model, stack, i);
        enum code_owner owner = code_owner(model, frame);
        if ((owner == OWNER_APP || owner == OWNER_LIBRARY) &&
            !has_any_prefix(recording_method(model->recording, frame->method_id)->name,
                            loading_methods))
            return i;
    }
    return from;
}

struct key key_place(struct model *model, const struct fact *sample)
{
    enum activity activity = activity_of(model, sample);
    if (activity == ACTIVITY_OUTSIDE_JAVA)
        return (struct key){activity};
    struct context context = context_of(model, sample->stack);
    uint32_t frame = activity == ACTIVITY_INITIALIZING ? context.frame
                     : context.activity != ACTIVITY_CODE
                         ? requester(model, sample->stack, context.frame)
                         : code_origin(model, sample->stack, 0).caller;
    /* A loop's time falls on several lines, so running code is placed by method alone. */
    site place = code_site(model, sample->stack, frame);
    return (struct key){activity,
                        activity == ACTIVITY_CODE ? site_at(site_method(place), 0) : place};
}

struct key key_initializer(struct model *model, const struct fact *sample)
{
    const struct stack *stack = recording_stack(model->recording, sample->stack);
    struct context context = context_of(model, sample->stack);
    for (uint32_t i = context.frame; context.activity != ACTIVITY_CODE && i < stack->frame_count;
         i++)
        if (is_initializer(model, code_frame(model, stack, i)->method_id))
            return (struct key){code_frame(model, stack, i)->method_id};
    return KEY_NONE;
}

const char *activity_name(enum activity activity)
{
    static const char *const names[] = {
        [ACTIVITY_CODE] = "running code",
        [ACTIVITY_LOADING] = "loading classes",
        [ACTIVITY_INITIALIZING] = "static initializers",
        [ACTIVITY_LINKING] = "linking lambdas",
        [ACTIVITY_IO] = "I/O",
        [ACTIVITY_WAITING] = "waiting",
        [ACTIVITY_BLOCKED] = "blocked on a lock",
        [ACTIVITY_IN_VM] = "held by the JVM",
        [ACTIVITY_OUTSIDE_JAVA] = "outside Java code",
    };
    return names[activity];
}

const char *activity_label(struct model *model, struct key key)
{
    if (key.major != ACTIVITY_CODE)
        return activity_name(key.major);
    g_autofree char *label = g_strconcat("code in ", (const char *)(uintptr_t)key.minor, NULL);
    return model_intern(model, label);
}

site activity_main_place(struct model *model, const struct group *activity)
{
    struct groups *places = groups_new((struct grouping){0});
    for (const struct group *part = activity->parts; part; part = part->next)
        groups_add(places, key_place(model, &part->example), &part->example, part->weight);
    groups_finish(places);
    const struct group *first = groups_at(places, 0);
    site place = first->weight > places->total / 2 ? first->key.minor : 0;
    groups_free(places);
    return place;
}
