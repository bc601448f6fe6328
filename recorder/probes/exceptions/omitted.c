#include "probes/exceptions/omitted.h"

#include "classfile/bytecode.h"
#include "hash.h"
#include "hotspot/bytecodes.h"
#include "hotspot/vm.h"
#include "journal/names.h"
#include "journal/types.h"
#include "probes/compilations.h"
#include "probes/exceptions/event.h"
#include "probes/probe.h"

#include <pthread.h>
#include <string.h>

static struct jfr_type event_omitted = {
    .name = "jfrtui.ExceptionsOmitted",
    .kind = JFR_EVENT,
    .label = "Exceptions Omitted",
    .description = "From now on compiled code reuses one exception object at this site, so its "
                   "counts are lower bounds; -XX:-OmitStackTraceInFastThrow prevents that",
    CATEGORY("Java Application"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_STACK_TRACE,
               FIELD_POOLED("thrownClass", type_class, "Class")),
};

static const char *const class_names[] = {
    "java/lang/NullPointerException", "java/lang/ArithmeticException",
    "java/lang/ArrayIndexOutOfBoundsException", "java/lang/ArrayStoreException",
    "java/lang/ClassCastException"};

enum {
    CLASS_COUNT = sizeof class_names / sizeof *class_names,
    SLOTS = 4096,
    MOST_SITES = SLOTS / 2
};

static uintptr_t klasses[CLASS_COUNT];

/* An open-addressed table by Method*. */
static struct site {
    uintptr_t method, klass;
    jvmtiFrameInfo frame;
    bool reported;
} sites[SLOTS];
static size_t site_count;
static pthread_mutex_t sites_lock = PTHREAD_MUTEX_INITIALIZER;

static struct site *first_slot(uintptr_t method)
{
    return &sites[hash_word(0, method) % SLOTS];
}

static struct site *next_slot(struct site *site)
{
    return site + 1 < sites + SLOTS ? site + 1 : sites;
}

bool omitted_is_new_stack(struct lane *lane, uintptr_t klass, uint64_t stack_key)
{
    bool is_implicit = false;
    for (size_t i = 0; i < CLASS_COUNT; i++)
        is_implicit |= klass == klasses[i];
    if (!is_implicit || !klass)
        return false;
    uint64_t hash = hash_word(hash_word((uintptr_t)sites, klass), stack_key);
    if (journal_recall(lane, hash))
        return false;
    journal_remember(lane, hash, true);
    return true;
}

static void add_site(struct site added)
{
    pthread_mutex_lock(&sites_lock);
    struct site *site = first_slot(added.method);
    while (site->method &&
           (site->frame.method != added.frame.method ||
            site->frame.location != added.frame.location || site->klass != added.klass))
        site = next_slot(site);
    bool has_filled = false;
    if (!site->method && site_count < MOST_SITES) {
        *site = added;
        has_filled = ++site_count == MOST_SITES;
    }
    pthread_mutex_unlock(&sites_lock);
    if (has_filled)
        probe_notice(PROBE_NAME,
                     "the JVM throws at over %d sites; where compiled code reuses an "
                     "exception object at later ones is not recorded",
                     MOST_SITES);
}

void omitted_watch_site(uintptr_t klass)
{
    enum { ENOUGH_FOR_HOOK_AND_CONSTRUCTORS = 10 };
    jvmtiFrameInfo frames[ENOUGH_FOR_HOOK_AND_CONSTRUCTORS];
    jint count = 0, own = 0;
    (*vm_jvmti)->GetStackTrace(vm_jvmti, NULL, 0, ENOUGH_FOR_HOOK_AND_CONSTRUCTORS, frames, &count);
    while (own < count && metadata_holder(metadata_method_of(frames[own].method)) != klass)
        own++;
    if (own + 1 >= count || frames[own + 1].location < 0)
        return;
    struct site site = {metadata_method_of(frames[own + 1].method), klass, frames[own + 1]};
    /* There the program itself is calling the constructor. */
    if (bytecode_at(site.method, (int)site.frame.location) != OP_INVOKESPECIAL)
        add_site(site);
}

static void report(const struct site *site)
{
    struct lane *lane = journal_enter();
    if (!lane)
        return;
    const struct stack_request request = {.thread = threads_current()};
    JOURNAL_WRITE(lane, &event_omitted, {.integer = journal_now()},
                  {.key = stacks_from_jvmti(lane, &request, &site->frame, 1).key},
                  {.key = names_vm_class(lane, site->klass)});
    journal_leave(lane);
}

static void on_optimized(const uintptr_t *metadata, size_t count)
{
    pthread_mutex_lock(&sites_lock);
    for (size_t i = 0; site_count && i < count; i++) {
        for (struct site *site = first_slot(metadata[i]); site->method; site = next_slot(site)) {
            /* The jmethodID is cleared if the address has passed to another method. */
            if (site->method != metadata[i] || site->reported ||
                metadata_method_of(site->frame.method) != site->method)
                continue;
            site->reported = true;
            report(site);
        }
    }
    pthread_mutex_unlock(&sites_lock);
}

void omitted_start(JNIEnv *jni)
{
    if (vm_internals && !vm_flag_is_on("OmitStackTraceInFastThrow"))
        return;
    if (!vm_internals || session.attached)
        probe_notice(PROBE_NAME,
                     "compiled code may reuse one object for an exception that the JVM "
                     "throws often, such as NullPointerException, without our seeing it");
    if (!vm_internals)
        return;
    journal_declare(&event_omitted);
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        jclass klass = (*jni)->FindClass(jni, class_names[i]);
        klasses[i] = klass ? metadata_klass_of(jni, klass) : 0;
        (*jni)->ExceptionClear(jni);
    }
    compilations_observe(on_optimized);
}

void omitted_stop(void)
{
    compilations_observe(NULL);
    pthread_mutex_lock(&sites_lock);
    if (site_count)
        memset(sites, 0, sizeof sites);
    site_count = 0;
    pthread_mutex_unlock(&sites_lock);
}
