/* airlock-model-broker, with its channel on descriptor 3:
 *
 *   SIDE                    serves one turn
 *   SIDE --held             the same, once it is let go
 *   SIDE --trial            the same, but the built-in model is one that the parent started
 *   local --embed FOR       serves embeddings, for `questions` or for the `index`
 *   SIDE --check URL NAME   may this side use that server and model?
 *   SIDE --list URL         that server's models, asked for with this side's key
 *   SIDE --same URL URL     fails if the two are one server
 *   SIDE --test             tries the model that the settings name
 *
 * The last four answer with one `info` or `failure`. */
#include <string.h>

#include "agents/brokers/confine.h"
#include "agents/brokers/model/model.h"
#include "base/hold.h"
#include "base/process.h"
#include "ipc/channel.h"

static bool serve_one(struct model *model, struct arena *arena, struct error *err)
{
    const Pb__Completion *completion =
        channel_receive(BROKER_CHANNEL_FD, &pb__completion__descriptor, WIRE_MAX, arena, err);
    if (completion == NULL)
        return false;
    Pb__CompletionEnd end = PB__COMPLETION_END__INIT;
    if (complete(model, completion, &end, arena, err))
        send_end(&end);
    else if (model->refused_tools)
        send_tools_refused(err);
    else
        send_failure(err);
    return true;
}

/* Finds this side's server, and asks it what its model can do. */
static bool meet_server(struct model *model, struct error *err)
{
    if (!server_from_settings(model, err))
        return false;
    return probe_server(model, err);
}

static bool serve(struct model *model, struct error *err)
{
    if (!meet_server(model, err))
        return false;
    Pb__ModelInfo for_agent = PB__MODEL_INFO__INIT;
    for_agent.context_tokens = model->info.context_tokens;
    for_agent.without_tools = model->info.without_tools;
    for_agent.small_model = model->info.small_model;
    send_info(&for_agent);
    bool open = true;
    while (open) {
        struct arena arena = { 0 };
        open = serve_one(model, &arena, err);
        arena_free(&arena);
    }
    return err->code == ERR_SERVICE; /* a turn ends by closing the channel */
}

/* Answers each Embed, until the channel closes. */
static bool serve_embeddings(struct model *model, enum llama_job job)
{
    struct error trouble;
    model->job = job;
    model->quiet = true;
    bool usable = embedder_from_settings(model, &trouble);
    if (usable)
        usable = probe_embedder(model, &trouble);
    for (;;) {
        struct arena arena = { 0 };
        struct error closed;
        const Pb__Embed *request =
            channel_receive(BROKER_CHANNEL_FD, &pb__embed__descriptor, WIRE_MAX, &arena, &closed);
        if (request == NULL) {
            arena_free(&arena);
            return true;
        }
        Pb__Embeddings found = PB__EMBEDDINGS__INIT;
        if (usable && embed(model, request, &found, &arena, &trouble)) {
            send_embeddings(&found);
        } else {
            send_failure(&trouble);
            if (job == LLAMA_QUESTIONS && trouble.code == ERR_MODEL_SLOW)
                usable = false; /* a turn waits for a slow embedder only once */
        }
        arena_free(&arena);
    }
}

static bool test(struct model *model, struct error *err)
{
    if (!meet_server(model, err))
        return false;
    ollama_ask_cloud_switch(model);
    model->info.shared = model->salt[0] != '\0';
    return trial_run(model, err);
}

static bool usage(struct error *err)
{
    return fail(err, ERR_USAGE,
                "Usage: airlock-model-broker web|local [--check URL NAME | --list URL | --same URL "
                "URL | --test], or: local --embed questions|index");
}

static bool inquire(struct model *model, int count, char **words, struct error *err)
{
    bool ok;
    model->quiet = true;
    if (count == 3 && strcmp(words[0], "--check") == 0)
        ok = server_check(model, words[1], words[2], err);
    else if (count == 2 && strcmp(words[0], "--list") == 0)
        ok = server_list(model, words[1], err);
    else if (count == 3 && strcmp(words[0], "--same") == 0)
        ok = servers_differ(words[1], words[2], &model->arena, err);
    else if (count == 1 && strcmp(words[0], "--test") == 0)
        ok = test(model, err);
    else
        ok = usage(err);
    if (ok)
        send_info(&model->info);
    return ok;
}

static bool wait_to_be_let_go(void)
{
    if (!hold_give_word(BROKER_CHANNEL_FD))
        return false;
    return hold_await_word(BROKER_CHANNEL_FD);
}

static bool run(struct model *model, int argc, char **argv, struct error *err)
{
    if (argc < 2)
        return usage(err);
    if (strcmp(argv[1], "local") == 0)
        model->side = PB__SIDE__LOCAL;
    else if (strcmp(argv[1], "web") == 0)
        model->side = PB__SIDE__WEB;
    else
        return usage(err);
    bool is_held = argc == 3 && strcmp(argv[2], HELD_OPTION) == 0;
    if (is_held && !wait_to_be_let_go())
        return fail(err, ERR_SERVICE, "A broker that was held was not wanted.");
    if (!process_init(err))
        return false;
    http_init();
    model->job = llama_chat_job(model->side);
    if (argc == 2 || is_held) {
        model->on_record = model->side == PB__SIDE__WEB;
        return serve(model, err);
    }
    if (argc == 3 && strcmp(argv[2], "--trial") == 0) {
        model->job = LLAMA_TRIAL;
        return serve(model, err);
    }
    if (model->side == PB__SIDE__LOCAL && argc == 4 && strcmp(argv[2], "--embed") == 0) {
        if (strcmp(argv[3], "questions") == 0)
            return serve_embeddings(model, LLAMA_QUESTIONS);
        if (strcmp(argv[3], "index") == 0)
            return serve_embeddings(model, LLAMA_INDEX);
    }
    return inquire(model, argc - 2, argv + 2, err);
}

int main(int argc, char **argv)
{
    struct model model = { .server_watch = -1,
                           .info = PB__MODEL_INFO__INIT,
                           .handback = json_object() };
    struct error err;
    bool ok = run(&model, argc, argv, &err);
    if (!ok)
        send_failure(&err);
    http_secret_free(&model.key_header);
    json_decref(model.handback);
    arena_free(&model.arena);
    return ok ? 0 : error_exit_status(err.code);
}
