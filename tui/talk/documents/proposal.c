#include "tui/talk/documents/proposal.h"

#include <langinfo.h>
#include <locale.h>
#include <string.h>

#include "tui/kit/inert.h"
#include "tui/kit/text.h"
#include "tui/talk/documents/blocks.h"
#include "tui/talk/documents/cleaning.h"
#include "tui/talk/documents/letter.h"
#include "tui/talk/documents/request.h"
#include "tui/talk/documents/times.h"
#include "tui/talk/export.h"
#include "tui/talk/outbox.h"

#define SOURCE_MAX MIB
enum { EVENTS_MAX = 200, COLUMNS_ON_A_PAGE = 12, CELLS_MAX = 100000 };

/* What the document is made from. */
struct origin {
    const Pb__Transcript *all;
    const char *file; /* or "" */
    const char *text;
};

Pb__FoundFields *proposal_find_fields(Pb__Document__Format format, const char *untrusted_text,
                                      struct arena *arena, struct error *err)
{
    Pb__FindFields wanted = PB__FIND_FIELDS__INIT;
    wanted.format = format;
    wanted.text = untrusted_text;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(FIND_FIELDS, find_fields, &wanted), arena, err);
    if (answer == NULL)
        return NULL;
    if (answer->fields->document == NULL)
        answer->fields->document = codec_new(&pb__document__descriptor, arena);
    return answer->fields;
}

/* The caller takes only the fields that its format has. */
static const Pb__Document *parse(struct proposal *proposal, Pb__Document__Format format,
                                 const char *text, struct error *err)
{
    const Pb__FoundFields *found = proposal_find_fields(format, text, proposal->arena, err);
    if (found == NULL)
        return NULL;
    for (size_t i = 0; i < found->n_remarks; i++)
        ARENA_PUSH(proposal->arena, proposal->remarks.items, proposal->remarks.count,
                   text_inert_line(found->remarks[i], proposal->arena));
    return found->document;
}

static bool ends_with(const struct origin *origin, const char *ending)
{
    const char *dot = strrchr(origin->file, '.');
    return dot != NULL && strcasecmp(dot, ending) == 0;
}

static const char *plain_text(const char *markdown, struct arena *arena)
{
    Pb__Document parsed = PB__DOCUMENT__INIT;
    blocks_from_markdown(clean_characters(markdown, arena), &parsed, arena);
    return blocks_as_text(&parsed, arena);
}

static void remark_on_left_out(struct proposal *proposal, const char *words)
{
    enum { QUOTED_COLUMNS = 70 };
    struct arena *arena = proposal->arena;
    if (words[0] == '\0')
        return;
    ARENA_PUSH(arena, proposal->left_out.items, proposal->left_out.count, words);
    const char *start = text_cut(text_inert_line(words, arena), QUOTED_COLUMNS, arena);
    ARENA_PUSH(arena, proposal->remarks.items, proposal->remarks.count,
               arena_printf(arena, "Left out, as said to you: %s", inert_dead_links(start, arena)));
}

/* Without what the assistant said to the person before and after it. */
static const char *letter_proper(struct proposal *proposal, const char *answer)
{
    struct letter letter = letter_in(answer, proposal->arena);
    remark_on_left_out(proposal, letter.before);
    remark_on_left_out(proposal, letter.after);
    return letter.text;
}

/* NULL if there is nothing to say. */
static const char *remark_on_date(const char *letter, struct arena *arena)
{
    const char *head = letter_head(letter, arena);
    if (strpbrk(head, "0123456789") == NULL)
        return NULL;
    struct error err;
    const Pb__FoundFields *found =
        proposal_find_fields(PB__DOCUMENT__FORMAT__PDF, head, arena, &err);
    if (found == NULL)
        return "Its date could not be checked.";
    if (found->n_remarks == 0)
        return NULL;
    return text_inert_line(found->remarks[0], arena);
}

void proposal_set_letter(struct proposal *proposal, const char *untrusted_markdown)
{
    proposal->markdown = clean_characters(untrusted_markdown, proposal->arena);
    proposal->document->n_blocks = 0;
    blocks_from_markdown(proposal->markdown, proposal->document, proposal->arena);
    const char *letter = blocks_as_text(proposal->document, proposal->arena);
    proposal->date_remark = remark_on_date(letter, proposal->arena);
}

static bool take_csv(struct proposal *proposal, const char *text, struct error *err)
{
    const Pb__Document *found = parse(proposal, PB__DOCUMENT__FORMAT__CSV, text, err);
    if (found == NULL)
        return false;
    proposal->document->blocks = found->blocks;
    proposal->document->n_blocks = found->n_blocks;
    return true;
}

