#include "tui/talk/documents/parts.h"

#include <string.h>

#include "tui/kit/inert.h"
#include "tui/talk/documents/blocks.h"
#include "tui/talk/documents/cleaning.h"
#include "tui/talk/documents/times.h"
#include "tui/talk/grounds.h"

enum { ADDRESSES_NAMED = 5 };

static const struct {
    const char *name, *label;
} words[] = {
    [PART_TITLE] = { "title", "Title" },
    [PART_START] = { "start", "Start" },
    [PART_END] = { "end", "End" },
    [PART_PLACE] = { "place", "Place" },
    [PART_DESCRIPTION] = { "description", "Details" },
    [PART_TO] = { "to", "To" },
    [PART_SUBJECT] = { "subject", "Subject" },
    [PART_BODY] = { "body", "Message" },
    [PART_TEXT] = { "text", "Text" },
    [PART_ROWS] = { "rows", "Rows" },
};

static struct part *add(struct parts *parts, enum part_kind kind, const char *value,
                        struct arena *arena)
{
    struct buf dead = { 0 };
    inert_links(&dead, slice_of(value), NULL);
    struct part part = { kind, words[kind].name, words[kind].label, value,
                         .shown = arena_take(arena, &dead) };
    if (kind == PART_START || kind == PART_END)
        part.shown = time_in_words(value, arena);
    ARENA_PUSH(arena, parts->items, parts->count, part);
    return &parts->items[parts->count - 1];
}

static void add_blocks(struct parts *parts, const struct proposal *proposal)
{
    struct arena *arena = proposal->arena;
    enum part_kind kind = PART_TEXT;
    if (proposal->markdown == NULL)
        kind = PART_ROWS;
    add(parts, kind, blocks_as_text(proposal->document, arena), arena);
}

struct parts parts_of(const struct proposal *proposal)
{
    struct arena *arena = proposal->arena;
    const Pb__Document *document = proposal->document;
    struct parts parts = { 0 };
    for (size_t i = 0; i < document->n_events; i++) {
        Pb__CalendarEntry *event = document->events[i];
        add(&parts, PART_TITLE, event->title, arena)->event = event;
        add(&parts, PART_START, event->start, arena)->event = event;
        add(&parts, PART_END, event->end, arena)->event = event;
        add(&parts, PART_PLACE, event->place, arena)->event = event;
        add(&parts, PART_DESCRIPTION, event->description, arena)->event = event;
    }
    if (document->reply != NULL) {
        add(&parts, PART_TO, document->reply->recipient, arena);
        add(&parts, PART_SUBJECT, document->reply->subject, arena);
        add(&parts, PART_BODY, document->reply->body, arena);
    }
    if (parts.count == 0)
        add_blocks(&parts, proposal);
    return parts;
}

const char *part_to_correct(const struct proposal *proposal, const struct part *part)
{
    if (part->kind == PART_TEXT)
        return inert_passage(proposal->markdown, proposal->arena);
    return part->shown;
}

/* "" if it names no day. The person's ways to write one are those of an answer. */
static const char *read_time(const char *typed, struct arena *arena, struct error *err)
{
    const Pb__FoundFields *found =
        proposal_find_fields(PB__DOCUMENT__FORMAT__ICS, typed, arena, err);
    if (found == NULL)
        return NULL;
    if (found->document->n_events == 0 || found->unclear)
        return "";
    return time_if_valid(found->document->events[0]->start, arena);
}

static bool correct_time(const struct part *part, const char *typed, struct arena *arena,
                         struct error *err)
{
    Pb__CalendarEntry *event = part->event;
    if (part->kind == PART_END && typed[0] == '\0') {
        event->end = "";
        return true;
    }
    const char *time = read_time(typed, arena, err);
    if (time == NULL)
        return false;
    if (time[0] == '\0' && event->start[0] != '\0') { /* a time alone is on the event's day */
        int day_len = (int)strcspn(event->start, " ");
        time =
            read_time(arena_printf(arena, "%.*s at %s", day_len, event->start, typed), arena, err);
        if (time == NULL)
            return false;
        if (time_is_whole_day(time))
            time = "";
    }
    if (time[0] == '\0')
        return fail(err, ERR_USAGE,
                    "That is not one clear date. Write it like 14 May 2027 at 09:30.");
    if (part->kind == PART_START) {
        event->end = time_moved(event->end, event->start, time, arena);
        event->start = time;
    } else {
        event->end = time;
    }
    return true;
}

static bool correct_recipient(Pb__MailReply *reply, const char *typed, struct error *err)
{
    if (typed[0] != '\0' && !address_is_mailbox(typed))
        return fail(err, ERR_USAGE, "Give one mail address, with no name or space beside it.");
    reply->recipient = typed;
    return true;
}

static void correct_words(struct proposal *proposal, const struct part *part, const char *text)
{
    if (part->kind == PART_TITLE)
        part->event->title = text;
    else if (part->kind == PART_PLACE)
        part->event->place = text;
    else if (part->kind == PART_DESCRIPTION)
        part->event->description = text;
    else if (part->kind == PART_SUBJECT)
        proposal->document->reply->subject = text;
    else if (part->kind == PART_BODY)
        proposal->document->reply->body = text;
    else
        proposal_set_letter(proposal, text);
    proposal_settle(proposal);
}

bool part_correct(struct proposal *proposal, const struct part *part, const char *typed,
                  struct error *err)
{
    struct arena *arena = proposal->arena;
    typed = clean_characters(typed, arena);
    if (part->kind == PART_ROWS)
        return fail(err, ERR_USAGE,
                    "A table cannot be changed here. Save it, and change it there.");
    if (part->kind == PART_START || part->kind == PART_END)
        return correct_time(part, typed, arena, err);
    if (part->kind == PART_TO)
        return correct_recipient(proposal->document->reply, addresses_unbracket(typed, arena), err);
    /* They were given no live address, so any that is live now is of their own typing. */
    addresses_trust(&proposal->addresses, typed, arena);
    correct_words(proposal, part, addresses_unbracket(typed, arena));
    return true;
}

