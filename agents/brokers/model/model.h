/* The model broker: the only way from a cell to its side's model. */
#ifndef BROKERS_MODEL_H
#define BROKERS_MODEL_H

#include "agents/brokers/http.h"
#include "agents/brokers/model/stream.h"
#include "agents/engine/llama.h"
#include "schemas/model.pb-c.h"

enum { SALT_CHARS = 64 };
/* With a context this large, thought can have room of its own beside a full prompt. */
enum { CONTEXT_ROOMY = 100000 };

/* Parts of a request that some servers refuse, or demand. */
enum field {
    /* Sent until they are refused. */
    FIELD_USAGE,
    FIELD_MAX_TOKENS, /* under that name, and not as max_completion_tokens */
    FIELD_FORMAT,
    FIELD_TEMPERATURE,
    /* Sent from when they are wanted until they are refused. */
    FIELD_NO_EFFORT,    /* reasoning_effort: none */
    FIELD_NO_THINKING,  /* the same, for a chat template */
    FIELD_THOUGHT_ROOM, /* a limit on tokens that leaves room for thought */
    FIELD_REASONING,    /* reasoning_content, on every assistant message */
    FIELD_SIGNATURE,    /* a stand-in, on calls whose thought signature we lack */
    FIELD_COUNT,
};

struct model {
    struct arena arena; /* for what lasts as long as the process */
    Pb__Side side;
    enum llama_job job; /* what it is asked for, whichever server does that */
    bool quiet;         /* send no text and no progress */
    bool on_record;     /* each completion waits until it is in the audit log */
    int last_progress;  /* a state plus one; 0 after anything else was sent */

    /* From the settings. */
    const char *url; /* without a final slash */
    const char *name;
    const char *socket_file; /* of the built-in model; NULL for any other */
    int server_watch;        /* for llama_is_running(); -1 for any other */
    struct target target;
    char *key_header;
    char salt[SALT_CHARS + 1]; /* empty unless both sides use this server */
    int64_t wait_ms;
    const char *tools; /* auto, on or off */

    /* From the server. */
    Pb__ModelInfo info;
    bool tells_context;    /* whether or not a setting takes the place of its word */
    bool refused_key;      /* when it was asked for its models */
    bool lacks_tools;      /* it said that the model cannot call them */
    bool refused_tools;    /* the last completion failed because it offered them */
    json_int_t parameters; /* the model's size; 0 if it did not say */
    bool overthinks;       /* it spent a whole reply on thought, so it is now asked not to think */
    double temperature, top_p; /* an Ollama model's own */
    bool runs_in_cloud;        /* Ollama passes its work on */
    bool wanted[FIELD_COUNT], refused[FIELD_COUNT];
    json_t *handback; /* see handback.c */
    size_t handback_bytes;
};

/* Only the web side's model may be outside the house. A side that was never set gets the rules. */
static inline bool model_must_be_at_home(const struct model *model)
{
    return model->side != PB__SIDE__WEB;
}

static inline bool model_is_on_ollama(const struct model *model)
{
    return model->info.server == PB__MODEL_INFO__SERVER__OLLAMA;
}

/* None of the servers that people run at home, so most likely a hosted one. */
static inline bool model_seems_hosted(const struct model *model)
{
    return model->info.server == PB__MODEL_INFO__SERVER__OTHER;
}

/* server.c: which server, and whether this side may use it. */
MUST_CHECK bool server_from_settings(struct model *model, struct error *err);
MUST_CHECK bool embedder_from_settings(struct model *model, struct error *err);
MUST_CHECK bool server_check(struct model *model, const char *url, const char *name,
                             struct error *err);
/* Asks that server for its models, with this side's key. Fails with ERR_MODEL if it refuses the
 * key, and with ERR_MODEL_DOWN if it cannot be reached. */
MUST_CHECK bool server_list(struct model *model, const char *url, struct error *err);
MUST_CHECK bool servers_differ(const char *url, const char *other_url, struct arena *arena,
                               struct error *err);
/* Fills in the request's target, socket and headers, and sends it. */
struct http_reply server_send(const struct model *model, struct http_request request,
                              struct arena *arena);
bool name_is_cloud(const char *name);

