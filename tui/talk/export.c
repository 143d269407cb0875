#include "tui/talk/export.h"

#include <stdlib.h>
#include <string.h>

#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/talk/figures.h"
#include "tui/talk/grounds.h"

Pb__Transcript *transcript_fetch(struct client *client, const char *id, struct arena *arena,
                                 struct error *err)
{
    Pb__Show show = PB__SHOW__INIT;
    show.conversation = id;
    Pb__Message **newest_first = NULL;
    size_t count = 0;
    Pb__Transcript *page;
    do {
        Pb__Reply *reply = client_call(client, REQUEST(SHOW, show, &show), arena, err);
        if (reply == NULL)
            return NULL;
        page = reply->transcript;
        for (size_t i = page->n_messages; i > 0; i--) {
            ARENA_PUSH(arena, newest_first, count, page->messages[i - 1]);
            show.before = page->messages[i - 1]->id;
        }
    } while (page->more);
    page->messages = arena_alloc(arena, count * sizeof(void *));
    page->n_messages = count;
    for (size_t i = 0; i < count; i++)
        page->messages[i] = newest_first[count - 1 - i];
    return page;
}

size_t transcript_first_changeable(const Pb__Transcript *transcript)
{
    size_t first = transcript->n_messages;
    while (first > 0 && transcript->messages[first - 1]->side != PB__SIDE__WEB)
        first--;
    return first;
}

static int most_backticks_together(const char *text)
{
    int most = 0;
    int together = 0;
    for (; *text != '\0'; text++) {
        together = *text == '`' ? together + 1 : 0;
        most = larger(most, together);
    }
    return most;
}

/* In a fence longer than any inside it, no viewer loads an image, runs HTML or makes a link. */
static void add_fenced(struct buf *out, const char *untrusted_text, struct arena *arena)
{
    struct buf text = { 0 };
    escape_append(&text, slice_of(untrusted_text));
    int length = larger(3, most_backticks_together(buf_text(&text)) + 1);
    const char *fence = text_repeat("`", length, arena);
    buf_printf(out, "\n%stext\n%s\n%s\n", fence, buf_text(&text), fence);
    buf_free(&text);
}

static const char *speaker(const Pb__Message *message)
{
    if (message->role == PB__MESSAGE__ROLE__USER)
        return "You";
    if (message->side == PB__SIDE__NO_SIDE)
        return "Imported assistant";
    return message->side == PB__SIDE__WEB ? "Web assistant" : "Local assistant";
}

/* The signs go in before the text is made inert, because they could cut a word into a link. */
static const char *marked_text(const Pb__Message *message, Pb__Side side, struct slice known,
                               struct arena *arena)
{
    Pb__Message marked = *message;
    if (message->grounds != NULL && message->grounds->n_unsupported > 0) {
        struct rows lines = figures_marked_lines(message->grounds, message->text, arena);
        struct buf text = { 0 };
        for (size_t i = 0; i < lines.count; i++)
            buf_printf(&text, "%s%s", i > 0 ? "\n" : "",
                       row_with_signs(lines.items[i], " [not found]", arena));
        marked.text = arena_take(arena, &text);
    }
    return inert_message(&marked, side, known, arena);
}

static void add_grounds(struct buf *out, const Pb__Message *answer, Pb__Side side,
                        struct arena *arena)
{
    struct notes notes = grounds_notes(answer, side, arena);
    if (notes.count == 0)
        return;
    struct buf lines = { 0 };
    for (size_t i = 0; i < notes.count; i++) {
        const char *indent = notes.items[i]->kind == NOTE_ROW ? "  " : "";
        buf_printf(&lines, "%s%s%s", i > 0 ? "\n" : "", indent, notes.items[i]->text);
    }
    buf_puts(out, "\nSources and checks:\n");
    add_fenced(out, buf_text(&lines), arena);
    buf_free(&lines);
}

