#include "probes/exceptions/message.h"

#include "hash.h"

#include <stdatomic.h>

enum { ELLIPSIS = 0x2026, REPLACEMENT = 0xfffd };
enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10 };

/* Recent messages, lossily. Those that hold an id or a time never repeat, and would fill the
 * journal's tables if they were pooled at first sight. */
static _Atomic uint32_t sightings[1 << 14];

void message_read(struct message *message, JNIEnv *jni, jstring string, jint length)
{
    message->length = !string ? -1 : length < MESSAGE_CHARS ? length : MESSAGE_CHARS;
    if (message->length > 0)
        (*jni)->GetStringRegion(jni, string, 0, message->length, message->chars);
    if (length > MESSAGE_CHARS)
        message->chars[MESSAGE_CHARS - 1] = ELLIPSIS;
    size_t bytes = message->length > 0 ? message->length * sizeof(jchar) : 0;
    message->hash = bytes ? hash_bytes(message->chars, bytes, (uintptr_t)sightings) : 0;
}

static bool is_half(uint32_t unit, uint32_t half)
{
    return unit >> SURROGATE_BITS == half >> SURROGATE_BITS;
}

static char *put_utf8(char *out, uint32_t point)
{
    int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (char)(following ? 0xff80U >> following | point >> 6 * following : point);
    while (following-- > 0)
        *out++ = (char)(0x80 | (point >> 6 * following & 0x3f));
    return out;
}

static struct jfr_value message_text(struct message *message)
{
    if (message->length < 0)
        return (struct jfr_value){0};
    char *out = message->utf8;
    for (const jchar *in = message->chars, *end = in + message->length; in < end;) {
        uint32_t point = *in++;
        if (point < 0x80) {
            *out++ = (char)point;
            continue;
        }
        if (is_half(point, HIGH_SURROGATE) && in < end && is_half(*in, LOW_SURROGATE))
            point =
                0x10000 + ((point - HIGH_SURROGATE) << SURROGATE_BITS) + (*in++ - LOW_SURROGATE);
        else if (is_half(point, HIGH_SURROGATE) || is_half(point, LOW_SURROGATE))
            point = REPLACEMENT;
        out = put_utf8(out, point);
    }
    return (struct jfr_value){.length = out - message->utf8, .text = message->utf8};
}

static bool was_seen(uint64_t hash)
{
    _Atomic uint32_t *slot = &sightings[hash % (sizeof sightings / sizeof *sightings)];
    uint32_t mark = hash >> 32;
    if (atomic_load_explicit(slot, memory_order_relaxed) == mark)
        return true;
    atomic_store_explicit(slot, mark, memory_order_relaxed);
    return false;
}

struct jfr_value message_value(struct lane *lane, struct message *message)
{
    if (message->length <= 0)
        return message_text(message);
    uint64_t hash = message->hash;
    uint64_t key = journal_recall(lane, hash);
    if (key)
        return (struct jfr_value){.key = key};

    struct jfr_value text = message_text(message);
    /* Two messages that take turns in one slot would never be seen twice, so there are two. */
    if (was_seen(hash) || was_seen(hash_word(hash, 0)))
        key = journal_remember(lane, hash, journal_new_constant(lane, &jfr_string, &text));
    return key ? (struct jfr_value){.key = key} : text;
}
