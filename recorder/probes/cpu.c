/* Records the load on the processors, and the parts of it that go to compiling and collecting. */
#include "probes/cpu.h"

#include "journal/clock.h"
#include "journal/threads.h"
#include "journal/types.h"
#include "probes/probe.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#define FIELD_SHARE(name, label, description)                \
    {                                                        \
        name, &jfr_float, label, description, JFR_PERCENTAGE \
    }

static struct jfr_type event_cpu_load = {
    .name = "jdk.CPULoad",
    .kind = JFR_EVENT,
    .label = "CPU Load",
    .description = "Shares of all processors, since the previous event",
    CATEGORY("Operating System", "Processor"),
    JFR_FIELDS(FIELD_START_TIME, FIELD_SHARE("jvmUser", "JVM User", NULL),
               FIELD_SHARE("jvmSystem", "JVM System", NULL),
               FIELD_SHARE("machineTotal", "Machine Total", NULL),
               FIELD_SHARE("jit", "JIT Compilers", "The part of the JVM's that its compilers took"),
               FIELD_SHARE("gc", "Collector", "The part that its collectors and VM thread took")),
};

enum work { WORK_JIT, WORK_GC, WORKS };
enum {
    SHORTEST_INTERVAL_NS = 1000000,
    LISTING_COST_RATIO = 200, /* listing the threads takes at most this fraction of the time */
    LISTINGS_IN_AGE = 8,      /* and grows rarer with the process's age, down to this period: */
    LISTING_PERIOD_NS = 2000000000,
};

/* How the names that HotSpot gives its threads begin. The serial collector is the VM thread. */
static const struct {
    const char *prefix;
    enum work work;
} worker_names[] = {
    {"C1 Compiler", WORK_JIT}, {"C2 Compiler", WORK_JIT}, {"JVMCI", WORK_JIT},
    {"VM Thread", WORK_GC},    {"GC Thread", WORK_GC},    {"ParGC Thread", WORK_GC},
    {"G1 ", WORK_GC},          {"CMS ", WORK_GC},         {"Gang worker", WORK_GC},
    {"ZWorker", WORK_GC},      {"ZDriver", WORK_GC},      {"XWorker", WORK_GC},
    {"XDriver", WORK_GC},      {"Shenandoah", WORK_GC},
};

static struct worker {
    pid_t tid;
    enum work work;
    int64_t cpu_ns;
} workers[CPU_WORKERS_MAX];
static size_t worker_count;

/* The previous listing. The kernel lists threads in the order in which they started. */
static pid_t listed[THREADS_MAX];
static size_t listed_count;
static int64_t next_listing;

static struct reading {
    int64_t time, user_ns, system_ns;
    int64_t machine_busy, machine_all; /* in the kernel's ticks */
} previous;
static long processors;

static bool read_text(int directory, const char *path, char *text, size_t size)
{
    int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, text, size - 1);
    close(fd);
    text[length > 0 ? length : 0] = 0;
    return length > 0;
}

/* False if it may not have its name yet: a thread gives it to itself, just after it starts. */
static bool classify(int directory, pid_t tid)
{
    enum { NAMED_AFTER_NS = 200000 };
    char path[32], name[32];
    snprintf(path, sizeof path, "%d/comm", tid);
    if (clock_read(clock_of_thread(tid)) < NAMED_AFTER_NS ||
        !read_text(directory, path, name, sizeof name))
        return false;
    for (size_t i = 0; i < sizeof worker_names / sizeof *worker_names; i++)
        if (worker_count < CPU_WORKERS_MAX &&
            strncmp(name, worker_names[i].prefix, strlen(worker_names[i].prefix)) == 0)
            workers[worker_count++] = (struct worker){tid, worker_names[i].work};
    return true;
}

