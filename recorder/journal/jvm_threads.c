#include "journal/jvm_threads.h"

#include "journal/threads.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

uint64_t jvm_thread_key(struct lane *lane)
{
    static _Thread_local pid_t tid;
    static _Thread_local char name[sizeof "C2 CompilerThread"];
    if (!tid) {
        tid = (pid_t)syscall(SYS_gettid);
        prctl(PR_GET_NAME, name);
        if (strcmp(name + 2, " CompilerThre") == 0) /* the kernel keeps 15 characters */
            memcpy(name + strlen(name), "ad", sizeof "ad");
    }
    static _Thread_local uint32_t generation, key;
    if (generation != journal_generation(lane) || !key) {
        generation = journal_generation(lane);
        key = threads_other_key(lane, 0, tid, name);
    }
    return key;
}
