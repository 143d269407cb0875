/* vCard 2.1, 3 and 4: a line for each fact that a person would look up. */
#include <gmime/gmime.h>
#include <string.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/reader/contacts_labels.h"
#include "agents/inside/reader/formats.h"

/* From "item1.TEL;TYPE=cell,voice:555 0100". */
struct property {
    struct slice group, name;
    bool quoted_printable, binary, has_no_year;
    char charset[32];
    struct buf uses;
    struct buf value;
};

/* Such a value goes on over each line that ends in "=". */
static void take_quoted_printable(struct buf *out, struct slice line, struct slice *rest,
                                  const char *charset)
{
    struct buf joined = { 0 };
    struct buf bytes = { 0 };
    for (;;) {
        while (slice_ends(line, " "))
            line.len--;
        bool goes_on = slice_ends(line, "=");
        if (goes_on)
            line.len--;
        buf_append(&joined, line);
        if (!goes_on || !slice_split(rest, '\n', &line))
            break;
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
        if (parted)
            buf_puts(out, ", ");
        buf_putc(out, byte);
        parted = false;
    }
}

/* Gives the length of what comes before the value. A colon within quotes does not count. */
static size_t head_length(struct slice line)
{
    bool quoted = false;
    for (size_t len = 0; len < line.len; len++) {
        if (line.ptr[len] == '"')
            quoted = !quoted;
        else if (line.ptr[len] == ':' && !quoted)
            return len;
    }
    return line.len;
}

static void add_use(struct buf *uses, struct slice use)
{
    use = slice_trim(use);
    if (slice_starts(use, "_$!<") && slice_ends(use, ">!$_")) /* one of Apple's own */
        use = (struct slice){ use.ptr + 4, use.len - 8 };
    if (use.len == 0)
        return;
    buf_puts(uses, " (");
    put_value(uses, use);
    buf_putc(uses, ')');
}

static void add_types(struct property *property, struct slice types)
{
    for (struct slice type; slice_split(&types, ',', &type);) {
        char *lower = g_ascii_strdown(type.ptr, (gssize)type.len);
        if (starts_in_any_case(type, "X-")) /* the person's own */
            add_use(&property->uses, slice_skip(type, 2));
        else if (contacts_is_use(type))
            add_use(&property->uses, slice_of(lower));
        g_free(lower);
    }
}

/* Android writes a label beyond ASCII as X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=C3=84).
 */
static void add_custom_use(struct property *property, struct slice parameter)
{
    struct slice label = slice_skip(parameter, strlen("X-CUSTOM("));
    struct slice part;
    struct slice nothing = slice_of("");
    while (starts_in_any_case(label, "CHARSET=") || starts_in_any_case(label, "ENCODING="))
        slice_split(&label, ',', &part);
    if (slice_ends(label, ")"))
        label.len--;
    struct buf decoded = { 0 };
    take_quoted_printable(&decoded, label, &nothing, NULL);
    add_use(&property->uses, buf_slice(&decoded));
    buf_free(&decoded);
}

static void add_parameter(struct property *property, struct slice parameter)
{
    if (starts_in_any_case(parameter, "X-CUSTOM(")) {
        add_custom_use(property, parameter);
        return;
    }
    struct slice name = slice_of("TYPE"); /* which version 2.1 leaves out */
    struct slice value = parameter;
    if (memchr(parameter.ptr, '=', parameter.len) != NULL)
        slice_split(&value, '=', &name);
    if (slice_starts(value, "\""))
        value = slice_skip(value, 1);
    if (slice_ends(value, "\""))
        value.len--;
    if (word_in(value, "QUOTED-PRINTABLE"))
        property->quoted_printable = true;
    else if (word_in(name, "ENCODING TYPE") && word_in(value, "B BASE64"))
        property->binary = true;
    else if (word_in(name, "CHARSET"))
        g_snprintf(property->charset, sizeof property->charset, "%.*s", (int)value.len, value.ptr);
    else if (word_in(name, "X-APPLE-OMIT-YEAR"))
        property->has_no_year = true;
    else if (word_in(name, "TYPE X-SERVICE-TYPE"))
        add_types(property, value);
}

static bool is_name(struct slice name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!g_ascii_isalnum(name.ptr[i]) && name.ptr[i] != '-' && name.ptr[i] != '_')
            return false;
    return name.len > 0;
}

/* False if the line is none. Its value may go on in `rest`. */
static bool parse_property(struct property *property, struct slice line, struct slice *rest)
{
    struct slice head = { line.ptr, head_length(line) };
    if (head.len == line.len || !slice_split(&head, ';', &property->name))
        return false;
    if (memchr(property->name.ptr, '.', property->name.len) != NULL)
        slice_split(&property->name, '.', &property->group);
    if (!is_name(property->name))
        return false;
    for (struct slice parameter; slice_split(&head, ';', &parameter);)
        add_parameter(property, parameter);
    struct slice value = slice_skip(line, head_length(line) + 1);
    if (property->quoted_printable)
        take_quoted_printable(&property->value, value, rest, property->charset);
    else if (!property->binary)
        buf_append(&property->value, slice_trim(value));
    return true;
}

