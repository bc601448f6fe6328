#include "reader/input/live.h"

#include "reader/damage.h"
#include "reader/input/mapping.h"
#include "reader/limits.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

enum { PAD_SIZE_BYTES = 4, COPY_ATTEMPTS = 8 };

bool live_is_held(int fd)
{
    if (flock(fd, LOCK_SH | LOCK_NB) != 0)
        return errno == EWOULDBLOCK;
    flock(fd, LOCK_UN);
    return false;
}

static bool read_exactly(int fd, void *out, size_t size, uint64_t offset)
{
    return TEMP_FAILURE_RETRY(pread(fd, out, size, offset)) == (ssize_t)size;
}

static bool read_header(int fd, uint64_t offset, struct header *header)
{
    uint8_t bytes[JFR_HEADER_BYTES];
    return read_exactly(fd, bytes, sizeof bytes, offset) &&
           header_read(bytes, sizeof bytes, header) && header->size_bytes >= JFR_HEADER_BYTES &&
           header->size_bytes <= LIMIT_CHUNK_BYTES && header->clock.ticks_per_second > 0;
}

/* A flush changes the header first, and the size of the chunk's last record after that. */
static bool is_unchanged(int fd, uint64_t offset, const struct header *header,
                         const struct stored_chunk *known)
{
    if (!known->bytes || !header_equal(header, &known->header))
        return false;
    const uint8_t *old = g_bytes_get_data(known->bytes, NULL);
    uint32_t last = known->outline.last_record;
    uint8_t now[PAD_SIZE_BYTES];
    size_t size = MIN(sizeof now, known->info.size_bytes - last);
    return read_exactly(fd, now, size, offset + last) && memcmp(now, old + last, size) == 0;
}

/* NULL without an error if the file is too short. */
static GBytes *copy_bytes(int fd, uint64_t offset, size_t size, GError **error)
{
    g_autofree uint8_t *block = g_malloc(MIN(size, MAPPED_BYTES));
    if (size < MAPPED_BYTES)
        return read_exactly(fd, block, size, offset)
                   ? g_bytes_new_take(g_steal_pointer(&block), size)
                   : NULL;
    struct spool spool = {0};
    while (spool.size_bytes < size) {
        size_t part = MIN(size - spool.size_bytes, MAPPED_BYTES);
        if (!read_exactly(fd, block, part, offset + spool.size_bytes) ||
            !spool_write(&spool, block, part, error)) {
            spool_discard(&spool);
            return NULL;
        }
    }
    return spool_finish(&spool, error);
}

/* Returns the chunk's size, or 0 if no sound copy was had. */
static uint64_t load_chunk(struct recording *recording, struct input_file *file, int fd,
                           uint64_t offset, GError **error)
{
    struct header header, after;
    if (!read_header(fd, offset, &header))
        return 0;
    struct stored_chunk *known = store_known(file, &header);
    if (known && is_unchanged(fd, offset, &header, known)) {
        store_keep(known);
        return header.size_bytes;
    }
    g_autoptr(GBytes) bytes = copy_bytes(fd, offset, header.size_bytes, error);
    if (!bytes || !read_header(fd, offset, &after) || !header_equal(&header, &after) ||
        !outline_read(g_bytes_get_data(bytes, NULL), header.size_bytes, NULL).whole)
        return 0;
    store_take(recording, file, &(struct found_chunk){header, bytes, offset});
    return header.size_bytes;
}

bool live_load(struct recording *recording, struct input_file *file, int fd, GError **error)
{
    uint64_t offset = 0;
    for (uint8_t byte; read_exactly(fd, &byte, 1, offset);) {
        uint64_t size = 0;
        for (int i = 0; i < COPY_ATTEMPTS && size == 0 && !*error; i++)
            size = load_chunk(recording, file, fd, offset, error);
        if (size == 0) {
            damage_note_file(file, offset, "no whole chunk could be read here from the live file");
            break;
        }
        offset += size;
    }
    return !*error;
}
