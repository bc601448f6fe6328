/* A call is redirected by storing one byte, which is atomic however the operand is aligned. For
 * that, its trampoline is mapped at an address that the operand gives when only that byte differs.
 */
#include "hotspot/redirect.h"

#include "hotspot/code.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096 };

struct trampoline {
    uint8_t code[24];
    const struct redirect *redirect;
    void (*thunk)(void);
    uintptr_t callee;
};

static const struct trampoline trampoline_template = {{
    0xff, 0x35, 18,   0,    0,    0, /* push redirect(%rip) */
    0xff, 0x15, 20,   0,    0,    0, /* call *thunk(%rip) */
    0x48, 0x8d, 0x64, 0x24, 0x08,    /* lea 8(%rsp), %rsp */
    0xff, 0x25, 17,   0,    0,    0, /* jmp *callee(%rip) */
}};

/* The stack, as redirect_thunk leaves it. */
struct saved_call {
    uintptr_t arguments[6];
    uintptr_t scratch[3];
    uintptr_t frame_pointer, trampoline;
    const struct redirect *redirect;
    uintptr_t return_address;
    uintptr_t stack_arguments[];
};

void redirect_thunk(void);
void redirect_dispatch(const struct saved_call *saved);

/* Saves every register that C code may change: a compiler that sees a callee may rely on what it
 * leaves alone. */
__asm__(".pushsection .text\n"
        ".globl redirect_thunk\n"
        ".hidden redirect_thunk\n"
        ".type redirect_thunk, @function\n"
        "redirect_thunk:\n"
        "    .cfi_startproc\n"
        "    .cfi_def_cfa_offset 24\n" /* an unwinder goes straight to the redirected call */
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 32\n"
        "    .cfi_offset %rbp, -32\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    .irp register, r11, r10, rax, r9, r8, rcx, rdx, rsi, rdi\n"
        "    push %\\register\n"
        "    .endr\n"
        "    mov %rsp, %rdi\n"
        "    sub $256, %rsp\n"
        "    and $-16, %rsp\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movaps %xmm\\n, 16 * \\n(%rsp)\n"
        "    .endr\n"
        "    call redirect_dispatch\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movaps 16 * \\n(%rsp), %xmm\\n\n"
        "    .endr\n"
        "    lea -72(%rbp), %rsp\n"
        "    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r10, r11, rbp\n"
        "    pop %\\register\n"
        "    .endr\n"
        "    .cfi_def_cfa %rsp, 24\n"
        "    .cfi_restore %rbp\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size redirect_thunk, . - redirect_thunk\n"
        ".popsection\n");

__attribute__((used)) void redirect_dispatch(const struct saved_call *saved)
{
    int host_errno = errno;
    struct observed_call call = {.stack_arguments = saved->stack_arguments};
    memcpy(call.arguments, saved->arguments, sizeof call.arguments);
    saved->redirect->observe(&call);
    errno = host_errno;
}

static void *page_of(uintptr_t address)
{
    return (void *)(address & -(uintptr_t)PAGE_BYTES);
}

/* False if that address is taken. */
static bool map_trampoline(uintptr_t address, const struct redirect *redirect, uintptr_t callee)
{
    if (msync(page_of(address), PAGE_BYTES, MS_ASYNC) == 0) /* far cheaper than a wrong mmap */
        return false;
    struct trampoline trampoline = trampoline_template;
    trampoline.redirect = redirect;
    trampoline.thunk = redirect_thunk;
    trampoline.callee = callee;

    size_t bytes = address % PAGE_BYTES + sizeof trampoline;
    void *pages =
        mmap(page_of(address), bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == page_of(address)) {
        memcpy((void *)address, &trampoline, sizeof trampoline);
        if (mprotect(pages, bytes, PROT_READ | PROT_EXEC) == 0)
            return true;
    }
    if (pages != MAP_FAILED)
        munmap(pages, bytes);
    return false;
}

bool redirect_add(struct redirect *redirect, struct call_site site)
{
    if (redirect->count == REDIRECT_SITES)
        return false;
    /* A step of 16 MB in a signed displacement, or of 4 GB in an address. */
    bool relative = site.operand_bytes == sizeof(int32_t);
    int index = relative ? 3 : 4;
    uint8_t *byte = (uint8_t *)site.operand + index;
    int lowest = relative ? INT8_MIN : 0;
    int current = relative ? (int8_t)*byte : *byte;
    /* From the bottom up, since what lies above the libraries is kept for the first stack. */
    for (int value = lowest; value <= lowest + UINT8_MAX; value++) {
        uintptr_t address = site.callee + ((uintptr_t)(value - current) << (8 * index));
        if (map_trampoline(address, redirect, site.callee)) {
            redirect->patches[redirect->count++] = (struct patch){byte, *byte, value};
            return true;
        }
    }
    return false;
}

bool redirect_switch(const struct redirect *redirect, bool on)
{
    for (size_t i = 0; i < redirect->count; i++) {
        const struct patch *patch = &redirect->patches[i];
        void *page = page_of((uintptr_t)patch->byte);
        bool read_only = !code_contains((uintptr_t)patch->byte);
        if (read_only && mprotect(page, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
            return false;
        *patch->byte = on ? patch->on : patch->off;
        if (read_only)
            mprotect(page, PAGE_BYTES, PROT_READ | PROT_EXEC);
    }
    return true;
}
