/* What a thread was doing when it was sampled, and in whose code. */
#ifndef ANALYSIS_ACTIVITY_H
#define ANALYSIS_ACTIVITY_H

#include "analysis/code.h"
#include "analysis/groups.h"

enum activity {
    ACTIVITY_CODE,
    ACTIVITY_LOADING,
    ACTIVITY_INITIALIZING,
    ACTIVITY_LINKING,
    ACTIVITY_IO,
    ACTIVITY_WAITING,
    ACTIVITY_BLOCKED,
    ACTIVITY_IN_VM,
    ACTIVITY_OUTSIDE_JAVA,
};

/* Each sample has one activity. The innermost class loader, static initializer or lambda linkage
 * on its stack decides; without any, the thread's state does. */
struct key key_activity(struct model *model, const struct fact *sample); /* minor: code's package */
struct key key_place(struct model *model, const struct fact *sample);    /* minor: a site */

/* major: the innermost static initializer's method; KEY_NONE outside any. */
struct key key_initializer(struct model *model, const struct fact *sample);

bool is_initializer(const struct model *model, uint32_t method);

/* "loading classes"; "running code" for ACTIVITY_CODE. */
const char *activity_name(enum activity activity);

/* The same for a key_activity(), but "code in org.hibernate.boot". Interned. */
const char *activity_label(struct model *model, struct key key);

/* The place where a group of key_activity() spent over half of its time, or 0. */
site activity_main_place(struct model *model, const struct group *activity);

#endif
