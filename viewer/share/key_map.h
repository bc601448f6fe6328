/* Maps the input's keys to the output's. Looked up several times for each event, which GHashTable
 * with its boxed 64-bit keys is too slow for. */
#ifndef SHARE_KEY_MAP_H
#define SHARE_KEY_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct key_pair {
    uint64_t from;
    uint64_t to_plus_one; /* 0 in a free slot */
};

/* All zeros is an empty map. Free `slots` with g_free. */
struct key_map {
    struct key_pair *slots;
    size_t count;
    int bits;
};

static inline struct key_pair *key_map_slot(const struct key_map *map, uint64_t from)
{
    size_t at = (from ^ from >> 29) * 0x9e3779b97f4a7c15 >> (64 - map->bits);
    while (map->slots[at].to_plus_one && map->slots[at].from != from)
        at = (at + 1) & (((size_t)1 << map->bits) - 1);
    return &map->slots[at];
}

static inline bool key_map_find(const struct key_map *map, uint64_t from, uint64_t *to)
{
    uint64_t to_plus_one = map->slots ? key_map_slot(map, from)->to_plus_one : 0;
    *to = to_plus_one - 1;
    return to_plus_one != 0;
}

/* `from` must not be there yet. */
void key_map_add(struct key_map *map, uint64_t from, uint64_t to);

#endif
