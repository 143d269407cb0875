/* vCard 2.1, 3 and 4: a line for each fact that a person would look up. */
#include <gmime/gmime.h>
#include <string.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/reader/formats.h"

static const struct {
    const char *names, *label;
} properties[] = {
    { "FN", "Name" },           { "N", "Family and given names" },
    { "NICKNAME", "Nickname" }, { "ORG", "Organisation" },
    { "TITLE ROLE", "Title" },  { "TEL", "Phone" },
    { "EMAIL", "Email" },       { "ADR", "Address" },
    { "BDAY", "Birthday" },     { "ANNIVERSARY X-ANNIVERSARY", "Anniversary" },
    { "URL", "Web site" },      { "NOTE", "Note" },
    { "CATEGORIES", "Groups" }, { "RELATED X-ABRELATEDNAMES", "Related" },
};

struct property {
    const char *label;
    bool quoted_printable;
    char charset[32];
    struct buf uses;
};

/* From "item1.TEL;TYPE=cell,voice". */
static void parse_head(struct property *property, struct slice head)
{
    char *text = g_ascii_strdown(head.ptr, (gssize)head.len);
    char **words = g_strsplit_set(text, ";,=\"", -1);
    const char *dot = words[0] ? strrchr(words[0], '.') : NULL;
    for (size_t i = 0; words[0] != NULL && i < COUNT(properties); i++)
        if (word_in(slice_of(dot ? dot + 1 : words[0]), properties[i].names))
            property->label = properties[i].label;
    for (size_t i = 1; words[0] != NULL && words[i] != NULL; i++) {
        property->quoted_printable |= strcmp(words[i], "quoted-printable") == 0;
        if (strcmp(words[i - 1], "charset") == 0)
            g_strlcpy(property->charset, words[i], sizeof property->charset);
        if (word_in(slice_of(words[i]), "home work cell fax"))
            buf_printf(&property->uses, " (%s)", words[i]);
    }
    g_strfreev(words);
    g_free(text);
}

/* Such a value goes on over each line that ends in "=". */
static void take_quoted_printable(struct buf *out, struct slice line, struct slice *rest,
                                  const char *charset)
{
    struct buf joined = { 0 }, bytes = { 0 };
    for (bool more = true; more; more = more && slice_split(rest, '\n', &line)) {
        while (slice_ends(line, " "))
            line.len--;
        more = slice_ends(line, "=");
        buf_append(&joined, (struct slice){ line.ptr, line.len - more });
    }
    buf_putc(&joined, ' '); /* or the decoder would drop a last "=4" */
    GMimeEncoding decoder;
    g_mime_encoding_init_decode(&decoder, GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
    char *room = buf_reserve(&bytes, g_mime_encoding_outlen(&decoder, joined.len));
    buf_commit(&bytes, g_mime_encoding_flush(&decoder, buf_text(&joined), joined.len, room));
    buf_free(&joined);
    encoding_decode(out, buf_slice(&bytes), charset);
    buf_free(&bytes);
}

/* Undoes escapes, and puts commas between the parts of an address that are not empty. */
static void put_value(struct buf *out, struct slice value)
{
    size_t start = out->len;
    bool parted = false;
    if (starts_in_any_case(value, "tel:"))
        value = slice_skip(value, strlen("tel:"));
    for (size_t i = 0; i < value.len; i++) {
        bool escaped = value.ptr[i] == '\\' && i + 1 < value.len;
        if (escaped)
            i++;
        char byte = value.ptr[i];
        if (strchr(escaped ? "nN" : ";\r\n", byte) != NULL) {
            parted = out->len > start;
            continue;
        }
        buf_puts(out, parted ? ", " : "");
        buf_putc(out, byte);
        parted = false;
    }
}

/* Gives the length of what comes before the value. A colon within quotes does not count. */
static size_t head_length(struct slice line)
{
    size_t len = 0;
    for (bool quoted = false; len < line.len && (quoted || line.ptr[len] != ':'); len++)
        quoted ^= line.ptr[len] == '"';
    return len;
}

static void write_property(struct buf *out, struct slice line, struct slice *rest)
{
    struct property property = { 0 };
    struct buf decoded = { 0 };
    size_t head = head_length(line);
    if (head == line.len)
        return;
    struct slice value = slice_skip(line, head + 1);
    parse_head(&property, (struct slice){ line.ptr, head });
    if (property.quoted_printable) {
        take_quoted_printable(&decoded, value, rest, property.charset);
        value = slice_of(buf_text(&decoded));
    }
    if (property.label != NULL && strspn(value.ptr, "; ") < value.len) {
        buf_printf(out, "%s%s: ", property.label, buf_text(&property.uses));
        put_value(out, value);
        lines_break(out, 1);
    }
    buf_free(&decoded);
    buf_free(&property.uses);
}

bool read_contacts(const struct source *source, struct result *result)
{
    bool open = false;
    for (struct slice rest = source->bytes, line; slice_split(&rest, '\n', &line);) {
        if (word_in(slice_trim(line), "BEGIN:VCARD END:VCARD")) {
            open = starts_in_any_case(slice_trim(line), "BEGIN");
            lines_break(&result->text, 2);
        } else {
            write_property(&result->text, line, &rest);
        }
    }
    if (open)
        lines_note(&result->text, "Not read", slice_of("the file is cut off here."));
    return true;
}
