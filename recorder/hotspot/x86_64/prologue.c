#include "hotspot/x86_64/prologue.h"

struct frame_shape prologue_shape(const struct blob *blob, const uint8_t *pc)
{
    const uint8_t *entry = (const uint8_t *)blob->verified_entry;
    for (const uint8_t *p = entry; p + 4 <= pc; p++) {
        if (starts(p, "\x48\x81\xec") || starts(p, "\x48\x83\xec")) { /* sub rsp, n */
            /* C2 may reserve the frame first and save rbp with the next instruction. */
            bool about_to_save = starts(pc, "\x48\x89\x6c\x24") || starts(pc, "\x48\x89\xac\x24");
            return (struct frame_shape){blob->frame_bytes, !about_to_save};
        }
    }
    bool pushed = pc > entry && (pc[-1] == PUSH_RBP || starts(pc - strlen(ENTER), ENTER));
    return (struct frame_shape){pushed ? 2 * WORD : WORD, pushed};
}

const uint8_t *epilogue_return(const uint8_t *pc)
{
    if (starts(pc, "\x49\xba")) /* mov r10, polling page */
        pc += 10;
    else if (starts(pc, "\x4d\x8b") || starts(pc, "\x49\x3b")) /* mov r10 / cmp rsp, [r15 + n] */
        pc += pc[2] >> 6 == 1 ? 4 : 7;
    if (starts(pc, "\x85\x05") || starts(pc, "\x0f\x87")) /* test [rip + n], eax / ja */
        pc += 6;
    else if (starts(pc, "\x41\x85\x02")) /* test [r10], eax */
        pc += 3;
    return *pc == RET ? pc : NULL;
}
