/* The subcommands. Dispatch and help read the one table in commands.c. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

enum status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_DAMAGED = 3, /* only the whole part of the input was used */
};

/* Runs the command that `argv` names and returns its exit status. */
int commands_run(int argc, char **argv);

/* Each gets its own name as argv[0]. */
int browse_command(int argc, char **argv);
int record_command(int argc, char **argv);
int view_command(int argc, char **argv);
int diff_command(int argc, char **argv);
int share_command(int argc, char **argv);
int repair_command(int argc, char **argv);
int export_command(int argc, char **argv);
int metadata_command(int argc, char **argv);
int print_command(int argc, char **argv);
int summary_command(int argc, char **argv);

#endif
