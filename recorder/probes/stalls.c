/* When a safepoint takes long to reach, a thread of ours looks for the threads that have not
 * stopped and interrupts them for their stacks, and does so again at growing intervals.
 *
 * On a loaded machine a thread can be late only because it has no processor, and stop as soon as it
 * gets one. Such threads are named only if no thread was running instead of stopping. */
#include "probes/stalls.h"

#include "hotspot/code.h"
#include "hotspot/compiler.h"
#include "hotspot/fault.h"
#include "hotspot/processor.h"
#include "hotspot/vm.h"
#include "journal/clock.h"
#include "journal/stacks.h"
#include "journal/worker.h"
#include "probes/interrupt.h"
#include "probes/jdk_fields.h"
#include "probes/probe.h"

enum {
    BUSY_NS = 1000000, /* of CPU time; far more than stopping and our handler take */
    LONGEST_STEP_NS = 500000000,
};

struct jfr_type type_operation = ENUMERATION("jdk.types.VMOperationType", "type", "Operation");

static struct jfr_type event_stall = {
    .name = "jfrtui.SafepointStall",
    .kind = JFR_EVENT,
    .label = "Safepoint Stall",
    .description = "This thread kept all others waiting; repeated, longer, while the wait lasts",
    CATEGORY("Java Virtual Machine", "Runtime", "Safepoint"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_DURATION, FIELD_EVENT_THREAD, FIELD_STACK_TRACE,
               FIELD_POOLED("operation", type_operation, "Operation"),
               {"countedLoop", &jfr_boolean, "Counted Loop",
                "It kept running in code from C2, which leaves polls out of counted loops"}),
};

/* One for each thread record; only those of late threads are ever touched. */
static struct suspect {
    /* The watcher's, set before it interrupts the thread. */
    _Atomic int64_t wait; /* the start of the wait in which it was last late */
    int64_t first_cpu_ns;
    _Atomic uint32_t look; /* the last one that found it late */
    atomic_bool busy, surely_late;

    /* The handler's. The VM thread reads them only once this thread has stopped. */
    bool in_counted_loop;
    uint32_t generation;
    _Atomic int64_t sampled_wait;
    uint64_t stack_key;
} suspects[THREADS_MAX];

static _Atomic int64_t wait_start; /* 0 outside a wait; stored after `operation` */
static const char *_Atomic operation;
static _Atomic uint32_t last_look;

static struct worker watcher;
static _Atomic int64_t watcher_due;
static bool loops_poll;

static struct suspect *suspect_of(const struct app_thread *thread)
{
    return &suspects[thread - threads_begin()];
}

static void write_stall(struct lane *lane, struct app_thread *thread, int64_t start, int64_t now)
{
    const struct suspect *suspect = suspect_of(thread);
    bool sampled =
        suspect->sampled_wait == start && suspect->generation == journal_generation(lane);
    JOURNAL_WRITE(lane, &event_stall, {.integer = start}, {.integer = now - start},
                  {.key = threads_key(lane, thread)}, {.key = sampled ? suspect->stack_key : 0},
                  {.key = journal_name(lane, &type_operation, operation)},
                  {.integer = sampled && suspect->in_counted_loop});
}

static bool is_late(int state)
{
    return state >= THREAD_IN_VM && state < THREAD_BLOCKED;
}

static void on_interrupt(struct interrupt *interrupt, const ucontext_t *context)
{
    struct app_thread *thread = threads_current();
    int64_t start = wait_start, now = journal_now();
    if (!thread || !start || suspect_of(thread)->wait != start ||
        !is_late(vm_thread_state(thread->vm_thread)))
        return;
    struct lane *lane = journal_enter();
    if (!lane)
        return;
    struct suspect *suspect = suspect_of(thread);
    struct stack stack = stacks_capture(lane, &(struct stack_request){thread, context});
    if (stack.key) {
        struct blob code;
        suspect->stack_key = stack.key;
        suspect->generation = journal_generation(lane);
        suspect->in_counted_loop = suspect->busy && !loops_poll &&
                                   code_find(processor_registers(context).pc, &code) &&
                                   code.kind == BLOB_JAVA && code.level == COMPILER_TOP_LEVEL;
        suspect->sampled_wait = start;
    }
    bool due = suspect->busy && now - start >= session.options.stall_ns;
    if (due)
        write_stall(lane, thread, start, now);
    journal_leave(lane);
    if (due)
        journal_flush_soon(); /* a JVM that hangs is usually killed */
}

