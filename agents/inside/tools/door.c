#include "agents/inside/tools/door.h"

#include <stdlib.h>

#include "base/cell.h"
#include "base/utf8.h"
#include "ipc/channel.h"

#define SEND(CASE, field, value)                                                                   \
    send_message(&(Pb__FromAgent){ PROTOBUF_C_MESSAGE_INIT(&pb__from_agent__descriptor),           \
                                   .body_case = PB__FROM_AGENT__BODY_##CASE, .field = (value) })

static void send_message(const Pb__FromAgent *message)
{
    struct error err;
    if (!channel_send(CELL_DOOR_FD, message, &err))
        _Exit(error_report(&err));
}

static Pb__ToAgent *receive(Pb__ToAgent__BodyCase expected, struct arena *arena)
{
    struct error err;
    Pb__ToAgent *message =
        channel_receive(CELL_DOOR_FD, &pb__to_agent__descriptor, WIRE_MAX, arena, &err);
    if (message == NULL)
        _Exit(error_report(&err));
    if (message->body_case != expected)
        door_give_up(PB__GIVE_UP__REASON__BROKEN, "an unexpected message came through the door");
    return message;
}

Pb__Task *door_task(struct arena *arena)
{
    return receive(PB__TO_AGENT__BODY_TASK, arena)->task;
}

void door_text(const char *text)
{
    struct arena arena = { 0 };
    Pb__Text message = PB__TEXT__INIT;
    message.text = utf8_valid(slice_of(text)) ? text : utf8_repaired(&arena, slice_of(text));
    if (text[0] != '\0')
        SEND(TEXT, text, &message);
    arena_free(&arena);
}

void door_activity(Pb__Activity__Kind kind, const char *subject, const char *note)
{
    struct arena arena = { 0 };
    Pb__Activity activity = PB__ACTIVITY__INIT;
    activity.kind = kind;
    activity.subject = utf8_repaired(&arena, slice_of(subject));
    activity.note = utf8_repaired(&arena, slice_of(note));
    SEND(ACTIVITY, activity, &activity);
    arena_free(&arena);
}

void door_complete(Pb__Completion *completion)
{
    SEND(COMPLETE, complete, completion);
}

Pb__ModelEvent *door_model_event(struct arena *arena)
{
    return receive(PB__TO_AGENT__BODY_MODEL, arena)->model;
}

void door_adopt_text(void)
{
    SEND(ADOPT_TEXT, adopt_text, EMPTY);
}

const Pb__ModelEvent *door_embed(Pb__Embed *embed, struct arena *arena)
{
    SEND(EMBED, embed, embed);
    return door_model_event(arena);
}

Pb__WebEvent *door_web(Pb__WebRequest *request, struct arena *arena)
{
    SEND(WEB, web, request);
    return receive(PB__TO_AGENT__BODY_WEB, arena)->web;
}

void door_page(Pb__Source *page)
{
    SEND(PAGE, page, page);
}

void door_grounds(Pb__Grounds *grounds)
{
    SEND(GROUNDS, grounds, grounds);
}

void door_done(void)
{
    SEND(DONE, done, EMPTY);
    _Exit(0);
}

void door_give_up(Pb__GiveUp__Reason reason, const char *detail)
{
    Pb__GiveUp give_up = PB__GIVE_UP__INIT;
    give_up.reason = reason;
    give_up.detail = detail;
    SEND(GIVE_UP, give_up, &give_up);
    _Exit(1);
}