/* The screen brackets every address, so it must say which will be written without. */
static void remark_on_addresses(const struct proposal *proposal, struct string_list *remarks)
{
    struct arena *arena = proposal->arena;
    struct parts parts = parts_of(proposal);
    struct buf values = { 0 };
    for (size_t i = 0; i < parts.count; i++)
        buf_printf(&values, "%s\n", parts.items[i].value);
    const char *all = arena_take(arena, &values);
    struct addresses live = { 0 };
    addresses_trust(&live, all, arena);
    struct buf named = { 0 };
    for (size_t i = 0; i < live.own.count && i < ADDRESSES_NAMED; i++)
        buf_printf(&named, " %s", inert_dead_links(live.own.items[i], arena));
    if (live.own.count > ADDRESSES_NAMED)
        buf_printf(&named, " and %zu more", live.own.count - ADDRESSES_NAMED);
    if (named.len > 0)
        ARENA_PUSH(arena, remarks->items, remarks->count,
                   arena_printf(arena, "From your own files or words, so saved without brackets:%s",
                                arena_take(arena, &named)));
    if (strstr(all, "[.]") == NULL && strstr(all, "[:]") == NULL && strstr(all, "[\\]") == NULL)
        return;
    const char *why = "An address that is not in your files or words keeps its brackets.";
    if (proposal->addresses.files_unchecked)
        why = "Some addresses could not be looked for in your files, and keep their brackets.";
    ARENA_PUSH(arena, remarks->items, remarks->count, why);
}

/* Models leave "[Your Name]" for the person to fill in, which is easily sent as it is. */
static void remark_on_blank(const struct proposal *proposal, struct string_list *remarks)
{
    enum { SHORTEST = sizeof "[at]", LONGEST = 60 };
    struct arena *arena = proposal->arena;
    const char *text = NULL;
    if (proposal->markdown != NULL)
        text = blocks_as_text(proposal->document, arena);
    else if (proposal->document->reply != NULL)
        text = proposal->document->reply->body;
    else
        return;
    for (const char *at = strchr(text, '['); at != NULL; at = strchr(at + 1, '[')) {
        struct slice blank = { at, strcspn(at + 1, "[]\n") + strlen("[]") };
        if (at[blank.len - 1] != ']' || blank.len < SHORTEST || blank.len > LONGEST)
            continue;
        ARENA_PUSH(arena, remarks->items, remarks->count,
                   arena_printf(arena, "It seems to have a blank to fill in: %s",
                                inert_line(arena_text(arena, blank), arena)));
        return;
    }
}

/* The "Save" of "You can save this with "Save"" is a quotation that no source holds. A figure with
 * digits always counts, since an event's date may come from words that were left out. */
static bool was_left_out(const struct proposal *proposal, const char *figure)
{
    if (strpbrk(figure, "0123456789") != NULL)
        return false;
    const char *first = strstr(proposal->answer->text, figure);
    if (first == NULL || *first == '\0' || strstr(first + 1, figure) != NULL)
        return false;
    for (size_t i = 0; i < proposal->left_out.count; i++)
        if (strstr(proposal->left_out.items[i], figure) != NULL)
            return true;
    return false;
}

/* NULL if its sources hold them all. */
static const char *figures_not_found(const struct proposal *proposal)
{
    if (proposal->answer == NULL || proposal->answer->grounds == NULL)
        return NULL;
    const Pb__Grounds *all = proposal->answer->grounds;
    Pb__Grounds kept = PB__GROUNDS__INIT;
    for (size_t i = 0; i < all->n_unsupported; i++)
        if (!was_left_out(proposal, all->unsupported[i]))
            ARENA_PUSH(proposal->arena, kept.unsupported, kept.n_unsupported, all->unsupported[i]);
    Pb__Message answer = *proposal->answer;
    answer.grounds = &kept;
    return grounds_not_found(&answer, PB__SIDE__LOCAL, proposal->arena);
}

struct string_list parts_warnings(const struct proposal *proposal)
{
    struct arena *arena = proposal->arena;
    struct string_list warnings = { 0 };
    const Pb__Message *answer = proposal->answer;
    if (answer != NULL && answer->partial)
        ARENA_PUSH(arena, warnings.items, warnings.count, "That answer was not finished.");
    const char *not_found = figures_not_found(proposal);
    if (not_found != NULL)
        ARENA_PUSH(arena, warnings.items, warnings.count, not_found);
    if (proposal->date_remark != NULL)
        ARENA_PUSH(arena, warnings.items, warnings.count, proposal->date_remark);
    remark_on_blank(proposal, &warnings);
    return warnings;
}

struct string_list parts_remarks(const struct proposal *proposal)
{
    struct string_list remarks = { 0 };
    for (size_t i = 0; i < proposal->remarks.count; i++)
        ARENA_PUSH(proposal->arena, remarks.items, remarks.count, proposal->remarks.items[i]);
    remark_on_addresses(proposal, &remarks);
    return remarks;
}

const char *format_next_step(Pb__Document__Format format)
{
    if (format == PB__DOCUMENT__FORMAT__ICS)
        return "Your calendar has not changed. Open this file to add it there.";
    if (format == PB__DOCUMENT__FORMAT__EML)
        return "Nothing was sent. Open this file in your mail program to send it.";
    return NOTHING_SENT;
}
