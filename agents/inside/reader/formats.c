#include "agents/inside/reader/formats.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/reader/archive.h"
#include "agents/inside/reader/child.h"
#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/mail_headers.h"
#include "agents/inside/reader/ocr.h"
#include "base/utf8.h"

#define MARKUP_MAX (64 * MIB)

bool result_fits(struct result *result)
{
    return result->text.len <= READING_TEXT_MAX ||
           give_up(result, TOO_LARGE, "the limit is 24 MiB of text");
}

int seconds_left(void)
{
    return READING_SECONDS - 20 - child_seconds_waited();
}

void note_unread(struct buf *out, const struct result *result)
{
    struct arena arena = { 0 };
    Pb__Reading reading = { .problem = result->problem, .detail = result->detail };
    buf_printf(out, "[Not read. %s]\n", reading_explain(&reading, &arena));
    arena_free(&arena);
}

static bool read_text(const struct source *source, struct result *result)
{
    buf_append(&result->text, source->bytes);
    return true;
}

static bool read_misnamed(const struct source *source, struct result *result)
{
    (void)source;
    return give_up(result, DAMAGED, "its content is not what its name says");
}

enum form {
    AS_SAVED,
    DECODED,  /* to UTF-8, with a NUL at the end */
    UNFOLDED, /* and with continued lines joined */
};

static const struct format {
    bool (*read)(const struct source *source, struct result *result);
    enum form form;
    const char *no_draft; /* why a draft cannot be made from it */
} formats[KIND_MISNAMED + 1] = {
    [KIND_TEXT] = { read_text, DECODED, NULL },
    [KIND_CSV] = { read_csv, DECODED, NULL },
    [KIND_JSON] = { read_json, DECODED, NULL },
    [KIND_HTML] = { read_html, DECODED, NULL },
    [KIND_FLAT_OFFICE] = { read_flat_office, AS_SAVED, NULL },
    [KIND_MAIL] = { read_mail, AS_SAVED, "a draft cannot be made from e-mail" },
    [KIND_MAILBOX] = { read_mailbox, AS_SAVED, "a draft cannot be made from e-mail" },
    [KIND_APPLE_MAIL] = { read_apple_mail, AS_SAVED, "a draft cannot be made from e-mail" },
    [KIND_SHEET_MARKUP] = { read_sheet_markup, DECODED, NULL },
    [KIND_SHEET_ARCHIVE] = { read_sheet_archive, AS_SAVED,
                             "a draft cannot be made from a web archive; save it as XLSX" },
    [KIND_CONTACTS] = { read_contacts, UNFOLDED, "a draft cannot be made from contacts" },
    [KIND_CALENDAR] = { read_calendar, UNFOLDED, "a draft cannot be made from a calendar" },
    [KIND_CALDAV] = { read_caldav, AS_SAVED, "a draft cannot be made from a calendar" },
    [KIND_PDF] = { read_pdf, AS_SAVED, NULL },
    [KIND_IMAGE] = { read_image, AS_SAVED, "a draft cannot be made from a picture" },
    [KIND_ZIP] = { read_zip, AS_SAVED, NULL },
    [KIND_OLD_OFFICE] = { read_old_office, AS_SAVED, NULL },
    [KIND_BARE_SHEET] = { read_bare_sheet, AS_SAVED, NULL },
    [KIND_RTF] = { read_rtf, AS_SAVED, NULL },
    [KIND_MISNAMED] = { read_misnamed, AS_SAVED, NULL },
};

static bool charset_in(struct slice text, const char *key, char name[static 41])
{
    for (; text.len > 0; text = slice_skip(text, 1)) {
        if (!starts_in_any_case(text, key))
            continue;
        char value[64] = "";
        text = slice_skip(text, strlen(key));
        memcpy(value, text.ptr, text.len < sizeof value ? text.len : sizeof value - 1);
        return sscanf(value + strspn(value, "\"' "), "%40[A-Za-z0-9_.:-]", name) == 1;
    }
    return false;
}

/* From the Content-Type, or else from the first lines of a page or of XML. */
static const char *declared_charset(const struct source *source, enum kind kind,
                                    char name[static 41])
{
    struct slice start = utf8_prefix(source->bytes, 4 * KIB);
    if (source->hints.type != NULL && charset_in(slice_of(source->hints.type), "charset=", name))
        return name;
    if (kind == KIND_HTML &&
        (charset_in(start, "charset=", name) || charset_in(start, " encoding=", name)))
        return name;
    struct slice declaration;
    bool is_xml = slice_starts(start, "<?xml") && slice_split(&start, '>', &declaration);
    if (is_xml && charset_in(declaration, " encoding=", name))
        return name;
    return NULL;
}

/* Also leaves LF as the only line end, and no control, for which libical would drop the line. */
static void unfold(struct buf *text)
{
    size_t len = 0;
    for (const char *at = buf_text(text); *at != '\0'; at++) {
        if (at[0] == '\r' && at[1] == '\n')
            at++;
        bool line_end = *at == '\r' || *at == '\n';
        if (line_end && (at[1] == ' ' || at[1] == '\t')) {
            at++;
            continue;
        }
        char kept = *at;
        if (line_end)
            kept = '\n';
        else if ((uint8_t)kept < ' ')
            kept = ' ';
        text->ptr[len] = kept;
        len++;
    }
    buf_truncate(text, len);
}

