/* Writes the selected part of a recording as a new one, with or without its private text. */
#ifndef SHARE_SHARE_H
#define SHARE_SHARE_H

#include "analysis/model.h"
#include "output/output_file.h"
#include "share/redaction.h"

/* All take the query's selection and progress, but not its focus. A NULL `redaction` keeps all
 * text. Cancelling, and a selection without events, are errors. */

/* The name's ending chooses among .jfr, .zip, .gz and .lz4. Without a redaction the file is for
 * its owner only. */
bool share_write(const struct query *query, struct redaction *redaction, const char *path,
                 bool replace, GError **error);

/* The same as a recording of its own, in a temporary file that has no name. Whatever is made from
 * it can hold nothing that the redaction drops. Close it with recording_close. */
struct recording *share_copy(const struct query *query, struct redaction *redaction,
                             GError **error);

/* Writes nothing; for the tally of a redaction. */
bool share_rehearse(const struct query *query, struct redaction *redaction, GError **error);

/* "app-shared.zip" for app.jfr, in the working directory. The caller frees it. */
char *share_default_path(const struct recording *recording);

#endif
