#include "router/fetches.h"

#include "router/audit.h"

bool fetch_record(struct call *call, struct error *err)
{
    const Pb__Fetching *fetching = call->request->fetching;
    const Pb__Account *account = fetching->account;
    if (account == NULL)
        return fail(err, ERR_PROTOCOL, "A fetch must name its account.");
    json_t *facts = json_object();
    json_put_text(facts, "account", account->name);
    json_put_enum(facts, "of", &pb__account__kind__descriptor, account->kind);
    json_put_text(facts, "host", account->host);
    json_put_number(facts, "port", account->port);
    json_object_set_new(facts, "by_clock", json_boolean(fetching->by_clock));
    audit_append(call->router, RECORD_INTAKE, "", facts, NULL);
    return reply_commit(call, REPLY_DONE, err);
}
