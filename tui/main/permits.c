/* No row means no. A row names the tasks that may ask: for talk, the task is the command that the
 * person typed, and for the other programs it is the program's name. */
#include "tui/main/permits.h"

#include <string.h>

#define EVERY_TASK NULL
#define TO_MONITOR(name) PB__MONITOR_REQUEST__BODY_##name
#define TO_ROUTER(name) PB__REQUEST__BODY_##name

static const struct request_permit {
    Pb__MonitorRequest__BodyCase kind;
    const char *tasks;
    answerer *answer;
} request_permits[] = {
    { TO_MONITOR(CONNECT), EVERY_TASK, answer_connect },
    { TO_MONITOR(SEND), EVERY_TASK, answer_send }, /* if the second table allows it too */
    { TO_MONITOR(FETCH), EVERY_TASK, answer_fetch },
    { TO_MONITOR(FAILED), EVERY_TASK, answer_failed },

    { TO_MONITOR(SHARED_FOLDERS), "chat", answer_shared_folders },
    { TO_MONITOR(WEB_MACHINE), "chat", answer_web_machine },
    { TO_MONITOR(START_SERVICE), "chat", answer_start_service },
    { TO_MONITOR(INDEX_STATUS), "chat", answer_index_status },
    { TO_MONITOR(FILE_LIST), "chat", answer_file_list },
    { TO_MONITOR(DOCUMENT), "chat save", answer_document },
    { TO_MONITOR(ATTACHED_FILES), "chat save", answer_attached_files },
    { TO_MONITOR(ATTACHED_TO), "ask", answer_earlier_outcome },
    { TO_MONITOR(NAMED_INPUT), "ask draft audit", answer_named_input },
    { TO_MONITOR(SCRATCH_FILES), "chat", answer_scratch_files },
    { TO_MONITOR(SCRATCH_FILE), "chat save", answer_scratch_file },
    { TO_MONITOR(HOLDING), "chat save", answer_holding },
    { TO_MONITOR(FIND_FIELDS), "chat save", answer_find_fields },
    { TO_MONITOR(SAVE), "chat save export", answer_save },
    { TO_MONITOR(MOVES_WERE_TOLD), "chat", answer_moves_were_told },
    { TO_MONITOR(BEGIN_TODAY), "chat today", answer_begin_today },
    { TO_MONITOR(FETCH_TODAY), "chat today", answer_fetch_today },
    { TO_MONITOR(FAILING_ACCOUNTS), "chat today", answer_failing_accounts },

    { TO_MONITOR(EDIT), "chat review admin", answer_edit },
    { TO_MONITOR(REVIEW), "chat", answer_with_screen },
    { TO_MONITOR(AUDIT), "chat", answer_with_screen },
    { TO_MONITOR(SETTINGS), "chat", answer_with_screen },
    { TO_MONITOR(HEALTH), "chat", answer_with_screen },
    { TO_MONITOR(UNREAD_FILES), "chat", answer_with_screen },
    { TO_MONITOR(IMPORT_CHATS), "chat", answer_with_screen },
    { TO_MONITOR(ACCOUNT), "chat", answer_with_screen },
    { TO_MONITOR(SEND_FILE), "chat", answer_with_screen },
    { TO_MONITOR(ATTACH), "chat", answer_with_screen },
    { TO_MONITOR(AUDIT_EXPORT), "audit", answer_with_screen },
    { TO_MONITOR(APPROVAL), "approve watch-add", answer_earlier_outcome },

    { TO_MONITOR(ERRAND), "review audit admin", answer_errand },
    { TO_MONITOR(FINISHED), "review audit admin", answer_finished },
};

/* A plain command acts once. So if the answer that it prints takes it over, it has nothing left to
 * send with. */
