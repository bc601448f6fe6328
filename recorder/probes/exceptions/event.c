#include "probes/exceptions/event.h"

#include "hash.h"
#include "hotspot/vm.h"
#include "journal/names.h"
#include "journal/types.h"
#include "probes/exact/climb.h"
#include "probes/exceptions/constructors.h"
#include "probes/exceptions/omitted.h"
#include "probes/exceptions/selection.h"
#include "probes/injected.h"
#include "probes/probe.h"

#include <string.h>

enum { CATCH_FIELDS = 3, ACCESS_PUBLIC = 1 };

static const struct jfr_field throw_fields[] = {
    FIELD_START_TIME,
    FIELD_EVENT_THREAD,
    FIELD_STACK_TRACE,
    {"message", &jfr_string, "Message"},
    FIELD_POOLED("thrownClass", type_class, "Class"),
    FIELD_POOLED("causeClass", type_class, "Cause Class"),
    FIELD_POOLED("catchMethod", type_method, "Catching Method"),
    {"catchLine", &jfr_int, "Catching Line"},
    {"uncaught", &jfr_boolean, "Uncaught", "No Java code on the stack catches it"},
};

static struct jfr_type event_exception = {
    .name = "jdk.JavaExceptionThrow",
    .kind = JFR_EVENT,
    .label = "Java Exception",
    .description = "A throwable that is not an Error",
    CATEGORY("Java Application"),
    .fields = throw_fields,
};

static struct jfr_type event_error = {
    .name = "jdk.JavaErrorThrow",
    .kind = JFR_EVENT,
    .label = "Java Error",
    .description = "A throwable that is an Error",
    CATEGORY("Java Application"),
    .fields = throw_fields,
};

static struct jfr_type event_statistics = {
    .name = "jdk.ExceptionStatistics",
    .kind = JFR_EVENT,
    .label = "Exception Statistics",
    .description = "Throwables since the recording began, those filtered out included",
    CATEGORY("Java Application", "Statistics"),
    JFR_FIELDS(FIELD_START_TIME, {"throwables", &jfr_long, "Exceptions Created"}),
};

/* Spread over cache lines, so that throwing threads do not contend. */
enum { TALLIES = 64 };
static struct {
    _Alignas(64) _Atomic uint64_t count;
} tallies[TALLIES];

/* The last class whose own constructor was found to report it later, which saves its next objects a
 * walk: InvocationTargetException can be half of all. Only the JDK's classes do, and they stay. */
static _Atomic uintptr_t completed_later;

void exception_declare(bool with_catch_sites)
{
    completed_later = 0;
    event_exception.field_count = event_error.field_count =
        sizeof throw_fields / sizeof *throw_fields - (with_catch_sites ? 0 : CATCH_FIELDS);
    journal_declare(&event_exception);
    journal_declare(&event_error);
    journal_declare(&event_statistics);
    for (size_t i = 0; i < TALLIES; i++)
        tallies[i].count = 0;
}

void exception_write_statistics(int64_t now)
{
    uint64_t total = 0;
    for (size_t i = 0; i < TALLIES; i++)
        total += tallies[i].count;
    JOURNAL_RECORD(&event_statistics, {.integer = now}, {.integer = (int64_t)total});
}

static struct class_names public_class(const char *name)
{
    return (struct class_names){{name, strlen(name)}, ACCESS_PUBLIC};
}

static uint64_t named_class_key(struct lane *lane, const char *name)
{
    struct class_names names = public_class(name);
    return names_class(lane, &names);
}

void exception_count(const char *name, uint64_t count)
{
    tallies[0].count += count;
    if (name && !selection_admits(session.options.include, session.options.exclude,
                                  public_class(name).name, (struct symbol){""}))
        return;
    struct lane *lane = journal_enter();
    journal_count_exceptions(lane, lane && name ? named_class_key(lane, name) : 0, 0, count);
    if (lane)
        journal_leave(lane);
}

struct search {
    enum exception_origin origin;
    uintptr_t klass;
    struct symbol name; /* read from `klass` only if the stack is new */
    bool in_own_constructor;
};

static bool same_symbol(struct symbol one, struct symbol other)
{
    return one.length == other.length && memcmp(one.text, other.text, one.length) == 0;
}

/* Skips our hook and the exception's own constructors, but not another object's beneath them. */
static enum frame_verdict find_creator(const struct method_names *method, uint32_t index,
                                       void *argument)
{
    struct search *search = argument;
    struct symbol holder = method->holder.name;
    if (index == 0) {
        search->in_own_constructor = false;
        if (search->klass)
            search->name = metadata_class_names(search->klass).name;
    }
    /* At a site, only an overflow or a full heap can strike in the hook, which swallows it. */
    if (symbol_equals(holder, EXCEPTIONS_CLASS))
        return search->origin == AT_SITE ? FRAME_REJECT : FRAME_SKIP;
    if (symbol_equals(holder, DEPTH_CLASS))
        return FRAME_SKIP;

    bool is_own = same_symbol(holder, search->name);
    if (search->origin != AT_SITE && symbol_equals(method->name, "<init>") &&
        (is_own || !search->in_own_constructor)) {
        search->in_own_constructor = is_own;
        if (search->origin != AT_THROWABLE || !constructors_will_complete(search->name, holder))
            return FRAME_SKIP;
        if (is_own)
            completed_later = search->klass;
        return FRAME_REJECT;
    }
    return selection_admits(session.options.include, session.options.exclude, search->name, holder)
               ? FRAME_FIRST
               : FRAME_REJECT;
}

