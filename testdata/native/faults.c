/* A preload library that makes one call go wrong in the program or library named by FAULT_IN.
 *
 *   FAULT=write:N   its Nth change to a file fails with EIO
 *   FAULT=full:N    that one, and all later ones that would lengthen a file, fail with ENOSPC
 *   FAULT=kill:N    the process is killed during that change, between two of its pages
 *   FAULT=alloc:N   its Nth allocation fails, counting the first few from each place in its code
 *
 * Prints "fault injected" on standard error if it came to that. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

enum { PAGE_BYTES = 4096 };

static const char *fault = "";
static const char *target;
static long victim;
static atomic_long calls;

__attribute__((constructor)) static void configure(void)
{
    const char *setting = getenv("FAULT");
    const char *colon = setting ? strchr(setting, ':') : NULL;
    target = getenv("FAULT_IN");
    if (colon && target) {
        fault = setting;
        victim = strtol(colon + 1, NULL, 10);
    }
}

static bool is(const char *kind)
{
    return strncmp(fault, kind, strlen(kind)) == 0;
}

static bool is_in_target(void *caller)
{
    struct dl_find_object object;
    if (!victim || _dl_find_object(caller, &object) != 0)
        return false;
    const char *name = object.dlfo_link_map->l_name;
    return strstr(*name ? name : program_invocation_name, target);
}

/* A loop's thousandth allocation fails as its tenth does. */
static bool is_repetition(void *caller)
{
    enum { PLACES = 1 << 20, COUNTED_FROM_ONE_PLACE = 10 };
    static atomic_int calls_from[PLACES];
    return ++calls_from[(uintptr_t)caller % PLACES] > COUNTED_FROM_ONE_PLACE;
}

static long count_call(void)
{
    long number = ++calls;
    static const char message[] = "fault injected\n";
    if (number == victim)
        syscall(SYS_write, STDERR_FILENO, message, sizeof message - 1);
    return number;
}

static bool allocation_fails(void *caller)
{
    if (!is("alloc") || !is_in_target(caller) || is_repetition(caller) || count_call() != victim)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return allocation_fails(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return allocation_fails(__builtin_return_address(0)) ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return allocation_fails(__builtin_return_address(0)) ? NULL : __libc_realloc(ptr, size);
}

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    if (allocation_fails(__builtin_return_address(0)))
        return MAP_FAILED;
    return (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
}

static void die_writing(int fd, const struct iovec *pieces, int count, off_t offset, size_t size)
{
    off_t stop = (offset + (off_t)size / 2) / PAGE_BYTES * PAGE_BYTES;
    for (int i = 0; i < count && offset < stop; offset += (off_t)pieces[i++].iov_len) {
        size_t length = pieces[i].iov_len;
        syscall(SYS_pwrite64, fd, pieces[i].iov_base,
                (off_t)length < stop - offset ? length : (size_t)(stop - offset), offset);
    }
    raise(SIGKILL);
}

static bool change_fails(void *caller, int fd, const struct iovec *pieces, int count, off_t offset)
{
    long number = !is("alloc") && is_in_target(caller) ? count_call() : 0;
    if (!number || number < victim)
        return false;
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += pieces[i].iov_len;
    if (is("kill"))
        die_writing(fd, pieces, count, offset, size);
    struct stat status;
    bool fails = is("full") ? fstat(fd, &status) == 0 && offset + (off_t)size > status.st_size
                            : number == victim;
    if (fails)
        errno = is("full") ? ENOSPC : EIO;
    return fails;
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    if (change_fails(__builtin_return_address(0), fd, &(struct iovec){(void *)buf, n}, 1, offset))
        return -1;
    return syscall(SYS_pwrite64, fd, buf, n, offset);
}

ssize_t pwritev(int fd, const struct iovec *iovec, int count, off_t offset)
{
    if (change_fails(__builtin_return_address(0), fd, iovec, count, offset))
        return -1;
    return syscall(SYS_pwritev, fd, iovec, count, offset, 0);
}

int ftruncate(int fd, off_t length)
{
    if (change_fails(__builtin_return_address(0), fd, NULL, 0, length))
        return -1;
    return (int)syscall(SYS_ftruncate, fd, length);
}
