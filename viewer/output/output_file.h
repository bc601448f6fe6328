/* A file that appears whole or not at all, and replaces another only when told to. */
#ifndef OUTPUT_OUTPUT_FILE_H
#define OUTPUT_OUTPUT_FILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct recording;

typedef struct output_file OutputFile;

struct output_request {
    const char *path;
    bool replace;                  /* --force */
    bool owner_only;               /* mode 0600, for what is as private as a recording */
    const struct recording *input; /* its files are never replaced; may be NULL */
};

/* Fails at once if the file could not be finished. The error is in G_FILE_ERROR and names the
 * path; it is G_FILE_ERROR_EXIST if only `replace` is missing. */
struct output_file *output_file_open(const struct output_request *request, GError **error);

/* Write errors need no checking: output_file_commit reports them. */
FILE *output_file_stream(const struct output_file *file);

/* Gives the file its name. */
bool output_file_commit(struct output_file *file, GError **error);

/* Discards the file unless it was committed. Accepts NULL. */
void output_file_free(struct output_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputFile, output_file_free)

/* Sets an error that says "cannot write PATH: CAUSE". Returns false. */
bool output_file_error(GError **error, const char *path, int error_number);

#endif
