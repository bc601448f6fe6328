#include "commands/command_line.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    /* Only the character set follows the locale: numbers are the same everywhere, for scripts. */
    setlocale(LC_CTYPE, "");
    /* A closed pipe ends the command quietly, even under a parent that ignores the signal. */
    signal(SIGPIPE, SIG_DFL);

    int status = commands_run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return command_error(STATUS_FAILED, "cannot write the output: %s", g_strerror(errno));
    return status;
}
