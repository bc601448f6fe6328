#include "frame.h"

#include <endian.h>
#include <errno.h>
#include <lz4frame.h>
#include <string.h>

static int replace(struct jfrw_buffer *buffer, struct jfrw_buffer *result, int err)
{
    jfrw_buffer_free(err ? result : buffer);
    if (!err)
        *buffer = *result;
    return err;
}

int jfrw_frame_compress(struct jfrw_buffer *buffer)
{
    /* JMC refuses linked blocks, which are liblz4's default. */
    const LZ4F_preferences_t preferences = {
        .frameInfo = {.blockSizeID = LZ4F_max256KB, .blockMode = LZ4F_blockIndependent},
    };
    struct jfrw_buffer frame = {0};
    if (!jfrw_buffer_reserve(&frame, LZ4F_compressFrameBound(buffer->size, &preferences)))
        return -ENOMEM;
    frame.size =
        LZ4F_compressFrame(frame.data, frame.capacity, buffer->data, buffer->size, &preferences);
    return replace(buffer, &frame, LZ4F_isError(frame.size) ? -ENOMEM : 0);
}

int jfrw_frame_decompress(struct jfrw_buffer *buffer)
{
    LZ4F_dctx *context;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)))
        return -ENOMEM;
    struct jfrw_buffer plain = {0};
    int err = 0;
    for (size_t at = 0, wanted = 1; wanted && !err;) {
        uint8_t *out = jfrw_buffer_reserve(&plain, buffer->size);
        if (!out) {
            err = -ENOMEM;
            break;
        }
        size_t produced = plain.capacity - plain.size;
        size_t consumed = buffer->size - at;
        errno = 0; /* the shared library does not export the codes of its errors */
        wanted = LZ4F_decompress(context, out, &produced, buffer->data + at, &consumed, NULL);
        if (LZ4F_isError(wanted) || produced + consumed == 0)
            err = errno == ENOMEM ? -ENOMEM : -EIO;
        plain.size += produced;
        at += consumed;
    }
    LZ4F_freeDecompressionContext(context);
    return replace(buffer, &plain, err);
}

void jfrw_frame_put_skip(uint8_t *out, int64_t size)
{
    const uint32_t words[] = {htole32(0x184D2A50), htole32(size - JFRW_SKIP_BYTES)};
    memcpy(out, words, sizeof words);
}
