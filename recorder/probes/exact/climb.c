#include "probes/exact/climb.h"

#include "hotspot/vm.h"
#include "journal/stacks.h"
#include "probes/exact/counter.h"
#include "probes/injected.h"
#include "probes/probe.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    OWN_FRAMES = 2,           /* JfrtuiDepth.climb and enter */
    OVERLAP = 8,              /* old frames that are walked again, to check the join */
    LEAST_INTERIM_DEPTH = 64, /* below this, only the final maximum is written */
    MOST_BYTES = 256 << 20,
};

/* Innermost first, at the end of the buffer, so that it can grow at the top. */
struct trail {
    jvmtiFrameInfo *buffer;
    jint capacity, count;
    int64_t time;
};

struct climb {
    struct climb *next, **link;
    struct trail latest; /* at the counter's last peak */
    struct trail higher; /* an earlier one, deeper through frames that are not counted */
    jint written_depth;
    int64_t java_id;
    pid_t tid;
    char name[THREAD_NAME_BYTES];
};

/* Only its thread changes a climb, and then under the lock, since climb_close reads them all. */
static pthread_mutex_t climbs_lock = PTHREAD_MUTEX_INITIALIZER;
static struct climb *climbs;
static size_t used_bytes;
static atomic_bool is_open, is_exact;
static jfieldID depth_field, peak_field, low_field, climb_field;

void climb_lose_exactness(const char *what, const char *why)
{
    if (atomic_exchange(&is_exact, false))
        probe_warn("depth", "maximum depths are lower bounds: %s %s", what, why);
}

bool climb_is_exact(void)
{
    return is_open && is_exact;
}

static jvmtiFrameInfo *top_of(const struct trail *trail)
{
    return trail->buffer + trail->capacity - trail->count;
}

static void free_trail(struct trail *trail)
{
    used_bytes -= trail->capacity * sizeof *trail->buffer;
    free(trail->buffer);
    *trail = (struct trail){0};
}

/* Keeps the `kept` outermost frames, and puts new ones on them. Needs the lock. */
static bool extend_trail(struct trail *trail, jint kept, const jvmtiFrameInfo *frames, jint count)
{
    if (kept + count > trail->capacity) {
        struct trail grown = {.capacity = (kept + count) / 2 * 3 + OVERLAP, .count = kept};
        size_t bytes = grown.capacity * sizeof *frames;
        if (used_bytes + bytes > MOST_BYTES || !(grown.buffer = malloc(bytes)))
            return false;
        used_bytes += bytes;
        if (kept)
            memcpy(top_of(&grown), top_of(trail) + trail->count - kept, kept * sizeof *frames);
        free_trail(trail);
        *trail = grown;
    }
    trail->count = kept + count;
    trail->time = journal_now();
    memcpy(top_of(trail), frames, count * sizeof *frames);
    return true;
}

static void write_maximum(JNIEnv *jni, const struct climb *climb, bool exact)
{
    const struct trail *trail =
        climb->higher.count >= climb->latest.count ? &climb->higher : &climb->latest;
    struct lane *lane = trail->count ? journal_enter() : NULL;
    if (!lane)
        return;
    const struct stack_request request = {
        .jni = jni,
        .thread_key = threads_other_key(lane, climb->java_id, climb->tid, climb->name),
        .exact_maximum = exact,
    };
    stacks_record_past_maximum(lane, &request, top_of(trail), trail->count, trail->time);
    journal_leave(lane);
}

static struct climb *climb_of(JNIEnv *jni, jthread thread)
{
    return (struct climb *)(uintptr_t)(*jni)->GetLongField(jni, thread, climb_field);
}

static struct climb *begin_climb(JNIEnv *jni, jthread thread)
{
    const struct app_thread *carrier = threads_current();
    struct climb *climb = carrier ? calloc(1, sizeof *climb) : NULL;
    if (!climb)
        return NULL;
    climb->java_id = threads_java_id(jni, thread);
    if (climb->java_id == carrier->java_id) {
        climb->tid = carrier->tid;
        memcpy(climb->name, carrier->name, sizeof climb->name);
    } else {
        threads_copy_name(jni, thread, climb->name);
    }
    (*jni)->SetLongField(jni, thread, climb_field, (jlong)(uintptr_t)climb);
    pthread_mutex_lock(&climbs_lock);
    climb->next = climbs;
    climb->link = &climbs;
    if (climbs)
        climbs->link = &climb->next;
    climbs = climb;
    pthread_mutex_unlock(&climbs_lock);
    return climb;
}

static jint count_natives(const jvmtiFrameInfo *frames, jint count)
{
    jint natives = 0;
    for (jint i = 0; i < count; i++)
        natives += frames[i].location < 0;
    return natives;
}

/* The frames that a peak needs, to be freed, of which `kept` more lie in the trail already. */
struct step {
    jvmtiFrameInfo *walked;
    jint count, kept;
};

/* A whole walk at each of a recursion's peaks would take time in the square of its depth. So this
 * walks only what was pushed since the lowest point, and fails where the counter could be mistaken
 * about that: at frames that it does not count, and after native code has caught an exception. */