/* "19800412" is written as 1980-04-12. A date with no year starts with "--", or with Apple's 1604.
 */
static void put_date(struct buf *out, const char *date, bool has_no_year)
{
    char digits[9] = "";
    size_t count = 0;
    const char *at = date;
    for (; count < 8 && (g_ascii_isdigit(*at) || *at == '-'); at++)
        if (*at != '-')
            digits[count++] = *at;
    bool whole = count == 8 && strspn(date, "0123456789") >= 4 && strchr("T ", *at) != NULL;
    if (count == 4 && g_str_has_prefix(date, "--"))
        buf_printf(out, "%.2s-%.2s (month and day)", digits, digits + 2);
    else if (whole && (has_no_year || g_str_has_prefix(date, "1604")))
        buf_printf(out, "%.2s-%.2s (month and day)", digits + 4, digits + 6);
    else if (whole)
        buf_printf(out, "%.4s-%.2s-%.2s", digits, digits + 4, digits + 6);
    else
        put_value(out, slice_of(date));
    if (whole && *at == 'T' && !g_str_has_prefix(at, "T00"))
        buf_printf(out, " %s", at + 1);
}

/* As in "vnd.android.cursor.item/relation;Tom;14;;": a table, a value, a kind and an own label. */
static void write_android(struct buf *out, const char *value)
{
    char **fields = g_strsplit(value, ";", 5);
    size_t count = g_strv_length(fields);
    if (count >= 2 && fields[1][0] != '\0') {
        bool is_event = g_str_has_suffix(fields[0], "/contact_event");
        bool is_relation = g_str_has_suffix(fields[0], "/relation");
        const char *table = strrchr(fields[0], '/');
        if (is_event)
            buf_puts(out, "Date");
        else if (is_relation)
            buf_puts(out, "Related");
        else if (table == NULL || !contacts_label(out, slice_of(table + 1)))
            buf_puts(out, "Other");
        if (count >= 4 && fields[3][0] != '\0')
            add_use(out, slice_of(fields[3]));
        else if (count >= 3 && (is_event || is_relation))
            add_use(out, slice_of(contacts_android_label(is_event, strtol(fields[2], NULL, 10))));
        buf_puts(out, ": ");
        if (is_event)
            put_date(out, fields[1], false);
        else
            put_value(out, slice_of(fields[1]));
    }
    g_strfreev(fields);
}

/* `label` is what the person called it, or NULL. */
static void write_property(struct buf *out, const struct property *property, const char *label)
{
    const char *value = buf_text(&property->value);
    if (strspn(value, "; ") == property->value.len)
        return;
    if (word_in(property->name, "X-ANDROID-CUSTOM")) {
        write_android(out, value);
    } else if (contacts_label(out, property->name)) {
        buf_puts(out, buf_text(&property->uses));
        if (label != NULL)
            add_use(out, slice_of(label));
        buf_puts(out, ": ");
        if (contacts_is_date(property->name))
            put_date(out, value, property->has_no_year);
        else
            put_value(out, buf_slice(&property->value));
    }
    lines_break(out, 1);
}

static char *group_of(const struct property *property)
{
    if (property->group.len == 0)
        return g_strdup("");
    return g_ascii_strdown(property->group.ptr, (gssize)property->group.len);
}

/* Apple and Google give a label as a property of its own, in the same group. Empties `card`. */
static void write_card(struct buf *out, GArray *card)
{
    GHashTable *labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (unsigned i = 0; i < card->len; i++) {
        const struct property *property = &g_array_index(card, struct property, i);
        if (property->group.len > 0 && word_in(property->name, "X-ABLABEL"))
            g_hash_table_insert(labels, group_of(property), g_strdup(buf_text(&property->value)));
    }
    for (unsigned i = 0; i < card->len; i++) {
        struct property *property = &g_array_index(card, struct property, i);
        char *group = group_of(property);
        if (out->len <= READING_TEXT_MAX)
            write_property(out, property, g_hash_table_lookup(labels, group));
        g_free(group);
        buf_free(&property->uses);
        buf_free(&property->value);
    }
    g_array_set_size(card, 0);
    g_hash_table_destroy(labels);
    lines_break(out, 2);
}

bool read_contacts(const struct source *source, struct result *result)
{
    GArray *card = g_array_new(false, false, sizeof(struct property));
    bool open = false;
    for (struct slice rest = source->bytes, line; slice_split(&rest, '\n', &line);) {
        struct property property = { 0 };
        if (word_in(slice_trim(line), "BEGIN:VCARD END:VCARD")) {
            open = starts_in_any_case(slice_trim(line), "BEGIN");
            write_card(&result->text, card);
        } else if (parse_property(&property, line, &rest)) {
            g_array_append_val(card, property);
        }
    }
    write_card(&result->text, card);
    g_array_unref(card);
    if (open)
        lines_note(&result->text, "Not read", slice_of("the file is cut off here."));
    return true;
}
