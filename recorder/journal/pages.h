/* Zeroed memory that costs nothing until it is touched. Safe in signal handlers. */
#ifndef JOURNAL_PAGES_H
#define JOURNAL_PAGES_H

#include <stddef.h>

/* NULL if it cannot be had. */
void *pages_map(size_t size);

/* For fresh pages that would be read before they are written. Each would fault twice, and the
 * second fault interrupts every processor. */
void pages_touch(void *begin, size_t size);

/* Gives back the whole pages within the range, which then read as zeros. */
void pages_release(void *begin, size_t size);

#endif
