#include "share/key_map.h"

#include <glib.h>

void key_map_add(struct key_map *map, uint64_t from, uint64_t to)
{
    size_t capacity = map->slots ? (size_t)1 << map->bits : 0;
    map->count++;
    if (!capacity || 5 * map->count > 2 * capacity) {
        g_autofree struct key_pair *old = map->slots;
        map->bits = MAX(map->bits + 1, 4);
        map->slots = g_new0(struct key_pair, (size_t)1 << map->bits);
        for (size_t i = 0; i < capacity; i++)
            if (old[i].to_plus_one)
                *key_map_slot(map, old[i].from) = old[i];
    }
    *key_map_slot(map, from) = (struct key_pair){from, to + 1};
}
