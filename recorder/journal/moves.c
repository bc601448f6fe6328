#include "journal/moves.h"

#include "hash.h"

#include <stdlib.h>
#include <string.h>

/* About two million methods. Those of unloaded classes stay, and serve when they load again. */
enum { BUCKETS = 1 << 16, MOST_BYTES = 96 << 20 };

struct moves {
    struct moves *next;
    uint64_t hash;
    uint16_t count;
    struct insertion {
        uint16_t at, size; /* in the edited code, ascending */
    } insertions[];
};

atomic_bool moves_exist;
static struct moves *_Atomic buckets[BUCKETS];
static _Atomic size_t used_bytes;

/* The size tells apart the versions of a class that several loaders hold. */
static uint64_t hash_method(struct symbol holder, struct symbol name, struct symbol descriptor,
                            size_t code_bytes)
{
    const char *hidden_suffix = memmem(holder.text, holder.length, "+0x", 3);
    uint64_t hash = hash_bytes(
        holder.text, hidden_suffix ? (size_t)(hidden_suffix - holder.text) : holder.length,
        code_bytes);
    return hash_bytes(descriptor.text, descriptor.length, hash_bytes(name.text, name.length, hash));
}

static const struct moves *find(uint64_t hash)
{
    /* Pairs with the exchange in moves_add. */
    const struct moves *moves = buckets[hash % BUCKETS];
    while (moves && moves->hash != hash)
        moves = moves->next;
    return moves;
}

static struct symbol symbol_of(struct input text)
{
    return (struct symbol){text.at ? (const char *)text.at : "", text.left};
}

static bool has_insertion(const struct layout *layout, size_t bci)
{
    return layout->target[bci] != NO_INSTRUCTION && layout->inserted[bci];
}

bool moves_add(const struct method *method, const struct layout *layout)
{
    uint64_t hash =
        hash_method(symbol_of(pool_class_name(method->pool, method->class_index)),
                    symbol_of(method->name), symbol_of(method->descriptor), layout->size);
    if (find(hash))
        return true;
    size_t count = 1;
    for (size_t bci = 0; bci < layout->original_size; bci++)
        count += has_insertion(layout, bci);
    size_t bytes = sizeof(struct moves) + count * sizeof(struct insertion);
    struct moves *moves =
        atomic_fetch_add(&used_bytes, bytes) + bytes <= MOST_BYTES ? malloc(bytes) : NULL;
    if (!moves)
        return false;

    *moves = (struct moves){buckets[hash % BUCKETS], hash, 1};
    moves->insertions[0] = (struct insertion){0, layout->target[0]};
    for (size_t bci = 0; bci < layout->original_size; bci++)
        if (has_insertion(layout, bci))
            moves->insertions[moves->count++] =
                (struct insertion){layout->target[bci], layout->inserted[bci]};
    moves_exist = true;
    while (!atomic_compare_exchange_weak(&buckets[hash % BUCKETS], &moves->next, moves))
        continue;
    return true;
}

int moves_original_bci(const struct method_names *names, size_t code_bytes, int bci)
{
    const struct moves *moves =
        find(hash_method(names->holder.name, names->name, names->descriptor, code_bytes));
    int original = bci;
    for (size_t i = 0; moves && i < moves->count && moves->insertions[i].at < bci; i++) {
        int past = bci - moves->insertions[i].at;
        original -= past < moves->insertions[i].size ? past : moves->insertions[i].size;
    }
    return original;
}
