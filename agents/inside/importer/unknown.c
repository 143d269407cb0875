/* Names what the importer does not understand, so that the person can tell what they gave it. */
#include <ctype.h>
#include <string.h>

#include "agents/inside/importer/importer.h"
#include "base/utf8.h"

enum { NAME_BYTES = 24, NAMES_MAX = 8 };

/* Only the first is kept. */
static void keep_name(struct tally *tally, struct buf *name)
{
    for (size_t i = 0; i < name->len; i++)
        if (iscntrl((unsigned char)name->ptr[i]))
            name->ptr[i] = ' ';
    if (tally->unknown[0] == '\0')
        snprintf(tally->unknown, sizeof tally->unknown, "%s", buf_text(name));
    buf_free(name);
}

static void put_fields(struct buf *out, json_t *value)
{
    if (json_object_size(value) == 0) {
        buf_puts(out, " with no fields");
        return;
    }
    buf_puts(out, " with the fields");
    size_t count = 0;
    const char *key;
    json_t *field;
    json_object_foreach(value, key, field)
    {
        if (count == NAMES_MAX)
            break;
        buf_putc(out, ' ');
        buf_append(out, utf8_prefix(slice_of(key), NAME_BYTES));
        count++;
    }
}

/* Claude's export starts as a list of links, each of which gives one ZIP. The links are secrets. */
static void name_downloads(json_t *files, struct tally *tally)
{
    struct buf names = { 0 };
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_text(FIELD(json_array_get(files, i), "filename"));
        if (!slice_starts(slice_of(name), "conversations"))
            continue;
        if (names.len > 0)
            buf_puts(&names, ", ");
        /* Without ".zip", which the screen would take for an address. */
        buf_append(&names, (struct slice){ name, strcspn(name, ".") });
    }
    if (names.len == 0)
        buf_puts(&names, "those for conversations");
    snprintf(tally->downloads, sizeof tally->downloads, "%s", buf_text(&names));
    buf_free(&names);
}

void unknown_entry(json_t *entry, struct tally *tally)
{
    json_t *files = FIELD(entry, "data_files");
    if (json_object_get(json_array_get(files, 0), "export_url") != NULL)
        name_downloads(files, tally);
    struct buf name = { 0 };
    buf_puts(&name, "an entry");
    put_fields(&name, entry);
    keep_name(tally, &name);
}

void unknown_message(json_t *message, struct tally *tally)
{
    struct buf name = { 0 };
    buf_puts(&name, "a message");
    struct slice speaker = utf8_prefix(slice_of(message_speaker(message)), NAME_BYTES);
    if (speaker.len > 0)
        buf_printf(&name, " by \"%.*s\"", (int)speaker.len, speaker.ptr);
    put_fields(&name, message);
    keep_name(tally, &name);
}
