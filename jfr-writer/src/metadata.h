/* Turns the declared types into a metadata event. */
#ifndef JFRW_METADATA_H
#define JFRW_METADATA_H

#include "catalog.h"

void jfrw_metadata_append(const struct jfrw_catalog *catalog, int64_t ticks, int64_t gmt_offset_ms,
                          struct jfrw_buffer *out);

#endif
