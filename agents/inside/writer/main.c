/* The writer: a packed Document on standard input, and a packed Written on standard output.
 *
 * A file holds only the words that were shown: no link, formula, guest, reminder or hidden text. */
#include <glib.h>
#include <unistd.h>

#include "agents/inside/writer/writer.h"
#include "base/files.h"
#include "base/utf8.h"
#include "schemas/codec.h"

enum { NON_JOINER = 0x200C, MARKS_IN_A_ROW_MAX = 4 };

static struct arena arena;

struct paper paper_of(const Pb__Document *document)
{
    if (document->us_paper)
        return (struct paper){ 612, 792 };
    return (struct paper){ 595, 842 };
}

static const char *text_of(const Pb__Document *document)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < document->n_blocks; i++) {
        for (size_t j = 0; j < document->blocks[i]->n_texts; j++)
            buf_printf(&text, "%s ", document->blocks[i]->texts[j]);
        buf_putc(&text, '\n');
    }
    for (size_t i = 0; i < document->n_events; i++) {
        const Pb__CalendarEntry *event = document->events[i];
        buf_printf(&text, "%s\n%s\n%s\n%s\n%s\n", event->title, event->start, event->end,
                   event->place, event->description);
    }
    const Pb__MailReply *reply = document->reply;
    if (reply != NULL)
        buf_printf(&text, "%s\n%s\n%s\n", reply->recipient, reply->subject, reply->body);
    return arena_take(&arena, &text);
}

static bool can_be_seen(gunichar point)
{
    switch (g_unichar_type(point)) {
    case G_UNICODE_CONTROL:
        return point == '\n';
    case G_UNICODE_FORMAT:
        return point == NON_JOINER; /* Persian is spelled with it */
    case G_UNICODE_SPACE_SEPARATOR:
        return point == ' ';
    case G_UNICODE_PRIVATE_USE:
    case G_UNICODE_UNASSIGNED:
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
        return false;
    default:
        return true;
    }
}

/* Some marks have no shape at all, except on a letter of their own script. */
static bool is_stray_mark(gunichar point, gunichar letter)
{
    GUnicodeScript script = g_unichar_get_script(point);
    return script != G_UNICODE_SCRIPT_INHERITED && script != g_unichar_get_script(letter);
}

/* talk has taken out the invisible characters that it knows of, but has no Unicode tables. A screen
 * shows only the first few marks on one letter. Gives NULL, or the character. */
static const char *find_unseen(struct slice text)
{
    int marks = 0;
    gunichar letter = ' ';
    while (text.len > 0) {
        gunichar point = (gunichar)utf8_next(&text);
        if (g_unichar_iszerowidth(point)) {
            marks++;
        } else {
            marks = 0;
            letter = point;
        }
        if (!can_be_seen(point) || marks > MARKS_IN_A_ROW_MAX || is_stray_mark(point, letter))
            return arena_printf(&arena, "it holds U+%04X, which cannot be shown", point);
    }
    return NULL;
}

static Pb__Written write_document(const Pb__Document *document)
{
    static bool (*const writers[])(struct writing *) = {
        [PB__DOCUMENT__FORMAT__PDF] = write_pdf, [PB__DOCUMENT__FORMAT__DOCX] = write_docx,
        [PB__DOCUMENT__FORMAT__CSV] = write_csv, [PB__DOCUMENT__FORMAT__ICS] = write_ics,
        [PB__DOCUMENT__FORMAT__EML] = write_eml,
    };
    Pb__Written written = PB__WRITTEN__INIT;
    struct writing writing = { .document = document, .text = text_of(document) };
    const char *unseen = find_unseen(slice_of(writing.text));
    if (unseen != NULL) {
        written.refusal = unseen;
    } else if (writers[document->format](&writing)) {
        written.file =
            bytes_of(arena_copy(&arena, writing.file.ptr, writing.file.len), writing.file.len);
        written.text = writing.text;
    } else if (writing.missing_font != NULL) {
        written.missing_font = writing.missing_font;
    } else {
        written.refusal = "its fields do not fit the format";
    }
    buf_free(&writing.file);
    return written;
}

int main(void)
{
    static struct buf input;
    static struct buf output;
    struct error err;
    if (!fd_read_all(STDIN_FILENO, WIRE_MAX, &input, &err))
        return error_report(&err);
    const Pb__Document *document =
        codec_decode(&pb__document__descriptor, buf_slice(&input), &arena, &err);
    if (document == NULL)
        return error_report(&err);
    Pb__Written written = write_document(document);
    codec_encode(&written, &output);
    return !fd_write_all(STDOUT_FILENO, buf_slice(&output));
}
