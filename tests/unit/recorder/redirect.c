#include "hotspot/redirect.h"

#include <criterion/criterion.h>
#include <criterion/new/assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#ifdef __x86_64__

typedef double weigher(long a, long b, long c, long d, long e, long f, double x, long on_stack);

double weigh(long a, long b, long c, long d, long e, long f, double x, long on_stack);
weigher caller_of_weigh;
extern const char after_jump[];

double weigh(long a, long b, long c, long d, long e, long f, double x, long on_stack)
{
    return x * (double)(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * on_stack);
}

/* The operand straddles a cache line, as it does in JDK 25's trap blob. */
__asm__(".pushsection .text\n"
        ".balign 64\n"
        ".skip 61\n"
        "caller_of_weigh: .byte 0xe9\n" /* jmp, in its long form */
        ".long weigh - after_jump\n"
        "after_jump:\n"
        ".popsection\n");

static _Atomic long seen;
static struct observed_call last_call;
static uintptr_t last_on_stack;

static void note(const struct observed_call *call)
{
    last_call = *call;
    last_on_stack = call->stack_arguments[0];
    seen++;
    errno = EIO;
    __asm__ volatile("xorps %%xmm0, %%xmm0; xor %%r9d, %%r9d" ::: "xmm0", "r9");
}

static struct redirect redirect = {note};

static void prepare(void)
{
    struct call_site site = {(uintptr_t)after_jump - 4, 4, (uintptr_t)weigh};
    cr_assert(redirect_add(&redirect, site));
}

static bool calls_right(void)
{
    return caller_of_weigh(1, 2, 3, 4, 5, 6, 0.5, 7) == 70;
}

Test(redirect, the_observer_sees_the_arguments_and_the_callee_still_gets_them, .init = prepare)
{
    cr_assert(redirect_switch(&redirect, true));

    errno = EAGAIN;
    bool right = calls_right();
    int errno_after = errno;

    cr_expect(right);
    cr_expect(eq(int, errno_after, EAGAIN));
    for (uintptr_t i = 0; i < 6; i++)
        cr_expect(eq(u64, last_call.arguments[i], i + 1));
    cr_expect(eq(u64, last_on_stack, 7));
}

Test(redirect, a_call_is_seen_only_while_it_is_switched_on, .init = prepare)
{
    cr_assert(calls_right());
    cr_assert(redirect_switch(&redirect, true));
    cr_assert(calls_right());
    cr_assert(redirect_switch(&redirect, false));
    cr_assert(calls_right());

    cr_expect(eq(long, seen, 1));
}

static atomic_bool done, went_wrong;

static void *keep_calling(void *unused)
{
    while (!done)
        if (!calls_right())
            went_wrong = true;
    return NULL;
}

Test(redirect, switching_is_safe_while_another_thread_calls, .init = prepare)
{
    pthread_t caller;
    cr_assert(zero(int, pthread_create(&caller, NULL, keep_calling, NULL)));

    bool switched = true;
    for (int i = 0; switched && (i < 5000 || seen < 1000); i++)
        switched = redirect_switch(&redirect, i % 2);
    done = true;
    pthread_join(caller, NULL);

    cr_expect(switched);
    cr_expect(not(went_wrong));
}

#endif
