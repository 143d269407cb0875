/* One run of talk, review, audit or admin, whose requests the monitor answers one at a time. */
#ifndef TUI_MAIN_SESSION_H
#define TUI_MAIN_SESSION_H

#include "tui/kit/command.h"
#include "tui/main/relay.h"

struct session {
    enum program program;
    const struct invocation *call;    /* the person's command line, as the monitor parsed it */
    char *const *argv;                /* that line as it was typed; or */
    const Pb__MonitorRequest *errand; /* what another program asked for */
    Pb__Outcome *earlier;             /* for `approve`, `watch add` and `ask --attach` */

    pid_t pid;
    int channel;
    struct line lines[ROUTER_LINES];
    bool has_acted; /* it has used its one permit of that sort; see permits.c */

    /* How it ended. */
    int status;
    Pb__Outcome *outcome; /* or NULL; in the call's arena */
    bool has_failed;
    struct error failure;
};

/* Starts the program and serves it to its end. It fails if the program could not start, broke the
 * rules of the channel, or left an error for the monitor to show. */
MUST_CHECK bool session_run(struct session *session, struct error *err);

/* One request. Its fields are well formed, and as untrusted as the program that sent it. */
struct exchange {
    struct session *session;
    const Pb__MonitorRequest *request;
    Pb__MonitorAnswer answer; /* `done`, unless it is set */
    struct arena arena;
};
typedef bool answerer(struct exchange *exchange, struct error *err);

#define ANSWER(exchange, CASE, field, value)                                                       \
    SET_BODY((exchange)->answer, PB__MONITOR_ANSWER__BODY_##CASE, field, value)
void answer_with_text(struct exchange *exchange, const char *text);
void answer_with_names(struct exchange *exchange, struct string_list names);

answerer answer_connect, answer_send, answer_fetch;
answerer answer_errand, answer_finished, answer_failed, answer_earlier_outcome;
/* lending.c */
answerer answer_edit, answer_with_screen;
/* reading.c */
answerer answer_shared_folders, answer_web_machine, answer_start_service, answer_index_status,
    answer_file_list, answer_document, answer_named_input, answer_scratch_files,
    answer_scratch_file;
answerer answer_attached_files;
/* documents.c */
answerer answer_find_fields, answer_holding;
/* today.c */
answerer answer_begin_today, answer_fetch_today, answer_failing_accounts;
/* writing.c */
answerer answer_save, answer_moves_were_told;

#endif
