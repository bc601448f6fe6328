/* The recording on disk: its name, its size bound, and what survives of dropped chunks. */
#ifndef JOURNAL_FILE_RECORDING_FILE_H
#define JOURNAL_FILE_RECORDING_FILE_H

#include <jfr/writer.h>

/* Used by one thread at a time. Functions returning int give 0 or a negative errno. After a
 * failure the file keeps what was flushed, and all later calls give that same error. */
struct recording_file;

/* The caller's keys stay below this. Larger ones belong to the summary of dropped chunks. */
#define RECORDING_FILE_KEY_LIMIT (UINT64_C(1) << 48)

/* Creates the file that `pattern` names, where %p is the process id and %t the time. A name ending
 * in .lz4 is compressed. `max_bytes` is 0 or at least JFR_SMALLEST_BOUND_BYTES. */
int recording_file_open(const char *pattern, uint64_t max_bytes, const struct jfr_clock *clock,
                        struct recording_file **out);

/* The absolute path. It may differ from the pattern's, if another JVM is writing there. */
const char *recording_file_path(const struct recording_file *file);

/* Needed for each event type. Declare jfrtui.ExceptionCount, jfrtui.Gap and jfrtui.Notice even if
 * no probe writes them: they are found by name, to summarize dropped chunks and to report a full
 * disk. Strings inside constants must be inline. */
int recording_file_declare(struct recording_file *file, const struct jfr_type *type);

int recording_file_add_constant(struct recording_file *file, const struct jfr_type *type,
                                uint64_t key, const uint8_t *fields, size_t size);

/* Whole events from jfr_encode_event, back to back. */
int recording_file_add_events(struct recording_file *file, const uint8_t *events, size_t size);

/* Makes all that was added survive a kill, so the constants that it uses must be there too. */
int recording_file_flush(struct recording_file *file, int64_t now_ticks);

/* To keep the bound, add less than an eighth of it between this turning true and rotating. */
bool recording_file_wants_rotation(const struct recording_file *file);

/* Flushes, and starts a chunk without constants. */
int recording_file_rotate(struct recording_file *file, int64_t now_ticks);

/* Flushes, finishes the file and frees `file`, also after a failure. */
int recording_file_close(struct recording_file *file, int64_t now_ticks);

#endif