static void find_new_workers(void)
{
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return;
    size_t old = 0, count = 0;
    for (const struct dirent *entry; count < THREADS_MAX && (entry = readdir(tasks));) {
        pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (tid <= 0)
            continue;
        while (old < listed_count && abs(listed[old]) != tid)
            old++;
        bool known = old < listed_count && listed[old] > 0;
        listed[count++] = known || classify(dirfd(tasks), tid) ? tid : -tid;
    }
    listed_count = count;
    closedir(tasks);
}

pid_t cpu_worker_tid(size_t index)
{
    return index < worker_count ? workers[index].tid : 0;
}

static void read_workers(int64_t used_ns[WORKS])
{
    for (size_t i = 0; i < worker_count;) {
        int64_t cpu_ns = clock_read(clock_of_thread(workers[i].tid));
        if (cpu_ns < workers[i].cpu_ns) { /* it has ended */
            workers[i] = workers[--worker_count];
            continue;
        }
        used_ns[workers[i].work] += cpu_ns - workers[i].cpu_ns;
        workers[i++].cpu_ns = cpu_ns;
    }
}

static int64_t nanoseconds(struct timeval time)
{
    return time.tv_sec * SECOND_NS + time.tv_usec * 1000LL;
}

static struct reading take_reading(void)
{
    enum { IDLE = 3, WAITING_FOR_IO = 4, COLUMNS = 8 };
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    struct reading reading = {journal_now(), nanoseconds(usage.ru_utime),
                              nanoseconds(usage.ru_stime)};
    char line[256];
    if (read_text(AT_FDCWD, "/proc/stat", line, sizeof line)) {
        char *at = line + strlen("cpu");
        for (int column = 0; column < COLUMNS; column++) {
            int64_t ticks = strtoll(at, &at, 10);
            reading.machine_all += ticks;
            reading.machine_busy += column == IDLE || column == WAITING_FOR_IO ? 0 : ticks;
        }
    }
    return reading;
}

static double share(double part, double whole, double least, double most)
{
    double value = whole > 0 ? part / whole : least;
    return value < least ? least : value > most ? most : value;
}

static void tick(int64_t now)
{
    if (now - previous.time < SHORTEST_INTERVAL_NS)
        return;
    if (now >= next_listing) {
        int64_t before_ns = clock_read(CLOCK_THREAD_CPUTIME_ID);
        find_new_workers();
        int64_t cost_ns = clock_read(CLOCK_THREAD_CPUTIME_ID) - before_ns;
        int64_t period_ns = MIN(now / LISTINGS_IN_AGE, LISTING_PERIOD_NS);
        next_listing = now + MAX(period_ns, LISTING_COST_RATIO * cost_ns);
    }
    int64_t used_ns[WORKS] = {0};
    read_workers(used_ns);
    struct reading reading = take_reading();

    /* The clocks are not read at one instant, and the machine's counts only every 10 ms. */
    double capacity_ns = (double)(reading.time - previous.time) * processors;
    double user = share(reading.user_ns - previous.user_ns, capacity_ns, 0, 1);
    double system = share(reading.system_ns - previous.system_ns, capacity_ns, 0, 1 - user);
    double machine = share(reading.machine_busy - previous.machine_busy,
                           reading.machine_all - previous.machine_all, user + system, 1);
    double jit = share(used_ns[WORK_JIT], capacity_ns, 0, user + system);
    double gc = share(used_ns[WORK_GC], capacity_ns, 0, user + system - jit);
    JOURNAL_RECORD(&event_cpu_load, {.integer = reading.time}, {.real = user}, {.real = system},
                   {.real = machine}, {.real = jit}, {.real = gc});
    previous = reading;
}

static void prepare(void)
{
    journal_declare(&event_cpu_load);
    processors = sysconf(_SC_NPROCESSORS_ONLN);
    worker_count = listed_count = 0;
    next_listing = 0;
    if (session.attached) {
        find_new_workers();
        read_workers((int64_t[WORKS]){0});
    }
    previous = take_reading();
}

const struct probe cpu_probe = {.prepare = prepare, .tick = tick};
