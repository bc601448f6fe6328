/* Series over time. After model_keep_all(), none of these reads the file. */
#ifndef ANALYSIS_TIMELINE_H
#define ANALYSIS_TIMELINE_H

#include "analysis/table.h"

/* Equal buckets over [from_ns, to_ns). */
struct axis {
    int64_t from_ns, to_ns;
    size_t buckets;
};

/* The selected part of the recording. */
struct axis axis_of(const struct query *query, size_t buckets);

struct series {
    const char *name;
    enum column_kind unit; /* a COLUMN_SHARE is drawn against 1, any other against `max` */
    double *values;        /* one for each bucket */
    double *waiting;       /* of a thread: the share in which it was seen but did not run */
    double max;
    char *summary; /* of the whole axis: "4,712", "at least 5,003 frames"; NULL with no events */
};

struct mark {
    int64_t time_ns, duration_ns;
    const char *name; /* lasts as long as the model */
};

enum lane {
    LANE_CPU,
    LANE_CLASSES,
    LANE_COMPILES,
    LANE_EXCEPTIONS,
    LANE_DEOPTS,
    LANE_DEPTH,
    LANE_PAUSES,
    LANE_COUNT,
};

struct timeline {
    struct axis axis;
    struct series lanes[LANE_COUNT];
    GArray *phases; /* struct mark, in time order, also those outside the axis */
    GArray *gaps;   /* struct mark, named after the probe that saw nothing then */
    struct series *threads;
    size_t thread_count;
};

/* `axis` stands in for the selection's range. `threads` names those to give a lane: the share of
 * each bucket in which they ran. */
struct timeline *timeline_build(const struct query *query, struct axis axis,
                                const char *const *threads, size_t thread_count);
void timeline_free(struct timeline *timeline);

/* Only its phases; release them with g_array_unref(). */
GArray *timeline_phases(const struct query *query);

/* The lane's events, to list them or to build their tree. */
struct focus lane_focus(enum lane lane);

/* The query's focus over time: a row's distribution, or a thread's greatest depth. */
struct series *series_build(const struct query *query, struct axis axis);
void series_free(struct series *series);

#endif
