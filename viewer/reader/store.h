/* The inside of a recording: its files, the bytes of its chunks and what was lost. */
#ifndef READER_STORE_H
#define READER_STORE_H

#include "reader/layout.h"
#include "reader/metadata.h"

#include <sys/stat.h>

/* Times are kept below this and durations below a quarter of it, so that sums cannot overflow. */
#define LATEST_NS (INT64_C(1) << 62)

struct input_file {
    char *path; /* for messages: "standard input" for that */
    GPtrArray *chunks;
    GHashTable *by_start; /* the last chunk with each start time */
    GArray *damage;       /* found on loading, and forgotten when loading again */
    struct stat status;   /* when last loaded */
    bool held, was_held;  /* locked by our agent, now and at the load before */
    bool live;            /* held, or unfinished in another way */
    bool ended;           /* its last chunk is marked as the process's last */
    int64_t newest_ns;    /* the start of its newest chunk, before this refresh */
    int64_t past_ns;      /* the same a refresh earlier: every chunk older has been seen complete */
    uint32_t generation;  /* counts its loads */
    bool is_pipe;         /* so it is read only once */
    bool listed;          /* met during this refresh */
};

struct stored_chunk {
    struct chunk_info info;
    struct header header;
    struct input_file *file;
    GBytes *bytes;       /* from the header on; NULL once it has left the file */
    bool cut;            /* shorter than its header says */
    uint32_t generation; /* of its file, when last met there */

    /* Known only when following, or in a live file. */
    struct stored_chunk *twin; /* an earlier one with the same start */
    struct outline outline;
    uint32_t seen_bytes;
};

struct recording {
    char **paths;
    char *name;
    bool follow;
    bool changed; /* during this refresh */
    GPtrArray *files;
    GHashTable *file_by_path;
    GPtrArray *chunks;
    struct stored_chunk *typeless; /* stands in if no chunk declares any event type */
    struct catalog catalog;
    struct symbols *symbols;
    unsigned lost_pages; /* mapping_lost_pages() at opening */

    GMutex lock;
    GArray *damage; /* found by reading chunks */
};

/* Where a loader found a chunk. */
struct found_chunk {
    struct header header;
    GBytes *bytes; /* borrowed */
    uint64_t file_offset;
    bool converted; /* from format 0.9 */
};

struct input_file *store_file(struct recording *recording, const char *path);

/* A load of a file is a begin, then a take or keep for each of its chunks, then an end, which
 * empties the chunks that were not met. */
void store_begin_load(struct input_file *file);
void store_take(struct recording *recording, struct input_file *file,
                const struct found_chunk *found);
void store_end_load(struct recording *recording, struct input_file *file);

/* The chunk that an earlier load found with this start, or NULL. */
struct stored_chunk *store_known(const struct input_file *file, const struct header *header);
void store_keep(struct stored_chunk *chunk);

/* Adds the typeless chunk if there is no other. */
void store_finish(struct recording *recording);

void store_init(struct recording *recording);
void store_clear(struct recording *recording);

#endif
