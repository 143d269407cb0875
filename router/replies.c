/* Answering the person. */
#include "router/audit.h"
#include "router/first_release.h"
#include "router/transport.h"

bool reply_send(struct router *router, const struct route *route, Pb__Reply *reply)
{
    Pb__Reply addressed = *reply;
    addressed.tag = route->tag;
    struct arena arena = { 0 };
    if (!route->with_grounds)
        first_release_turn(&addressed, &arena);
    if (!route->with_ladder)
        first_release_drafts(&addressed, &arena);
    bool sent = transport_send(router, route, &addressed);
    arena_free(&arena);
    return sent;
}

bool reply_commit(struct call *call, Pb__Reply *reply, struct error *err)
{
    if (!store_commit(call->router->store, err))
        return false;
    reply_send(call->router, &call->route, reply);
    return true;
}

/* Its name in router.proto, such as "approve". */
static const char *name_of(const Pb__Request *request)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&pb__request__descriptor, request->body_case);
    if (field == NULL)
        return "";
    return field->name;
}

void refusal_record(struct router *router, const Pb__Request *request, const char *conversation,
                    struct error *err)
{
    store_abandon(router->store, err);
    bool is_refusal = err->code == ERR_POLICY || err->code == ERR_LIMIT;
    if (request == NULL || !is_refusal)
        return;
    /* Facts are kept for good, so they get our own sentence, and not the detail. */
    json_t *facts = json_object();
    json_put_text(facts, "request", name_of(request));
    json_put_text(facts, "reason", err->message);
    audit_append(router, RECORD_REFUSAL, conversation, facts, NULL);
    struct error also;
    if (!store_commit(router->store, &also)) /* the request stays refused */
        error_report(&also);
}
