/* An agent's message, through GMime. */
#include <gmime/gmime.h>
#include <string.h>

#include "agents/inside/fields/fields.h"

struct search {
    Pb__FoundFields *found;
    struct arena *arena;
};

static void take_part(GMimeObject *parent, GMimeObject *part, void *context)
{
    (void)parent;
    const struct search *search = context;
    Pb__MailReply *reply = search->found->document->reply;
    if (GMIME_IS_MULTIPART(part))
        return;
    GMimeContentType *type = g_mime_object_get_content_type(part);
    bool is_plain = GMIME_IS_TEXT_PART(part) && g_mime_content_type_is_type(type, "text", "plain");
    if (!is_plain || reply->body[0] != '\0') {
        fields_remark(search->found, "Only the plain text of the assistant's message is kept.",
                      search->arena);
        return;
    }
    char *text = g_mime_text_part_get_text(GMIME_TEXT_PART(part));
    reply->body = fields_copy(text, search->arena);
    g_free(text);
}

void fields_of_mail(const char *text, Pb__FoundFields *found, struct arena *arena)
{
    Pb__MailReply *reply = codec_new(&pb__mail_reply__descriptor, arena);
    found->document->reply = reply;
    g_mime_init();
    GMimeStream *stream = g_mime_stream_mem_new_with_buffer(text, strlen(text));
    GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);
    if (message == NULL) {
        reply->body = text;
    } else {
        reply->recipient =
            fields_copy(g_mime_object_get_header(GMIME_OBJECT(message), "To"), arena);
        reply->subject = fields_copy(g_mime_message_get_subject(message), arena);
        g_mime_message_foreach(message, take_part, &(struct search){ found, arena });
        g_object_unref(message);
    }
    g_object_unref(parser);
    g_object_unref(stream);
}
