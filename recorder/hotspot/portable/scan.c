/* Nothing is found in the code of a processor that we do not know. */
#include "hotspot/scan.h"

uintptr_t scan_position(int percent)
{
    return 0;
}

struct function_bounds scan_counter_updater(const char *counter, uintptr_t near)
{
    return (struct function_bounds){0};
}

size_t scan_callers(uintptr_t function, struct call_site sites[REDIRECT_SITES])
{
    return 0;
}

size_t scan_runtime_calls(uintptr_t code, size_t bytes, struct call_site sites[REDIRECT_SITES])
{
    return 0;
}

uintptr_t scan_callee(uintptr_t return_address)
{
    return 0;
}

const char *const *scan_string_table(const char *entry, uintptr_t near)
{
    return NULL;
}

size_t scan_virtual_calls(uintptr_t pc, struct virtual_call *calls, size_t capacity)
{
    return 0;
}

int scan_returned_constant(uintptr_t function)
{
    return -1;
}
