#include "tui/worker.h"

#include "analysis/event_list.h"
#include "reader/scan.h"
#include "tui/terminal/terminal.h"

/* Counted by reference: its answer, the list of open jobs and the queue each hold one. */
struct job {
    struct request request;
    unsigned edition;
    int64_t asked_us;
    bool wanted; /* in this frame */
    bool essential;
    struct progress progress;
    void *value;
    atomic_bool finished; /* publishes `value` to the drawing thread */
};

struct worker {
    struct desk desk;
    GThreadPool *pool;
    GAsyncQueue *endings; /* a token for each job that ended */
    GPtrArray *open_jobs;
    unsigned edition;
    /* The first reading serves every later job, so only the end of the program cancels it. */
    struct progress loading;
    atomic_bool loaded;
};

static void job_unref(void *job);

static void job_clear(void *data)
{
    struct job *job = data;
    if (job->value)
        job->request.work->free(job->value);
    g_strfreev((char **)job->request.texts);
    g_clear_pointer(&job->request.basis, job_unref);
}

static void job_unref(void *job)
{
    g_atomic_rc_box_release_full(job, job_clear);
}

static void run_job(void *data, void *context)
{
    struct job *job = data;
    struct worker *worker = context;
    if (!worker->loaded && !worker->loading.cancelled)
        worker->loaded = model_keep_all(worker->desk.model, &worker->loading);
    if (worker->loaded && !job->progress.cancelled) {
        const struct request *request = &job->request;
        struct query query = {worker->desk.model, request->selection, request->focus,
                              &job->progress};
        job->value = request->work->run(&worker->desk, &query, request);
    }
    job->finished = true;
    job_unref(job);
    g_async_queue_push(worker->endings, worker);
    terminal_wake();
}

static int compare_jobs(const void *a, const void *b, void *unused)
{
    const struct job *first = a, *second = b;
    int order = (int)first->request.work->urgency - (int)second->request.work->urgency;
    return order ? order : (first->asked_us > second->asked_us ? 1 : -1);
}

struct worker *worker_new(struct model *model)
{
    struct worker *worker = g_new0(struct worker, 1);
    worker->desk.model = model;
    worker->endings = g_async_queue_new();
    worker->open_jobs = g_ptr_array_new_with_free_func(job_unref);
    worker->pool = g_thread_pool_new(run_job, worker, 1, true, NULL);
    g_thread_pool_set_sort_function(worker->pool, compare_jobs, NULL);
    return worker;
}

void desk_clear(struct desk *desk)
{
    g_clear_pointer(&desk->events, event_list_free);
    g_clear_pointer(&desk->cache, event_cache_free);
}

void worker_free(struct worker *worker)
{
    worker->loading.cancelled = true;
    g_thread_pool_free(worker->pool, false, true);
    desk_clear(&worker->desk);
    g_ptr_array_unref(worker->open_jobs);
    g_async_queue_unref(worker->endings);
    g_free(worker);
}

const void *request_basis(const struct request *request)
{
    return request->basis->value;
}

bool request_same_events(const struct request *a, const struct request *b)
{
    return a->selection.from_ns == b->selection.from_ns &&
           a->selection.to_ns == b->selection.to_ns && a->selection.thread == b->selection.thread &&
           a->selection.grep == b->selection.grep && focus_equal(&a->focus, &b->focus);
}

static bool request_equal(const struct request *a, const struct request *b)
{
#define SAME(field) (a->field == b->field)
    return SAME(work) && request_same_events(a, b) && SAME(view) && SAME(grouping) &&
           SAME(axis.from_ns) && SAME(axis.to_ns) && SAME(axis.buckets) && SAME(tree.callers) &&
           SAME(tree.lines) && SAME(tree.fold_libraries) && SAME(stack) && SAME(thrown_class) &&
           SAME(first) && SAME(count) && SAME(sort_column) && SAME(width) && SAME(descending) &&
           SAME(backward) && SAME(folded) && SAME(basis) &&
           (a->texts && b->texts ? g_strv_equal(a->texts, b->texts) : SAME(texts));
#undef SAME
}