/* What stands between the first two fences of code, or NULL. */
static const char *fenced_part(const char *text, struct arena *arena)
{
    const char *start = strstr(text, "```");
    if (start == NULL)
        return NULL;
    start += strcspn(start, "\n");
    const char *end = strstr(start, "```");
    if (end == NULL)
        return NULL;
    return arena_text(arena, slice_trim((struct slice){ start, (size_t)(end - start) }));
}

/* The rows of all Markdown tables, with an empty one between two tables. */
static bool take_tables(struct proposal *proposal, const char *markdown)
{
    struct arena *arena = proposal->arena;
    Pb__Document *document = proposal->document;
    Pb__Document parsed = PB__DOCUMENT__INIT;
    blocks_from_markdown(clean_characters(markdown, arena), &parsed, arena);
    for (size_t i = 0; i < parsed.n_blocks; i++) {
        if (parsed.blocks[i]->kind != PB__BLOCK__KIND__ROW)
            continue;
        if (document->n_blocks > 0 && parsed.blocks[i - 1]->kind != PB__BLOCK__KIND__ROW) {
            Pb__Block *empty = codec_new(&pb__block__descriptor, arena);
            empty->kind = PB__BLOCK__KIND__ROW;
            ARENA_PUSH(arena, document->blocks, document->n_blocks, empty);
        }
        ARENA_PUSH(arena, document->blocks, document->n_blocks, parsed.blocks[i]);
    }
    return document->n_blocks > 0;
}

/* Several lines, and a comma or its like in each. */
static bool looks_like_csv(const char *text)
{
    size_t count = 0;
    while (*text != '\0') {
        size_t len = strcspn(text, "\n");
        if (strcspn(text, ",;\t\n") == len)
            return false;
        count++;
        text += len;
        if (*text == '\n')
            text++;
    }
    return count > 1;
}

static bool make_table(struct proposal *proposal, const struct origin *origin, struct error *err)
{
    if (take_tables(proposal, origin->text))
        return true;
    if (origin->file[0] != '\0')
        return take_csv(proposal, origin->text, err);
    const char *code = fenced_part(origin->text, proposal->arena);
    if (code != NULL && take_tables(proposal, code))
        return true;
    if (code != NULL)
        return take_csv(proposal, code, err);
    const char *bare = letter_in(origin->text, proposal->arena).text;
    if (looks_like_csv(bare))
        return take_csv(proposal, bare, err);
    return fail(err, ERR_NOT_FOUND, "That answer has no table. Ask for it as a table first.");
}

static bool make_events(struct proposal *proposal, const struct origin *origin, struct error *err)
{
    const char *text = origin->text;
    bool is_calendar_file = strstr(text, "BEGIN:VEVENT") != NULL;
    if (!is_calendar_file)
        text = plain_text(text, proposal->arena);
    const Pb__Document *found = parse(proposal, PB__DOCUMENT__FORMAT__ICS, text, err);
    if (found == NULL)
        return false;
    if (found->n_events == 0)
        return fail(err, ERR_NOT_FOUND,
                    "No event could be read from that. Ask for its title, date, time and place.");
    if (found->n_events > EVENTS_MAX)
        return fail(err, ERR_LIMIT, "That has more than 200 events. Ask for fewer at a time.");
    for (size_t i = 0; i < found->n_events; i++) {
        Pb__CalendarEntry *event = found->events[i];
        event->start = time_if_valid(event->start, proposal->arena);
        event->end = time_if_valid(event->end, proposal->arena);
        if (!is_calendar_file)
            event->description = letter_proper(proposal, event->description);
        if (event->title[0] == '\0')
            event->title = answered_subject(proposal->answer, proposal->arena);
        if (event->title[0] == '\0')
            event->title = proposal->name;
    }
    proposal->document->events = found->events;
    proposal->document->n_events = found->n_events;
    return true;
}

/* Takes lines such as "Subject: The trip" off the start of an answer. */
static void take_headers(Pb__MailReply *reply, struct arena *arena)
{
    for (;;) {
        const char *line = reply->body + strspn(reply->body, "\n");
        size_t len = strcspn(line, "\n");
        size_t label = strcspn(line, ":\n");
        if (label == len)
            return;
        const char *value = arena_text(arena, (struct slice){ line + label + 1, len - label - 1 });
        if (strncasecmp(line, "Subject:", label + 1) == 0 ||
            strncasecmp(line, "Betreff:", label + 1) == 0)
            reply->subject = value;
        else if (strncasecmp(line, "To:", label + 1) == 0)
            reply->recipient = value;
        else if (strncasecmp(line, "From:", label + 1) != 0)
            return;
        reply->body = line + len;
    }
}

