#include "analysis/code.h"

#include <string.h>

static const char *const jdk_prefixes[] = {
    "java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml.", "org.graalvm.", NULL,
};

static const char *const library_prefixes[] = {
    "akka.",
    "ch.qos.",
    "clojure.",
    "com.fasterxml.",
    "com.google.",
    "com.mysql.",
    "com.zaxxer.",
    "datadog.",
    "groovy",
    "io.grpc.",
    "io.micrometer.",
    "io.micronaut.",
    "io.netty.",
    "io.opentelemetry.",
    "io.quarkus.",
    "io.undertow.",
    "io.vertx.",
    "jakarta.",
    "kotlin",
    "net.bytebuddy.",
    "okhttp3.",
    "org.apache.",
    "org.codehaus.",
    "org.eclipse.",
    "org.gradle.",
    "org.hibernate.",
    "org.jboss.",
    "org.junit.",
    "org.postgresql.",
    "org.slf4j.",
    "org.springframework.",
    "org.testng.",
    "org.yaml.",
    "reactor.",
    "scala.",
    "worker.org.gradle.",
    NULL,
};

/* From the least to the most likely to be the user's. */
enum standing { MACHINE = 1, JDK, KNOWN_LIBRARY, UNKNOWN, APP };

bool has_any_prefix(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(text, *prefixes))
            return true;
    return false;
}

/* A hidden class's name may end in ".0x7f01" or "/1234", which is no package. */
static size_t package_length(const char *class_name)
{
    size_t length = 0;
    for (const char *at = class_name; *at && *at != '$' && *at != '/' && *at != '+'; at++)
        if (*at == '.' && !g_ascii_isdigit(at[1]))
            length = at - class_name;
    return length;
}

static bool is_app(const struct model *model, const char *class_name)
{
    for (char **prefix = model->app_prefixes; prefix && *prefix; prefix++)
        if (**prefix ? g_str_has_prefix(class_name, *prefix) : package_length(class_name) == 0)
            return true;
    return false;
}

static enum standing method_standing(struct model *model, uint32_t id)
{
    uint64_t *standing = model_memo(model, MEMO_METHOD_TRAITS, id);
    if (*standing)
        return *standing;
    const struct method *method = recording_method(model->recording, id);
    /* async-profiler and Datadog give machine code this descriptor. */
    if (!strcmp(method->descriptor, "()L;") || (id && !*method->class_name))
        *standing = MACHINE;
    else if (id && is_app(model, method->class_name))
        *standing = APP;
    else if (!id || has_any_prefix(method->class_name, jdk_prefixes))
        *standing = JDK;
    else
        *standing = has_any_prefix(method->class_name, library_prefixes) ? KNOWN_LIBRARY : UNKNOWN;
    return *standing;
}

static enum standing frame_standing(struct model *model, const struct frame *frame)
{
    bool machine = (*frame->kind == 'C' && !strcmp(frame->kind, "C++")) ||
                   (*frame->kind == 'K' && !strcmp(frame->kind, "Kernel"));
    return machine ? MACHINE : method_standing(model, frame->method_id);
}

static enum code_owner owner_of(const struct model *model, enum standing standing)
{
    if (standing == APP || (standing == UNKNOWN && !model->app_prefixes))
        return OWNER_APP;
    return standing == MACHINE ? OWNER_MACHINE : standing == JDK ? OWNER_JDK : OWNER_LIBRARY;
}

enum code_owner code_owner(struct model *model, const struct frame *frame)
{
    return owner_of(model, frame_standing(model, frame));
}

enum code_owner code_method_owner(struct model *model, uint32_t method)
{
    return owner_of(model, method_standing(model, method));
}

const char *code_method_name(struct model *model, uint32_t id)
{
    uint64_t *memo = model_memo(model, MEMO_METHOD_NAME, id);
    if (!*memo) {
        const struct method *method = recording_method(model->recording, id);
        g_autofree char *name = g_strconcat(method->class_name, *method->class_name ? "." : "",
                                            *method->name ? method->name : "(unknown)", NULL);
        *memo = (uintptr_t)model_intern(model, name);
    }
    return (const char *)(uintptr_t)*memo;
}

