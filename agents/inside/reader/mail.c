/* E-mail and mailboxes. Each body and attachment is read as the file that it is. */
#include <gmime/gmime.h>
#include <string.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/reader/formats.h"
#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/mailbox.h"
#include "base/utf8.h"

enum { DEPTH_MAX = 4, MULTIPART_DEPTH_MAX = 32 };

static const char *const shown_headers[] = { "From", "To", "Cc", "Date", "Subject" };

static void write_message(GMimeMessage *message, int depth, struct buf *out);

static bool has_type(GMimeObject *part, const char *type, const char *subtype)
{
    return g_mime_content_type_is_type(g_mime_object_get_content_type(part), type, subtype);
}

static void write_content(GMimePart *part, int depth, struct buf *out)
{
    GMimeDataWrapper *content = g_mime_part_get_content(part);
    GMimeStream *decoded = g_mime_stream_mem_new();
    if (content != NULL)
        g_mime_data_wrapper_write_to_stream(content, decoded);
    GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(decoded));
    GMimeContentType *type = g_mime_object_get_content_type(GMIME_OBJECT(part));
    char *mime_type = g_mime_content_type_get_mime_type(type);
    const char *charset = g_mime_content_type_get_parameter(type, "charset");
    char *header = g_strdup_printf("%s; charset=%s", mime_type, charset ? charset : "");
    struct source source = {
        .bytes = { (const char *)bytes->data, bytes->len },
        .hints = { .name = g_mime_part_get_filename(part), .type = header },
        .depth = depth + 1,
    };
    struct result result = { .detail = "" };
    struct arena arena = { 0 };
    if (read_any(&source, &result))
        buf_append(out, buf_slice(&result.text));
    else if (source.hints.name != NULL || result.problem != PB__READING__PROBLEM__HOLDS_NO_TEXT)
        buf_printf(
            out, "[Not read. %s]\n",
            reading_explain(&(Pb__Reading){ .problem = result.problem, .detail = result.detail },
                            &arena));
    arena_free(&arena);
    buf_free(&result.text);
    g_free(header);
    g_free(mime_type);
    g_object_unref(decoded);
}

static void write_leaf(GMimePart *part, int depth, struct buf *out)
{
    GMimeObject *object = GMIME_OBJECT(part);
    const char *name = g_mime_part_get_filename(part);
    GMimeContentType *type = g_mime_object_get_content_type(object);
    if (strstr(g_mime_content_type_get_media_subtype(type), "-signature") != NULL)
        return;
    lines_break(out, 2);
    if (name != NULL) {
        buf_puts(out, "Attachment: ");
        lines_flow(out, slice_of(name));
        lines_break(out, 1);
    }
    write_content(part, depth, out);
}

static void write_part(GMimeObject *part, int depth, int nesting, struct buf *out);

/* Of alternatives the last is the richest, and the plain one is often just "use a browser". An
 * invitation comes as one more alternative, but says something else. */
static void write_multipart(GMimeMultipart *parts, int depth, int nesting, struct buf *out)
{
    int count = g_mime_multipart_get_count(parts);
    bool choose = has_type(GMIME_OBJECT(parts), "multipart", "alternative");
    bool chosen = false;
    bool related = has_type(GMIME_OBJECT(parts), "multipart", "related");
    for (int i = 0; i < count && out->len <= READING_TEXT_MAX; i++) {
        GMimeObject *part = g_mime_multipart_get_part(parts, choose ? count - 1 - i : i);
        bool invitation = has_type(part, "text", "calendar");
        bool decoration =
            related && i > 0 && (has_type(part, "image", "*") || has_type(part, "text", "css"));
        size_t before = out->len;
        if (!decoration && (!chosen || invitation))
            write_part(part, depth, nesting + 1, out);
        bool gave_text = out->len > before + strlen("\n\n");
        if (choose && !invitation && gave_text)
            chosen = true;
    }
}

static void write_part(GMimeObject *part, int depth, int nesting, struct buf *out)
{
    if (depth > DEPTH_MAX || nesting > MULTIPART_DEPTH_MAX) {
        lines_note(out, "Not read", slice_of("messages within messages go too deep here."));
    } else if (has_type(part, "multipart", "encrypted") ||
               has_type(part, "application", "pkcs7-mime")) {
        lines_note(out, "Not read", slice_of("this message is encrypted."));
    } else if (GMIME_IS_MULTIPART(part)) {
        write_multipart(GMIME_MULTIPART(part), depth, nesting, out);
    } else if (GMIME_IS_MESSAGE_PART(part)) {
        GMimeMessage *inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
        lines_paragraph(out, 0, slice_of("Attached message:"));
        if (inner != NULL)
            write_message(inner, depth + 1, out);
    } else if (GMIME_IS_PART(part)) {
        write_leaf(GMIME_PART(part), depth, out);
    }
}

