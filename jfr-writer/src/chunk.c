#include "chunk.h"

#include "metadata.h"

#include <jfr/format.h>

#include <endian.h>
#include <errno.h>
#include <string.h>

static void put_long(uint8_t *out, int64_t value)
{
    uint64_t big_endian = htobe64(value);
    memcpy(out, &big_endian, sizeof big_endian);
}

void jfrw_header_put(uint8_t *out, const struct jfrw_header *header)
{
    /* Version 2.1. The state stays 0, "finished": JDK 21 and later refuse any other. */
    static const uint8_t fixed[JFR_HEADER_BYTES] = {'F', 'L', 'R', 0, 0, 2, 0, 1};
    memcpy(out, fixed, sizeof fixed);
    put_long(out + JFR_HEADER_SIZE, header->size);
    put_long(out + JFR_HEADER_CHECKPOINT, header->checkpoint);
    put_long(out + JFR_HEADER_METADATA, header->metadata);
    put_long(out + JFR_HEADER_START_NS, header->start_ns);
    put_long(out + JFR_HEADER_DURATION_NS, header->duration_ns);
    put_long(out + JFR_HEADER_START_TICKS, header->start_ticks);
    put_long(out + JFR_HEADER_FREQUENCY, header->ticks_per_second);
    out[JFR_HEADER_FLAGS] = JFR_FLAG_VARINTS | (header->last ? JFR_FLAG_LAST_CHUNK : 0);
}

void jfrw_pad_put(uint8_t *out, int64_t size)
{
    /* The size always takes four bytes, so that it can change in place. */
    const uint8_t pad[JFRW_PAD_BYTES] = {
        size | 0x80, size >> 7 | 0x80, size >> 14 | 0x80, size >> 21, JFR_CHECKPOINT_ID,
    };
    memcpy(out, pad, sizeof pad);
}

int jfrw_blank_init(struct jfrw_blank *blank, const struct jfrw_header *first,
                    int64_t gmt_offset_ms)
{
    struct jfrw_catalog no_types = {0};
    struct jfrw_buffer events = {0};
    blank->header = *first;
    blank->header.metadata = JFR_HEADER_BYTES;
    jfrw_metadata_append(&no_types, first->start_ticks, gmt_offset_ms, &events);
    blank->header.checkpoint = JFR_HEADER_BYTES + (int64_t)events.size;
    jfrw_catalog_checkpoint(&no_types, first->start_ticks, 0, &events);

    blank->size = JFR_HEADER_BYTES + events.size + JFRW_PAD_BYTES;
    bool failed = events.failed || blank->size > sizeof blank->bytes;
    if (!failed)
        memcpy(blank->bytes + JFR_HEADER_BYTES, events.data, events.size);
    jfrw_buffer_free(&events);
    return failed ? -ENOMEM : 0;
}

void jfrw_blank_span(struct jfrw_blank *blank, int64_t size)
{
    size_t pad = blank->size - JFRW_PAD_BYTES;
    blank->header.size = size;
    jfrw_header_put(blank->bytes, &blank->header);
    jfrw_pad_put(blank->bytes + pad, size - (int64_t)pad);
}
