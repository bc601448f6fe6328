/* gdb is slow with many objects, and ignores those whose addresses overlap. So routines are batched
 * by address: one object has all that begin in one region of the code cache. */
#include "hotspot/gdb/registry.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { REGION_BYTES = 512 << 10 };

/* These names and layouts are given by "JIT Compilation Interface" in gdb's manual. */
enum jit_action { JIT_NOACTION, JIT_REGISTER_FN, JIT_UNREGISTER_FN };

struct jit_code_entry {
    struct jit_code_entry *_Atomic next_entry;
    struct jit_code_entry *prev_entry;
    uint8_t *symfile_addr;
    uint64_t symfile_size;
};

struct jit_descriptor {
    uint32_t version, action_flag;
    struct jit_code_entry *relevant_entry;
    struct jit_code_entry *_Atomic first_entry;
};

/* Exported, so that gdb finds them in a stripped agent; protected, so that another JIT in the
 * process keeps its own. */
__attribute__((visibility("protected"))) struct jit_descriptor __jit_debug_descriptor = {1};
__attribute__((visibility("protected"), noinline)) void __jit_debug_register_code(void);

void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}

struct region {
    struct region *next;
    uintptr_t begin;
    uintptr_t end; /* no routine of it has ever reached further */
    struct routine *routines;
    struct jit_code_entry *entry;
    bool changed;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct region *regions;
static bool is_open;

/* gdb listens with a breakpoint, which in the function's first bytes shows that it is there. */
static bool is_gdb_listening(void)
{
    enum { BYTES = 5, X86_BREAKPOINT = 0xcc, X86_RETURN = 0xc3 };
    const volatile uint8_t *code = (const volatile uint8_t *)(uintptr_t)__jit_debug_register_code;
    for (int i = 0; i < BYTES && code[i] != X86_RETURN; i++)
        if (code[i] == X86_BREAKPOINT)
            return true;
    return false;
}

static void notify(enum jit_action action, struct jit_code_entry *entry)
{
    __jit_debug_descriptor.relevant_entry = entry;
    __jit_debug_descriptor.action_flag = action;
    __jit_debug_register_code();
}

static struct jit_code_entry *new_entry(const struct routine *routines)
{
    struct emitter object = {0};
    gdb_object_write(&object, routines);
    struct jit_code_entry *entry = object.failed ? NULL : calloc(1, sizeof *entry);
    if (!entry) {
        free(object.bytes);
        return NULL;
    }
    entry->symfile_addr = object.bytes;
    entry->symfile_size = object.size;
    return entry;
}

/* The process can be stopped at any instruction, so one store puts `fresh` in the place of `old` in
 * the forward list, which is all that gdb follows. Either may be NULL. */
static void replace_entry(struct jit_code_entry *old, struct jit_code_entry *fresh)
{
    struct jit_code_entry *before = old ? old->prev_entry : NULL;
    struct jit_code_entry *after = old ? old->next_entry : __jit_debug_descriptor.first_entry;
    if (fresh) {
        fresh->prev_entry = before;
        fresh->next_entry = after;
    }
    if (after)
        after->prev_entry = fresh ? fresh : before;
    *(before ? &before->next_entry : &__jit_debug_descriptor.first_entry) = fresh ? fresh : after;

    if (old) {
        notify(JIT_UNREGISTER_FN, old);
        free(old->symfile_addr);
        free(old);
    }
    if (fresh)
        notify(JIT_REGISTER_FN, fresh);
}

static void publish(void)
{
    for (struct region *region = regions; region; region = region->next) {
        if (!region->changed)
            continue;
        struct jit_code_entry *fresh = region->routines ? new_entry(region->routines) : NULL;
        replace_entry(region->entry, fresh);
        region->entry = fresh;
        region->changed = region->routines && !fresh;
    }
}

static void unlink_routine(struct region *region, struct routine **link)
{
    struct routine *routine = *link;
    *link = routine->next;
    free(routine);
    region->changed = true;
}

/* The place of the region's first routine that ends after `address`. */
static struct routine **seek(struct region *region, uintptr_t address)
{
    struct routine **link = &region->routines;
    while (*link && (*link)->end <= address)
        link = &(*link)->next;
    return link;
}

static void remove_between(uintptr_t begin, uintptr_t end)
{
    for (struct region *region = regions; region; region = region->next)
        if (region->begin < end && begin < region->end)
            for (struct routine **link = seek(region, begin); *link && (*link)->begin < end;)
                unlink_routine(region, link);
}

static struct region *region_of(uintptr_t address)
{
    uintptr_t begin = address - address % REGION_BYTES;
    struct region *region = regions;
    while (region && region->begin != begin)
        region = region->next;
    if (!region && (region = malloc(sizeof *region))) {
        *region = (struct region){.next = regions, .begin = begin};
        regions = region;
    }
    return region;
}

static void finish_change(void)
{
    if (!is_gdb_listening())
        publish();
    pthread_mutex_unlock(&lock);
}

void gdb_registry_open(void)
{
    pthread_mutex_lock(&lock);
    is_open = true;
    pthread_mutex_unlock(&lock);
}

void gdb_registry_add(struct routine *routine)
{
    pthread_mutex_lock(&lock);
    remove_between(routine->begin, routine->end);
    struct region *region = is_open ? region_of(routine->begin) : NULL;
    if (region) {
        struct routine **link = seek(region, routine->begin);
        routine->next = *link;
        *link = routine;
        region->end = routine->end > region->end ? routine->end : region->end;
        region->changed = true;
    } else {
        free(routine);
    }
    finish_change();
}

void gdb_registry_remove(uintptr_t begin, const void *method)
{
    pthread_mutex_lock(&lock);
    struct region *region = is_open ? region_of(begin) : NULL;
    struct routine **link = region ? seek(region, begin) : NULL;
    /* The news can come after another method has taken the place. */
    if (link && *link && (*link)->begin <= begin && (*link)->method == method)
        unlink_routine(region, link);
    finish_change();
}

void gdb_registry_flush(void)
{
    pthread_mutex_lock(&lock);
    publish();
    pthread_mutex_unlock(&lock);
}

void gdb_registry_close(void)
{
    pthread_mutex_lock(&lock);
    is_open = false;
    remove_between(0, UINTPTR_MAX);
    publish();
    while (regions) {
        struct region *next = regions->next;
        free(regions);
        regions = next;
    }
    pthread_mutex_unlock(&lock);
}
