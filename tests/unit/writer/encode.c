#include <jfr/encode.h>

#include <criterion/criterion.h>
#include <criterion/new/assert.h>
#include <string.h>

static uint8_t bytes[20000];

#define EXPECT_BYTES(end, ...)                                           \
    do {                                                                 \
        uint8_t expected[] = {__VA_ARGS__};                              \
        cr_assert(eq(sz, (size_t)((end)-bytes), sizeof expected));       \
        cr_expect(eq(int, memcmp(bytes, expected, sizeof expected), 0)); \
    } while (0)

static uint8_t *encode(const struct jfr_type *type, struct jfr_value value)
{
    return jfr_encode_fields(bytes, bytes + sizeof bytes, type, &value);
}

static const struct jfr_type point = {32, "Point", JFR_STRUCT,
                                      JFR_FIELDS({"x", &jfr_int}, {"label", &jfr_string})};
static const struct jfr_type path = {
    33, "Path", JFR_STRUCT,
    JFR_FIELDS({"origin", &point, .pooled = true}, {"points", &point, .array = true})};
static const struct jfr_type note = {200, "Note", JFR_EVENT,
                                     JFR_FIELDS({"startTime", &jfr_long}, {"text", &jfr_string})};

Test(encode, varints_carry_seven_bits_a_byte_and_eight_in_the_ninth)
{
    EXPECT_BYTES(jfr_put_varint(bytes, 127), 0x7f);
    EXPECT_BYTES(jfr_put_varint(bytes, 300), 0xac, 0x02);
    EXPECT_BYTES(jfr_put_varint(bytes, UINT64_C(1) << 56), 128, 128, 128, 128, 128, 128, 128, 128,
                 1);
    EXPECT_BYTES(jfr_put_varint(bytes, UINT64_MAX), 255, 255, 255, 255, 255, 255, 255, 255, 255);
}

Test(encode, negative_numbers_take_only_their_declared_width)
{
    EXPECT_BYTES(encode(&jfr_int, (struct jfr_value){.integer = -1}), 255, 255, 255, 255, 0x0f);
    EXPECT_BYTES(encode(&jfr_short, (struct jfr_value){.integer = -1}), 255, 255, 0x03);
    EXPECT_BYTES(encode(&jfr_byte, (struct jfr_value){.integer = -1}), 255);
    EXPECT_BYTES(encode(&jfr_boolean, (struct jfr_value){.integer = 256}), 1);
}

Test(encode, reals_are_big_endian)
{
    EXPECT_BYTES(encode(&jfr_float, (struct jfr_value){.real = 1.5}), 0x3f, 0xc0, 0, 0);
    EXPECT_BYTES(encode(&jfr_double, (struct jfr_value){.real = -2}), 0xc0, 0, 0, 0, 0, 0, 0, 0);
}

Test(encode, strings_are_null_empty_pooled_or_utf8)
{
    EXPECT_BYTES(encode(&jfr_string, (struct jfr_value){0}), 0);
    EXPECT_BYTES(encode(&jfr_string, (struct jfr_value){.text = ""}), 1);
    EXPECT_BYTES(encode(&jfr_string, (struct jfr_value){.key = 9}), 2, 9);
    EXPECT_BYTES(encode(&jfr_string, (struct jfr_value){.text = "a\0b", .length = 3}), 3, 3, 'a', 0,
                 'b');
}

Test(encode, an_array_is_its_length_and_elements_also_when_written_in_parts)
{
    const struct jfr_value first[] = {{.integer = 5}, {.text = "p", .length = 1}};
    const struct jfr_value points[] = {{.items = first}, {.items = NULL}};
    const struct jfr_value values[] = {{.key = 7}, {.length = 2, .items = points}};
    uint8_t *end = bytes + sizeof bytes;
    EXPECT_BYTES(jfr_encode_fields(bytes, end, &path, values), 7, 2, 5, 3, 1, 'p', 0, 0);
    EXPECT_BYTES(jfr_encode_head(bytes, end, &path, values), 7, 2);
}

Test(encode, an_events_size_counts_itself_at_every_length)
{
    static char text[17000];
    memset(text, 'x', sizeof text);
    for (size_t length = 1; length < sizeof text; length += length % 16300 < 200 ? 1 : 50) {
        const struct jfr_value values[] = {{.integer = 1}, {.text = text, .length = length}};
        uint8_t *end = jfr_encode_event(bytes, bytes + sizeof bytes, &note, values);
        size_t size = 0;
        size_t at = 0;
        do
            size |= (size_t)(bytes[at] & 0x7f) << (7 * at);
        while (bytes[at++] & 0x80);
        cr_assert(eq(sz, size, (size_t)(end - bytes)));
        cr_assert(eq(int, memcmp(bytes + at, "\xc8\x01\x01\x03", 4), 0));
        cr_assert(eq(int, memcmp(end - length, text, length), 0));
    }
}

Test(encode, nothing_is_written_past_the_end)
{
    static const char text[130] = {0};
    const struct jfr_value values[] = {{.integer = -1}, {.text = text, .length = sizeof text}};
    const size_t needed = 2 + 2 + 9 + 3 + sizeof text;
    for (size_t room = 0; room <= needed; room++) {
        memset(bytes, 0xee, needed + 1);
        uint8_t *end = jfr_encode_event(bytes, bytes + room, &note, values);
        cr_assert(eq(ptr, end, room == needed ? bytes + needed : NULL));
        for (size_t i = room; i <= needed; i++)
            cr_assert(eq(u8, bytes[i], 0xee));
    }
}
