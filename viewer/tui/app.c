/* The loop: draw a frame, wait for a key or a result, and hand the key to whoever takes it. */
#include "tui/app.h"

#include "reader/recording.h"
#include "share/share.h"
#include "tui/bars.h"
#include "tui/follow.h"
#include "tui/prompts.h"
#include "tui/saving.h"
#include "tui/screens/screens.h"
#include "tui/widgets/help.h"

enum {
    /* A frame waits this long for its results, so that quick work never shows half a screen. */
    FRAME_WAIT_US = 12000,
    /* Older work shows its progress, and gives way to a key that leaves it behind. */
    NOTICEABLE_US = 150000,
    PROGRESS_TICK_MS = 50,
};

struct app {
    struct session session;
    struct prompts prompts;
    struct saving saving;
    struct follow follow;
    struct bars bars;
    const char *name;
    struct activity activity;
    /* Keys that act on rows wait here until the rows exist, so that typing ahead works. */
    GArray *inputs;

    bool helping, quitting;
    int help_scroll;
};

static struct page *top_page(const struct app *app)
{
    return app->session.pages[app->session.screen];
}

static void draw(struct app *app)
{
    struct session *session = &app->session;
    follow_update(&app->follow, !app->activity.busy);
    prompts_update(&app->prompts);
    saving_update(&app->saving);

    theme_use(STYLE_PLAIN);
    erase();
    struct rect area = {0, 0, COLS, LINES};
    struct pen bottom = pen_at(rect_take_bottom(&area, 1), 0);
    bars_draw_top(&app->bars, session, app->name, follow_state(&app->follow), &area);
    top_page(app)->ops->draw(top_page(app)->state, area);
    if (session->search)
        paint_matches(area, session->search);
    if (app->helping)
        help_draw((struct rect){0, 0, COLS, LINES - 1}, &app->help_scroll);

    app->activity = worker_end_frame(session->worker);
    if (app->activity.age_us >= NOTICEABLE_US)
        bars_draw_progress(&bottom, app->activity);
    if (session->dialog)
        dialog_draw(session->dialog, area, bottom);
    else
        bars_draw_bottom(&app->bars, session, bottom);
}

static void show_frame(struct app *app)
{
    int64_t deadline_us = g_get_monotonic_time() + FRAME_WAIT_US;
    do {
        app->session.draw_again = false;
        draw(app);
    } while (app->session.draw_again || (app->activity.youngest_us < FRAME_WAIT_US &&
                                         worker_wait(app->session.worker, deadline_us)));
    refresh();
}

static void go_back(struct session *session)
{
    if (session->search)
        g_clear_pointer(&session->search, g_free);
    else if (session->pages[session->screen]->below)
        session_pop(session);
    else if (session->came_from_overview)
        screens_show(session, SCREEN_OVERVIEW);
    else
        session_drop_last_filter(session);
}

static void act(struct app *app, enum action action, struct input input)
{
    struct session *session = &app->session;
    if (action == ACTION_NONE || top_page(app)->ops->handle(top_page(app)->state, action) ||
        prompts_handle(&app->prompts, action) || saving_handle(&app->saving, action))
        return;
    if (action == ACTION_SCREEN)
        screens_show(session, input.code - '1');
    else if (action == ACTION_NEXT_SCREEN)
        screens_show(session, (session->screen + 1) % SCREEN_COUNT);
    else if (action == ACTION_PREVIOUS_SCREEN)
        screens_show(session, (session->screen + SCREEN_COUNT - 1) % SCREEN_COUNT);
    else if (action == ACTION_MARK)
        session_say(session, false, "Mark a range on screen 2, or press r to type one");
    else if (action == ACTION_BACK)
        go_back(session);
    else if (action == ACTION_HELP)
        app->helping = true;
    else if (action == ACTION_QUIT)
        app->quitting = true;
}

static void handle_in_help(struct app *app, struct input input)
{
    enum action action = keys_action(input);
    if (input.kind == INPUT_SCROLL)
        app->help_scroll += input.code;
    else if (action == ACTION_UP || action == ACTION_DOWN)
        app->help_scroll += action == ACTION_UP ? -1 : 1;
    else
        app->helping = false;
}