static bool make_reply(struct proposal *proposal, const struct origin *origin, struct error *err)
{
    struct arena *arena = proposal->arena;
    Pb__MailReply *reply = codec_new(&pb__mail_reply__descriptor, arena);
    if (ends_with(origin, ".eml")) {
        const Pb__Document *found = parse(proposal, PB__DOCUMENT__FORMAT__EML, origin->text, err);
        if (found == NULL)
            return false;
        if (found->reply != NULL)
            reply = found->reply;
        reply->body = plain_text(reply->body, arena);
    } else {
        reply->body = plain_text(letter_proper(proposal, origin->text), arena);
        take_headers(reply, arena);
    }
    const char *subject = answered_subject(proposal->answer, arena);
    if (reply->subject[0] == '\0' && strncasecmp(subject, "Re:", strlen("Re:")) == 0)
        reply->subject = subject;
    else if (reply->subject[0] == '\0' && subject[0] != '\0')
        reply->subject = arena_printf(arena, "Re: %s", subject);
    proposal->recipients = recipients_to_offer(origin->all, proposal->answer, reply->recipient,
                                               &proposal->addresses, arena);
    reply->recipient = "";
    proposal->document->reply = reply;
    return true;
}

static bool make_fields(struct proposal *proposal, const struct origin *origin, struct error *err)
{
    Pb__Document__Format format = proposal->document->format;
    if (format == PB__DOCUMENT__FORMAT__ICS)
        return make_events(proposal, origin, err);
    if (format == PB__DOCUMENT__FORMAT__EML)
        return make_reply(proposal, origin, err);
    if (ends_with(origin, ".csv") || ends_with(origin, ".tsv"))
        return take_csv(proposal, origin->text, err);
    if (format == PB__DOCUMENT__FORMAT__CSV)
        return make_table(proposal, origin, err);
    proposal_set_letter(proposal, letter_proper(proposal, origin->text));
    return true;
}

static bool has_us_paper(void)
{
    enum { LETTER_MM = 216 };
    union {
        const char *pointer;
        unsigned number;
    } width; /* glibc gives this number in place of a pointer */
    setlocale(LC_PAPER, "");
    width.pointer = nl_langinfo(_NL_PAPER_WIDTH);
    return width.number == LETTER_MM;
}

static bool fits_its_format(const Pb__Document *document, struct error *err)
{
    size_t cells = 0;
    for (size_t i = 0; i < document->n_blocks; i++) {
        size_t count = document->blocks[i]->n_texts;
        if (count > COLUMNS_ON_A_PAGE && document->format != PB__DOCUMENT__FORMAT__CSV)
            return fail(err, ERR_LIMIT,
                        "A table of over 12 columns does not fit a page. Save it as CSV.");
        cells += count;
    }
    if (cells > CELLS_MAX)
        return fail(err, ERR_LIMIT,
                    "That has over 100,000 cells or paragraphs. Ask for it in parts.");
    return true;
}

bool proposal_make(struct proposal *proposal, struct client *client, const char *file,
                   Pb__Document__Format format, struct error *err)
{
    struct arena *arena = proposal->arena;
    struct origin origin = { transcript_fetch(client, proposal->conversation, arena, err),
                             .file = "" };
    if (origin.all == NULL)
        return false;
    origin.text = outbox_text(origin.all, file, &proposal->answer, arena, err);
    if (origin.text == NULL)
        return false;
    if (strlen(origin.text) > SOURCE_MAX)
        return fail(err, ERR_LIMIT,
                    "A document is made from at most 1 MiB of text. Ask for it in parts.");
    if (!blocks_are_within_reason(clean_characters(origin.text, arena)))
        return fail(err, ERR_LIMIT, "That would make too large a document. Ask for it in parts.");
    if (file == NULL) {
        proposal->name = request_behind(origin.all, arena).name;
    } else {
        origin.file = basename(file);
        proposal->name =
            arena_text(arena, (struct slice){ origin.file, strcspn(origin.file, ".") });
    }
    proposal->document = codec_new(&pb__document__descriptor, arena);
    proposal->document->format = format;
    proposal->document->us_paper = has_us_paper();
    addresses_trust_words(&proposal->addresses, client, origin.all, arena);
    if (!make_fields(proposal, &origin, err) || !fits_its_format(proposal->document, err))
        return false;
    proposal_settle(proposal);
    return proposal_has_no_picture(proposal, err);
}

bool proposal_check(const struct proposal *proposal, struct error *err)
{
    const Pb__Document *document = proposal->document;
    if (document->n_blocks == 0 && document->n_events == 0 && document->reply == NULL)
        return fail(err, ERR_NOT_FOUND, "It has no text to save. Ask for it again.");
    for (size_t i = 0; i < document->n_events; i++) {
        const Pb__CalendarEntry *event = document->events[i];
        if (event->start[0] == '\0')
            return fail(err, ERR_USAGE,
                        "No date was found for the event. Set its start, or ask for the date.");
        if (event->end[0] != '\0' && !times_make_a_span(event->start, event->end))
            return fail(err, ERR_USAGE,
                        "The event must end after it starts, and have a time at both ends or at "
                        "neither. Change one of them.");
    }
    return fits_its_format(document, err);
}
