/* Turns events into facts. All that differs between producers is here. */
#ifndef ANALYSIS_DECODE_H
#define ANALYSIS_DECODE_H

#include "analysis/fact.h"
#include "analysis/table.h"

struct decoder;

/* Asks `chunk` for the types that give `kinds`, or, with an `event_type`, for that one. */
struct decoder *decoder_new(const struct model *model, struct chunk *chunk, uint32_t kinds,
                            const char *event_type);
void decoder_free(struct decoder *decoder);

/* False for an event that repeats another, or has nothing to say. */
bool decoder_read(struct decoder *decoder, const struct event *event, struct fact *fact);

/* Of the exception just read; its data is NULL if it has none. */
struct text decoder_message(struct decoder *decoder, const struct event *event);

/* What the `amount` of a FACT_EVENT of this type measures. */
enum column_kind decode_event_unit(const struct type *type);

/* The kind that an event type gives, or FACT_EVENT if it gives none. */
enum fact_kind decode_kind_of(const char *event_type);

#endif
