/* The messages that the model broker sends to whoever started it. */
#include <stdlib.h>
#include <string.h>

#include "agents/brokers/confine.h"
#include "agents/brokers/model/model.h"
#include "ipc/channel.h"
#include "schemas/keys.h"

static void send_event(Pb__ModelEvent event)
{
    struct error err;
    event.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pb__model_event__descriptor);
    if (!channel_send(BROKER_CHANNEL_FD, &event, &err))
        exit(0);
}

void send_info(Pb__ModelInfo *info)
{
    send_event((Pb__ModelEvent){ .body_case = PB__MODEL_EVENT__BODY_INFO, .info = info });
}

void send_text(struct model *model, const char *text)
{
    Pb__Text piece = PB__TEXT__INIT;
    piece.text = text;
    model->last_progress = 0;
    if (!model->quiet)
        send_event((Pb__ModelEvent){ .body_case = PB__MODEL_EVENT__BODY_TEXT, .text = &piece });
}

/* A state is sent once, however long it lasts. */
void send_progress(struct model *model, Pb__Progress__State state)
{
    int marker = (int)state + 1;
    if (model->last_progress == marker)
        return;
    model->last_progress = marker;
    if (model->quiet)
        return;
    Pb__Progress progress = PB__PROGRESS__INIT;
    progress.state = state;
    send_event(
        (Pb__ModelEvent){ .body_case = PB__MODEL_EVENT__BODY_PROGRESS, .progress = &progress });
}

void send_retry_notice(struct model *model, uint32_t seconds)
{
    model->last_progress = 0;
    if (model->quiet)
        return;
    Pb__Progress progress = PB__PROGRESS__INIT;
    progress.state = PB__PROGRESS__STATE__WAITING_FOR_MODEL;
    progress.retry_seconds = seconds;
    send_event(
        (Pb__ModelEvent){ .body_case = PB__MODEL_EVENT__BODY_PROGRESS, .progress = &progress });
}

void send_for_the_record(const struct model *model, const char *body)
{
    char digest[DIGEST_CHARS + 1];
    digest_of(slice_of(body), digest);
    Pb__ModelRequest request = PB__MODEL_REQUEST__INIT;
    if (model->socket_file == NULL)
        request.server = model->url;
    request.model = model->name;
    request.size = strlen(body);
    request.digest = digest;
    send_event((Pb__ModelEvent){ .body_case = PB__MODEL_EVENT__BODY_REQUEST, .request = &request });

    struct arena arena = { 0 };
    struct error err;
    const Pb__Empty *recorded =
        channel_receive(BROKER_CHANNEL_FD, &pb__empty__descriptor, KIB, &arena, &err);
    if (recorded == NULL)
        exit(0);
    arena_free(&arena);
}

void send_end(Pb__CompletionEnd *end)
{
    send_event((Pb__ModelEvent){ .body_case = PB__MODEL_EVENT__BODY_END, .end = end });
}

void send_embeddings(Pb__Embeddings *embeddings)
{
    send_event((Pb__ModelEvent){ .body_case = PB__MODEL_EVENT__BODY_EMBEDDINGS,
                                 .embeddings = embeddings });
}

void send_failure(const struct error *err)
{
    Pb__Failure failure = failure_from(err);
    send_event((Pb__ModelEvent){ .body_case = PB__MODEL_EVENT__BODY_FAILURE, .failure = &failure });
}

void send_tools_refused(const struct error *err)
{
    Pb__Failure failure = failure_from(err);
    send_event((Pb__ModelEvent){
        .body_case = PB__MODEL_EVENT__BODY_FAILURE, .failure = &failure, .tools_refused = true });
}