struct state_query {
    uintptr_t vm_thread;
    int state;
};

static void read_state(void *argument)
{
    struct state_query *query = argument;
    query->state = vm_thread_state(query->vm_thread);
}

/* Whether the thread is late. If it has been running, it is asked for its stack. */
static bool examine(struct app_thread *thread, int64_t start, uint32_t look)
{
    static struct interrupt interrupt = {on_interrupt};
    uint32_t life = thread->life;
    struct state_query query = {thread->vm_thread};
    if (life % 2 == 0 || !fault_guard(read_state, &query) || !is_late(query.state))
        return false;
    int64_t cpu_ns = clock_read(clock_of_thread(thread->tid));
    if (thread->life != life || cpu_ns < 0)
        return false;
    struct suspect *suspect = suspect_of(thread);
    if (suspect->wait != start)
        suspect->first_cpu_ns = cpu_ns;
    suspect->busy = cpu_ns - suspect->first_cpu_ns >= BUSY_NS;
    /* Up to JDK 11, threads that did stop wait for a lock while they count as being in the VM. */
    suspect->surely_late = query.state == THREAD_IN_JAVA || vm_version > 11;
    suspect->wait = start;
    suspect->look = look;
    if (query.state == THREAD_IN_JAVA || suspect->busy)
        interrupt_send(thread->tid, &interrupt);
    return suspect->surely_late || suspect->busy;
}

/* Names those that the last look found busy, or else those that it found late. While the wait
 * lasts, the busy ones name themselves. */
static void blame(int64_t start, int64_t now, bool with_busy)
{
    struct lane *lane = journal_enter();
    if (!lane)
        return;
    bool named = false;
    for (int pass = 0; pass < 2 && !named; pass++) {
        bool busy_pass = pass == 0;
        for (struct app_thread *thread = threads_begin(); thread < threads_end(); thread++) {
            const struct suspect *suspect = suspect_of(thread);
            if (suspect->wait != start || suspect->look < last_look ||
                !(busy_pass ? suspect->busy : suspect->surely_late))
                continue;
            named = true;
            if (with_busy || !busy_pass)
                write_stall(lane, thread, start, now);
        }
    }
    journal_leave(lane);
    journal_flush_soon();
}

/* Gives the time for the next look. */
static int64_t look_for_late_threads(int64_t start)
{
    uint32_t look = last_look + 1;
    bool found = false;
    for (struct app_thread *thread = threads_begin(); thread < threads_end(); thread++)
        found |= wait_start == start && examine(thread, start, look);
    if (found)
        last_look = look;

    /* A thread that cannot run at all, as in a page fault on a hung disk, never names itself. */
    int64_t now = journal_now(), waited = now - start;
    if (found && waited > session.options.stall_ns + LONGEST_STEP_NS && wait_start == start)
        blame(start, now, false);

    int64_t step =
        waited < session.options.stall_ns ? session.options.stall_ns - waited : waited / 2;
    return now + (step < LONGEST_STEP_NS ? step : LONGEST_STEP_NS);
}

/* Early, so that the second look can tell who has been running. */
static int64_t first_look(int64_t start)
{
    return start + session.options.stall_ns / 2;
}

static void *watch(void *unused)
{
    int64_t watched = 0, due = 0;
    do {
        watcher_due = INT64_MAX; /* before reading wait_start; stalls_begin_wait does the reverse */
        int64_t start = wait_start;
        if (!start || start != watched)
            due = start ? first_look(start) : INT64_MAX;
        watched = start;
        if (journal_now() >= due)
            due = look_for_late_threads(start);
        watcher_due = due;
    } while (worker_sleep_until(&watcher, due));
    return NULL;
}

void stalls_begin_wait(int64_t now, const char *name)
{
    operation = name;
    wait_start = now;
    if (watcher_due > first_look(now))
        worker_wake(&watcher);
}

void stalls_end_wait(int64_t now)
{
    int64_t start = atomic_exchange(&wait_start, 0);
    if (start && now - start >= session.options.stall_ns)
        blame(start, now, true);
}

void stalls_prepare(void)
{
    journal_declare(&type_operation);
    journal_declare(&event_stall);
}

bool stalls_start(void)
{
    loops_poll = vm_flag_is_on("UseCountedLoopSafepoints");
    wait_start = 0;
    interrupt_install();
    return worker_start(&watcher, "jfrtui stalls", watch);
}

void stalls_stop(void)
{
    worker_stop(&watcher);
}
