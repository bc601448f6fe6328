/* Turns a thread's stack into a key and a depth. The one way in which probes get a stack. */
#ifndef JOURNAL_STACKS_H
#define JOURNAL_STACKS_H

#include "hotspot/metadata.h"
#include "hotspot/walker.h"
#include "journal/threads.h"

enum frame_verdict {
    FRAME_SKIP,   /* neither stored nor counted */
    FRAME_FIRST,  /* the stack starts here */
    FRAME_REJECT, /* nothing is to be recorded of this stack */
};

struct stack_request {
    /* Where the walk starts. With neither, the thread must be the caller and have left Java code,
     * or be blocked; the walk then starts from its last Java frame. */
    struct app_thread *thread;
    const ucontext_t *context;       /* the caller is a signal handler on `thread` */
    const struct frame_pointers *at; /* a frame of the caller's that is stopped at a call */

    /* Given when the caller is `thread` and may use JNI. GetStackTrace then stands in where the
     * walker cannot go, and is compared with it under check=on. */
    JNIEnv *jni;

    bool native; /* add native frames; they do not count toward the depth */

    /* Optional. Sees frames from the innermost until one is not skipped. Its verdicts are cached
     * by stack and `filter_id`, so equal ids must mean equal verdicts. It may be run twice; `index`
     * is 0 at the start of each run. */
    enum frame_verdict (*filter)(const struct method_names *method, uint32_t index, void *argument);
    void *filter_argument;
    uint64_t filter_id;

    uint64_t thread_key; /* names a virtual thread in jfrtui.MaxStackDepth; 0 for threads_key() */
    bool exact_maximum;  /* the depth is the thread's true maximum so far */
};

enum stack_outcome {
    STACK_WHOLE,
    STACK_PARTIAL,  /* outer frames are out of reach, as in a virtual thread that has yielded */
    STACK_NO_JAVA,  /* the thread has no Java frames, though it may have native ones */
    STACK_REJECTED, /* by the filter */
    STACK_FAILED,   /* key and depth are 0: a stack is never guessed */
};

struct stack {
    enum stack_outcome outcome;
    uint32_t depth; /* however many frames were stored */
    uint64_t key;
};

/* Also records a jfrtui.MaxStackDepth, with all its frames, when this is the thread's deepest.
 * Safe in signal handlers when `jni` is NULL. */
struct stack stacks_capture(struct lane *lane, const struct stack_request *request);

/* The JVM takes some 5 KB for each frame that GetStackTrace visits, until the call returns. */
enum { STACKS_JVMTI_LIMIT = 1 << 14, STACKS_JVMTI_ALL = 1 << 26 };

/* The innermost frames of a thread (NULL for the caller), up to one of those two numbers, to be
 * freed; NULL on failure. */
jvmtiFrameInfo *stacks_ask_jvmti(jthread thread, jint most, jint *count);

/* For a signal handler on a thread that runs no Java code, such as a collector's. */
struct stack stacks_of_native_thread(struct lane *lane, const ucontext_t *context);

/* Like stacks_capture, for frames that JVMTI gave, of any thread. Uses `jni`. A stack that
 * reaches STACKS_JVMTI_LIMIT counts as cut there. */
struct stack stacks_from_jvmti(struct lane *lane, const struct stack_request *request,
                               const jvmtiFrameInfo *frames, jint count);

/* Records a jfrtui.MaxStackDepth for frames that JVMTI gave earlier. Uses `jni` and `thread_key`.
 * The stack is left out if one of its classes has been unloaded since. */
void stacks_record_past_maximum(struct lane *lane, const struct stack_request *request,
                                const jvmtiFrameInfo *infos, jint count, int64_t time);

/* Before the first capture: how many frames to store, and whether to check against JVMTI. */
void stacks_configure(uint32_t most_frames, bool check);

extern struct stack_checks {
    _Atomic uint64_t compared, differing;
} stack_checks;

#endif