static uintptr_t klass_of(JNIEnv *jni, jclass type)
{
    return type && vm_internals ? metadata_klass_of(jni, type) : 0;
}

static uint64_t virtual_thread_key(struct lane *lane, const struct exception *exception)
{
    JNIEnv *jni = exception->jni;
    char name[3 * THREAD_NAME_BYTES + 1] = "";
    if (jni && exception->virtual_name) {
        jint length = (*jni)->GetStringLength(jni, exception->virtual_name);
        (*jni)->GetStringUTFRegion(jni, exception->virtual_name, 0,
                                   length < THREAD_NAME_BYTES ? length : THREAD_NAME_BYTES, name);
        name[names_to_utf8(name, strlen(name))] = '\0';
    }
    return threads_other_key(lane, exception->virtual_id, 0, name);
}

static uint64_t thread_key(struct lane *lane, const struct exception *exception,
                           struct app_thread *thread)
{
    if (exception->virtual_id)
        return virtual_thread_key(lane, exception);
    return exception->origin == AT_SITE ? threads_key(lane, thread)
                                        : threads_platform_key(lane, thread);
}

static bool write_event(const struct exception *exception, struct search *search,
                        struct app_thread *thread)
{
    JNIEnv *jni = exception->jni;
    uintptr_t cause = klass_of(jni, exception->cause_type);
    int64_t now = journal_now();
    struct lane *lane = journal_enter();
    if (!lane) {
        journal_count_exceptions(NULL, 0, 0, 1);
        return true;
    }
    if (exception->message)
        journal_prefetch(lane, exception->message->hash);
    struct stack_request request = {
        .thread = thread,
        .context = exception->context,
        .jni = jni,
        .filter = find_creator,
        .filter_argument = search,
        .filter_id = search->klass + (uintptr_t)exception->name + ((uint64_t)search->origin << 60),
        .thread_key = thread_key(lane, exception, thread),
        /* The counter cannot report the frame that overflows. */
        .exact_maximum = exception->context && climb_is_exact(),
    };
    struct stack stack = stacks_capture(lane, &request);
    if (stack.outcome == STACK_REJECTED) {
        journal_leave(lane);
        return false;
    }

    /* Not an initializer, which would clear them all first on the hottest path. */
    struct jfr_value values[sizeof throw_fields / sizeof *throw_fields];
    uint64_t thrown_key = exception->name ? named_class_key(lane, exception->name)
                                          : names_any_class(lane, search->klass, exception->type);
    jmethodID catcher = exception->catch_method;
    values[0].integer = now;
    values[1].key = request.thread_key;
    values[2].key = stack.key;
    values[3] = exception->message ? message_value(lane, exception->message)
                                   : journal_text(exception->text);
    values[4].key = thrown_key;
    values[5].key = names_any_class(lane, cause, exception->cause_type);
    values[6].key = catcher ? names_jvmti_method(lane, jni, catcher) : 0;
    values[7].integer = catcher ? names_jvmti_line(catcher, exception->catch_location) : -1;
    values[8].integer = !catcher;
    journal_write_exception(lane, exception->is_error ? &event_error : &event_exception, values,
                            thrown_key, stack.key);
    bool is_new_site =
        search->origin == AT_THROWABLE && omitted_is_new_stack(lane, search->klass, stack.key);
    journal_leave(lane);
    if (is_new_site)
        omitted_watch_site(search->klass);
    return true;
}

bool exception_write(const struct exception *exception)
{
    JNIEnv *jni = exception->jni;
    struct app_thread *thread = threads_current();
    if (!thread && jni)
        thread = threads_attach_current(jni);
    if (exception->origin != AT_COMPLETION)
        atomic_fetch_add_explicit(&tallies[(uintptr_t)thread / sizeof *thread % TALLIES].count, 1,
                                  memory_order_relaxed);

    struct search search = {exception->origin, klass_of(jni, exception->type)};
    if (search.klass && search.klass == completed_later && search.origin == AT_THROWABLE)
        return false;
    char *signature = NULL;
    if (exception->name)
        search.name = public_class(exception->name).name;
    else if (!search.klass &&
             (*vm_jvmti)->GetClassSignature(vm_jvmti, exception->type, &signature, NULL))
        return false;
    if (signature) /* Ljava/lang/Error; */
        search.name = (struct symbol){signature + 1, strlen(signature) - 2};

    bool written = write_event(exception, &search, thread);
    if (signature)
        (*vm_jvmti)->Deallocate(vm_jvmti, (unsigned char *)signature);
    return written;
}