/* A fold may fall within a character, so it is undone before decoding where that can be done. */
static struct encoding decode_folded(struct buf *text, struct slice bytes, const char *charset)
{
    struct buf joined = { 0 };
    bool wide = memchr(bytes.ptr, '\0', bytes.len) != NULL;
    buf_append(&joined, bytes);
    if (!wide)
        unfold(&joined);
    struct encoding encoding = encoding_decode(text, buf_slice(&joined), charset);
    if (wide)
        unfold(text);
    buf_free(&joined);
    return encoding;
}

/* It goes last, so that the lines keep their numbers. */
static void note_guess(struct buf *out, struct encoding encoding)
{
    if (slice_trim(buf_slice(out)).len == 0)
        return;
    lines_break(out, 2);
    buf_printf(out, "[Read as %s, which is a guess. If letters are wrong, save it as UTF-8.]\n",
               encoding.name);
}

bool read_as(enum kind kind, const struct source *source, struct result *result)
{
    const struct format *format = &formats[kind];
    if (source->visible && format->no_draft != NULL)
        return give_up(result, UNKNOWN_KIND, format->no_draft);
    if (format->form == AS_SAVED)
        return format->read(source, result);
    if (source->bytes.len > MARKUP_MAX)
        return give_up(result, TOO_LARGE, "the limit for a file of text is 64 MiB");
    char charset[41];
    struct buf text = { 0 };
    struct source decoded = *source;
    const char *declared = declared_charset(source, kind, charset);
    struct encoding encoding;
    if (format->form == UNFOLDED)
        encoding = decode_folded(&text, source->bytes, declared);
    else
        encoding = encoding_decode(&text, source->bytes, declared);
    decoded.bytes = slice_of(buf_text(&text));
    bool ok = format->read(&decoded, result);
    if (ok && encoding.guessed && !source->visible)
        note_guess(&result->text, encoding);
    buf_free(&text);
    return ok;
}

static struct slice start_of(struct slice bytes, size_t len)
{
    return (struct slice){ bytes.ptr, MIN(bytes.len, len) };
}

/* Text has few control bytes, unless its characters are wide. */
static bool could_be_text(struct slice bytes)
{
    struct slice start = start_of(bytes, 16 * KIB);
    if (lines_controls(start) <= 2 + start.len / 20)
        return true;
    struct encoding encoding = encoding_of(start, NULL);
    return encoding.mark_len > 0 || encoding_is_wide(encoding);
}

/* Many programs keep a format of their own in one of the two usual containers. */
static bool is_foreign(struct slice bytes, const struct signature *signature)
{
    if (signature == NULL)
        return !could_be_text(bytes);
    return signature->kind == KIND_ZIP || signature->kind == KIND_OLD_OFFICE;
}

static bool read_by_kind(const struct source *source, struct result *result)
{
    if (source->bytes.len == 0)
        return give_up(result, HOLDS_NO_TEXT, "the file is empty");
    if (mail_starts_with_envelope(source->bytes)) /* whatever raw bytes its attachments hold */
        return read_as(KIND_MAILBOX, source, result);
    const struct signature *signature = kind_of_bytes(source->bytes);
    const char *advice = advice_for_name(source->hints.name);
    if (advice != NULL && is_foreign(source->bytes, signature))
        return give_up(result, UNKNOWN_KIND, advice);
    if (signature != NULL && signature->kind == KIND_OTHER)
        return give_up(result, UNKNOWN_KIND, signature->label);
    if (signature != NULL)
        return read_as(signature->kind, source, result);
    if (!could_be_text(source->bytes)) {
        if (kind_claimed(source->hints) >= KIND_PDF)
            return read_as(KIND_MISNAMED, source, result);
        return give_up(result, UNKNOWN_KIND,
                       "no format that it knows; if it is text, save it as UTF-8");
    }
    struct buf start = { 0 };
    encoding_decode(&start, start_of(source->bytes, 64 * KIB), NULL);
    if (memchr(buf_text(&start), '\n', start.len) == NULL && start.len > 0)
        g_strdelimit(start.ptr, "\r", '\n');
    enum kind kind = kind_of_text(buf_slice(&start), source->hints);
    buf_free(&start);
    return read_as(kind, source, result);
}

bool read_any(const struct source *source, struct result *result)
{
    bool ok = read_by_kind(source, result) && result_fits(result);
    struct buf repaired = { 0 };
    if (ok)
        utf8_repair(&repaired, buf_slice(&result->text));
    buf_free(&result->text);
    lines_tidy(&result->text, buf_slice(&repaired));
    buf_free(&repaired);
    if (!ok || !result_fits(result))
        return false;
    if (result->text.len == 0)
        return give_up(result, HOLDS_NO_TEXT, "");
    return true;
}

bool read_file(const struct source *source, struct result *result)
{
    archive_begin_file();
    ocr_begin_file(!source->hints.no_ocr);
    bool ok = read_any(source, result);
    bool too_large = result->problem == PB__READING__PROBLEM__TOO_LARGE;
    if (ocr_was_put_off() && !too_large)
        return give_up(result, NOT_READ_YET, "");
    return ok;
}
