#include "hotspot/scan.h"

#include "hotspot/elf/eh_frame.h"
#include "hotspot/fault.h"
#include "hotspot/vm.h"

#include <emmintrin.h>
#include <string.h>

enum { CALL = 0xe8, JUMP = 0xe9, LOAD = 0x8b, STORE = 0x89, LEA = 0x8d, REX_W = 0x48 };

/* The byte after an opcode, when one operand is an address relative to the next instruction. */
enum { RELATIVE_MASK = 0xc7, RELATIVE = 0x05, RELATIVE_RSI = 0x35 };

enum {
    BLOCK_BYTES = 16 << 10,
    NEIGHBOURHOOD_BYTES = 128 << 10,
    LOOKAHEAD_BYTES = 64, /* how far from an opcode a pattern may read */
    TABLE_HEAD = 8,
};

static const struct library *libjvm;

static bool in_text(uintptr_t address)
{
    return address >= libjvm->text_begin && address < libjvm->text_end;
}

static bool in_libjvm(uintptr_t address, size_t bytes)
{
    return address >= libjvm->begin && address <= libjvm->end - bytes;
}

static bool find_libjvm(void)
{
    if (!libjvm) {
        libraries_refresh();
        libjvm = library_at((uintptr_t)(*vm_jvmti)->GetVersionNumber);
    }
    return libjvm;
}

/* Where the 32-bit displacement that ends an instruction leads. */
static uintptr_t destination(const uint8_t *displacement)
{
    int32_t distance;
    memcpy(&distance, displacement, sizeof distance);
    return (uintptr_t)displacement + sizeof distance + distance;
}

static struct function_bounds function_around(uintptr_t pc)
{
    struct fde fde;
    if (!eh_frame_find(libjvm, pc, &fde))
        return (struct function_bounds){0};
    return (struct function_bounds){fde.begin, fde.end};
}

struct search {
    uint8_t opcode, next_mask, next;
    /* True ends the search. Instruction boundaries are not known, so it must be particular. */
    bool (*accept)(struct search *search, const uint8_t *opcode);
    const char *text;
    uintptr_t address;
    struct call_site *sites;
    size_t site_count;
};

static const uint8_t *search_block(struct search *search, uintptr_t block)
{
    uintptr_t low = libjvm->text_begin + LOOKAHEAD_BYTES, high = libjvm->text_end - LOOKAHEAD_BYTES;
    uintptr_t end = block + BLOCK_BYTES < high ? block + BLOCK_BYTES : high;
    const __m128i opcode = _mm_set1_epi8(search->opcode), next = _mm_set1_epi8(search->next),
                  mask = _mm_set1_epi8(search->next_mask);
    for (uintptr_t at = block > low ? block : low; at < end; at += sizeof(__m128i)) {
        __m128i first = _mm_loadu_si128((const __m128i *)at);
        __m128i second = _mm_and_si128(_mm_loadu_si128((const __m128i *)(at + 1)), mask);
        unsigned hits = _mm_movemask_epi8(
            _mm_and_si128(_mm_cmpeq_epi8(first, opcode), _mm_cmpeq_epi8(second, next)));
        for (; hits; hits &= hits - 1) {
            const uint8_t *hit = (const uint8_t *)at + __builtin_ctz(hits);
            if (search->accept(search, hit))
                return hit;
        }
    }
    return NULL;
}

struct outward_search {
    struct search *search;
    uintptr_t centre;
    size_t radius;
    const uint8_t *found;
};

static void run_search(void *argument)
{
    struct outward_search *run = argument;
    for (size_t distance = 0; !run->found && distance < run->radius; distance += BLOCK_BYTES) {
        run->found = search_block(run->search, run->centre + distance);
        if (!run->found)
            run->found = search_block(run->search, run->centre - distance - BLOCK_BYTES);
    }
}

static const uint8_t *search_around(struct search *search, uintptr_t centre, size_t radius)
{
    struct outward_search run = {search, centre, radius};
    return fault_guard(run_search, &run) ? run.found : NULL;
}

