/* Samples a thread with our own walker. One that runs Java code is signalled and walks itself. Any
 * other is walked from here, from its last Java frame, so that no system call is interrupted. */
#include "hash.h"
#include "hotspot/code.h"
#include "hotspot/fault.h"
#include "journal/clock.h"
#include "probes/probe.h"
#include "probes/samples/sample.h"

/* A request is dropped when it meets another signal. */
#define RESEND_NS (50 * MILLISECOND_NS)

/* However deep the stack, walking it takes a small share of the time. */
static void limit_cost(struct subject *subject, const struct sample *sample)
{
    enum { PAUSE_FOR_A_FRAME_NS = 200 };
    subject->not_before =
        subject->covered_until + (int64_t)sample->stack.depth * PAUSE_FOR_A_FRAME_NS;
}

static void on_interrupt(struct interrupt *interrupt, const ucontext_t *context)
{
    struct subject *subject = (struct subject *)interrupt;
    enum signal_state expected = SIGNAL_SENT;
    /* Pairs with the store in request_signal. A late signal can find the record another's. */
    if (threads_current() != subject->thread ||
        !atomic_compare_exchange_strong(&subject->signal, &expected, SIGNAL_HANDLING))
        return;
    struct lane *lane = journal_enter();
    if (lane) {
        int64_t now = journal_now();
        struct sample sample = {threads_key(lane, subject->thread)};
        sample.stack = stacks_capture(lane, &(struct stack_request){
                                                .thread = subject->thread,
                                                .context = context,
                                                .native = session.options.native,
                                                .thread_key = sample.thread_key,
                                            });
        sample_add(lane, subject, &sample, now, subject->counts_as_execution);
        limit_cost(subject, &sample);
        journal_leave(lane);
    }
    subject->signal = SIGNAL_NONE;
}

static void request_signal(struct lane *lane, struct subject *subject, int64_t now,
                           bool counts_as_execution)
{
    sample_close_idle(lane, subject);
    subject->interrupt.handle = on_interrupt;
    subject->counts_as_execution = counts_as_execution;
    subject->signalled_at = now;
    subject->signal = SIGNAL_SENT;
    if (!interrupt_send(subject->thread->tid, &subject->interrupt))
        threads_remove(NULL, subject->thread, subject->life);
}

/* Whether the handler has finished, or can be told not to begin. */
static bool is_ours_again(struct subject *subject, int64_t now, bool counts_as_execution)
{
    enum signal_state expected = subject->signal;
    if (expected == SIGNAL_SENT && counts_as_execution)
        subject->counts_as_execution = true;
    return expected == SIGNAL_NONE ||
           (expected == SIGNAL_SENT && now - subject->signalled_at > RESEND_NS &&
            atomic_compare_exchange_strong(&subject->signal, &expected, SIGNAL_NONE));
}

struct look {
    uintptr_t vm_thread;
    struct glimpse glimpse;
    enum activity wait;
};

static void read_glimpse(void *argument)
{
    struct look *look = argument;
    struct frame_pointers anchor = vm_thread_anchor(look->vm_thread);
    look->glimpse = (struct glimpse){vm_thread_state(look->vm_thread), anchor.sp, anchor.fp};
}

static bool name_wait(const struct machine_frame *frame, void *argument)
{
    static const struct {
        const char *prefix;
        enum activity activity;
    } waits[] = {
        {"park", ACTIVITY_PARKED}, {"sleep", ACTIVITY_SLEEPING}, {"wait", ACTIVITY_WAITING}};
    struct blob blob = {.method = frame->method};
    if (frame->kind != MACHINE_NATIVE_WRAPPER || (!blob.method && !code_find(frame->pc, &blob)))
        return false;
    struct symbol name = metadata_method_names(blob.method).name;
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++)
        if (symbol_starts_with(name, waits[i].prefix))
            ((struct look *)argument)->wait = waits[i].activity;
    return false;
}

static void read_wait(void *argument)
{
    static struct call_sites sites;
    struct look *look = argument;
    struct walk walk = {look->vm_thread, &sites};
    if (walker_start(&walk, NULL, NULL) != WALK_FAILED)
        walker_visit(&walk, name_wait, look);
}

static void read_monitor(void *argument)
{
    struct look *look = argument;
    if (vm_thread_awaits_monitor(look->vm_thread))
        look->wait = ACTIVITY_BLOCKED_ON_MONITOR;
}

/* HotSpot has one state for all waits. The native method on top of the stack tells them apart. */
static enum activity kind_of_wait(struct lane *lane, struct look *look, uint64_t stack_key)
{
    if (look->wait)
        return look->wait;
    uint64_t hash = hash_word((uintptr_t)kind_of_wait, stack_key);
    look->wait = journal_recall(lane, hash);
    if (!look->wait) {
        look->wait = ACTIVITY_HELD_BY_VM;
        fault_guard(read_wait, look);
        /* It may only have moved on, so the default is not kept. */
        journal_remember(lane, hash, look->wait == ACTIVITY_HELD_BY_VM ? 0 : look->wait);
    }
    return look->wait;
}

/* False if the thread moved while it was walked. */
static bool try_sample(struct lane *lane, struct subject *subject, int64_t now,
                       bool counts_as_execution, bool has_moved)
{
    struct look look = {subject->thread->vm_thread};
    if (!fault_guard(read_glimpse, &look))
        return false;
    if (sample_extend_idle(lane, subject, &look.glimpse, now))
        return true;

    int state = look.glimpse.state;
    bool in_native = state == THREAD_IN_NATIVE;
    bool running = state == THREAD_IN_JAVA ||
                   (state != THREAD_BLOCKED && sample_is_running(subject, in_native));
    if (state == THREAD_IN_JAVA ||
        (running && (session.options.native || (has_moved && !in_native)))) {
        request_signal(lane, subject, now, counts_as_execution);
        return true;
    }

    fault_guard(read_monitor, &look);
    struct sample sample = {threads_key(lane, subject->thread)};
    sample.stack = stacks_capture(lane, &(struct stack_request){
                                            .thread = subject->thread,
                                            .native = session.options.native,
                                            .thread_key = sample.thread_key,
                                        });
    if (sample.stack.outcome == STACK_FAILED)
        return false;
    sample.activity = running     ? ACTIVITY_RUNNING
                      : in_native ? ACTIVITY_IN_NATIVE
                                  : kind_of_wait(lane, &look, sample.stack.key);
    if (subject->thread->life == subject->life)
        sample_add(lane, subject, &sample, now, counts_as_execution);
    limit_cost(subject, &sample);
    return true;
}

void sample_with_walker(struct lane *lane, struct subject *subject, int64_t now,
                        bool counts_as_execution)
{
    enum { TRIES = 4 };
    /* A jdk.ExecutionSample keeps its period unless the stack is very deep indeed. */
    int64_t leeway = counts_as_execution ? session.options.interval_ns / 2 : 0;
    if (!is_ours_again(subject, now, counts_as_execution) || now + leeway < subject->not_before)
        return;
    for (int i = 0; i < TRIES; i++)
        if (subject->thread->life != subject->life ||
            try_sample(lane, subject, now, counts_as_execution, i > 0))
            return;
    /* One that was ending as the recording began is listed, and never reports its end. */
    if (clock_read(clock_of_thread(subject->thread->tid)) < 0)
        threads_remove(NULL, subject->thread, subject->life);
    else
        sample_add(lane, subject, &(struct sample){.stack = {STACK_FAILED}}, now, false);
}
