/* Walks a Java thread's machine frames without a safepoint. A walk succeeds only if every return
 * address is a known call site and it ends at the thread's first frame. Safe in signal handlers;
 * it reads memory that may be gone, so run it under fault_guard. */
#ifndef HOTSPOT_WALKER_H
#define HOTSPOT_WALKER_H

#include "hotspot/thread.h"

#include <ucontext.h>

enum walk_result {
    WALK_WHOLE,
    WALK_PARTIAL, /* a virtual thread's outer frames are frozen in the heap */
    WALK_NO_JAVA,
    WALK_FAILED,
};

enum machine_kind {
    MACHINE_INTERPRETED,
    MACHINE_COMPILED, /* one or more Java frames, from `scope` outward */
    MACHINE_NATIVE_WRAPPER,
    MACHINE_ENTRY, /* the JVM or JNI called Java here; `caller` is the native code that did */
    MACHINE_STUB,
    MACHINE_FROM_JVMTI, /* a method and an index, but not how it runs; no walk gives one */
};

struct machine_frame {
    enum machine_kind kind;
    uint64_t identity; /* equal only for the same Java frames */
    uintptr_t method;  /* the outermost, when compiled */
    int bci;           /* when interpreted */
    int scope;         /* when compiled; 0 in the prologue and epilogue */
    uintptr_t pc;
    struct frame_pointers caller;
};

/* Remembers what was learnt of return addresses. Starts as zeros; one thread uses it at a time. */
enum { CALL_SITE_BITS = 10, TRAIL_SITES = 126 };
struct call_sites {
    /* The slots that the last walk used. The next is likely to share its outer frames. */
    uint32_t trail_count;
    uint16_t trail[TRAIL_SITES];

    struct call_site {
        uintptr_t pc, blob;
        int compile_id, scope;
        uint32_t frame_bytes;
        enum machine_kind kind;
    } slots[1 << CALL_SITE_BITS];
};

struct walk {
    uintptr_t thread; /* these two are the caller's to set */
    struct call_sites *sites;

    uint64_t fingerprint; /* equal only for the same Java stack */

    uintptr_t low, high; /* of the machine stack */
    uint64_t epoch;
    bool has_top;
    struct machine_frame top;      /* the frame that was interrupted between calls */
    struct frame_pointers callers; /* the first that is stopped at a call */
};

/* Finds the frames and their fingerprint: from a signal's `context`, from `at`, or with neither
 * from the thread's last Java frame. */
enum walk_result walker_start(struct walk *walk, const ucontext_t *context,
                              const struct frame_pointers *at);

/* Each step of a walk waits for the one before, and another thread's stack is seldom in the cache.
 */
static inline void walker_prefetch(uintptr_t thread, uintptr_t sp)
{
    enum { LINE_BYTES = 64, MOST_BYTES = 8 << 10 };
    uintptr_t high = vm_thread_stack_base(thread);
    for (uintptr_t at = sp; sp && at < high && at < sp + MOST_BYTES; at += LINE_BYTES)
        __builtin_prefetch((const void *)at);
}

/* Goes over a started walk again, innermost first, until `visit` returns false. */
typedef bool walk_visitor(const struct machine_frame *frame, void *argument);
enum walk_result walker_visit(struct walk *walk, walk_visitor *visit, void *argument);

#endif
