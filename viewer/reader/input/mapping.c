#include "reader/input/mapping.h"

#include "reader/limits.h"
#include "reader/recording.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* The signal handler walks this list without a lock, so nodes are reused and never freed. */
struct range {
    struct range *next;
    struct range *next_unused;
    _Atomic uintptr_t start;
    _Atomic size_t size; /* 0 while unused; set after `start` */
};

static _Atomic(struct range *) ranges;
static struct range *unused_ranges;
static GMutex ranges_lock;
static atomic_uint lost_pages;
static uintptr_t page_bytes;

static const struct range *find_range(uintptr_t address)
{
    for (const struct range *range = ranges; range; range = range->next) {
        size_t size = range->size;
        if (address - range->start < size)
            return range;
    }
    return NULL;
}

static void on_bus_error(int signal_number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    uintptr_t page = (uintptr_t)info->si_addr & -page_bytes;
    const struct range *range = info->si_code > 0 ? find_range(page) : NULL;
    if (range && mmap((void *)page, range->start + range->size - page, PROT_READ,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
        lost_pages++;
    } else {
        signal(SIGBUS, SIG_DFL);
        raise(SIGBUS);
    }
    errno = saved_errno;
}

static struct range *add_range(void *start, size_t size)
{
    g_mutex_lock(&ranges_lock);
    if (!ranges) {
        page_bytes = sysconf(_SC_PAGESIZE);
        struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
        sigaction(SIGBUS, &action, NULL);
    }
    struct range *range = unused_ranges;
    if (range) {
        unused_ranges = range->next_unused;
    } else {
        range = g_new0(struct range, 1);
        range->next = ranges;
        ranges = range;
    }
    range->start = (uintptr_t)start;
    range->size = size;
    g_mutex_unlock(&ranges_lock);
    return range;
}

static void unmap(void *data)
{
    struct range *range = data;
    munmap((void *)range->start, atomic_exchange(&range->size, 0));
    g_mutex_lock(&ranges_lock);
    range->next_unused = unused_ranges;
    unused_ranges = range;
    g_mutex_unlock(&ranges_lock);
}

GBytes *mapping_new(int fd, size_t size, GError **error)
{
    if (size == 0)
        return g_bytes_new_static("", 0);
    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (start == MAP_FAILED) {
        g_set_error(error, RECORDING_ERROR, 0, "cannot map it into memory: %s", g_strerror(errno));
        return NULL;
    }
    return g_bytes_new_with_free_func(start, size, unmap, add_range(start, size));
}

unsigned mapping_lost_pages(void)
{
    return lost_pages;
}

void mapping_release(GBytes *bytes)
{
    size_t size;
    uintptr_t start = (uintptr_t)g_bytes_get_data(bytes, &size);
    /* A small chunk may be on the heap, which must not be released. */
    if (size >= MAPPED_BYTES)
        madvise((void *)(start & -page_bytes), size, MADV_DONTNEED);
}

bool spool_write(struct spool *spool, const void *bytes, size_t size, GError **error)
{
    if (!spool->opened) {
        g_autofree char *path = NULL;
        spool->fd = g_file_open_tmp("jfrtui-XXXXXX", &path, error);
        if (spool->fd < 0) {
            g_prefix_error(error, "no temporary file (TMPDIR chooses the folder): ");
            return false;
        }
        spool->opened = true;
        unlink(path);
    }
    spool->size_bytes += size;
    if (spool->size_bytes > LIMIT_SPOOL_BYTES) {
        g_set_error(error, RECORDING_ERROR, 0, "over the limit of 64 GiB for a stream");
        return false;
    }
    for (const char *at = bytes; size > 0;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(spool->fd, at, size));
        if (written < 0) {
            g_set_error(error, RECORDING_ERROR, 0,
                        "cannot write a temporary file in %s (TMPDIR chooses the folder): %s",
                        g_get_tmp_dir(), g_strerror(errno));
            return false;
        }
        at += written;
        size -= written;
    }
    return true;
}

GBytes *spool_finish(struct spool *spool, GError **error)
{
    GBytes *bytes = mapping_new(spool->fd, spool->size_bytes, error);
    spool_discard(spool);
    return bytes;
}

void spool_discard(struct spool *spool)
{
    if (spool->opened)
        close(spool->fd);
    *spool = (struct spool){0};
}
