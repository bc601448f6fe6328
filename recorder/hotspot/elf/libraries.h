/* The executable and the shared libraries that are mapped into this process. */
#ifndef HOTSPOT_ELF_LIBRARIES_H
#define HOTSPOT_ELF_LIBRARIES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Loads of different files, or at different addresses, over the life of the process. */
enum { LIBRARIES_MAX = 2048, LIBRARY_MARK_BYTES = 24, LIBRARY_BUILD_ID_BYTES = 32 };

/* Never freed or changed, so a pointer to one still names the library after it is unloaded. */
struct library {
    uintptr_t text_begin, text_end; /* spans the executable segments */
    uintptr_t begin, end;           /* spans all segments */
    uintptr_t bias;                 /* added to the addresses in its file */
    uintptr_t eh_frame_hdr;         /* 0 if it has none */
    const char *path;
    const char *name; /* the path's last part */

    /* What tells it from another library at the same address or under the same path. */
    uint8_t mark[LIBRARY_MARK_BYTES]; /* the first bytes of .eh_frame_hdr */
    uint8_t build_id[LIBRARY_BUILD_ID_BYTES];
    size_t build_id_bytes;
    size_t mark_offset, build_id_offset; /* in the file */

    atomic_bool loaded;
};

/* Learns of what has been loaded and unloaded. It takes the dynamic linker's lock, so it is not for
 * signal handlers, but costs only tens of nanoseconds when nothing has changed. */
void libraries_refresh(void);

/* The library whose code held `pc` at the last refresh and still does, or NULL. Safe in signal
 * handlers. Unless the library is known to stay loaded, as libjvm does, use fault_guard. */
const struct library *library_at(uintptr_t pc);

/* A short handle, from 1 to LIBRARIES_MAX. Safe in signal handlers. */
size_t library_number(const struct library *library);
const struct library *library_numbered(size_t number);

#endif
