#include "probes/samples/sample.h"

#include "journal/clock.h"
#include "journal/types.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A hung JVM is soon killed, so an idle thread's first event comes early. Later ones are rare. */
#define FIRST_IDLE_EVENT_NS (400 * MILLISECOND_NS)
#define LONGEST_IDLE_EVENT_NS (10 * SECOND_NS)

/* Between walks an idle thread could reach the same depth by other callers. This keeps the time
 * that could be given to the wrong ones to a thirty-second of its waits there. */
enum { WAIT_FOR_A_PAUSE = 32 };
#define LONGEST_PAUSE_NS SECOND_NS
#define LONGEST_LEAD_NS (8 * SECOND_NS) /* so earlier waits add a quarter of a second at most */

static const char *const state_names[] = {
    [ACTIVITY_RUNNING] = "STATE_RUNNABLE",
    [ACTIVITY_IN_NATIVE] = "STATE_IN_NATIVE",
    [ACTIVITY_SLEEPING] = "STATE_SLEEPING",
    [ACTIVITY_PARKED] = "STATE_PARKED",
    [ACTIVITY_WAITING] = "STATE_IN_OBJECT_WAIT",
    [ACTIVITY_BLOCKED_ON_MONITOR] = "STATE_BLOCKED_ON_MONITOR_ENTER",
    [ACTIVITY_HELD_BY_VM] = "STATE_IN_VM",
};

static struct jfr_type type_state = {
    .name = "jdk.types.ThreadState",
    .label = "Java Thread State",
    .simple = true,
    JFR_FIELDS({"name", &jfr_string, "Name"}),
};

static struct jfr_type event_depth = {
    .name = "jfrtui.StackDepth",
    .kind = JFR_EVENT,
    .label = "Stack Depth",
    .description = "A sample of a running or waiting thread",
    CATEGORY("Java Virtual Machine", "Profiling"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_EVENT_THREAD, FIELD_STACK_TRACE,
               {"depth", &jfr_int, "Depth", "All Java frames, however many are stored"},
               FIELD_POOLED("state", type_state, "Thread State"),
               {"weight", &jfr_long, "Weight", "The time that this stands for, from its start",
                .unit = JFR_TIMESPAN_NS}),
};

static struct jfr_type event_execution = {
    .name = "jdk.ExecutionSample",
    .kind = JFR_EVENT,
    .label = "Method Profiling Sample",
    .description = "A sample of a running thread, at a constant period",
    CATEGORY("Java Virtual Machine", "Profiling"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_POOLED("sampledThread", type_thread, "Thread"),
               FIELD_STACK_TRACE, FIELD_POOLED("state", type_state, "Thread State")),
};

static struct jfr_type event_statistics = {
    .name = "jfrtui.SampleStatistics",
    .kind = JFR_EVENT,
    .label = "Sample Statistics",
    .description = "Counts since the recording began",
    CATEGORY("Java Virtual Machine", "Profiling"),
    JFR_FIELDS(
        FIELD_START_TIME,
        {"taken", &jfr_long, "Taken", "Samples of running threads, and changes of idle ones"},
        {"failed", &jfr_long, "Failed", "Those of them whose stack could not be walked"}),
};

static _Atomic uint64_t taken, failed;
static uint64_t taken_when_written;

void sample_declare_types(int64_t interval_ns)
{
    taken = failed = taken_when_written = 0;
    journal_declare(&type_state);
    journal_declare(&event_depth);
    journal_declare(&event_execution);
    journal_declare(&event_statistics);

    char period[32];
    bool whole = interval_ns % MILLISECOND_NS == 0;
    snprintf(period, sizeof period, "%" PRId64 " %s",
             whole ? interval_ns / MILLISECOND_NS : interval_ns, whole ? "ms" : "ns");
    JOURNAL_RECORD(&event_active_setting, {.integer = journal_now()}, {.key = event_execution.id},
                   journal_text("period"), journal_text(period));
}

static uint64_t state_key(struct lane *lane, enum activity activity)
{
    return journal_name(lane, &type_state, state_names[activity]);
}

static void write_depth(struct lane *lane, const struct sample *sample, int64_t from, int64_t to)
{
    if (to > from)
        JOURNAL_WRITE(lane, &event_depth, {.integer = from}, {.key = sample->thread_key},
                      {.key = sample->stack.key}, {.integer = sample->stack.depth},
                      {.key = state_key(lane, sample->activity)}, {.integer = to - from});
}

static void note_wait(struct habit *habit, uint64_t stack_key, int64_t length)
{
    habit->lead_ns += stack_key == habit->stack_key ? length : -length;
    if (habit->lead_ns < 0)
        *habit = (struct habit){stack_key, -habit->lead_ns};
    if (habit->lead_ns > LONGEST_LEAD_NS)
        habit->lead_ns = LONGEST_LEAD_NS;
}

