/* Tries a model or an embedder as a turn would, through a broker, with a text that is not private.
 */
#include "agents/engine/builtin_trial.h"

#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agents/engine/builtin_engine.h"
#include "agents/engine/builtin_speed.h"
#include "agents/engine/llama.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "ipc/channel.h"
#include "schemas/model.pb-c.h"

/* A third of a typical answer is timed, so that a slow machine is not held up for minutes. */
enum { SAMPLE_PARTS = 3, TOKENS_IN_A_LINE = 14, TOKENS_AROUND_THE_LINES = 60 };
enum { LAST_WORDS_MS = 200 };

struct trial {
    enum llama_job job;
    pid_t server;   /* 0 for an outside server */
    int server_end; /* can be read once that process has ended */
    int log;
    pid_t broker;
    int channel;
    struct arena *arena;
    int64_t paused_ms; /* for a busy server, which says nothing of the model's speed */
};

static struct trial trial_new(enum llama_job job, struct arena *arena)
{
    return (struct trial){ job, .server_end = -1, .log = -1, .channel = -1, .arena = arena };
}

static bool start_server(struct trial *trial, const struct settings *settings, struct error *err)
{
    trial->log = llama_log_open();
    if (!llama_start(trial->job, settings, trial->log, &trial->server, err))
        return false;
    trial->server_end = (int)syscall(SYS_pidfd_open, trial->server, 0);
    return true;
}

/* `second` may be NULL. */
static bool start_broker(struct trial *trial, const char *side, const char *first,
                         const char *second, struct error *err)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-model-broker"), side, first, second,
                           NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, -1 } };
    return channel_spawn(spawn, &trial->broker, &trial->channel, err);
}

static void trial_end(struct trial *trial)
{
    struct error err;
    process_end(&trial->broker);
    if (trial->server > 0) {
        process_end(&trial->server);
        if (!folder_remove(llama_folder(trial->job, getpid()), &err))
            error_report(&err);
    }
    fd_close(&trial->channel);
    fd_close(&trial->server_end);
    fd_close(&trial->log);
}

static bool server_stopped(const struct trial *trial, struct error *err)
{
    return fail_with(err, ERR_MODEL_DOWN,
                     "The engine could not run it. Check that its file is whole, that there is "
                     "free memory, and that the engine is recent: airlock model get --engine",
                     "%s", engine_log_reason(trial->log, trial->arena));
}

/* Passes over text and progress. The broker has a limit on each wait, so none is needed here. */
static bool await(struct trial *trial, Pb__ModelEvent__BodyCase wanted, struct error *err)
{
    for (;;) {
        struct pollfd items[] = { { .fd = trial->server_end, .events = POLLIN },
                                  { .fd = trial->channel, .events = POLLIN } };
        if (poll(items, COUNT(items), -1) < 0 && errno == EINTR)
            continue;
        if (items[0].revents != 0)
            return server_stopped(trial, err);
        const Pb__ModelEvent *event =
            channel_receive(trial->channel, &pb__model_event__descriptor, MIB, trial->arena, err);
        if (event == NULL)
            return false;
        if (event->body_case == wanted)
            return true;
        if (event->body_case == PB__MODEL_EVENT__BODY_PROGRESS)
            trial->paused_ms += 1000 * (int64_t)event->progress->retry_seconds;
        if (event->body_case != PB__MODEL_EVENT__BODY_FAILURE)
            continue;
        /* The broker may notice a server's end first, but only the server can say why. */
        if (trial->server > 0 && poll(items, 1, LAST_WORDS_MS) == 1)
            return server_stopped(trial, err);
        failure_to_error(event->failure, err);
        return false;
    }
}

static const char *sample_prompt(struct arena *arena)
{
    struct buf text = { 0 };
    /* It starts differently each time, so that a server cannot take it from its cache. */
    buf_printf(&text, "Speed test %d.\n", (int)(clock_ms() % 100000));
    int lines = (ANSWER_TOKENS_READ / SAMPLE_PARTS - TOKENS_AROUND_THE_LINES) / TOKENS_IN_A_LINE;
    for (int i = 0; i < lines; i++)
        buf_printf(&text, "Shelf %c holds the blue box and a tin of old keys.\n", 'A' + i);
    buf_puts(&text, "Write a long story about these shelves.");
    return arena_take(arena, &text);
}

static bool time_sample(struct trial *trial, double *seconds, struct error *err)
{
    Pb__ChatMessage question = PB__CHAT_MESSAGE__INIT;
    question.role = PB__CHAT_MESSAGE__ROLE__USER;
    question.text = sample_prompt(trial->arena);
    Pb__Completion completion = PB__COMPLETION__INIT;
    completion.max_tokens = ANSWER_TOKENS_WRITTEN / SAMPLE_PARTS;
    ARENA_PUSH(trial->arena, completion.messages, completion.n_messages, &question);
    if (!await(trial, PB__MODEL_EVENT__BODY_INFO, err)) /* which comes once the model is loaded */
        return false;
    int64_t start_ms = clock_ms();
    if (!channel_send(trial->channel, &completion, err))
        return false;
    if (!await(trial, PB__MODEL_EVENT__BODY_END, err))
        return false;
    *seconds = (double)(clock_ms() - start_ms - trial->paused_ms) * SAMPLE_PARTS / 1000;
    return true;
}

bool trial_answer(const char *side, double *seconds, struct arena *arena, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return false;
    struct trial trial = trial_new(LLAMA_TRIAL, arena);
    bool outside = settings_model_url(&settings, side)[0] != '\0';
    bool ok = false;
    if (!outside && !start_server(&trial, &settings, err))
        goto out;
    if (!start_broker(&trial, side, "--trial", NULL, err))
        goto out;
    ok = time_sample(&trial, seconds, err);
out:
    trial_end(&trial);
    return ok;
}

bool trial_embedder(struct arena *arena, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return false;
    Pb__Embed request = PB__EMBED__INIT;
    ARENA_PUSH(arena, request.texts, request.n_texts, "Where are the spare keys?");
    struct trial trial = trial_new(LLAMA_INDEX, arena);
    bool outside = settings_text(&settings, "model.embedding_file")[0] == '\0';
    bool ok = false;
    if (!outside && !start_server(&trial, &settings, err))
        goto out;
    if (!start_broker(&trial, "local", "--embed", "index", err))
        goto out;
    if (!channel_send(trial.channel, &request, err))
        goto out;
    ok = await(&trial, PB__MODEL_EVENT__BODY_EMBEDDINGS, err);
out:
    trial_end(&trial);
    return ok;
}
