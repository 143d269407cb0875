#include "agents/inside/reader/mail_words.h"

#include <string.h>

#include "agents/inside/reader/lines.h"

static gboolean put_quoted(const GMatchInfo *match, GString *out, void *unused)
{
    (void)unused;
    char *charset = g_match_info_fetch(match, 1);
    char *encoded = g_match_info_fetch(match, 2);
    gsize len = 0;
    guchar *bytes = g_base64_decode(encoded, &len);
    g_string_append_printf(out, "=?%s?Q?", charset);
    for (gsize i = 0; i < len; i++)
        g_string_append_printf(out, "=%02X", bytes[i]);
    g_string_append(out, "?=");
    g_free(bytes);
    g_free(encoded);
    g_free(charset);
    return false; /* go on to the next */
}

static void mend(GMimeHeader *header)
{
    static GRegex *word;
    const char *raw = g_mime_header_get_raw_value(header);
    const char *padding = raw != NULL ? strstr(raw, "=?=") : NULL;
    if (padding == NULL || strstr(padding + strlen("=?="), "=?") == NULL)
        return;
    if (word == NULL)
        word = g_regex_new("=\\?([^?\\s]+)\\?[Bb]\\?((?:[A-Za-z0-9+/=]{4})*+)\\?=", G_REGEX_RAW, 0,
                           NULL);
    char *mended = g_regex_replace_eval(word, raw, -1, 0, 0, put_quoted, NULL, NULL);
    if (mended != NULL)
        g_mime_header_set_raw_value(header, mended);
    g_free(mended);
}

void mail_words_mend(GMimeObject *object)
{
    GMimeHeaderList *headers = g_mime_object_get_header_list(object);
    for (int i = 0; i < g_mime_header_list_get_count(headers); i++) {
        GMimeHeader *header = g_mime_header_list_get_header_at(headers, i);
        if (word_in(slice_of(g_mime_header_get_name(header)),
                    "From To Cc Bcc Subject Content-Type Content-Disposition"))
            mend(header);
    }
}