void sample_close_idle(struct lane *lane, struct subject *subject)
{
    struct idle *idle = &subject->idle;
    if (idle->open) {
        write_depth(lane, &idle->sample, idle->unwritten_since, subject->covered_until);
        note_wait(&subject->habit, idle->sample.stack.key, subject->covered_until - idle->since);
    }
    idle->open = false;
}

static void carry_on(struct lane *lane, struct subject *subject, int64_t now)
{
    struct idle *idle = &subject->idle;
    int64_t written = idle->unwritten_since - idle->since, unwritten = now - idle->unwritten_since;
    subject->covered_until = now;
    if (unwritten >= LONGEST_IDLE_EVENT_NS || unwritten >= FIRST_IDLE_EVENT_NS + written) {
        write_depth(lane, &idle->sample, idle->unwritten_since, now);
        idle->unwritten_since = now;
    }
}

bool sample_extend_idle(struct lane *lane, struct subject *subject, const struct glimpse *glimpse,
                        int64_t now)
{
    struct idle *idle = &subject->idle;
    idle->looks_the_same = idle->open && glimpse->state == idle->glimpse.state &&
                           glimpse->sp == idle->glimpse.sp && glimpse->fp == idle->glimpse.fp;
    bool same = idle->looks_the_same && now < idle->verify_at;
    if (same)
        carry_on(lane, subject, now);
    idle->glimpse = *glimpse;
    return same;
}

void sample_add(struct lane *lane, struct subject *subject, const struct sample *sample,
                int64_t now, bool counts_as_execution)
{
    struct idle *idle = &subject->idle;
    if (!idle->open || sample->thread_key != idle->sample.thread_key ||
        sample->stack.outcome != idle->sample.stack.outcome ||
        sample->stack.key != idle->sample.stack.key || sample->activity != idle->sample.activity) {
        sample_close_idle(lane, subject);
        if (idle->looks_the_same) /* so a glimpse cannot tell this thread's waits apart */
            subject->habit.lead_ns = 0;
        taken++;
    }
    if (sample->stack.outcome == STACK_FAILED) {
        failed++; /* the next sample stands for this one's time too */
        return;
    }
    if (sample->activity == ACTIVITY_RUNNING) {
        write_depth(lane, sample, subject->covered_until, now);
        subject->covered_until = now;
        if (counts_as_execution && sample->stack.key)
            JOURNAL_WRITE(lane, &event_execution, {.integer = now}, {.key = sample->thread_key},
                          {.key = sample->stack.key}, {.key = state_key(lane, ACTIVITY_RUNNING)});
        return;
    }
    if (!idle->open) {
        idle->open = true;
        idle->sample = *sample;
        idle->since = idle->unwritten_since = subject->covered_until;
    }
    /* JVMTI's glimpse has no stack pointer, and takes all waits of one kind for the same. */
    bool usual = idle->glimpse.sp && sample->stack.key == subject->habit.stack_key;
    int64_t pause = (now - idle->since + (usual ? subject->habit.lead_ns : 0)) / WAIT_FOR_A_PAUSE;
    idle->verify_at = now + (pause < LONGEST_PAUSE_NS ? pause : LONGEST_PAUSE_NS);
    carry_on(lane, subject, now);
}

void sample_write_statistics(int64_t now)
{
    uint64_t failures = failed, count = taken;
    if (count != taken_when_written)
        JOURNAL_RECORD(&event_statistics, {.integer = now}, {.key = count}, {.key = failures});
    taken_when_written = count;
}

static bool kernel_says_runnable(pid_t tid)
{
    char text[64];
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", tid);
    int fd = open(text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t size = read(fd, text, sizeof text - 2);
    close(fd);
    const char *name_end = size > 0 ? memrchr(text, ')', size) : NULL;
    return name_end && name_end + 2 < text + size && name_end[2] == 'R';
}

bool sample_is_running(struct subject *subject, bool must_be_sure)
{
    pid_t tid = subject->thread->tid;
    int64_t before = subject->cpu_ns;
    subject->cpu_ns = clock_read(clock_of_thread(tid));
    if (subject->cpu_ns == before)
        return subject->was_running = subject->was_running && kernel_says_runnable(tid);
    /* The clock moves only on a processor. Reading /proc, for one that waits its turn, is slow. */
    return subject->was_running = !must_be_sure ||
                                  clock_read(clock_of_thread(tid)) != subject->cpu_ns ||
                                  kernel_says_runnable(tid);
}