/* probe.c: what the server says of itself. */
/* Its kind and its models, and whether the chosen one runs at home. This loads no model. */
MUST_CHECK bool probe_listing(struct model *model, struct error *err);
/* That, and what the model can do. */
MUST_CHECK bool probe_server(struct model *model, struct error *err);
MUST_CHECK bool probe_embedder(struct model *model, struct error *err);
/* `path` starts at the server's root. `post` is NULL for a GET. */
struct http_request probe_request(struct model *model, const char *path, const char *post);
/* NULL unless the server answers with JSON. */
json_t *probe_json(struct model *model, const char *path, const char *post);
/* The entry of a server's list that has the model's name under `key`, or NULL. */
const json_t *probe_entry_named(const json_t *list, const char *key, const char *name);
/* The first believable size of the model's context is the one that is kept. */
void probe_note_context(struct model *model, const json_t *object, const char *key);

/* ollama.c: Ollama's own API. */
/* Whether it would pass this model's work on to its cloud. `tags` is its list of models. */
bool ollama_is_remote(const json_t *tags, const char *name);
void ollama_keep_local(struct model *model);
/* Loads the model. Call it only once the model is known to be allowed. */
MUST_CHECK bool ollama_meet_model(struct model *model, struct error *err);
void ollama_ask_cloud_switch(struct model *model);

/* fields.c: which optional parts this server gets. */
bool field_is_sent(const struct model *model, enum field field);
/* Learns from a bad request's error. True if the next request will differ. */
bool fields_adapt(struct model *model, const char *untrusted_complaint);
/* False if it was not being sent. */
bool field_stop_sending(struct model *model, enum field field);
/* Whether a reply with that limit may think beyond it. */
bool fields_leave_thought_room(const struct model *model, uint32_t max_tokens);

/* handback.c: what a server wants to see again. */
/* `end` has the stream's calls, with the ids that the agent will know them by. */
MUST_CHECK bool handback_keep(struct model *model, const struct stream *stream,
                              const Pb__CompletionEnd *end, struct error *err);
/* Adds to each assistant message of a request what was kept for it. */
void handback_add(const struct model *model, json_t *messages);

/* patience.c: waiting for a server that is loading or busy. */
struct patience {
    int64_t started_ms;
    int back_offs;
};
/* Both give false at once if the pause would be too long. `asked_seconds` may be 0. */
bool patience_for_loading(struct model *model, const struct patience *patience, long asked_seconds);
bool patience_for_busy(struct model *model, struct patience *patience, long asked_seconds);

/* trial.c: a tool round, for doctor and set-up. */
MUST_CHECK bool trial_run(struct model *model, struct error *err);

/* request.c: the JSON text of a request, which the caller frees. NULL if it breaks a rule. */
char *request_build(const struct model *model, const Pb__Completion *untrusted, struct error *err);
/* Adds the fields that keep a request out of the cache of a server that both sides use. */
void request_avoid_cache(const struct model *model, json_t *request);

/* complaint.c: our sentence for a server's trouble. Each sets `err` and is false. */
bool complaint_explain(const struct model *model, long status, struct slice untrusted_body,
                       struct error *err);
bool complaint_unreachable(const struct model *model, const struct http_reply *reply,
                           struct error *err);
/* These put a cause that was found later in place of the sentence, and keep the server's words. */
void complaint_blame_length(const struct model *model, struct error *err);
void complaint_blame_tools(const struct model *model, struct error *err);
/* The error object in a server's complaint, which the caller releases. NULL if it is not JSON. */
json_t *complaint_error(struct slice untrusted_body);
bool complaint_is_about_key(long status, struct slice untrusted_body);
/* Whether waiting may help. If the body says for how long, `*seconds` is raised to that. */
bool complaint_is_busy(const struct model *model, long status, struct slice untrusted_body,
                       long *seconds);

/* complete.c */
MUST_CHECK bool complete(struct model *model, const Pb__Completion *untrusted,
                         Pb__CompletionEnd *end, struct arena *arena, struct error *err);

/* embed.c */
MUST_CHECK bool embed(struct model *model, const Pb__Embed *untrusted, Pb__Embeddings *found,
                      struct arena *arena, struct error *err);

/* events.c. If the channel has gone, nobody is waiting for the model, and these end the process. */
void send_info(Pb__ModelInfo *info);
void send_text(struct model *model, const char *text);
void send_progress(struct model *model, Pb__Progress__State state);
void send_retry_notice(struct model *model, uint32_t seconds);
/* Returns once the audit log has it. */
void send_for_the_record(const struct model *model, const char *body);
void send_end(Pb__CompletionEnd *end);
void send_embeddings(Pb__Embeddings *embeddings);
void send_failure(const struct error *err);
void send_tools_refused(const struct error *err);

#endif