const char *code_site_name(struct model *model, site place)
{
    const char *method = code_method_name(model, site_method(place));
    if (!site_line(place))
        return method;
    const char *name = g_hash_table_lookup(model->site_names, GSIZE_TO_POINTER(place));
    if (!name) {
        g_autofree char *text = g_strdup_printf("%s:%u", method, site_line(place));
        name = model_intern(model, text);
        g_hash_table_insert(model->site_names, GSIZE_TO_POINTER(place), (void *)name);
    }
    return name;
}

const char *code_frame_name(struct model *model, const struct frame *frame)
{
    return code_site_name(model, site_at(frame->method_id, frame->line));
}

const char *code_package(struct model *model, const char *class_name, int max_parts)
{
    size_t length = package_length(class_name);
    for (size_t i = 0; i < length; i++)
        if (class_name[i] == '.' && --max_parts == 0)
            length = i;
    return length ? model_intern_prefix(model, class_name, length)
                  : model_intern(model, "(no package)");
}

const char *code_class_name(const struct model *model, uint32_t subject)
{
    const char *name = subject & SUBJECT_IS_WORD
                           ? recording_word(model->recording, subject & ~SUBJECT_IS_WORD)
                           : recording_class(model->recording, subject)->name;
    return *name ? name : "(other)";
}

const char *code_short(const char *name)
{
    const char *part = name;
    while (g_ascii_islower(*part) && strchr(part, '.'))
        part = strchr(part, '.') + 1;
    return g_ascii_isupper(*part) ? part : name;
}

site code_site(const struct model *model, uint32_t stack_id, uint32_t index)
{
    const struct stack *stack = recording_stack(model->recording, stack_id);
    if (index >= stack->frame_count)
        return 0;
    const struct frame *frame = code_frame(model, stack, index);
    return site_at(frame->method_id, frame->line);
}

/* The JDK's stacks start inside Throwable's constructor, and may go on to a constructor of the
 * application that created the exception, which must stay. */
static uint32_t skip_constructors(const struct model *model, const struct stack *stack,
                                  const char *thrown)
{
    uint32_t skipped = 0;
    for (uint32_t i = 0; i + 1 < stack->frame_count; i++) {
        const struct method *method =
            recording_method(model->recording, code_frame(model, stack, i)->method_id);
        if (strcmp(method->name, "<init>") != 0)
            break;
        if (!strcmp(method->class_name, thrown))
            skipped = i + 1;
    }
    return skipped;
}

static struct origin find_origin(struct model *model, const struct stack *stack, uint32_t thrown)
{
    uint32_t top = thrown ? skip_constructors(model, stack, code_class_name(model, thrown)) : 0;
    struct origin origin = {top, top, top};
    enum standing best = MACHINE;
    for (uint32_t i = top; i < stack->frame_count && best != APP; i++) {
        enum standing standing = frame_standing(model, code_frame(model, stack, i));
        if (standing <= best)
            continue;
        if (best == MACHINE)
            origin.top = i;
        if (best <= JDK)
            origin.caller = i;
        origin.own = i;
        best = standing;
    }
    return origin;
}

struct origin code_origin(struct model *model, uint32_t stack_id, uint32_t thrown_class)
{
    /* Two slots for each stack hold the last answer and the class that it was for. */
    model_memo(model, MEMO_STACK_ORIGIN, 2 * stack_id + 1);
    uint64_t *memo = model_memo(model, MEMO_STACK_ORIGIN, 2 * stack_id);
    if (!memo[0] || memo[0] >> 32 != thrown_class) {
        struct origin origin =
            find_origin(model, recording_stack(model->recording, stack_id), thrown_class);
        memo[0] = (uint64_t)thrown_class << 32 | (origin.top + 1);
        memo[1] = (uint64_t)origin.caller << 32 | origin.own;
    }
    return (struct origin){(uint32_t)memo[0] - 1, memo[1] >> 32, (uint32_t)memo[1]};
}

uint32_t code_depth(struct model *model, const struct fact *fact)
{
    if ((fact->kind == FACT_WALL_SAMPLE || fact->kind == FACT_MAX_DEPTH) && fact->id)
        return fact->id;
    uint64_t *memo = model_memo(model, MEMO_STACK_DEPTH, fact->stack);
    if (!*memo) {
        const struct stack *stack = recording_stack(model->recording, fact->stack);
        *memo = 1;
        for (uint32_t i = 0; i < stack->frame_count; i++)
            *memo += frame_standing(model, code_frame(model, stack, i)) != MACHINE;
    }
    return *memo - 1;
}
