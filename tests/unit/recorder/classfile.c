/* The expected bytes are worked out from the JVM specification. */
#include "classfile/method.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { ICONST_0 = 3, POP = 87, GOTO = 167, ATHROW = 191, CODE_OFFSET = 8 };

static const struct method_edit marks = {
    .prologue = {{ICONST_0, POP}, 2},
    .before_return = {{OP_DUP, POP}, 2},
    .after_catch = {{OP_SWAP, OP_SWAP}, 2},
};

static struct output edit(const uint8_t *code, size_t size, struct input handlers)
{
    static const uint8_t no_attributes[2];
    const struct method method = {
        .code = {code, size}, .handlers = handlers, .attributes = {no_attributes, 2}};
    struct output output = {0};
    struct layout layout;
    method_write_code(&method, &marks, &layout, &output);
    layout_free(&layout);
    return output;
}

static void expect_bytes(struct output output, const uint8_t *expected, size_t size)
{
    cr_assert(!output.failed && output.size >= CODE_OFFSET + size);
    cr_expect_arr_eq(output.bytes + CODE_OFFSET, expected, size);
    free(output.bytes);
}

/* clang-format off */
Test(classfile, a_loop_to_the_start_skips_the_prologue_and_a_jump_to_a_return_does_not_skip_its_code)
{
    const uint8_t code[] = {OP_IFEQ, 0, 7,  OP_RETURN,  GOTO, 0xff, 0xfc,  OP_RETURN};
    const uint8_t expected[] = {
        ICONST_0, POP, 0, 0,
        OP_IFEQ, 0, 11,
        OP_DUP, POP, 0, 0, OP_RETURN,
        GOTO, 0xff, 0xf8,
        OP_DUP, POP, 0, 0, OP_RETURN,
    };
    expect_bytes(edit(code, sizeof code, (struct input){0}), expected, sizeof expected);
}

Test(classfile, a_switch_keeps_its_padding_and_keys)
{
    const uint8_t code[] = {
        ICONST_0, OP_LOOKUPSWITCH, 0, 0,  0, 0, 0, 20,  0, 0, 0, 1,  0, 0, 0, 77,  0, 0, 0, 19,
        OP_RETURN, OP_RETURN,
    };
    const uint8_t expected[] = {
        ICONST_0, POP, 0, 0,
        ICONST_0, OP_LOOKUPSWITCH, 0, 0,  0, 0, 0, 24,  0, 0, 0, 1,  0, 0, 0, 77,  0, 0, 0, 19,
    };
    expect_bytes(edit(code, sizeof code, (struct input){0}), expected, sizeof expected);
}

Test(classfile, code_after_a_catch_stays_out_of_a_handler_that_covers_itself)
{
    const uint8_t code[] = {ATHROW,  OP_ASTORE_0, ATHROW,  OP_ASTORE_0, ATHROW};
    const uint8_t handlers[] = {0, 0, 0, 2, 0, 1, 0, 0,  0, 3, 0, 5, 0, 3, 0, 0};
    const uint8_t expected[] = {
        ICONST_0, POP, 0, 0,
        ATHROW,  OP_ASTORE_0, OP_SWAP, OP_SWAP, 0, 0, ATHROW,  OP_ASTORE_0, ATHROW,
        0, 2,  0, 4, 0, 6, 0, 5, 0, 0,  0, 11, 0, 13, 0, 11, 0, 0,
    };
    expect_bytes(edit(code, sizeof code, (struct input){handlers, sizeof handlers}), expected,
                 sizeof expected);
}
/* clang-format on */

Test(classfile, a_branch_that_would_outgrow_its_two_bytes_is_refused)
{
    static uint8_t code[INT16_MAX + 1] = {GOTO, 0x7f, 0xff};
    code[INT16_MAX] = OP_RETURN;
    struct output fits = edit(code, sizeof code, (struct input){0});
    code[3] = OP_RETURN;
    struct output too_far = edit(code, sizeof code, (struct input){0});

    cr_expect(!fits.failed);
    cr_expect(too_far.failed);
    free(fits.bytes);
    free(too_far.bytes);
}