static bool walk_new_frames(jthread thread, const struct trail *trail, jint popped, jint pushed,
                            struct step *step)
{
    jint wanted = OWN_FRAMES + pushed + OVERLAP, count;
    if (popped < 0 || pushed <= 0 || trail->count < popped + OVERLAP)
        return false;
    jvmtiFrameInfo *walked = malloc(wanted * sizeof *walked);
    bool joins = walked &&
                 !(*vm_jvmti)->GetStackTrace(vm_jvmti, thread, 0, wanted, walked, &count) &&
                 count == wanted && !count_natives(walked + OWN_FRAMES, pushed + OVERLAP) &&
                 !count_natives(top_of(trail), popped);
    for (jint i = 0; joins && i < OVERLAP; i++) {
        const jvmtiFrameInfo *now = &walked[OWN_FRAMES + pushed + i],
                             *then = &top_of(trail)[popped + i];
        /* The innermost of the old frames has run on since. */
        joins = now->method == then->method && (i == 0 || now->location == then->location);
    }
    if (joins)
        *step = (struct step){walked, pushed + 1, trail->count - popped - 1};
    else
        free(walked);
    return joins;
}

static bool take_step(struct climb *climb, const struct step *step)
{
    pthread_mutex_lock(&climbs_lock);
    if (!step->kept && step->count <= climb->latest.count &&
        climb->latest.count > climb->higher.count) {
        free_trail(&climb->higher);
        climb->higher = climb->latest;
        climb->latest = (struct trail){0};
    }
    bool taken = extend_trail(&climb->latest, step->kept, step->walked + OWN_FRAMES, step->count);
    pthread_mutex_unlock(&climbs_lock);
    return taken;
}

static bool has_injected_frames(const jvmtiFrameInfo *frames, jint count)
{
    for (jint i = 0; i < count; i++)
        if (injected_owns(frames[i].method))
            return true;
    return false;
}

/* While a virtual thread mounts or unmounts, Java and JVMTI disagree on which thread this is, and
 * JDK 21 would wait for ever to walk it. */
static bool is_settled(JNIEnv *jni, jthread thread)
{
    jthread current;
    return vm_version < 19 || (!(*vm_jvmti)->GetCurrentThread(vm_jvmti, &current) &&
                               (*jni)->IsSameObject(jni, current, thread));
}

static void stop_reporting(JNIEnv *jni, jthread thread)
{
    (*jni)->SetIntField(jni, thread, peak_field, INT32_MAX);
}

/* Gives the depth that the counter should have had. */
static jint follow(JNIEnv *jni, jthread thread, struct climb *climb, jint counted)
{
    jint peak = (*jni)->GetIntField(jni, thread, peak_field);
    jint low = (*jni)->GetIntField(jni, thread, low_field);
    struct step step = {0};
    if (!walk_new_frames(thread, &climb->latest, peak - low, counted - low, &step)) {
        step.walked = stacks_ask_jvmti(thread, STACKS_JVMTI_ALL, &step.count);
        step.count -= OWN_FRAMES;
    }
    bool failed = !step.walked;
    if (!failed && step.count > 0 && !has_injected_frames(step.walked + OWN_FRAMES, step.count)) {
        jint most = step.count - count_natives(step.walked + OWN_FRAMES, step.count);
        if (!step.kept && counted > most)
            (*jni)->SetIntField(jni, thread, depth_field, counted = most);
        if (counted > peak) {
            failed = !take_step(climb, &step);
            (*jni)->SetIntField(jni, thread, peak_field, counted);
        }
        /* After a false peak the lowest point is unknown. */
        (*jni)->SetIntField(jni, thread, low_field, counted > peak ? counted : 0);
    }
    free(step.walked);
    if (failed && is_open) {
        climb_lose_exactness("a thread's stack", "could not be walked or kept");
        stop_reporting(jni, thread);
    }
    return counted;
}

jint JNICALL climb_to_peak(JNIEnv *jni, jclass unused, jthread thread, jint counted)
{
    if (!is_open) {
        stop_reporting(jni, thread);
        return counted;
    }
    if (!is_settled(jni, thread))
        return counted;
    struct climb *climb = climb_of(jni, thread);
    if (!climb && !(climb = begin_climb(jni, thread)))
        return counted;
    counted = follow(jni, thread, climb, counted);

    /* So that the recording of a JVM that is killed has the spike too. */
    if (climb->latest.count >= LEAST_INTERIM_DEPTH &&
        climb->latest.count >= 2 * climb->written_depth) {
        climb->written_depth = climb->latest.count;
        write_maximum(jni, climb, false);
    }
    return counted;
}

void climb_end_thread(JNIEnv *jni, jthread thread)
{
    struct climb *climb = climb_of(jni, thread);
    stop_reporting(jni, thread);
    if (!climb)
        return;
    (*jni)->SetLongField(jni, thread, climb_field, 0);
    /* Written first: the JVM may end as soon as this thread is no longer listed. */
    if (is_open)
        write_maximum(jni, climb, is_exact);
    pthread_mutex_lock(&climbs_lock);
    *climb->link = climb->next;
    if (climb->next)
        climb->next->link = climb->link;
    free_trail(&climb->latest);
    free_trail(&climb->higher);
    pthread_mutex_unlock(&climbs_lock);
    free(climb);
}

bool climb_open(JNIEnv *jni)
{
    jclass thread = (*jni)->FindClass(jni, THREAD_CLASS);
    is_exact = is_open = (depth_field = (*jni)->GetFieldID(jni, thread, "jfrtuiDepth", "I")) &&
                         (peak_field = (*jni)->GetFieldID(jni, thread, "jfrtuiPeak", "I")) &&
                         (low_field = (*jni)->GetFieldID(jni, thread, "jfrtuiLow", "I")) &&
                         (climb_field = (*jni)->GetFieldID(jni, thread, "jfrtuiClimb", "J"));
    return is_open;
}

void climb_close(JNIEnv *jni)
{
    pthread_mutex_lock(&climbs_lock);
    for (const struct climb *climb = climbs; jni && is_open && climb; climb = climb->next)
        write_maximum(jni, climb, is_exact);
    is_open = false;
    pthread_mutex_unlock(&climbs_lock);
}
