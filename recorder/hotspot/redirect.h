/* Lets us see a call in the JVM's machine code, just before it happens. The callee then runs with
 * its registers and stack untouched, so nothing depends on its signature. */
#ifndef HOTSPOT_REDIRECT_H
#define HOTSPOT_REDIRECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct call_site {
    uintptr_t operand; /* the bytes of the instruction that name the callee */
    size_t operand_bytes;
    uintptr_t callee;
};

struct observed_call {
    uintptr_t arguments[6];           /* those in integer registers */
    const uintptr_t *stack_arguments; /* the return address lies just below */
};

/* Runs on the calling thread, in whatever state the JVM has it: no JNI, no JVMTI, no waiting. */
typedef void call_observer(const struct observed_call *call);

enum { REDIRECT_SITES = 4 };

/* The calls that one observer sees. It is static, since a thread may be on its way to the observer
 * at any later time, and it is kept for the next recording. */
struct redirect {
    call_observer *observe;
    size_t count;
    struct patch {
        volatile uint8_t *byte;
        uint8_t off, on;
    } patches[REDIRECT_SITES];
};

/* Makes a site ready, without changing it. False if there is no room for it. */
bool redirect_add(struct redirect *redirect, struct call_site site);

/* Safe while other threads run the calls. False if the system does not let us change the code. */
bool redirect_switch(const struct redirect *redirect, bool on);

#endif