const char *export_markdown(const Pb__Transcript *transcript, struct arena *arena)
{
    struct buf out = { 0 };
    struct buf known = { 0 };
    inert_add_known(&known, transcript);
    buf_printf(&out, "# Airlock conversation %s\n", transcript->conversation->id);
    add_fenced(&out, inert_title(transcript->conversation, arena), arena);
    Pb__Side side = transcript->conversation->side;
    for (size_t i = 0; i < transcript->n_messages; i++) {
        const Pb__Message *message = transcript->messages[i];
        buf_printf(&out, "\n## %s, %s%s\n", speaker(message), phrase_time(message->time, arena),
                   message->partial ? " (not finished)" : "");
        add_fenced(&out, marked_text(message, side, buf_slice(&known), arena), arena);
        add_grounds(&out, message, side, arena);
        if (message->moved_at != 0)
            buf_puts(&out, "\n---\n\nMoved to local. The web saw nothing below here.\n");
    }
    const char *text = arena_take(arena, &out);
    buf_free(&known);
    return text;
}

static void disarm_lines(const char **lines, size_t count, struct arena *arena)
{
    for (size_t i = 0; i < count; i++)
        lines[i] = inert_line(lines[i], arena);
}

static void disarm_grounds(Pb__Grounds *grounds, struct arena *arena)
{
    disarm_lines(grounds->unsupported, grounds->n_unsupported, arena);
    disarm_lines(grounds->gaps, grounds->n_gaps, arena);
    for (size_t i = 0; i < grounds->n_sources; i++) {
        Pb__Source *source = grounds->sources[i];
        source->path = inert_line(source->path, arena);
        source->title = inert_line(source->title, arena);
        source->date = inert_line(source->date, arena);
        source->text = inert_passage(source->text, arena);
        disarm_lines(source->holds, source->n_holds, arena);
    }
}

/* Programs rely on the exact words of the person and of the web side. So their links are spelled
 * with JSON's escapes, which a parser reads as ever, and in which a viewer finds no link. */
static const char *with_links_escaped(const char *json, struct arena *arena)
{
    struct buf out = { 0 };
    struct slice rest = slice_of(json);
    struct slice link;
    const char *done = json;
    while (inert_next_link(&rest, &link)) {
        buf_append(&out, (struct slice){ done, (size_t)(link.ptr - done) });
        for (size_t i = 0; i < link.len; i++) {
            if (strchr(":.@", link.ptr[i]) != NULL)
                buf_printf(&out, "\\u%04x", (unsigned)link.ptr[i]);
            else
                buf_putc(&out, link.ptr[i]);
        }
        done = rest.ptr;
    }
    buf_append(&out, rest);
    return arena_take(arena, &out);
}

const char *export_json(const Pb__Transcript *transcript, struct arena *arena)
{
    struct buf known = { 0 };
    inert_add_known(&known, transcript);
    json_t *whole = conversation_as_json(transcript->conversation);
    json_t *messages = json_array();
    json_object_set_new(whole, "messages", messages);
    json_object_del(whole, "failure");
    for (size_t i = 0; i < transcript->n_messages; i++) {
        Pb__Message *message = codec_copy(transcript->messages[i], arena);
        if (message_is_local_output(message))
            message->text = inert_text(message->text, buf_slice(&known), arena);
        for (size_t j = 0; j < message->n_activity; j++) {
            message->activity[j]->subject = inert_line(message->activity[j]->subject, arena);
            message->activity[j]->note = inert_line(message->activity[j]->note, arena);
        }
        if (message->grounds != NULL && transcript->conversation->side != PB__SIDE__WEB)
            disarm_grounds(message->grounds, arena);
        json_array_append_new(messages, message_as_json(message));
    }
    char *dumped = json_dumps(whole, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    if (dumped == NULL)
        out_of_memory();
    const char *text = arena_printf(arena, "%s\n", dumped);
    free(dumped);
    if (transcript->conversation->side != PB__SIDE__WEB)
        text = with_links_escaped(text, arena);
    json_decref(whole);
    buf_free(&known);
    return text;
}
