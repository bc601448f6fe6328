#include "reader/input/split.h"

#include "reader/damage.h"
#include "reader/legacy/convert.h"
#include "reader/limits.h"

#include <inttypes.h>

enum { HEADER_RETRIES = 5, HEADER_RETRY_US = 1000 };

struct splitter {
    struct recording *recording;
    struct input_file *file;
    GBytes *bytes;
    const uint8_t *data;
    size_t size;
    uint64_t base_offset;
    int retries_left;
    bool unfinished; /* the last chunk met */
};

static bool has_magic(const struct splitter *splitter, size_t offset)
{
    return memcmp(splitter->data + offset, CHUNK_MAGIC,
                  MIN(splitter->size - offset, sizeof CHUNK_MAGIC)) == 0;
}

/* The JDK puts copies of the header into checkpoints, so a chunk is known by its metadata too. */
static bool is_chunk_start(const uint8_t *at, const uint8_t *end)
{
    struct header header;
    struct record record;
    return header_read(at, end - at, &header) && header.metadata_offset >= JFR_HEADER_BYTES &&
           header.metadata_offset < MIN(header.size_bytes, (uint64_t)(end - at)) &&
           record_read(at + header.metadata_offset, end, &record) == RECORD_WHOLE &&
           record.type_id == JFR_METADATA_ID &&
           record.size_bytes <= header.size_bytes - header.metadata_offset &&
           record.size_bytes > JFR_HEADER_BYTES;
}

/* The next chunk after `offset`, or the end. */
static size_t search_chunk(const struct splitter *splitter, size_t offset)
{
    const uint8_t *end = splitter->data + splitter->size;
    const uint8_t *at = splitter->data + offset;
    do
        at = memmem(at + 1, end - at - 1, CHUNK_MAGIC, sizeof CHUNK_MAGIC);
    while (at && !is_chunk_start(at, end));
    return at ? (size_t)(at - splitter->data) : splitter->size;
}

static size_t skip_junk(struct splitter *splitter, size_t offset)
{
    size_t next = search_chunk(splitter, offset), size = next - offset;
    uint64_t place = splitter->base_offset + offset;
    struct header header;
    if (has_magic(splitter, offset) && size < JFR_HEADER_BYTES) {
        damage_note_file(splitter->file, place,
                         "the chunk is cut short inside its header, after %zu of 68 bytes", size);
    } else if (has_magic(splitter, offset) &&
               !header_read(splitter->data + offset, size, &header)) {
        damage_note_file(splitter->file, place,
                         "the chunk has format version %d.%d; jfrtui reads 0.9, 1 and 2",
                         header.major, header.minor);
    } else if (splitter->unfinished) {
        /* A running JVM has always written past its last flush. */
        if (!splitter->recording->follow)
            damage_note_file(splitter->file, place,
                             "%zu bytes that the JVM wrote after its last flush are lost", size);
    } else {
        damage_note_file(splitter->file, place, "%zu bytes that are no chunk are skipped", size);
    }
    return next;
}

static void take_chunk(struct splitter *splitter, const struct header *header, size_t offset,
                       size_t size)
{
    struct input_file *file = splitter->file;
    uint64_t place = splitter->base_offset + offset;
    if (header->metadata_offset == 0) {
        if (!splitter->recording->follow)
            damage_note_file(file, place,
                             "the chunk was never finished and has no metadata, so its %zu bytes "
                             "are lost",
                             size);
        splitter->unfinished = true;
        return;
    }
    if (size < header->size_bytes)
        damage_note_file(file, place + size,
                         "the chunk is cut short, after %zu of %" PRIu64 " bytes", size,
                         header->size_bytes);
    if (size > LIMIT_CHUNK_BYTES || header->clock.ticks_per_second <= 0) {
        damage_note_file(file, place, "the chunk is skipped: %s",
                         size > LIMIT_CHUNK_BYTES ? "it is over the limit of 4 GiB"
                                                  : "its clock has no frequency");
        return;
    }
    struct stored_chunk *known = store_known(file, header);
    if (known && !file->held && !file->was_held && known->info.size_bytes == size &&
        header_equal(&known->header, header)) {
        store_keep(known);
        return;
    }
    g_autoptr(GBytes) bytes = g_bytes_new_from_bytes(splitter->bytes, offset, size);
    store_take(splitter->recording, file, &(struct found_chunk){*header, bytes, place});
}

static size_t take_legacy_chunk(const struct splitter *splitter, size_t offset, size_t claimed)
{
    size_t size = MIN(claimed, splitter->size - offset);
    uint64_t place = splitter->base_offset + offset;
    if (size < claimed)
        damage_note_file(splitter->file, place + size, "the chunk is cut short");
    g_autoptr(GBytes) bytes = legacy_convert(splitter->data + offset, size, splitter->file, place);
    struct found_chunk found = {.bytes = bytes, .file_offset = place, .converted = true};
    if (bytes && header_read(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &found.header))
        store_take(splitter->recording, splitter->file, &found);
    return offset + size;
}

static size_t split_one(struct splitter *splitter, size_t offset)
{
    size_t left = splitter->size - offset;
    size_t legacy_size = legacy_chunk_size(splitter->data + offset, left);
    if (legacy_size)
        return take_legacy_chunk(splitter, offset, legacy_size);
    struct header header;
    if (!header_read(splitter->data + offset, left, &header))
        return skip_junk(splitter, offset);
    if (header.state == CHUNK_HEADER_IN_FLUX && splitter->retries_left-- > 0) {
        g_usleep(HEADER_RETRY_US);
        return offset;
    }

    /* A chunk that does not end where another starts may have been cut, and another appended. */
    bool sized = header.size_bytes >= JFR_HEADER_BYTES && header.size_bytes <= left;
    size_t size = sized ? header.size_bytes : left;
    if (!sized || !has_magic(splitter, offset + size))
        size = MIN(size, search_chunk(splitter, offset + JFR_HEADER_BYTES - 1) - offset);

    splitter->unfinished = header.state != CHUNK_FINISHED;
    splitter->file->ended = header.flags & JFR_FLAG_LAST_CHUNK;
    take_chunk(splitter, &header, offset, size);
    return offset + size;
}

bool split_chunks(struct recording *recording, struct input_file *file, GBytes *bytes,
                  uint64_t base_offset)
{
    struct splitter splitter = {recording, file, bytes, .base_offset = base_offset,
                                .retries_left = HEADER_RETRIES};
    splitter.data = g_bytes_get_data(bytes, &splitter.size);
    for (size_t offset = 0; offset < splitter.size;)
        offset = split_one(&splitter, offset);
    return splitter.unfinished;
}