uintptr_t scan_position(int percent)
{
    if (!find_libjvm())
        return 0;
    return libjvm->text_begin + (libjvm->text_end - libjvm->text_begin) / 100 * percent;
}

static bool is_text(uintptr_t address, const char *text)
{
    size_t bytes = strlen(text) + 1;
    return in_libjvm(address, bytes) && memcmp((const void *)address, text, bytes) == 0;
}

/* variable = PerfDataManager::create_counter(prefix, "name", ...) */
static bool accept_creation(struct search *search, const uint8_t *lea)
{
    static const uint8_t store_result[] = {REX_W, STORE, RELATIVE};
    if (lea[-1] != REX_W || !is_text(destination(lea + 2), search->text))
        return false;
    const uint8_t *end = lea + LOOKAHEAD_BYTES - sizeof(__m128i);
    const uint8_t *call = lea + 6;
    while (call < end && !(*call == CALL && in_text(destination(call + 1))))
        call++;
    const uint8_t *store = memmem(call, end - call, store_result, sizeof store_result);
    if (store)
        search->address = destination(store + sizeof store_result);
    return store;
}

static bool adds_to_memory(const uint8_t *code)
{
    bool add_or_increment = code[1] == 0x01 || code[1] == 0x83 || code[1] == 0xff;
    return (code[0] & 0xf8) == REX_W && add_or_increment && code[2] < 0x40;
}

/* *variable->_valuep += amount, perhaps with a call in between that gives the amount. */
static bool accept_update(struct search *search, const uint8_t *load)
{
    if (destination(load + 2) != search->address)
        return false;
    for (const uint8_t *at = load + 6; at < load + 28; at++)
        if ((at[0] & 0xf8) == REX_W && at[1] == LOAD && at[2] >> 6 == 1 && adds_to_memory(at + 4))
            return true;
    return false;
}

struct function_bounds scan_counter_updater(const char *counter, uintptr_t near)
{
    if (!find_libjvm())
        return (struct function_bounds){0};
    struct search creation = {LEA, 0xff, RELATIVE_RSI, accept_creation, .text = counter};
    const uint8_t *found = search_around(&creation, near, libjvm->text_end - libjvm->text_begin);
    struct search update = {LOAD, RELATIVE_MASK, RELATIVE, accept_update,
                            .address = creation.address};
    if (found)
        found = search_around(&update, (uintptr_t)found, NEIGHBOURHOOD_BYTES);
    return function_around((uintptr_t)found);
}

static void add_site(struct call_site *sites, size_t *count, struct call_site site)
{
    if (*count < REDIRECT_SITES)
        sites[*count] = site;
    ++*count;
}

static bool collect_caller(struct search *search, const uint8_t *call)
{
    if (destination(call + 1) == search->address)
        add_site(search->sites, &search->site_count,
                 (struct call_site){(uintptr_t)call + 1, sizeof(int32_t), search->address});
    return false;
}

size_t scan_callers(uintptr_t function, struct call_site sites[REDIRECT_SITES])
{
    struct search search = {CALL, .accept = collect_caller, .address = function, .sites = sites};
    search_around(&search, function, NEIGHBOURHOOD_BYTES);
    search.opcode = JUMP;
    search_around(&search, function, NEIGHBOURHOOD_BYTES);
    return search.site_count;
}

/* movabs $callee, %register; call *%register */
static bool is_far_call(const uint8_t *code)
{
    bool calls = code[10] == 0xff || (code[10] == 0x41 && code[11] == 0xff);
    return (code[0] & 0xfe) == REX_W && (code[1] & 0xf8) == 0xb8 && calls;
}

