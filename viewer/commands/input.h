/* What every command that reads a recording does before and after its work. */
#ifndef COMMANDS_INPUT_H
#define COMMANDS_INPUT_H

#include "reader/recording.h"

/* Opens `paths` (which ends in NULL) with progress shown. Returns NULL after printing the cause:
 * return STATUS_FAILED then. */
struct recording *input_open(char *const *paths, bool follow);

/* Prints what was lost and closes the recording. Returns `status`, or STATUS_DAMAGED in place of
 * STATUS_DONE if anything was lost. */
int input_close(struct recording *recording, int status);

/* Shows "LABEL 42%" on standard error if that is a terminal and the work takes long enough to
 * notice. Pass the result to the work, and end it before printing anything. */
struct progress *progress_begin(const char *label);
void progress_end(struct progress *progress);

#endif
