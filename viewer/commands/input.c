#include "commands/input.h"

#include "commands/command_line.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { NOTICEABLE_US = 400000, REDRAW_US = 100000 };

struct meter {
    struct progress progress; /* first, so that it leads back here */
    const char *label;
    GThread *thread;
    GAsyncQueue *stop;
};

static void *draw_until_stopped(void *data)
{
    struct meter *meter = data;
    bool drawn = false;
    while (!g_async_queue_timeout_pop(meter->stop, drawn ? REDRAW_US : NOTICEABLE_US)) {
        uint64_t done = meter->progress.done_bytes, total = meter->progress.total_bytes;
        fprintf(stderr, "\r%s %" PRIu64 "%s\033[K", meter->label,
                total ? MIN(done * 100 / total, 100) : done >> 20, total ? "%" : " MB");
        drawn = true;
    }
    if (drawn)
        fputs("\r\033[K", stderr);
    return NULL;
}

struct progress *progress_begin(const char *label)
{
    struct meter *meter = g_new0(struct meter, 1);
    meter->label = label;
    meter->stop = g_async_queue_new();
    if (isatty(STDERR_FILENO))
        meter->thread = g_thread_try_new("progress", draw_until_stopped, meter, NULL);
    return &meter->progress;
}

void progress_end(struct progress *progress)
{
    struct meter *meter = (struct meter *)progress;
    if (meter->thread) {
        g_async_queue_push(meter->stop, meter);
        g_thread_join(meter->thread);
    }
    g_async_queue_unref(meter->stop);
    g_free(meter);
}

struct recording *input_open(char *const *paths, bool follow)
{
    g_autoptr(GError) error = NULL;
    struct progress *progress = progress_begin("Opening");
    struct recording *recording =
        recording_open((const char *const *)paths, follow, progress, &error);
    progress_end(progress);
    if (!recording)
        command_error(STATUS_FAILED, "%s", error->message);
    return recording;
}

int input_close(struct recording *recording, int status)
{
    g_auto(GStrv) damage = recording_damage(recording);
    recording_close(recording);
    if (!damage[0])
        return status;
    fflush(stdout);
    for (char **line = damage; *line; line++)
        command_error(STATUS_DAMAGED, "%s", *line);
    return status == STATUS_DONE ? STATUS_DAMAGED : status;
}
