/* The chat, which is the first screen. chat.c holds its state, chat_draw.c its picture, and
 * chat_actions.c its keys. */
#ifndef TUI_TALK_CHAT_H
#define TUI_TALK_CHAT_H

#include "tui/kit/editor.h"
#include "tui/talk/glance.h"
#include "tui/talk/transcript.h"

struct chat {
    struct view view;
    struct transcript transcript;
    Pb__Side side;
    struct editor prompt;
    struct arena arena;     /* for one action; emptied before each picture */
    const char *argument;   /* what followed a slash command, else "" */
    struct buf folders;     /* their names, for the heading */
    struct buf web_machine; /* empty if the web side runs on this one */
    struct buf attached;    /* the names of its attached files, likewise */
    size_t recalled;        /* how many messages back the history has gone */
    uint64_t changing;      /* the id of the earlier message that the prompt is to replace, or 0 */

    /* A request for the web that was not sent, kept for the next Ctrl-O. */
    struct kept_request {
        struct buf text;
        bool suggested;
        uint64_t after; /* the id of the chat's last message at that time */
    } request;
    size_t waiting_notes; /* that Local has suggested */
    struct glance glance;

    int64_t next_check_ms; /* these two are for forgotten.c */
    bool forgotten;

    struct listener turn;
    int64_t turn_since_ms;
    Pb__Progress progress;
    bool accepted;     /* the router has the person's text */
    struct buf sent;   /* that text, until then; a changed message, until its answer is whole */
    Pb__Reply *ending; /* a final reply that is not dealt with yet */
    struct arena ending_arena;
};

void chat_run(struct app *app);

/* The open conversation's id, or "" if it has not begun. */
const char *chat_id(const struct chat *chat);
bool chat_is_busy(const struct chat *chat);
void chat_new(struct chat *chat, Pb__Side side);
void chat_open(struct chat *chat, const char *id);
/* Holds `text` as sent, and takes it off the start of the prompt, if it stands there. */
void chat_take_from_prompt(struct chat *chat, const char *text);
/* Does that, and sends it. */
/* `despite` is NULL, or the reasons that stopped it, which the person has seen. */
void chat_send(struct chat *chat, const char *text, const Pb__Findings *despite);
/* Sends a request that runs a turn, and shows the turn. */
void chat_follow(struct chat *chat, Pb__Request *request);
void chat_read_settings(struct chat *chat);

void chat_draw(struct view *view, struct area area);

extern const struct action chat_actions[];
bool chat_take_key(struct view *view, const struct key *key);

/* Actions in files of their own: chat_list.c, chat_airlock.c, chat_ask_web.c, chat_links.c,
 * chat_notes.c, chat_files.c, chat_picker.c, chat_sources.c and chat_replace.c. */
void chat_list(struct view *view);
void chat_rename(struct view *view);
void chat_forget(struct view *view);
void chat_move(struct view *view);
void chat_ask_web(struct view *view);
void chat_ask_web_at_once(struct view *view);
void chat_ask_web_in_prose(struct view *view);
void chat_send_file(struct view *view);
void chat_links(struct view *view);
void chat_notes(struct view *view);
void chat_today(struct view *view);
void chat_watches(struct view *view);
void chat_drafts(struct view *view);
void chat_offer_airlock(struct chat *chat, const char *text, const Pb__Findings *findings);
void chat_pick_file(struct view *view);
void chat_save(struct view *view);
void chat_export(struct view *view);
void chat_sources(struct view *view);
bool chat_can_replace(const struct view *view);
void chat_answer_again(struct view *view);
void chat_change_message(struct view *view);
void chat_send_change(struct chat *chat);

/* The name of a file that exists. documents.zip stays as it is, but www.example.org does not. */
const char *chat_file_name(const char *real_name, struct arena *arena);

/* chat_attach.c */
void chat_attach(struct view *view);
/* Gives the file's name in quotes, for the prompt; or NULL if nothing was attached. */
const char *chat_attach_path(struct chat *chat, const char *suggestion);
/* Attaches each @/path in the prompt, and puts its name there. False if one was not attached. */
bool chat_attach_mentioned(struct chat *chat);
void chat_read_attached(struct chat *chat);

/* Makes a draft and opens its review. True if the person approved it. */
bool chat_review_new(struct chat *chat, Pb__MakeDraft *wanted);
/* Sends what the review signed. True if the watch has begun. */
bool chat_add_watch(struct chat *chat, Pb__StandingApproval *signed_watch);
/* Whether it is a new local chat, where the day's page stands in for the welcome. */
bool chat_shows_today(const struct chat *chat);
/* Sets `waiting_notes`, if the service is running. */
void chat_count_waiting_notes(struct chat *chat);

/* Whether a draft from another conversation started this one. */
bool conversation_is_linked(const Pb__Conversation *conversation);

#endif
