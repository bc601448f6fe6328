/* DWARF's numbers for registers, from the System V x86-64 ABI. */
#ifndef HOTSPOT_X86_64_DWARF_REGISTERS_H
#define HOTSPOT_X86_64_DWARF_REGISTERS_H

enum {
    DWARF_RBX = 3,
    DWARF_RBP = 6,
    DWARF_RSP = 7,
    DWARF_R12 = 12,
    DWARF_R15 = 15,
    DWARF_RIP = 16
};

#endif
