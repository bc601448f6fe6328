#include "journal/clock.h"

#include "journal/journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int64_t origin_monotonic_ns, origin_epoch_ns;

int64_t clock_read(clockid_t clock)
{
    struct timespec time;
    return clock_gettime(clock, &time) ? -1 : time.tv_sec * SECOND_NS + time.tv_nsec;
}

/* The kernel gives a process's start in whole ticks of 10 ms, so this can be that much too long. */
static int64_t process_age_ns(void)
{
    enum { FIELDS_BEFORE_START = 20 }; /* after the name, which may hold anything */
    char line[1024];
    FILE *stat = fopen("/proc/self/stat", "re");
    if (!stat)
        return 0;
    line[fread(line, 1, sizeof line - 1, stat)] = '\0';
    fclose(stat);
    const char *at = strrchr(line, ')');
    for (int i = 0; at && i < FIELDS_BEFORE_START; i++)
        at = strchr(at + 1, ' ');
    if (!at)
        return 0;
    int64_t age =
        clock_read(CLOCK_BOOTTIME) - strtoll(at, NULL, 10) * (SECOND_NS / sysconf(_SC_CLK_TCK));
    return age > 0 ? age : 0;
}

void clock_start(void)
{
    if (!origin_monotonic_ns) {
        int64_t age = process_age_ns();
        origin_monotonic_ns = clock_read(CLOCK_MONOTONIC) - age;
    }
    origin_epoch_ns = clock_read(CLOCK_REALTIME) - journal_now();
    /* jdk.JVMInformation states this instant in milliseconds. */
    int64_t excess = origin_epoch_ns % MILLISECOND_NS;
    origin_epoch_ns -= excess;
    origin_monotonic_ns -= excess;
}

int64_t journal_now(void)
{
    return clock_read(CLOCK_MONOTONIC) - origin_monotonic_ns;
}

int64_t journal_origin_epoch_ns(void)
{
    return origin_epoch_ns;
}
