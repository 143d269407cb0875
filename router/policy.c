/* Who may ask for what. No row means no. */
#include "router/approvals.h"
#include "router/audit.h"
#include "router/conversations.h"
#include "router/draft_requests.h"
#include "router/drafts.h"
#include "router/fetches.h"
#include "router/forgetting.h"
#include "router/importing.h"
#include "router/jobs.h"
#include "router/links.h"
#include "router/notes.h"
#include "router/replacing.h"
#include "router/reports.h"
#include "router/settings_log.h"
#include "router/turns.h"
#include "router/watch_list.h"
#include "router/watches.h"

#define KIND(name) PB__REQUEST__BODY_##name

static const struct rule {
    enum role from;
    Pb__Request__BodyCase kind;
    handler *handle;
} rules[] = {
    { ROLE_PERSON, KIND(STATUS), status_show },
    { ROLE_PERSON, KIND(ASK), turn_ask },
    { ROLE_PERSON, KIND(RETRY), turn_retry },
    { ROLE_PERSON, KIND(AGAIN), replace_last_answer },
    { ROLE_PERSON, KIND(EDIT), replace_from_message },
    { ROLE_PERSON, KIND(WATCH), job_watch },
    { ROLE_PERSON, KIND(CANCEL), job_cancel },
    { ROLE_PERSON, KIND(LIST), conversation_list },
    { ROLE_PERSON, KIND(SHOW), conversation_show },
    { ROLE_PERSON, KIND(MOVE), conversation_move },
    { ROLE_PERSON, KIND(RENAME), conversation_rename },
    { ROLE_PERSON, KIND(OPEN_LOCAL), conversation_open_local },
    { ROLE_PERSON, KIND(FORGET), forgetting_begin },
    { ROLE_PERSON, KIND(IMPORT), import_conversations },
    { ROLE_PERSON, KIND(MAKE_DRAFT), draft_make },
    { ROLE_PERSON, KIND(EDIT_DRAFT), draft_edit },
    { ROLE_PERSON, KIND(LIST_DRAFTS), draft_list },
    { ROLE_PERSON, KIND(SHOW_DRAFT), draft_show },
    { ROLE_PERSON, KIND(APPROVE), approval_redeem },
    { ROLE_PERSON, KIND(DENY), approval_deny },
    { ROLE_PERSON, KIND(NOTE), audit_note },
    { ROLE_PERSON, KIND(FETCHING), fetch_record },
    { ROLE_PERSON, KIND(LIST_NOTES), notes_list },
    { ROLE_PERSON, KIND(PUT_NOTE), note_put },
    { ROLE_PERSON, KIND(KEEP_DETAIL), note_keep_detail },
    { ROLE_PERSON, KIND(REMOVE_NOTE), note_remove },
    { ROLE_PERSON, KIND(LIST_LINKS), links_list },
    { ROLE_PERSON, KIND(RELEASE_LINK), link_release },
    { ROLE_PERSON, KIND(ADD_WATCH), watch_add },
    { ROLE_PERSON, KIND(LIST_WATCHES), watch_list },
    { ROLE_PERSON, KIND(END_WATCH), watch_end },
    { ROLE_PERSON, KIND(WATCH_NEWS_TOLD), watch_news_told },

    { ROLE_WEB_WARDEN, KIND(HELLO), report_hello },
    { ROLE_WEB_WARDEN, KIND(TEXT), report_text },
    { ROLE_WEB_WARDEN, KIND(ACTIVITY), report_activity },
    { ROLE_WEB_WARDEN, KIND(PROGRESS), report_progress },
    { ROLE_WEB_WARDEN, KIND(VISIT), report_visit },
    { ROLE_WEB_WARDEN, KIND(MODEL_REQUEST), report_model_request },
    { ROLE_WEB_WARDEN, KIND(FAR_TASK), report_far_task },
    { ROLE_WEB_WARDEN, KIND(PAGE), report_page },
    { ROLE_WEB_WARDEN, KIND(GROUNDS), report_grounds },
    { ROLE_WEB_WARDEN, KIND(DONE), report_result },
    { ROLE_WEB_WARDEN, KIND(FAILED), report_failure },
    { ROLE_WEB_WARDEN, KIND(VIOLATION), report_violation },

    { ROLE_LOCAL_WARDEN, KIND(HELLO), report_hello },
    { ROLE_LOCAL_WARDEN, KIND(TEXT), report_text },
    { ROLE_LOCAL_WARDEN, KIND(ACTIVITY), report_activity },
    { ROLE_LOCAL_WARDEN, KIND(PROGRESS), report_progress },
    { ROLE_LOCAL_WARDEN, KIND(GROUNDS), report_grounds },
    { ROLE_LOCAL_WARDEN, KIND(DONE), report_result },
    { ROLE_LOCAL_WARDEN, KIND(FAILED), report_failure },
    { ROLE_LOCAL_WARDEN, KIND(VIOLATION), report_violation },

    { ROLE_WORKER_WARDEN, KIND(HELLO), report_hello },
    { ROLE_WORKER_WARDEN, KIND(PROGRESS), report_progress },
    { ROLE_WORKER_WARDEN, KIND(WORKED), report_result },
    { ROLE_WORKER_WARDEN, KIND(FAILED), report_failure },
    { ROLE_WORKER_WARDEN, KIND(VIOLATION), report_violation },
};

static bool handle(struct call *call, struct slice untrusted_bytes, struct error *err)
{
    call->request = codec_decode(&pb__request__descriptor, untrusted_bytes, &call->arena, err);
    if (call->request == NULL)
        return false;
    call->route.tag = call->request->tag;
    call->route.with_grounds = call->request->with_grounds;
    call->route.with_ladder = call->request->with_ladder;
    if (call->request->version != WIRE_VERSION)
        return fail(err, ERR_PROTOCOL,
                    "The running Airlock is another version. Restart it with: airlock down");
    for (size_t i = 0; i < COUNT(rules); i++)
        if (rules[i].from == call->role && rules[i].kind == call->request->body_case)
            return rules[i].handle(call, err);
    return fail(err, ERR_POLICY, "Blocked: this sender may not make that request.");
}

void policy_dispatch(struct call *call, struct slice untrusted_bytes)
{
    struct error err;
    if (handle(call, untrusted_bytes, &err))
        return;
    if (call->role != ROLE_PERSON) { /* a warden gets no answer: its job ends */
        job_reject(call->router, call->job, &err);
        return;
    }
    refusal_record(call->router, call->request, "", &err);
    Pb__Failure failure = failure_from(&err);
    reply_send(call->router, &call->route, REPLY(FAILURE, failure, &failure));
}