static void write_message(GMimeMessage *message, int depth, struct buf *out)
{
    for (size_t i = 0; i < COUNT(shown_headers); i++) {
        const char *value = g_mime_object_get_header(GMIME_OBJECT(message), shown_headers[i]);
        if (value != NULL) {
            buf_printf(out, "%s: ", shown_headers[i]);
            lines_flow(out, slice_of(value));
            lines_break(out, 1);
        }
    }
    GMimeObject *body = g_mime_message_get_mime_part(message);
    if (body != NULL)
        write_part(body, depth, 0, out);
}

/* Each part of a message names its own character set, so mail is parsed as it was sent. Only what
 * an editor did to the whole file is undone: UTF-16, a byte order mark, or CR for line ends. */
static struct slice as_sent(struct slice bytes, struct buf *copy)
{
    struct slice start = { bytes.ptr, MIN(bytes.len, 4 * KIB) };
    struct encoding encoding = encoding_of(start, NULL);
    if (encoding_is_wide(encoding)) {
        struct buf text = { 0 };
        encoding_decode(&text, bytes, NULL);
        lines_tidy(copy, buf_slice(&text));
        buf_free(&text);
        return buf_slice(copy);
    }
    bytes = slice_skip(bytes, encoding.mark_len);
    if (memchr(start.ptr, '\n', start.len) != NULL)
        return bytes;
    lines_tidy(copy, bytes);
    return buf_slice(copy);
}

static void copy_header(GMimeMessage *message, const char *name, char out[static HEADER_MAX + 1])
{
    const char *value = g_mime_object_get_header(GMIME_OBJECT(message), name);
    if (value == NULL)
        return;
    struct buf repaired = { 0 };
    struct buf flowed = { 0 };
    utf8_repair(&repaired, slice_of(value));
    lines_flow(&flowed, buf_slice(&repaired));
    struct slice kept = slice_trim(utf8_prefix(slice_of(buf_text(&flowed)), HEADER_MAX));
    memcpy(out, kept.ptr, kept.len);
    out[kept.len] = '\0';
    buf_free(&repaired);
    buf_free(&flowed);
}

/* When it was sent or, failing that, when it arrived. 0 if it says neither. */
static int64_t date_of(GMimeMessage *message)
{
    GDateTime *sent = g_mime_message_get_date(message);
    if (sent != NULL)
        return g_date_time_to_unix(sent);
    const char *received = g_mime_object_get_header(GMIME_OBJECT(message), "Received");
    if (received == NULL || strchr(received, ';') == NULL)
        return 0;
    GDateTime *arrived = g_mime_utils_header_decode_date(strrchr(received, ';') + 1);
    if (arrived == NULL)
        return 0;
    int64_t seconds = g_date_time_to_unix(arrived);
    g_date_time_unref(arrived);
    return seconds;
}

/* Appends the message, and describes it in the result. False if it has no headers. */
static bool add_message(struct slice sent, int depth, struct result *result)
{
    g_mime_init();
    /* The stream only reads, so it borrows the bytes: a message can be large. */
    GByteArray *bytes = g_byte_array_new_take((guint8 *)sent.ptr, sent.len);
    GMimeStream *stream = g_mime_stream_mem_new_with_byte_array(bytes);
    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(stream), false);
    GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);
    bool parsed = message != NULL;
    if (parsed) {
        write_message(message, depth, &result->text);
        result->shape = PB__READING__SHAPE__MAIL;
        result->date = date_of(message);
        copy_header(message, "From", result->sender);
        copy_header(message, "Subject", result->subject);
        g_object_unref(message);
    }
    g_object_unref(parser);
    g_object_unref(stream);
    g_byte_array_free(bytes, false);
    return parsed;
}

bool read_mail(const struct source *source, struct result *result)
{
    struct buf copy = { 0 };
    bool ok = add_message(as_sent(source->bytes, &copy), source->depth, result);
    buf_free(&copy);
    return ok || give_up(result, DAMAGED, "it has no mail headers");
}

bool read_mailbox(const struct source *source, struct result *result)
{
    struct buf copy = { 0 };
    struct slice rest = as_sent(source->bytes, &copy);
    size_t count = 0;
    bool any_read = false;
    while (rest.len > 0 && result_fits(result)) {
        struct slice message = { rest.ptr, mailbox_first_length(rest) };
        rest = slice_skip(rest, message.len);
        struct slice envelope;
        slice_split(&message, '\n', &envelope);
        if (count > 0)
            lines_paragraph(&result->text, 0, slice_of("---"));
        count++;
        if (message.len > 0 && add_message(message, source->depth, result))
            any_read = true;
        else
            lines_note(&result->text, "Not read", slice_of("this message is damaged."));
    }
    buf_free(&copy);
    if (count > 1)
        result->shape = PB__READING__SHAPE__PROSE;
    return any_read || give_up(result, DAMAGED, "it has no mail headers");
}
