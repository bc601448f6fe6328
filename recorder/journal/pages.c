#include "journal/pages.h"

#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>

void *pages_map(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    /* Where huge pages are the default, each byte touched would cost 2 MB. */
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

void pages_touch(void *begin, size_t size)
{
    for (size_t at = 0, page = getauxval(AT_PAGESZ); at < size; at += page)
        ((volatile char *)begin)[at] = 0;
}

void pages_release(void *begin, size_t size)
{
    uintptr_t mask = getauxval(AT_PAGESZ) - 1;
    uintptr_t first = ((uintptr_t)begin + mask) & ~mask, end = ((uintptr_t)begin + size) & ~mask;
    if (first < end)
        madvise((void *)first, end - first, MADV_DONTNEED);
}
