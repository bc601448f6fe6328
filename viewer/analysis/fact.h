/* Facts are events in one form, whoever produced them: each is counted once, carries its weight,
 * and has its time from the start of the process. Every analysis reads facts, and none cares
 * whether they come from the file or from memory. */
#ifndef ANALYSIS_FACT_H
#define ANALYSIS_FACT_H

#include "analysis/model_private.h"

/* Each line says what the fields of struct fact hold. `amount` is 1 unless it is named. */
enum fact_kind {
    FACT_EXCEPTION,   /* subject: class; amount: count; id, line: where it was caught */
    FACT_DEOPT,       /* subject, line: method; id: compilation; word: reason; detail: action */
    FACT_WALL_SAMPLE, /* span: what it stands for; amount: samples; id: depth; state */
    FACT_CPU_SAMPLE,  /* state */
    FACT_MAX_DEPTH,   /* id: depth */
    FACT_STACK_USAGE, /* amount: bytes used; id: the stack's size in KB */
    FACT_CLASS_LOAD,  /* subject: class */
    FACT_COMPILATION, /* subject: method; line: level; id: bytes of code */
    FACT_THREAD_START,
    FACT_THREAD_END,

    /* These concern the whole JVM, so only the selection's range applies to them. */
    FACT_SAFEPOINT_BEGIN, /* id: safepoint, here and in the next three */
    FACT_SAFEPOINT_WAIT,
    FACT_VM_OPERATION, /* word: operation */
    FACT_SAFEPOINT_END,
    FACT_STALL,    /* word: operation */
    FACT_GC_PAUSE, /* id: collection; word: name */
    FACT_GC,       /* id: collection; word: collector; detail: cause; amount: ns paused */
    FACT_HEAP,     /* id: collection; amount: bytes used */
    FACT_CPU_LOAD, /* millionths of the machine, until then. amount: JVM; id: JIT; line: GC */

    /* These are few and describe the recording, so every scan collects them. */
    FACT_PHASE,           /* word: name */
    FACT_OMITTED,         /* subject: the class that C2 no longer creates at the stack's top */
    FACT_NOTICE,          /* word: probe; detail: text */
    FACT_GAP,             /* word: probe */
    FACT_DATA_LOSS,       /* amount: bytes */
    FACT_THROWABLE_TOTAL, /* amount: so far */
    FACT_SAMPLE_FAILURES, /* amount: failed so far; id: taken so far */
    FACT_OSR_TOTAL,       /* amount: so far */

    FACT_EVENT, /* of a focus's event_type, and never kept; amount: its bytes, time or count */
    FACT_KIND_COUNT,
};

#define KIND(kind) (UINT32_C(1) << (kind))
#define KIND_RANGE(first, last) (KIND((last) + 1) - KIND(first))
#define FACTS_ALL KIND_RANGE(FACT_EXCEPTION, FACT_OSR_TOTAL)
#define FACTS_SAMPLES (KIND(FACT_WALL_SAMPLE) | KIND(FACT_CPU_SAMPLE))
#define FACTS_PAUSES KIND_RANGE(FACT_SAFEPOINT_BEGIN, FACT_GC)
#define FACTS_GLOBAL KIND_RANGE(FACT_SAFEPOINT_BEGIN, FACT_OSR_TOTAL)
#define FACTS_CONTEXT KIND_RANGE(FACT_PHASE, FACT_OSR_TOTAL)

enum thread_state {
    STATE_RUNNING,
    STATE_NATIVE,  /* blocked in native code, which is nearly always I/O */
    STATE_WAITING, /* sleeping, parked or in Object.wait */
    STATE_BLOCKED, /* on a monitor */
    STATE_IN_VM,
    STATE_COUNT,
};

enum fact_flag {
    FLAG_EXACT = 1,         /* a depth */
    FLAG_UNCAUGHT = 2,      /* an exception */
    FLAG_COUNTED = 4,       /* exceptions that were not written singly */
    FLAG_NO_TRAP = 8,       /* a deoptimization */
    FLAG_COUNTED_LOOP = 16, /* a stall */
    FLAG_AFTER_GC = 32,     /* a heap size */
    FLAG_OSR = 64,          /* a compilation */
    FLAG_FAILED = 128,      /* a compilation */
};

/* Set in a subject that is a word, where a producer gives a class's name instead of the class. */
#define SUBJECT_IS_WORD (UINT32_C(1) << 31)

/* Messages are told apart by this much of their start. */
enum { MESSAGE_BYTES = 500 };

struct fact {
    int64_t time_ns;
    event_ref ref;
    uint32_t thread, stack, subject;
    uint8_t kind, flags, state;
    /* The commonest facts have nothing to say from here on, and are kept without this half. */
    int64_t span_ns;
    int64_t amount;
    uint32_t id;
    int32_t line;
    union {
        struct {
            uint32_t word, detail;
        };
        const char *message; /* an exception's, if asked for; valid during the visit only */
    };
};

/* Facts come in no particular order, and from any thread, but one at a time. */
typedef void fact_visitor(void *state, const struct fact *fact);

/* Visits the facts of `kinds` that the query selects. Its focus narrows the kinds that it names,
 * and leaves the others alone. */
void facts_each(const struct query *query, uint32_t kinds, fact_visitor *visit, void *state);

/* The same, as an array of struct fact in time order. For kinds that have few. */
GArray *facts_sorted(const struct query *query, uint32_t kinds);

/* Reads several kinds in one pass, to spare later visits a pass each. */
void facts_prepare(const struct query *query, uint32_t kinds);

/* Whether the whole recording has any, whatever the selection. */
bool facts_exist(const struct query *query, uint32_t kinds);

/* The kinds that a focus stands for. */
static inline uint32_t focus_kinds(const struct focus *focus)
{
    return focus->event_type ? KIND(FACT_EVENT) : focus->kinds;
}

static inline bool query_cancelled(const struct query *query)
{
    return query->progress && query->progress->cancelled;
}

/* The same model and progress, with nothing selected. */
static inline struct query query_whole(const struct query *query)
{
    return (struct query){query->model, SELECTION_ALL, .progress = query->progress};
}

/* All up to the end of the selected range, for facts that hold from their time on. */
static inline struct query query_until(const struct query *query)
{
    struct query until = query_whole(query);
    until.selection.to_ns = query->selection.to_ns;
    return until;
}

static inline bool key_equal(struct key a, struct key b)
{
    return a.major == b.major && a.minor == b.minor;
}

/* A total order that does not depend on which worker met a fact first. */
static inline bool fact_before(const struct fact *a, const struct fact *b)
{
    return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->ref < b->ref;
}

/* The part of a fact's span that lies in the selected range. */
static inline int64_t fact_overlap_ns(const struct fact *fact, const struct selection *selection)
{
    int64_t from_ns = MAX(fact->time_ns, selection->from_ns);
    int64_t to_ns = MIN(fact->time_ns + fact->span_ns, selection->to_ns);
    return to_ns > from_ns ? to_ns - from_ns : 0;
}

/* For sorting: negative if a < b. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
