/* E-mail and mailboxes. Each body and attachment is read as the file that it is. */
#include <gmime/gmime.h>
#include <string.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/reader/formats.h"
#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/mail_words.h"
#include "agents/inside/reader/mailbox.h"
#include "agents/inside/reader/pasted.h"
#include "base/utf8.h"

enum { DEPTH_MAX = 4, MULTIPART_DEPTH_MAX = 32 };

static const char *const shown_headers[] = { "From", "To", "Cc", "Bcc", "Date", "Subject" };

/* Where a part stands. */
struct place {
    int depth;               /* in messages within messages */
    int nesting;             /* in groups of parts */
    struct related *related; /* NULL unless it came with pictures */
};

/* The pictures that came with a body, until each has been shown. */
struct related {
    GHashTable *addresses; /* to each picture, as the body would give them */
    GHashTable *unshown;
};

static void write_message(GMimeMessage *message, int depth, struct buf *out);

static bool has_type(GMimeObject *part, const char *type, const char *subtype)
{
    return g_mime_content_type_is_type(g_mime_object_get_content_type(part), type, subtype);
}

/* The bytes live as long as the stream, which the caller releases. */
static GMimeStream *decode(GMimePart *part, struct slice *bytes)
{
    GMimeDataWrapper *content = g_mime_part_get_content(part);
    GMimeStream *decoded = g_mime_stream_mem_new();
    if (content != NULL)
        g_mime_data_wrapper_write_to_stream(content, decoded);
    GByteArray *array = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(decoded));
    *bytes = slice_of("");
    if (array->len > 0)
        *bytes = (struct slice){ (const char *)array->data, array->len };
    return decoded;
}

/* Apple Mail keeps large attachments in files of their own, and leaves their length here. */
static bool is_kept_elsewhere(GMimePart *part, struct slice bytes)
{
    return slice_trim(bytes).len == 0 &&
           g_mime_object_get_header(GMIME_OBJECT(part), "X-Apple-Content-Length") != NULL;
}

/* With "format=flowed; delsp=yes", a sender may cut a line within a word or a number. It marks the
 * cut with a space before the line's end. */
static bool has_cut_lines(GMimeContentType *type)
{
    const char *format = g_mime_content_type_get_parameter(type, "format");
    const char *marked = g_mime_content_type_get_parameter(type, "delsp");
    if (format == NULL || marked == NULL)
        return false;
    return word_in(slice_of(format), "flowed") && word_in(slice_of(marked), "yes");
}

static void join_cut_lines(struct buf *out, struct slice text)
{
    struct slice line;
    while (slice_split(&text, '\n', &line)) {
        if (slice_ends(line, "\r"))
            line.len--;
        bool is_quote_or_signature = slice_starts(line, ">") || slice_equal(line, slice_of("-- "));
        bool is_cut = slice_ends(line, " ") && !is_quote_or_signature;
        if (is_cut)
            line.len--;
        buf_append(out, line);
        if (!is_cut)
            buf_putc(out, '\n');
    }
}

static void write_content(GMimePart *part, struct place place, struct buf *out)
{
    GMimeContentType *type = g_mime_object_get_content_type(GMIME_OBJECT(part));
    char *mime_type = g_mime_content_type_get_mime_type(type);
    const char *charset = g_mime_content_type_get_parameter(type, "charset");
    char *header = g_strdup_printf("%s; charset=%s", mime_type, charset ? charset : "");
    struct source source = {
        .hints = { .name = g_mime_part_get_filename(part), .type = header },
        .depth = place.depth + 1,
        .related = place.related,
    };
    GMimeStream *decoded = decode(part, &source.bytes);
    struct buf joined = { 0 };
    if (has_cut_lines(type)) {
        join_cut_lines(&joined, source.bytes);
        source.bytes = buf_slice(&joined);
    }
    struct result result = { .detail = "" };
    if (is_kept_elsewhere(part, source.bytes))
        buf_puts(out, "[Not read: Apple Mail keeps this in its folder Attachments.]\n");
    else if (read_any(&source, &result))
        buf_append(out, buf_slice(&result.text));
    else if (source.hints.name != NULL || result.problem != PB__READING__PROBLEM__HOLDS_NO_TEXT)
        note_unread(out, &result);
    buf_free(&result.text);
    buf_free(&joined);
    g_free(header);
    g_free(mime_type);
    g_object_unref(decoded);
}

static void write_pasted(GMimePart *part, struct buf *out)
{
    struct slice bytes;
    GMimeStream *decoded = decode(part, &bytes);
    if (is_kept_elsewhere(part, bytes))
        lines_note(out, "Not read",
                   slice_of("Apple Mail keeps a picture in its folder Attachments."));
    else
        pasted_write(out, bytes);
    g_object_unref(decoded);
}

