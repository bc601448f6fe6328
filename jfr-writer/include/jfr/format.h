/* The format's fixed numbers. Public so that code which reads JFR need not repeat them. */
#ifndef JFR_FORMAT_H
#define JFR_FORMAT_H

/* Offsets in a chunk's header, whose numbers are big-endian. */
enum {
    JFR_HEADER_SIZE = 8,
    JFR_HEADER_CHECKPOINT = 16,
    JFR_HEADER_METADATA = 24,
    JFR_HEADER_START_NS = 32,
    JFR_HEADER_DURATION_NS = 40,
    JFR_HEADER_START_TICKS = 48,
    JFR_HEADER_FREQUENCY = 56,
    JFR_HEADER_FLAGS = 67,
    JFR_HEADER_BYTES = 68,
};

enum { JFR_FLAG_VARINTS = 1, JFR_FLAG_LAST_CHUNK = 2 };

/* The type ids of the two events that the format itself defines. */
enum { JFR_METADATA_ID, JFR_CHECKPOINT_ID };

/* The first byte of a string. */
enum {
    JFR_TAG_NULL,
    JFR_TAG_EMPTY,
    JFR_TAG_POOLED,
    JFR_TAG_UTF8,
    JFR_TAG_UTF16,
    JFR_TAG_LATIN1,
};

#endif
