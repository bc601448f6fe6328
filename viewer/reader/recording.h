/* Any JFR input as one list of chunks: files, folders or standard input, compressed or not, whole
 * or damaged. Format 0.9 is converted on opening, so its chunks look like any others.
 *
 * Every function may be called from several threads at once, unless it says otherwise. */
#ifndef READER_RECORDING_H
#define READER_RECORDING_H

#include "reader/schema.h"

#include <stdatomic.h>

struct recording;

/* Shared between long work and whoever watches it. All zeros is a valid start. */
struct progress {
    atomic_bool cancelled; /* set by the watcher: the work then ends within a few events */
    _Atomic uint64_t done_bytes;
    _Atomic uint64_t total_bytes; /* 0 while unknown */
};

/* Time = start_ns + (ticks - start_ticks) / ticks_per_second. */
struct clock {
    int64_t start_ns; /* since the epoch, as are all times in the reader */
    int64_t start_ticks;
    int64_t ticks_per_second;
};

struct chunk_info {
    const char *path;     /* of the file that holds it */
    uint64_t file_offset; /* after decompression */
    uint64_t size_bytes;
    uint16_t major, minor; /* of the original: 0.9, 1.0, 2.0 or 2.1 */
    struct clock clock;
    int64_t start_ns;
    int64_t duration_ns;
    const struct schema *schema;
};

#define RECORDING_ERROR (recording_error_quark())
GQuark recording_error_quark(void);

/* `paths` ends in NULL; "-" is standard input. With `follow`, recording_refresh may be used.
 * `progress` may be NULL. Fails, with a message that names the path and the cause, if an input
 * cannot be opened or no chunk at all can be read. */
struct recording *recording_open(const char *const *paths, bool follow, struct progress *progress,
                                 GError **error);

/* Accepts NULL. All its chunks must be closed. */
void recording_close(struct recording *recording);

/* The first input's base name, for titles. */
const char *recording_name(const struct recording *recording);

/* Chunks are in the order of the input, which need not be that of time. */
size_t recording_chunk_count(const struct recording *recording);
const struct chunk_info *recording_chunk(const struct recording *recording, size_t index);

/* From the chunk headers. Events may lie outside this range. */
int64_t recording_start_ns(const struct recording *recording);
int64_t recording_end_ns(const struct recording *recording);

size_t recording_schema_count(const struct recording *recording);
const struct schema *recording_schema(const struct recording *recording, size_t index);

/* One declaration of each event type's name, whether it has events or not. Another chunk's may
 * have other fields, so take fields from the chunk's own schema. */
size_t recording_event_type_count(const struct recording *recording);
const struct type *recording_event_type(const struct recording *recording, size_t event_index);
const struct type *recording_find_event_type(const struct recording *recording, const char *name);

/* What was lost so far, one sentence each with the file and offset; empty for a whole recording.
 * Damage inside a chunk is found by reading it, so ask after a scan. Free with g_strfreev. */
char **recording_damage(const struct recording *recording);

/* Takes in what has been written since opening or the last call, and returns whether there was
 * anything. Nothing else may use the recording meanwhile, and no chunk may be open. Chunk indexes,
 * event references, types and symbols stay valid; a chunk that left the file becomes empty. */
bool recording_refresh(struct recording *recording);

/* Whether an input was still being written at the last refresh. */
bool recording_is_live(const struct recording *recording);

#endif