static void write_leaf(GMimePart *part, struct place place, struct buf *out)
{
    GMimeObject *object = GMIME_OBJECT(part);
    const char *name = g_mime_part_get_filename(part);
    GMimeContentType *type = g_mime_object_get_content_type(object);
    if (strstr(g_mime_content_type_get_media_subtype(type), "-signature") != NULL)
        return;
    lines_break(out, 2);
    if (name == NULL && has_type(object, "image", "*")) {
        write_pasted(part, out);
        return;
    }
    if (name != NULL) {
        buf_puts(out, "Attachment: ");
        lines_flow(out, slice_of(name));
        lines_break(out, 1);
    }
    write_content(part, place, out);
}

static void write_part(GMimeObject *part, struct place place, struct buf *out);

static void write_attached_heading(GMimeObject *part, struct buf *out)
{
    const char *name = g_mime_object_get_content_disposition_parameter(part, "filename");
    if (name == NULL)
        name = g_mime_object_get_content_type_parameter(part, "name");
    lines_break(out, 2);
    buf_puts(out, "Attached message: ");
    if (name != NULL)
        lines_flow(out, slice_of(name));
    lines_break(out, 2);
}

static bool is_picture(GMimeObject *part)
{
    return GMIME_IS_PART(part) && has_type(part, "image", "*");
}

void mail_write_related(struct related *related, const char *address, struct buf *out)
{
    GMimePart *picture = g_hash_table_lookup(related->addresses, address);
    if (picture != NULL && g_hash_table_remove(related->unshown, picture))
        write_pasted(picture, out);
}

static void add_related(struct related *related, GMimeObject *picture)
{
    const char *id = g_mime_object_get_content_id(picture);
    const char *location = g_mime_object_get_header(picture, "Content-Location");
    if (id != NULL)
        g_hash_table_insert(related->addresses, g_strconcat("cid:", id, NULL), picture);
    if (location != NULL)
        g_hash_table_insert(related->addresses, g_strdup(location), picture);
    g_hash_table_add(related->unshown, picture);
}

/* A picture is read where the body shows it. Those that it does not name follow it. */
static void write_related(GMimeMultipart *parts, struct place place, struct buf *out)
{
    struct related related = {
        .addresses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .unshown = g_hash_table_new(NULL, NULL),
    };
    place.related = &related;
    int count = g_mime_multipart_get_count(parts);
    for (int i = 1; i < count; i++)
        if (is_picture(g_mime_multipart_get_part(parts, i)))
            add_related(&related, g_mime_multipart_get_part(parts, i));
    for (int i = 0; i < count && out->len <= READING_TEXT_MAX; i++) {
        GMimeObject *part = g_mime_multipart_get_part(parts, i);
        bool is_decoration = i > 0 && (is_picture(part) || has_type(part, "text", "css"));
        if (g_hash_table_remove(related.unshown, part))
            write_pasted(GMIME_PART(part), out);
        else if (!is_decoration)
            write_part(part, place, out);
    }
    g_hash_table_destroy(related.addresses);
    g_hash_table_destroy(related.unshown);
}

/* Of alternatives the last is the richest, and the plain one is often just "use a browser". An
 * invitation comes as one more alternative, but says something else. */
static void write_multipart(GMimeMultipart *parts, struct place place, struct buf *out)
{
    int count = g_mime_multipart_get_count(parts);
    bool choose = has_type(GMIME_OBJECT(parts), "multipart", "alternative");
    bool chosen = false;
    for (int i = 0; i < count && out->len <= READING_TEXT_MAX; i++) {
        GMimeObject *part = g_mime_multipart_get_part(parts, choose ? count - 1 - i : i);
        bool invitation = has_type(part, "text", "calendar");
        size_t before = out->len;
        if (!chosen || invitation)
            write_part(part, place, out);
        bool gave_text = out->len > before + strlen("\n\n");
        if (choose && !invitation && gave_text)
            chosen = true;
    }
}