size_t scan_runtime_calls(uintptr_t code, size_t bytes, struct call_site sites[REDIRECT_SITES])
{
    enum { FAR_CALL_BYTES = 12 };
    size_t count = 0;
    for (size_t i = 0; find_libjvm() && i + FAR_CALL_BYTES <= bytes; i++) {
        const uint8_t *at = (const uint8_t *)code + i;
        struct call_site site = {0};
        if (*at == CALL) {
            site = (struct call_site){code + i + 1, sizeof(int32_t), destination(at + 1)};
        } else if (is_far_call(at)) {
            site = (struct call_site){code + i + 2, sizeof(uintptr_t)};
            memcpy(&site.callee, at + 2, sizeof site.callee);
        }
        if (in_text(site.callee) && function_around(site.callee).begin == site.callee)
            add_site(sites, &count, site);
    }
    return count;
}

uintptr_t scan_callee(uintptr_t return_address)
{
    const uint8_t *call = (const uint8_t *)return_address - 5;
    return *call == CALL ? destination(call + 1) : 0;
}

static bool is_variable(uintptr_t address, size_t bytes)
{
    return address >= libjvm->text_end && in_libjvm(address, bytes) &&
           address % sizeof(uintptr_t) == 0;
}

static bool accept_table(struct search *search, const uint8_t *lea)
{
    const uintptr_t *table = (const uintptr_t *)destination(lea + 2);
    if ((lea[-1] & 0xfb) != REX_W || !is_variable((uintptr_t)table, TABLE_HEAD * sizeof *table))
        return false;
    for (size_t i = 0; i < TABLE_HEAD && in_libjvm(table[i], 1); i++)
        if (is_text(table[i], search->text))
            return true;
    return false;
}

const char *const *scan_string_table(const char *entry, uintptr_t near)
{
    struct search search = {LEA, RELATIVE_MASK, RELATIVE, accept_table, .text = entry};
    const uint8_t *found = search_around(&search, near, NEIGHBOURHOOD_BYTES);
    return found ? (const char *const *)destination(found + 2) : NULL;
}

size_t scan_virtual_calls(uintptr_t pc, struct virtual_call *calls, size_t capacity)
{
    /* mov (%rdi), %rax; call *offset(%rax) */
    static const uint8_t dispatch[] = {REX_W, LOAD, 0x07, 0xff, 0x50};
    struct function_bounds function = function_around(pc);
    size_t count = 0;
    for (uintptr_t address = function.begin; address < function.end && count < capacity;
         address++) {
        const uint8_t *at = (const uint8_t *)address;
        if ((at[0] & 0xfb) != REX_W || (at[1] != LEA && at[1] != LOAD) ||
            (at[2] & RELATIVE_MASK) != RELATIVE || !is_variable(destination(at + 3), 8))
            continue;
        const uint8_t *call = memmem(at, 40, dispatch, sizeof dispatch);
        if (call)
            calls[count++] = (struct virtual_call){(const uintptr_t *)destination(at + 3),
                                                   call[sizeof dispatch] / sizeof(uintptr_t)};
    }
    return count;
}

/* Steps over endbr64 and what makes and drops a frame. */
static const uint8_t *skip_framing(const uint8_t *code)
{
    static const char *const framing[] = {"\xf3\x0f\x1e\xfa", "\x55", "\x48\x89\xe5", "\x5d"};
    for (size_t i = 0; i < sizeof framing / sizeof *framing; i++)
        if (memcmp(code, framing[i], strlen(framing[i])) == 0)
            code += strlen(framing[i]);
    return code;
}

int scan_returned_constant(uintptr_t function)
{
    enum { MOVE_TO_EAX = 0xb8, RETURN = 0xc3 };
    if (!in_text(function))
        return -1;
    const uint8_t *code = skip_framing((const uint8_t *)function);
    if (memcmp(code, "\x31\xc0", 2) == 0) /* xor %eax, %eax */
        return *skip_framing(code + 2) == RETURN ? 0 : -1;
    bool small = code[0] == MOVE_TO_EAX && !code[2] && !code[3] && !code[4];
    return small && *skip_framing(code + 5) == RETURN ? code[1] : -1;
}
