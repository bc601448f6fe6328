/* The unwinder and the symbol reader, on this very program. glibc's backtrace is the oracle. */
#include "hotspot/elf/function_names.h"
#include "hotspot/elf/symbols.h"
#include "hotspot/processor.h"
#include "hotspot/unwind.h"

#include <criterion/criterion.h>
#include <criterion/new/assert.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

enum { MOST_FRAMES = 128, NAME_BYTES = 64 };

TestSuite(native_code, .init = libraries_refresh);

#ifdef __x86_64__
static volatile sig_atomic_t compared, differing;

/* From inside a handler, so that the signal's frame is crossed too. */
static void compare_with_glibc(int signal)
{
    void *expected[MOST_FRAMES];
    int count = backtrace(expected, MOST_FRAMES), found = 0;
    ucontext_t context;
    getcontext(&context);
    struct frame_pointers frame = processor_registers(&context);
    uintptr_t pcs[MOST_FRAMES], function;
    enum unwind_result result = UNWIND_CALLER;
    while (found < MOST_FRAMES) {
        result = unwind_native(&frame, result == UNWIND_INTERRUPTED, 0, UINTPTR_MAX, &function);
        if (result == UNWIND_LOST || result == UNWIND_THREAD_START)
            break;
        pcs[found++] = frame.pc;
    }
    /* Compared from the outer end: backtrace begins in this function, or in a sanitizer's. */
    bool same = result == UNWIND_THREAD_START && found < count && found >= count - 2;
    for (int i = 1; same && i <= found; i++)
        same = pcs[found - i] == (uintptr_t)expected[count - i];
    compared++;
    differing += !same;
}

static int by_text(const void *a, const void *b)
{
    char left[NAME_BYTES], right[NAME_BYTES];
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now); /* in the vDSO */
    snprintf(left, sizeof left, "%d", *(const int *)a);
    snprintf(right, sizeof right, "%d", *(const int *)b);
    return strcmp(left, right);
}

static void sort_some(void)
{
    int numbers[] = {31, 4, 159, 26, 5, 358, 97, 9, 323, 84, 6};
    qsort(numbers, sizeof numbers / sizeof *numbers, sizeof *numbers, by_text);
}

Test(native_code, unwinds_from_any_instruction_as_glibc_does)
{
    enum { SAMPLES = 2000, PERIOD_US = 200 };
    /* Both bind symbols on their first call, in frames that are found through rbx. */
    compare_with_glibc(0);
    sort_some();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = compare_with_glibc}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, PERIOD_US}, {0, PERIOD_US}}, NULL);
    while (compared < SAMPLES)
        sort_some();
    int wrong = differing;
    signal(SIGALRM, SIG_IGN);

    cr_assert(eq(int, wrong, 0));
}
#endif

Test(native_code, an_address_outside_every_library_is_lost)
{
    uintptr_t stack[4] = {0}, function = 1;
    struct frame_pointers frame = {(uintptr_t)stack, (uintptr_t)stack, 0};

    enum unwind_result result = unwind_native(&frame, true, 0, UINTPTR_MAX, &function);

    cr_expect(eq(int, result, UNWIND_LOST));
    cr_expect(eq(u64, function, 0));
}

/* Parse::do_call(int) */
static int mangled(int value) __asm__("_ZN5Parse7do_callEi");
static __attribute__((noinline)) int mangled(int value)
{
    return value * 3;
}

static void copy_name(size_t index, const char *name, void *out)
{
    snprintf(out, NAME_BYTES, "%s", name);
}

Test(native_code, finds_a_local_function_by_prefix)
{
    struct symbols symbols;
    struct function_symbol found[2];
    cr_assert(symbols_open(&symbols, library_at((uintptr_t)mangled)));

    symbols_by_prefix(&symbols, (const char *[]){"_ZN5Parse7do_call", "_ZN7Nowhere"}, 2, found);

    cr_expect(eq(u64, found[0].address, (uintptr_t)mangled));
    cr_expect(found[1].name == NULL);
    symbols_close(&symbols);
}

Test(native_code, names_an_address_within_a_function)
{
    char name[NAME_BYTES] = "";
    uintptr_t address = (uintptr_t)mangled + 1;

    function_names_visit(library_at(address), &address, 1, copy_name, name);

    cr_expect(eq(str, name, "Parse::do_call"));
}

Test(native_code, refuses_a_file_that_is_not_the_one_loaded)
{
    struct library library;
    memcpy(&library, library_at((uintptr_t)mangled), sizeof library);
    library.path = library_at((uintptr_t)dlsym(RTLD_NEXT, "getpid"))->path;

    struct symbols symbols;
    cr_expect(not(symbols_open(&symbols, &library)));
}

Test(native_code, forgets_an_unloaded_library_but_can_still_name_its_functions)
{
    void *handle = dlopen("libBrokenLocale.so.1", RTLD_NOW); /* of glibc, and used by nothing */
    cr_assert(handle != NULL);
    uintptr_t address = (uintptr_t)dlsym(handle, "__ctype_get_mb_cur_max");
    libraries_refresh();
    const struct library *library = library_at(address);
    cr_assert(library != NULL);

    dlclose(handle);
    libraries_refresh();

    cr_expect(library_at(address) == NULL);
    char name[NAME_BYTES] = "";
    function_names_visit(library, &address, 1, copy_name, name);
    cr_expect(eq(str, name, "__ctype_get_mb_cur_max"));
}
