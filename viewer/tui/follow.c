#include "tui/follow.h"

#include "reader/recording.h"

enum { INTERVAL_US = 500000 };

struct news {
    struct about about;
    bool grew, live;
};

/* The first round only reports what the worker's first reading found. */
static void *look_again(struct desk *desk, const struct query *query, const struct request *request)
{
    struct recording *recording = model_recording(desk->model);
    struct news *news = g_new0(struct news, 1);
    if (request->first > 0) {
        desk_clear(desk);
        news->grew = recording_refresh(recording);
    }
    if (news->grew) {
        model_refresh(desk->model);
        model_keep_all(desk->model, query->progress);
    }
    news->about = *model_about(desk->model);
    news->live = recording_is_live(recording);
    return news;
}

static const struct work news_work = {look_again, g_free, URGENCY_FIRST};

void follow_update(struct follow *follow, bool idle)
{
    follow->asking |= follow->round == 0 || (idle && follow_wait_ms(follow) == 0);
    if (!follow->asking)
        return;
    struct session *session = follow->session;
    const struct news *news = worker_ask(session->worker, &follow->news,
                                         (struct request){&news_work, .first = follow->round});
    if (!news)
        return;
    session->about = news->about;
    follow->live = news->live;
    if (news->grew)
        worker_outdate(session->worker);
    follow->asking = false;
    follow->round++;
    follow->due_us = g_get_monotonic_time() + INTERVAL_US;
}

int follow_wait_ms(const struct follow *follow)
{
    int64_t left_us = follow->due_us - g_get_monotonic_time();
    return follow->wanted && follow->live ? (int)(MAX(left_us, 0) + 999) / 1000 : -1;
}

const char *follow_state(const struct follow *follow)
{
    if (!follow->wanted || follow->round == 0)
        return NULL;
    return follow->live ? "live" : "ended";
}

void follow_clear(struct follow *follow)
{
    answer_clear(&follow->news);
}
