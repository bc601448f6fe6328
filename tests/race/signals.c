/* A signal handler borrows a lane at any instruction of its own thread's borrowing. The two must
 * never share one, and every lane must come back. */
#include "journal/lane.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { SIGNALS = 20000, PERIOD_US = 50 };

static struct lane *_Atomic held;
static _Atomic int handled, shared;

static void on_signal(int signal)
{
    struct lane *lane = journal_enter();
    if (lane) {
        shared += lane == held;
        journal_leave(lane);
    }
    handled++;
}

int main(void)
{
    if (!lanes_open(SEGMENT_BYTES))
        return EXIT_FAILURE;
    lanes_switch(generation_new(BACKLOG_BYTES));
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, PERIOD_US}, {0, PERIOD_US}}, NULL);
    for (struct lane *lane; handled < SIGNALS && (lane = journal_enter());) {
        held = lane;
        held = NULL;
        journal_leave(lane);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);

    lanes_switch(NULL);
    bool all_back = lanes_have_switched();
    printf("%d shared; %s came back\n", shared, all_back ? "all" : "not all");
    return all_back && !shared ? EXIT_SUCCESS : EXIT_FAILURE;
}
