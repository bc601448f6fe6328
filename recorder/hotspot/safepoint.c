#include "hotspot/safepoint.h"

#include "hotspot/fault.h"
#include "hotspot/scan.h"
#include "hotspot/vm.h"

#include <stdatomic.h>

enum {
    RUNTIME_SERVICE_PERCENT = 79, /* where runtimeService.cpp lies in libjvm's code */
    UPDATER_MAX_BYTES = 1024,     /* a larger function is a caller that has inlined it */
    CANDIDATES = 16,
};

static safepoint_observer *_Atomic observer;
static const char *const *operation_names;
static struct virtual_call type_calls[CANDIDATES];
static size_t type_call_count;
static const int *thread_count;

static void report(enum safepoint_step step)
{
    safepoint_observer *observe = observer;
    if (observe)
        observe(step);
}

static void on_requested(const struct observed_call *call)
{
    report(SAFEPOINT_REQUESTED);
}

static void on_reached(const struct observed_call *call)
{
    report(SAFEPOINT_REACHED);
}

static void on_ended(const struct observed_call *call)
{
    report(SAFEPOINT_ENDED);
}

static struct step {
    const char *counter;
    struct redirect redirect;
} steps[SAFEPOINT_STEPS] = {
    {"safepoints", {on_requested}},
    {"safepointSyncTime", {on_reached}},
    {"safepointTime", {on_ended}},
};

/* SafepointSynchronize::begin calls VMThread::vm_operation()->type(), for its statistics. No table
 * names that variable, so each virtual call there is a candidate. */
static void find_operation(const struct call_site *sites, size_t count)
{
    operation_names = scan_string_table("ThreadDump", sites[0].operand);
    for (size_t i = 0; operation_names && i < count; i++)
        type_call_count += scan_virtual_calls(sites[i].operand, type_calls + type_call_count,
                                              CANDIDATES - type_call_count);
}

static bool find_steps(void)
{
    uintptr_t near = scan_position(RUNTIME_SERVICE_PERCENT);
    for (struct step *step = steps; step < steps + SAFEPOINT_STEPS; step++) {
        struct function_bounds updater = scan_counter_updater(step->counter, near);
        if (!updater.begin || updater.end - updater.begin > UPDATER_MAX_BYTES)
            return false;
        near = updater.begin;
        struct call_site sites[REDIRECT_SITES];
        size_t count = scan_callers(updater.begin, sites);
        if (count == 0 || count > REDIRECT_SITES)
            return false;
        for (size_t i = 0; i < count; i++)
            if (!redirect_add(&step->redirect, sites[i]))
                return false;
        if (step == steps + SAFEPOINT_REQUESTED)
            find_operation(sites, count);
    }
    thread_count = (const int *)vm_field("Threads", "_number_of_threads");
    return (intptr_t)thread_count != VM_ABSENT;
}

bool safepoint_observe(safepoint_observer *new_observer)
{
    static bool searched, found;
    if (new_observer && !searched) {
        searched = true;
        found = find_steps();
    }
    observer = new_observer;
    bool done = found;
    /* From the last step, so that a safepoint that is seen to begin is seen to end. */
    for (int i = SAFEPOINT_STEPS - 1; done && i >= 0; i--)
        done = redirect_switch(&steps[i].redirect, new_observer);
    return done;
}

struct candidate {
    const struct virtual_call *call;
    struct safepoint_request *request;
};

/* A VM_Operation starts with its vtable and its calling thread, and its type() is a constant. */
static void try_candidate(void *argument)
{
    const struct candidate *candidate = argument;
    const uintptr_t *object = (const uintptr_t *)*candidate->call->variable;
    if (!object)
        return;
    int type = scan_returned_constant(((const uintptr_t *)object[0])[candidate->call->slot]);
    if (type >= 0) {
        candidate->request->caller = object[1];
        candidate->request->operation = operation_names[type];
    }
}

struct safepoint_request safepoint_request(void)
{
    struct safepoint_request request = {.thread_count = *thread_count};
    for (size_t i = 0; !request.operation && i < type_call_count; i++) {
        if (!fault_guard(try_candidate, &(struct candidate){&type_calls[i], &request})) {
            /* It was no object at all. A fault in every safepoint would be slow. */
            type_calls[i--] = type_calls[--type_call_count];
        }
    }
    return request;
}
