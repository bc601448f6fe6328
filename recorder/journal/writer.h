/* The one thread that moves the journal's contents to the file. */
#ifndef JOURNAL_WRITER_H
#define JOURNAL_WRITER_H

#include <stdbool.h>
#include <stdint.h>

struct writer_plan {
    const char *file;
    uint64_t max_bytes;
    int64_t duration_ns; /* 0 for no end */
    bool from_launch;    /* the first chunk starts with the process */

    /* These run on the writer thread. `tick` comes before a flush, every 20 to 400 ms. `finish`
     * asks for writer_close, from another thread, when the time is up or after `failed`. */
    void (*tick)(int64_t now);
    void (*finish)(void);
    void (*failed)(const char *path, int error);
};

/* Creates the file and opens the journal. Gives 0 or a negative errno. */
int writer_open(const struct writer_plan *plan);

/* The file's absolute path, while it is open. */
const char *writer_path(void);

/* Waits, though not for ever, until what has been recorded so far is in the file. */
void writer_sync(void);

/* Closes the journal, writes what is left and closes the file. */
void writer_close(void);

#endif
