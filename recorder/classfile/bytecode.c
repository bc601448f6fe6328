#include "classfile/bytecode.h"

/* By opcode, sixteen to a row; 0 where the length varies. JVMS 6.5. */
static const char lengths[] = "1111111111111111"
                              "2323322222111111"
                              "1111111111111111"
                              "1111112222211111"
                              "1111111111111111"
                              "1111111111111111"
                              "1111111111111111"
                              "1111111111111111"
                              "1111311111111111"
                              "1111111113333333"
                              "3333333332001111"
                              "1133333335532311"
                              "3311043355";

static int64_t switch_length(struct input operands, enum opcode opcode, size_t bci)
{
    int64_t head = 1 + (3 - (int64_t)bci % 4) + 4; /* opcode, padding, default */
    input_take(&operands, head - 1);
    int64_t first = (int32_t)input_number(&operands, 4);
    if (opcode == OP_LOOKUPSWITCH)
        return first < 0 ? 0 : head + 4 + 8 * first;
    int64_t last = (int32_t)input_number(&operands, 4);
    return last < first ? 0 : head + 8 + 4 * (last - first + 1);
}

size_t bytecode_length(struct input code, size_t bci)
{
    input_take(&code, bci);
    uint32_t opcode = input_number(&code, 1);
    if (code.failed || opcode > OP_JSR_W)
        return 0;
    size_t room = code.left + 1, length = lengths[opcode] - '0';
    if (opcode == OP_WIDE)
        length = input_number(&code, 1) == OP_IINC ? 6 : 4;
    else if (length == 0)
        length = switch_length(code, opcode, bci);
    return length <= room ? length : 0;
}

uint16_t bytecode_operand(struct input code, size_t bci)
{
    input_take(&code, bci + 1);
    return input_number(&code, 2);
}

void snippet_plain(struct snippet *snippet, enum opcode opcode)
{
    snippet->bytes[snippet->size++] = opcode;
}

void snippet_constant(struct snippet *snippet, enum opcode opcode, uint16_t pool_index)
{
    snippet_plain(snippet, opcode);
    snippet->bytes[snippet->size++] = pool_index >> 8;
    snippet->bytes[snippet->size++] = (uint8_t)pool_index;
}

void snippet_local(struct snippet *snippet, enum opcode opcode, uint16_t slot)
{
    if (slot > UINT8_MAX) {
        snippet_plain(snippet, OP_WIDE);
        snippet_constant(snippet, opcode, slot);
    } else {
        snippet_plain(snippet, opcode);
        snippet->bytes[snippet->size++] = slot;
    }
}
