/* An unsent message of plain text. The mail program adds the sender, the date and the id. */
#include <gmime/gmime.h>

#include "agents/inside/writer/writer.h"

static GMimeObject *body_of(const char *text)
{
    GMimeStream *stream = g_mime_stream_mem_new();
    g_mime_stream_printf(stream, "%s\n", text);
    GMimeDataWrapper *content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    GMimeTextPart *part = g_mime_text_part_new_with_subtype("plain");
    g_mime_text_part_set_charset(part, "utf-8");
    g_mime_part_set_content(GMIME_PART(part), content);
    g_mime_part_set_content_encoding(GMIME_PART(part), GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
    g_object_unref(content);
    g_object_unref(stream);
    return GMIME_OBJECT(part);
}

bool write_eml(struct writing *writing)
{
    const Pb__MailReply *reply = writing->document->reply;
    if (reply == NULL)
        return false;
    g_mime_init();
    GMimeMessage *message = g_mime_message_new(FALSE);
    if (reply->recipient[0] != '\0')
        g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_TO, NULL, reply->recipient);
    g_mime_message_set_subject(message, reply->subject, "utf-8");
    /* Mail programs then open it to be edited and sent. */
    g_mime_object_set_header(GMIME_OBJECT(message), "X-Unsent", "1", NULL);
    GMimeObject *body = body_of(reply->body);
    g_mime_message_set_mime_part(message, body);
    g_object_unref(body);

    GMimeFormatOptions *options = g_mime_format_options_new();
    g_mime_format_options_set_newline_format(options, GMIME_NEWLINE_FORMAT_DOS);
    char *text = g_mime_object_to_string(GMIME_OBJECT(message), options);
    buf_puts(&writing->file, text);
    g_free(text);
    g_mime_format_options_free(options);
    g_object_unref(message);
    return true;
}
