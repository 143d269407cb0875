/* The model broker: the only way from a cell to its side's model. */
#ifndef BROKERS_MODEL_H
#define BROKERS_MODEL_H

#include "agents/brokers/http.h"
#include "agents/brokers/model/stream.h"
#include "agents/engine/llama.h"
#include "schemas/model.pb-c.h"

enum { SALT_CHARS = 64 };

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
    bool ollama, llama_server;
    bool lacks_tools;      /* it said that the model cannot call them */
    bool refused_tools;    /* the last completion failed because it offered them */
    json_int_t parameters; /* the model's size; 0 if it did not say */
    bool overthinks;       /* it spent a whole reply on thought, so it is now asked not to think */
    unsigned refused_fields; /* a bit for each `enum field` of request.c */
    json_t *reasoning;       /* reasoning details, by the id of the first call that had them */
};

/* Only the web side's model may be outside the house. A side that was never set gets the rules. */
static inline bool model_must_be_at_home(const struct model *model)
{
    return model->side != PB__SIDE__WEB;
}

/* server.c: which server, and whether this side may use it. */
MUST_CHECK bool server_from_settings(struct model *model, struct error *err);
MUST_CHECK bool embedder_from_settings(struct model *model, struct error *err);
MUST_CHECK bool server_check(struct model *model, const char *url, const char *name,
                             struct error *err);
MUST_CHECK bool servers_differ(const char *url, const char *other_url, struct arena *arena,
                               struct error *err);
/* Fills in the request's target, socket and headers, and sends it. */
struct http_reply server_send(const struct model *model, struct http_request request,
                              struct arena *arena);
bool name_is_cloud(const char *name);

/* probe.c: what the server says of itself. */
MUST_CHECK bool probe_server(struct model *model, struct error *err);
/* Only what the rules need: whether the model runs at home. */
MUST_CHECK bool probe_embedder(struct model *model, struct error *err);
/* After probe_server(): decides whether the model is to do without tools. */
void probe_tools(struct model *model);
void probe_cloud_switch(struct model *model);

/* request.c: the JSON text of a request, which the caller frees. NULL if it breaks a rule. */
char *request_build(const struct model *model, const Pb__Completion *untrusted, struct error *err);
/* Whether the server's complaint names a field that later requests can do without. */
bool request_adapt(struct model *model, const char *complaint);
/* Adds the fields that keep a request out of the cache of a server that both sides use. */
void request_avoid_cache(const struct model *model, json_t *request);

/* complaint.c: our sentence for a server's trouble. Each sets `err` and is false. */
bool complaint_explain(const struct model *model, long status, struct slice untrusted_body,
                       struct error *err);
bool complaint_unreachable(const struct model *model, const struct http_reply *reply,
                           struct error *err);
/* These put a cause that was found later in place of the sentence, and keep the server's words. */
void complaint_blame_length(struct error *err);
void complaint_blame_tools(struct error *err);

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
/* Returns once the audit log has it. */
void send_for_the_record(const struct model *model, const char *body);
void send_end(Pb__CompletionEnd *end);
void send_embeddings(Pb__Embeddings *embeddings);
void send_failure(const struct error *err);
void send_tools_refused(const struct error *err);

#endif
