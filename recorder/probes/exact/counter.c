#include "probes/exact/counter.h"

#include "journal/moves.h"
#include "probes/injected.h"

#include <stdlib.h>

/* Hidden classes come through this method of JavaLangAccess from JDK 15 on, */
#define DEFINE_CLASS                                                \
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[B" \
    "Ljava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;"
enum { DEFINE_CLASS_BYTES_SLOT = 4 };

/* and before that from the callers of this native method of Unsafe. */
#define DEFINE_ANONYMOUS_CLASS "(Ljava/lang/Class;[B[Ljava/lang/Object;)Ljava/lang/Class;"

struct counter_editor {
    struct class_editor editor;
    uint16_t thread_class, current_thread, enter, leave, resume, edit, define_anonymous;
    bool is_in_system, forgot_moves;
};

static bool begin_class(struct class_editor *editor, struct pool *pool, struct input name)
{
    struct counter_editor *self = (struct counter_editor *)editor;
    /* The JVM does not let Continuation be edited once it is loaded, and it usually is. */
    if (input_starts_with(name, INJECTED_PREFIX) ||
        input_equals(name, "jdk/internal/vm/Continuation"))
        return false;
    self->is_in_system = input_starts_with(name, "java/lang/System$");
    self->thread_class = pool_add_class(pool, input_of_text(THREAD_CLASS));
    self->current_thread =
        pool_add_member(pool, POOL_METHOD, THREAD_CLASS, "currentThread", "()L" THREAD_CLASS ";");
    self->enter = pool_add_member(pool, POOL_METHOD, DEPTH_CLASS, "enter", "(L" THREAD_CLASS ";)I");
    self->leave =
        pool_add_member(pool, POOL_METHOD, DEPTH_CLASS, "leave", "(L" THREAD_CLASS ";I)V");
    self->resume =
        pool_add_member(pool, POOL_METHOD, DEPTH_CLASS, "resume", "(L" THREAD_CLASS ";I)V");
    self->define_anonymous = pool_find_method(pool, "defineAnonymousClass", DEFINE_ANONYMOUS_CLASS);
    if (self->is_in_system || self->define_anonymous)
        self->edit = pool_add_member(pool, POOL_METHOD, DEPTH_CLASS, "edit", "([B)[B");
    return true;
}

static struct snippet call_with_locals(uint16_t callee, uint16_t thread_slot)
{
    struct snippet snippet = {0};
    snippet_local(&snippet, OP_ALOAD, thread_slot);
    snippet_local(&snippet, OP_ILOAD, thread_slot + 1);
    snippet_constant(&snippet, OP_INVOKESTATIC, callee);
    return snippet;
}

static void intercept_hidden_classes(const struct counter_editor *self, const struct method *method,
                                     struct method_edit *edit)
{
    if (self->is_in_system && input_equals(method->name, "defineClass") &&
        input_equals(method->descriptor, DEFINE_CLASS)) {
        snippet_local(&edit->prologue, OP_ALOAD, DEFINE_CLASS_BYTES_SLOT);
        snippet_constant(&edit->prologue, OP_INVOKESTATIC, self->edit);
        snippet_local(&edit->prologue, OP_ASTORE, DEFINE_CLASS_BYTES_SLOT);
    }
    edit->call_index = self->define_anonymous;
    snippet_plain(&edit->before_call, OP_SWAP);
    snippet_constant(&edit->before_call, OP_INVOKESTATIC, self->edit);
    snippet_plain(&edit->before_call, OP_SWAP);
}

static bool plan_method(struct class_editor *editor, const struct method *method,
                        struct method_edit *edit)
{
    const struct counter_editor *self = (struct counter_editor *)editor;
    /* The JVM never runs an empty finalizer, but would run this one for every object. */
    if (input_equals(method->name, "finalize") && input_equals(method->descriptor, "()V") &&
        method->code.left == 1)
        return false;
    /* A class may come by both routes, or be redefined with bytes that we gave out. */
    if (method_calls_class(method, DEPTH_CLASS))
        return false;

    uint16_t thread_slot = method->max_locals;
    snippet_constant(&edit->prologue, OP_INVOKESTATIC, self->current_thread);
    snippet_plain(&edit->prologue, OP_DUP);
    snippet_local(&edit->prologue, OP_ASTORE, thread_slot);
    snippet_constant(&edit->prologue, OP_INVOKESTATIC, self->enter);
    snippet_local(&edit->prologue, OP_ISTORE, thread_slot + 1);
    edit->before_return = call_with_locals(self->leave, thread_slot);
    edit->after_catch = call_with_locals(self->resume, thread_slot);
    edit->local_class = self->thread_class;
    edit->added_stack = 2;
    intercept_hidden_classes(self, method, edit);
    return true;
}

static void remember_moves(struct class_editor *editor, const struct method *method,
                           const struct layout *layout)
{
    ((struct counter_editor *)editor)->forgot_moves |= !moves_add(method, layout);
}

enum class_outcome counter_add(struct input class_file, struct output *edited, bool *complete)
{
    struct counter_editor self = {{begin_class, plan_method, remember_moves}};
    enum class_outcome outcome = class_edit(class_file, &self.editor, edited);
    if (self.forgot_moves) {
        free(edited->bytes);
        *edited = (struct output){0};
        outcome = CLASS_REFUSED;
    }
    *complete = outcome != CLASS_REFUSED && !self.editor.refused_methods;
    return outcome;
}

static bool is_thread(struct class_editor *editor, struct pool *pool, struct input name)
{
    return input_equals(name, THREAD_CLASS);
}

static bool leave_method(struct class_editor *editor, const struct method *method,
                         struct method_edit *edit)
{
    return false;
}

enum class_outcome counter_add_fields(struct input class_file, struct output *edited)
{
    static const struct added_field fields[] = {
        {"jfrtuiDepth", "I"}, {"jfrtuiPeak", "I"}, {"jfrtuiLow", "I"}, {"jfrtuiClimb", "J"}, {0}};
    return class_edit(class_file, &(struct class_editor){is_thread, leave_method, NULL, fields},
                      edited);
}