static void write_part(GMimeObject *part, struct place place, struct buf *out)
{
    struct place within = place;
    within.nesting++;
    mail_words_mend(part);
    if (place.depth > DEPTH_MAX || place.nesting > MULTIPART_DEPTH_MAX) {
        lines_note(out, "Not read", slice_of("messages within messages go too deep here."));
    } else if (has_type(part, "multipart", "encrypted") ||
               has_type(part, "application", "pkcs7-mime")) {
        lines_note(out, "Not read", slice_of("this message is encrypted."));
    } else if (GMIME_IS_MULTIPART(part) && has_type(part, "multipart", "related")) {
        write_related(GMIME_MULTIPART(part), within, out);
    } else if (GMIME_IS_MULTIPART(part)) {
        write_multipart(GMIME_MULTIPART(part), within, out);
    } else if (GMIME_IS_MESSAGE_PART(part)) {
        GMimeMessage *inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
        write_attached_heading(part, out);
        if (inner != NULL)
            write_message(inner, place.depth + 1, out);
    } else if (GMIME_IS_PART(part)) {
        write_leaf(GMIME_PART(part), place, out);
    }
}

static void write_message(GMimeMessage *message, int depth, struct buf *out)
{
    mail_words_mend(GMIME_OBJECT(message));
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
        write_part(body, (struct place){ .depth = depth }, out);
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

static void release_borrowed(void *bytes)
{
    g_byte_array_free(bytes, false);
}

/* NULL if it has no headers. The message borrows the bytes, since it can be large. */
static GMimeMessage *parse(struct slice sent)
{
    g_mime_init();
    GByteArray *bytes = g_byte_array_new_take((guint8 *)sent.ptr, sent.len);
    GMimeStream *stream = g_mime_stream_mem_new_with_byte_array(bytes);
    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(stream), false);
    g_object_set_data_full(G_OBJECT(stream), "borrowed", bytes, release_borrowed);
    GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);
    g_object_unref(parser);
    g_object_unref(stream);
    return message;
}

/* Appends the message, and describes it in the result. False if it has no headers. */
static bool add_message(struct slice sent, int depth, struct result *result)
{
    GMimeMessage *message = parse(sent);
    if (message == NULL)
        return false;
    write_message(message, depth, &result->text);
    result->shape = PB__READING__SHAPE__MAIL;
    result->date = date_of(message);
    copy_header(message, "From", result->sender);
    copy_header(message, "Subject", result->subject);
    g_object_unref(message);
    return true;
}

bool read_mail(const struct source *source, struct result *result)
{
    struct buf copy = { 0 };
    bool ok = add_message(as_sent(source->bytes, &copy), source->depth, result);
    buf_free(&copy);
    return ok || give_up(result, DAMAGED, "it has no mail headers");
}

/* Apple Mail puts the message's length on a line before it, and its own flags after it as XML. The
 * length is not relied on, since it is wrong once the line ends have been changed. */
bool read_apple_mail(const struct source *source, struct result *result)
{
    struct buf copy = { 0 };
    struct slice message = as_sent(source->bytes, &copy);
    struct slice length;
    slice_split(&message, '\n', &length);
    if (slice_ends(slice_trim(message), "</plist>")) {
        size_t end = message.len;
        while (end > 0 && !slice_starts(slice_skip(message, end), "<?xml"))
            end--;
        if (end > 0)
            message.len = end;
    }
    bool ok = message.len > 0 && add_message(message, source->depth, result);
    buf_free(&copy);
    return ok || give_up(result, DAMAGED, "it has no mail headers");
}

struct sheets {
    struct buf *out;
    int depth, count;
};

/* Two more pages only draw the frame and the row of tabs. */
static void add_sheet(GMimeObject *parent, GMimeObject *part, void *context)
{
    (void)parent;
    struct sheets *sheets = context;
    const char *location = g_mime_object_get_header(part, "Content-Location");
    bool is_tabs = location != NULL && strstr(location, "tabstrip") != NULL;
    if (!GMIME_IS_PART(part) || !has_type(part, "text", "html") || is_tabs)
        return;
    struct buf text = { 0 };
    write_content(GMIME_PART(part), (struct place){ .depth = sheets->depth }, &text);
    if (text.len > 0) {
        sheets->count++;
        lines_break(sheets->out, 2);
        buf_printf(sheets->out, "# Sheet: %d\n\n%s", sheets->count, buf_text(&text));
    }
    buf_free(&text);
}

/* Excel's "single file web page" is a message with a page for each sheet. */
bool read_sheet_archive(const struct source *source, struct result *result)
{
    struct buf copy = { 0 };
    GMimeMessage *message = parse(as_sent(source->bytes, &copy));
    if (message == NULL) {
        buf_free(&copy);
        return give_up(result, DAMAGED, "it has no mail headers");
    }
    result->shape = PB__READING__SHAPE__TABLE;
    struct sheets sheets = { .out = &result->text, .depth = source->depth };
    g_mime_message_foreach(message, add_sheet, &sheets);
    g_object_unref(message);
    buf_free(&copy);
    return true;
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