static const struct relay_permit {
    Pb__Request__BodyCase kind;
    const char *tasks;
    const char *tasks_once;
} relay_permits[] = {
    { TO_ROUTER(STATUS), "audit admin", "" },
    { TO_ROUTER(LIST), "chat list search", "" },
    { TO_ROUTER(SHOW), "chat ask retry show export save review today", "" },
    { TO_ROUTER(WATCH), "chat", "" },
    { TO_ROUTER(CANCEL), "chat ask retry draft link approve review admin", "" },
    { TO_ROUTER(ASK), "chat", "ask" },
    { TO_ROUTER(EDIT), "chat", "ask" },
    { TO_ROUTER(RETRY), "chat", "retry" },
    { TO_ROUTER(AGAIN), "chat", "retry" },
    { TO_ROUTER(MOVE), "chat", "move" },
    { TO_ROUTER(RENAME), "chat", "" },
    { TO_ROUTER(OPEN_LOCAL), "admin", "" },
    { TO_ROUTER(FORGET), "chat", "forget" },
    { TO_ROUTER(IMPORT), "admin", "" },
    { TO_ROUTER(LIST_DRAFTS), "chat drafts", "" },
    { TO_ROUTER(SHOW_DRAFT), "draft review", "" },
    { TO_ROUTER(MAKE_DRAFT), "chat admin", "draft link" },
    { TO_ROUTER(EDIT_DRAFT), "review", "draft" },
    { TO_ROUTER(APPROVE), "chat", "approve" }, /* of use only with review's signature */
    { TO_ROUTER(DENY), "review", "deny" },
    { TO_ROUTER(NOTE), "admin", "export" },
    { TO_ROUTER(LIST_NOTES), "chat save notes notes-list", "" },
    { TO_ROUTER(PUT_NOTE), "chat", "notes" },
    { TO_ROUTER(REMOVE_NOTE), "chat", "notes" },
    { TO_ROUTER(KEEP_DETAIL), "review", "" },
    { TO_ROUTER(LIST_LINKS), "chat link link-list", "" },
    { TO_ROUTER(RELEASE_LINK), "chat", "link" },
    { TO_ROUTER(ADD_WATCH), "chat", "watch-add" }, /* likewise only with review's signature */
    { TO_ROUTER(LIST_WATCHES), "chat watch-list today forget", "" },
    { TO_ROUTER(END_WATCH), "chat", "watch" },
    { TO_ROUTER(WATCH_NEWS_TOLD), "chat", "today" },
};

/* A form of a command that only lists is a task of its own. It never acts, so it would otherwise
 * still have its one act when it prints an agent's text. */
static const char *task_of_command(const struct invocation *call)
{
    const char *name = call->command->name;
    if (strcmp(name, "notes") == 0 && strcmp(call->args[0], "list") == 0)
        return "notes-list";
    if (strcmp(name, "link") == 0 && call->arg_count == 1)
        return "link-list";
    if (strcmp(name, "watch") == 0 && strcmp(call->args[0], "list") == 0)
        return "watch-list";
    if (strcmp(name, "watch") == 0 && strcmp(call->args[0], "add") == 0)
        return "watch-add";
    return name;
}

static const char *task_of(const struct session *session)
{
    static const char *const programs[] = {
        [PROGRAM_REVIEW] = "review", [PROGRAM_AUDIT] = "audit", [PROGRAM_ADMIN] = "admin"
    };
    if (session->program == PROGRAM_TALK)
        return task_of_command(session->call);
    return programs[session->program];
}

static bool is_among(const struct session *session, const char *tasks)
{
    const char *task = task_of(session);
    struct slice rest = slice_of(tasks);
    struct slice name;
    while (slice_split(&rest, ' ', &name))
        if (name.len == strlen(task) && slice_starts(name, task))
            return true;
    return false;
}

static bool refuse(const struct session *session, struct error *err)
{
    return fail_with(err, ERR_POLICY, "Blocked: this part of Airlock may not make that request.",
                     "%s", task_of(session));
}

answerer *permit_request(struct session *session, Pb__MonitorRequest__BodyCase kind,
                         struct error *err)
{
    for (size_t i = 0; i < COUNT(request_permits); i++) {
        const struct request_permit *permit = &request_permits[i];
        if (permit->kind != kind)
            continue;
        if (permit->tasks == EVERY_TASK || is_among(session, permit->tasks))
            return permit->answer;
    }
    refuse(session, err);
    return NULL;
}

bool permit_relay(struct session *session, Pb__Request__BodyCase kind, struct error *err)
{
    for (size_t i = 0; i < COUNT(relay_permits); i++) {
        const struct relay_permit *permit = &relay_permits[i];
        if (permit->kind != kind)
            continue;
        if (is_among(session, permit->tasks))
            return true;
        if (is_among(session, permit->tasks_once) && !session->has_acted) {
            session->has_acted = true;
            return true;
        }
    }
    return refuse(session, err);
}
