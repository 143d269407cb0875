/* Answering the person. */
#include "router/audit.h"
#include "router/transport.h"

bool reply_send(struct router *router, const struct route *route, Pb__Reply *reply)
{
    Pb__Reply addressed = *reply;
    addressed.tag = route->tag;
    if (!route->with_grounds)
        addressed.grounds = NULL;
    return transport_send(router, route, &addressed);
}

bool reply_commit(struct call *call, Pb__Reply *reply, struct error *err)
{
    if (!store_commit(call->router->store, err))
        return false;
    reply_send(call->router, &call->route, reply);
    return true;
}

void refusal_record(struct router *router, const Pb__Request *request, const char *conversation,
                    struct error *err)
{
    store_abandon(router->store, err);
    if (request == NULL || (err->code != ERR_POLICY && err->code != ERR_LIMIT))
        return;
    const ProtobufCFieldDescriptor *kind =
        protobuf_c_message_descriptor_get_field(&pb__request__descriptor, request->body_case);
    audit_append(router, "refusal", conversation,
                 json_pack("{ss ss}", "request", kind ? kind->name : "", "reason", err->message),
                 NULL);
    struct error also;
    if (!store_commit(router->store, &also)) /* the request stays refused */
        error_report(&also);
}
