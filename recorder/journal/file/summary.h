/* What a bounded recording remembers of the chunks that it drops: exceptions as counts by site,
 * each thread's greatest depth, and the events that say how far other numbers can be trusted. */
#ifndef JOURNAL_FILE_SUMMARY_H
#define JOURNAL_FILE_SUMMARY_H

#include <jfr/writer.h>

/* A jfr_bound's `summarize`, whose context is a type_table. It reads the chunk back, so recording
 * pays nothing for it until the bound is reached. */
int summary_write(void *context, const struct jfr_dropped *dropped, struct jfr_writer *out);

#endif
