/* --events and --categories, as the JDK's `jfr` takes them: lists with commas, * and ?. */
#ifndef COMMANDS_TYPE_FILTER_H
#define COMMANDS_TYPE_FILTER_H

#include "reader/recording.h"

typedef struct type_filter {
    char *events;     /* names, with or without their package; or NULL */
    char *categories; /* names or their initials, as GC; or NULL */
} TypeFilter;

/* Rows for a GOptionEntry array. */
#define TYPE_FILTER_FLAGS(filter)                                         \
    {"events",                                                            \
     0,                                                                   \
     0,                                                                   \
     G_OPTION_ARG_FILENAME,                                               \
     &(filter)->events,                                                   \
     "Only these event types, as 'CPULoad,jdk.GC*'",                      \
     "LIST"},                                                             \
    {                                                                     \
        "categories", 0, 0, G_OPTION_ARG_FILENAME, &(filter)->categories, \
            "Only the types in these categories, as 'GC,Java*'", "LIST"   \
    }

bool type_filter_accepts(const struct type_filter *filter, const struct type *type);

/* False after printing the nearest name, if the recording has no match for some item. */
bool type_filter_check(const struct type_filter *filter, const struct recording *recording);

void type_filter_clear(struct type_filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TypeFilter, type_filter_clear)

#endif