static void handle(struct app *app, struct input input)
{
    g_clear_pointer(&app->session.message, g_free);
    if (app->helping) {
        handle_in_help(app, input);
        return;
    }
    if (app->session.dialog) {
        dialog_handle(&app->session.dialog, input);
        return;
    }
    input = bars_translate(&app->bars, input);
    bool is_key = input.kind == INPUT_TEXT || input.kind == INPUT_KEY;
    act(app, is_key ? keys_action(input) : top_page(app)->ops->mouse(top_page(app)->state, input),
        input);
}

/* Whether the key leaves the rows behind, instead of acting on them. */
static bool is_urgent(const struct app *app, struct input input)
{
    enum action action = keys_action(bars_translate(&app->bars, input));
    if (app->helping)
        return true;
    if (app->session.dialog)
        return action == ACTION_BACK;
    return action == ACTION_SCREEN || action == ACTION_NEXT_SCREEN ||
           action == ACTION_PREVIOUS_SCREEN || action == ACTION_BACK || action == ACTION_FILTER ||
           action == ACTION_THREAD || action == ACTION_RANGE || action == ACTION_HELP ||
           action == ACTION_QUIT;
}

static bool must_wait(const struct app *app, struct input input)
{
    bool typing = app->session.dialog && keys_action(input) != ACTION_OPEN;
    return app->activity.essential && !typing && !is_urgent(app, input);
}

/* Whether a key behind those that wait would be a command, and not part of a typed text. */
static bool no_text_follows(const struct app *app)
{
    for (guint i = 0; i < app->inputs->len; i++) {
        enum action action = keys_action(g_array_index(app->inputs, struct input, i));
        if (action >= ACTION_SEARCH)
            return false;
    }
    return !app->session.dialog;
}

static void read_inputs(struct app *app)
{
    g_autoptr(GArray) batch = g_array_new(false, false, sizeof(struct input));
    int wait_ms = app->activity.busy ? PROGRESS_TICK_MS : follow_wait_ms(&app->follow);
    for (struct input input; (input = terminal_read(wait_ms)).kind != INPUT_NONE; wait_ms = 0) {
        if (input.kind == INPUT_END) {
            app->quitting = true;
            return;
        }
        g_array_append_val(batch, input);
    }
    /* A key pressed by itself at the sight of the progress gives up on those that wait. */
    const struct input *inputs = (const void *)batch->data;
    if (batch->len == 1 && app->activity.age_us >= NOTICEABLE_US && is_urgent(app, inputs[0]) &&
        (keys_action(inputs[0]) == ACTION_BACK || no_text_follows(app)))
        g_array_set_size(app->inputs, 0);
    g_array_append_vals(app->inputs, inputs, batch->len);
}

static void run(struct app *app)
{
    while (!app->quitting) {
        show_frame(app);
        const struct input *next = (const void *)app->inputs->data;
        if (app->inputs->len > 0 && !must_wait(app, *next)) {
            handle(app, *next);
            g_array_remove_index(app->inputs, 0);
        } else {
            read_inputs(app);
        }
    }
}

bool app_run(struct model *model, struct selection selection, bool follow, GError **error)
{
    if (!terminal_open(error))
        return false;
    struct app app = {.session = {.about = *model_about(model), .selection = SELECTION_ALL},
                      .name = recording_name(model_recording(model)),
                      .inputs = g_array_new(false, false, sizeof(struct input))};
    struct session *session = &app.session;
    app.prompts.session = session;
    app.saving = (struct saving){session, share_default_path(model_recording(model))};
    app.follow = (struct follow){session, follow};
    session->worker = worker_new(model);
    session_select_range(session, selection.from_ns, selection.to_ns);
    session_select_thread(session, selection.thread);
    session_select_text(session, selection.grep);
    screens_show(session, SCREEN_OVERVIEW);

    run(&app);

    prompts_clear(&app.prompts);
    saving_clear(&app.saving);
    follow_clear(&app.follow);
    session_clear(session);
    worker_free(session->worker);
    g_array_unref(app.inputs);
    terminal_close();
    return true;
}
