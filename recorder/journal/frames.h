/* Encodes the frames of one stack, in a lane's scratch memory. */
#ifndef JOURNAL_FRAMES_H
#define JOURNAL_FRAMES_H

#include "journal/stacks.h"

struct frames {
    struct lane *lane;
    const struct stack_request *request;
    uint32_t most;          /* frames to store */
    uint32_t stored, depth; /* native frames are stored but add no depth */
    uint32_t skipped, restarts, queued;
    bool filtering, rejected;
    bool over_limit; /* frames were left out for lack of room */
    bool cut;        /* frames are missing, for that or another reason */
    bool failed;
    bool is_past; /* the frames may have left the stack, and their classes the JVM */
    uint8_t *at;

    const struct walk *walk;
    bool awaits_java; /* the last native frame was called by generated code */

    /* Under check=on, JVMTI's methods and indexes take the place of the walker's. */
    const jvmtiFrameInfo *oracle, *oracle_end;
};

void frames_begin(struct frames *frames, struct lane *lane, const struct stack_request *request,
                  uint32_t most);

/* Adds all frames of a started walk. Run it under fault_guard. */
enum walk_result frames_add_walk(struct frames *frames, struct walk *walk);

void frames_add_jvmti(struct frames *frames, const jvmtiFrameInfo *infos, jint count);

/* The fields of the jdk.types.StackTrace, valid until the lane's next frames_begin. */
const uint8_t *frames_finish(struct frames *frames, size_t *size);

/* Returns the memory that a very deep stack touched. */
void frames_end(struct frames *frames);

#endif