static bool answers(const struct worker *worker, const struct job *job,
                    const struct request *request)
{
    return job && !job->progress.cancelled &&
           (job->edition == worker->edition || request->work->timeless) &&
           request_equal(&job->request, request);
}

static struct job *submit(struct worker *worker, const struct request *request)
{
    struct job *job = g_atomic_rc_box_new0(struct job);
    job->request = *request;
    job->request.texts = (const char *const *)g_strdupv((char **)request->texts);
    if (request->basis)
        job->request.basis = g_atomic_rc_box_acquire(request->basis);
    job->edition = worker->edition;
    job->asked_us = g_get_monotonic_time();
    g_ptr_array_add(worker->open_jobs, g_atomic_rc_box_acquire(job));
    g_thread_pool_push(worker->pool, g_atomic_rc_box_acquire(job), NULL);
    return job;
}

static void abandon(struct job *job)
{
    job->progress.cancelled = true;
    job_unref(job);
}

void *worker_ask(struct worker *worker, struct answer *answer, struct request request)
{
    g_clear_pointer(&answer->replaced, job_unref);
    if (!answers(worker, answer->pending, &request)) {
        g_clear_pointer(&answer->pending, abandon);
        if (!answers(worker, answer->done, &request))
            answer->pending = submit(worker, &request);
    }
    if (answer->pending && answer->pending->finished) {
        answer->replaced = answer->done;
        answer->done = g_steal_pointer(&answer->pending);
    } else if (answer->pending) {
        answer->pending->wanted = true;
        /* Until such work has given its first result, its screen is empty. */
        answer->pending->essential = request.work->urgency == URGENCY_ESSENTIAL ||
                                     (request.work->shows_former && !answer->done);
    }
    bool fit_to_show = answer->done && (request.work->shows_former ||
                                        request_equal(&answer->done->request, &request));
    return fit_to_show ? answer->done->value : NULL;
}

void *answer_value(const struct answer *answer)
{
    return answer->done ? answer->done->value : NULL;
}

void *answer_replaced(const struct answer *answer)
{
    return answer->replaced ? answer->replaced->value : NULL;
}

bool answer_is_current(const struct answer *answer)
{
    return answer->done && !answer->pending;
}

void answer_clear(struct answer *answer)
{
    g_clear_pointer(&answer->pending, abandon);
    g_clear_pointer(&answer->done, job_unref);
    g_clear_pointer(&answer->replaced, job_unref);
}

static double share_done(const struct progress *progress)
{
    uint64_t total = progress->total_bytes;
    return total ? MIN((double)progress->done_bytes / (double)total, 1) : -1;
}

struct activity worker_end_frame(struct worker *worker)
{
    struct activity activity = {.youngest_us = INT64_MAX,
                                .share = worker->loaded ? -1 : share_done(&worker->loading)};
    int64_t now_us = g_get_monotonic_time();
    for (guint i = worker->open_jobs->len; i-- > 0;) {
        struct job *job = worker->open_jobs->pdata[i];
        if (!job->wanted) {
            if (!job->finished)
                job->progress.cancelled = true;
            g_ptr_array_remove_index_fast(worker->open_jobs, i);
            continue;
        }
        job->wanted = false;
        activity.busy = true;
        activity.essential |= job->essential;
        activity.age_us = MAX(activity.age_us, now_us - job->asked_us);
        activity.youngest_us = MIN(activity.youngest_us, now_us - job->asked_us);
        double share = share_done(&job->progress);
        activity.share = MAX(activity.share, share);
    }
    return activity;
}

bool worker_wait(struct worker *worker, int64_t deadline_us)
{
    int64_t left_us = deadline_us - g_get_monotonic_time();
    bool ended = left_us > 0 && g_async_queue_timeout_pop(worker->endings, left_us);
    while (ended && g_async_queue_try_pop(worker->endings))
        continue;
    return ended;
}

void worker_outdate(struct worker *worker)
{
    worker->edition++;
}
