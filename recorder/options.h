/* The agent's options. One table serves the agent, `jfrtui record`, the help and the manual. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OPTION_TEXT_BYTES = PATH_MAX, OPTION_ERROR_BYTES = 512 };
enum exception_mode { EXCEPTIONS_AUTO, EXCEPTIONS_CREATED, EXCEPTIONS_THROWN, EXCEPTIONS_OFF };
enum depth_mode { DEPTH_SAMPLED, DEPTH_EXACT, DEPTH_OFF };

struct options {
    char file[OPTION_TEXT_BYTES];
    int64_t max_bytes;
    int64_t duration_ns; /* 0 until the JVM ends */
    int64_t exceptions;  /* enum exception_mode */
    char include[OPTION_TEXT_BYTES];
    char exclude[OPTION_TEXT_BYTES];
    int64_t messages;
    int64_t depth; /* enum depth_mode */
    int64_t interval_ns;
    int64_t frames;
    int64_t stall_ns;
    int64_t native;
    int64_t gdb;
    int64_t internals;
    int64_t check;
};

enum option_kind { OPTION_TEXT, OPTION_CHOICE, OPTION_DURATION, OPTION_SIZE, OPTION_COUNT };

struct option_info {
    const char *name;
    enum option_kind kind;
    size_t offset;
    const char *values;  /* for help; for a choice, the words in order between bars */
    const char *initial; /* the default, as a user would write it */
    const char *help;
    int64_t least, most; /* for numbers */
};

/* Ends with a row whose name is NULL. */
extern const struct option_info option_table[];

/* Reads "name=value,name=value", in which a doubled comma stands for a comma. `text` may be NULL.
 * On failure, `error` has one line that names the wrong option and the valid ones. */
bool options_parse(const char *text, struct options *options, char error[OPTION_ERROR_BYTES]);

/* Given to Agent_OnAttach in place of options, it ends the recording and closes the file. */
#define OPTIONS_STOP "stop"

/* What Agent_OnAttach returns. */
enum attach_status {
    ATTACH_DONE,
    ATTACH_WRONG_OPTION = 10,
    ATTACH_ALREADY_RECORDING,
    ATTACH_NOT_RECORDING,
    ATTACH_NEEDS_LAUNCH, /* depth=exact must see every class being loaded */
    ATTACH_STILL_STARTING,
    ATTACH_FILE_ERROR = 100, /* plus errno */
};

#endif
