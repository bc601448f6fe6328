#include "tui/saving.h"

#include "share/share.h"
#include "tui/screens/screens.h"

/* `path`, or else the first of "name-2.txt", "name-3.txt", ... that is free. */
static char *free_name(const char *path)
{
    const char *ending = strrchr(path, '.');
    char *name = g_strdup(path);
    for (int number = 2; ending && g_file_test(name, G_FILE_TEST_EXISTS); number++) {
        g_free(name);
        name = g_strdup_printf("%.*s-%d%s", (int)(ending - path), path, number, ending);
    }
    return name;
}

/* No shell has seen what was typed. */
static char *expand_home(const char *path)
{
    return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                        : g_strdup(path);
}

static void say_failure(struct session *session, const GError *error, const char *path)
{
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_EXIST))
        session_say(session, true, "Not written: %s exists", path);
    else
        session_say(session, true, "%s", error->message);
}

static void save_screen(void *owner, const char *typed, size_t choice)
{
    struct saving *saving = owner;
    if (!*typed)
        return;
    g_autofree char *path = expand_home(typed);
    g_autoptr(GError) error = NULL;
    g_autoptr(OutputFile) file = output_file_open(&(struct output_request){path}, &error);
    if (file)
        fputs(saving->screen, output_file_stream(file));
    if (file && output_file_commit(file, &error))
        session_say(saving->session, false, "Saved %s", path);
    else
        say_failure(saving->session, error, path);
}

/* Gives the error, or NULL. */
static void *share(struct desk *desk, const struct query *query, const struct request *request)
{
    GError *error = NULL;
    g_autoptr(Redaction) redaction = redaction_new(NULL, false);
    share_write(query, redaction, request->texts[0], false, &error);
    return error;
}

static const struct work share_work = {share, (GDestroyNotify)g_error_free, URGENCY_ESSENTIAL,
                                       .timeless = true};

static void start_sharing(void *owner, const char *typed, size_t choice)
{
    struct saving *saving = owner;
    if (!*typed)
        return;
    g_free(saving->sharing);
    saving->sharing = expand_home(typed);
    saving->request = session_request(saving->session, &share_work, (struct scope){0});
}

static void stop_sharing(struct saving *saving)
{
    g_clear_pointer(&saving->sharing, g_free);
    answer_clear(&saving->outcome);
}

void saving_update(struct saving *saving)
{
    if (!saving->sharing)
        return;
    saving->request.texts = (const char *[]){saving->sharing, NULL};
    const GError *error = worker_ask(saving->session->worker, &saving->outcome, saving->request);
    if (!answer_is_current(&saving->outcome))
        return;
    if (error)
        say_failure(saving->session, error, saving->sharing);
    else
        session_say(saving->session, false, "Wrote %s, without messages or other private text",
                    saving->sharing);
    stop_sharing(saving);
}

bool saving_handle(struct saving *saving, enum action action)
{
    struct session *session = saving->session;
    if (action == ACTION_SAVE) {
        g_autofree char *screen = g_ascii_strdown(screen_title(session->screen), -1);
        g_autofree char *usual = g_strdup_printf("jfrtui-%s.txt", screen);
        g_autofree char *name = free_name(usual);
        g_free(saving->screen);
        saving->screen = terminal_contents(LINES - 1);
        session->dialog = dialog_new_prompt("Save this screen as", name, "", save_screen, saving);
    } else if (action == ACTION_SHARE) {
        g_autofree char *name = free_name(saving->share_path);
        session->dialog = dialog_new_prompt("Share, redacted, as", name, "", start_sharing, saving);
    } else if (action == ACTION_BACK && saving->sharing) {
        session_say(session, true, "Stopped writing %s", saving->sharing);
        stop_sharing(saving);
    } else {
        return false;
    }
    return true;
}

void saving_clear(struct saving *saving)
{
    stop_sharing(saving);
    g_free(saving->screen);
    g_free(saving->share_path);
}
