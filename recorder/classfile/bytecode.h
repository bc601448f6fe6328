/* The JVM's instructions: their lengths, and short runs of them to insert. */
#ifndef CLASSFILE_BYTECODE_H
#define CLASSFILE_BYTECODE_H

#include "classfile/bytes.h"

enum opcode {
    OP_NOP = 0,
    OP_ILOAD = 21,
    OP_ALOAD = 25,
    OP_ISTORE = 54,
    OP_ASTORE = 58,
    OP_ASTORE_0 = 75,
    OP_ASTORE_3 = 78,
    OP_DUP = 89,
    OP_SWAP = 95,
    OP_IINC = 132,
    OP_IFEQ = 153,
    OP_JSR = 168,
    OP_TABLESWITCH = 170,
    OP_LOOKUPSWITCH = 171,
    OP_IRETURN = 172,
    OP_RETURN = 177,
    OP_GETFIELD = 180,
    OP_INVOKEVIRTUAL = 182,
    OP_INVOKESPECIAL = 183,
    OP_INVOKESTATIC = 184,
    OP_NEW = 187,
    OP_WIDE = 196,
    OP_IFNULL = 198,
    OP_IFNONNULL = 199,
    OP_GOTO_W = 200,
    OP_JSR_W = 201,
};

/* The length of the instruction at `bci`, or 0 if it is unknown or runs past the end. */
size_t bytecode_length(struct input code, size_t bci);

/* The two bytes after the opcode at `bci`. */
uint16_t bytecode_operand(struct input code, size_t bci);

/* Straight-line code. The unused bytes are zero, which is `nop`. */
struct snippet {
    uint8_t bytes[32];
    uint8_t size;
};

void snippet_plain(struct snippet *snippet, enum opcode opcode);
void snippet_constant(struct snippet *snippet, enum opcode opcode, uint16_t pool_index);
void snippet_local(struct snippet *snippet, enum opcode opcode, uint16_t slot);

#endif
