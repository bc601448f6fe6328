/* What the sampler knows of each thread, and the events that it writes. */
#ifndef PROBES_SAMPLES_SAMPLE_H
#define PROBES_SAMPLES_SAMPLE_H

#include "journal/stacks.h"
#include "probes/interrupt.h"

enum activity {
    ACTIVITY_RUNNING,
    ACTIVITY_IN_NATIVE, /* blocked there, as for I/O */
    ACTIVITY_SLEEPING,
    ACTIVITY_PARKED,
    ACTIVITY_WAITING,
    ACTIVITY_BLOCKED_ON_MONITOR,
    ACTIVITY_HELD_BY_VM,
};

struct sample {
    uint64_t thread_key;
    struct stack stack;
    enum activity activity;
};

/* Cheap to read, and the same for as long as a thread stays idle. */
struct glimpse {
    int state;
    uintptr_t sp, fp;
};

struct subject {
    struct interrupt interrupt; /* first, so that its handler can find the rest */

    /* While it is not SIGNAL_NONE, the handler owns covered_until and not_before. */
    _Atomic enum signal_state { SIGNAL_NONE, SIGNAL_SENT, SIGNAL_HANDLING } signal;
    _Atomic bool counts_as_execution;
    int64_t signalled_at;

    struct app_thread *thread;
    uint32_t life;
    int64_t covered_until; /* the next sample stands for the time since */
    int64_t not_before;
    int64_t cpu_ns;
    bool was_running;

    /* An idle thread's samples are joined into one event. */
    struct idle {
        bool open;
        struct sample sample;
        struct glimpse glimpse;
        bool looks_the_same;
        int64_t since, unwritten_since, verify_at;
    } idle;

    /* Where it mostly waits, as a pool's thread does between its tasks. */
    struct habit {
        uint64_t stack_key;
        int64_t lead_ns; /* by how much more than elsewhere */
    } habit;
};

void sample_declare_types(int64_t interval_ns);

/* Accounts for the time up to `now`, or counts a failure. `counts_as_execution` adds a
 * jdk.ExecutionSample if the thread is running. Safe in signal handlers for a running thread whose
 * idle time is closed. */
void sample_add(struct lane *lane, struct subject *subject, const struct sample *sample,
                int64_t now, bool counts_as_execution);

/* Carries an idle thread's sample on to `now`, if it looks the same and is not due for a walk. */
bool sample_extend_idle(struct lane *lane, struct subject *subject, const struct glimpse *glimpse,
                        int64_t now);
void sample_close_idle(struct lane *lane, struct subject *subject);

/* Writes jfrtui.SampleStatistics if they have changed. */
void sample_write_statistics(int64_t now);

/* Whether a thread that is outside Java code is on a processor or waiting for one. */
bool sample_is_running(struct subject *subject, bool must_be_sure);

/* The two ways to sample a thread. `lane` is held throughout. */
void sample_with_walker(struct lane *lane, struct subject *subject, int64_t now,
                        bool counts_as_execution);
void sample_with_jvmti(struct lane *lane, JNIEnv *jni, struct subject *subject, int64_t now,
                       bool counts_as_execution);

#endif
