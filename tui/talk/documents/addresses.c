#include "tui/talk/documents/addresses.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "ipc/attached.h"
#include "tui/kit/inert.h"
#include "tui/kit/monitor.h"
#include "tui/talk/stored_notes.h"

enum { LOOKED_UP_MAX = 2000, ADDRESS_BYTES_MAX = 600, MAILBOX_BYTES_MAX = 254 };

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Windows follows \\host\folder, and tells that host who the reader is. No terminal does. */
static bool has_share(struct slice word, struct slice *share)
{
    const char *start = memmem(word.ptr, word.len, "\\\\", 2);
    if (start == NULL)
        return false;
    *share = slice_skip(word, (size_t)(start - word.ptr));
    while (share->len > 0 && strchr(".,;!?)>\"'", share->ptr[share->len - 1]) != NULL)
        share->len--;
    return strspn(share->ptr, "\\") < share->len;
}

/* As inert_next_link(), and with shares too. Neither kind has a space in it. */
static bool next_address(struct slice *rest, struct slice *address)
{
    while (rest->len > 0) {
        struct slice word = { rest->ptr, 0 };
        while (word.len < rest->len && !isspace((unsigned char)word.ptr[word.len]))
            word.len++;
        struct slice unread = word;
        struct slice share;
        bool found = inert_next_link(&unread, address);
        if (has_share(word, &share) && (!found || share.ptr < address->ptr)) {
            *address = share;
            found = true;
        }
        if (found) {
            *rest = slice_skip(*rest, (size_t)(address->ptr + address->len - rest->ptr));
            return true;
        }
        *rest = slice_skip(*rest, word.len < rest->len ? word.len + 1 : word.len);
    }
    return false;
}

/* Chinese and Japanese, with their punctuation, and Korean. */
static bool needs_no_spaces(int32_t point)
{
    return (point >= 0x2E80 && point <= 0xD7A3) || (point >= 0xFF00 && point <= 0xFFEF);
}

/* A run of characters that are all of such scripts, or none of them. */
static struct slice take_run(struct slice *rest)
{
    struct slice run = { rest->ptr, 0 };
    struct slice ahead = *rest;
    bool kind = needs_no_spaces(utf8_next(&ahead));
    do {
        run.len = (size_t)(ahead.ptr - run.ptr);
    } while (ahead.len > 0 && needs_no_spaces(utf8_next(&ahead)) == kind);
    *rest = slice_skip(*rest, run.len);
    return run;
}

/* In those scripts an address touches the words around it. Spaces part them, so that the address
 * can be known for the person's, and so that no mail program takes those words for more of it. */
static const char *with_addresses_apart(const char *text, struct arena *arena)
{
    struct buf apart = { 0 };
    struct slice rest = slice_of(text);
    while (rest.len > 0) {
        struct slice run = take_run(&rest);
        struct slice unread = run;
        struct slice link;
        bool has_link = false;
        while (next_address(&unread, &link)) {
            if (link.ptr == run.ptr && apart.len > 0)
                buf_putc(&apart, ' ');
            has_link = true;
        }
        buf_append(&apart, run);
        /* After a slash or the like, the words are a part of the address. */
        bool ends_in_link =
            has_link && unread.len == 0 && isalnum((unsigned char)run.ptr[run.len - 1]);
        if (ends_in_link && rest.len > 0)
            buf_putc(&apart, ' ');
    }
    return arena_take(arena, &apart);
}

static void add_all(struct string_list *list, const char *text, struct arena *arena)
{
    struct slice rest = slice_of(with_addresses_apart(text, arena));
    struct slice link;
    size_t count_before = list->count;
    while (next_address(&rest, &link))
        ARENA_PUSH(arena, list->items, list->count, arena_text(arena, link));
    if (list->count == count_before)
        return;
    qsort((void *)list->items, list->count, sizeof *list->items, by_text);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (strcmp(list->items[i], list->items[kept - 1]) != 0)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static bool has(struct string_list list, const char *address)
{
    if (list.count == 0)
        return false;
    return bsearch((const void *)&address, (const void *)list.items, list.count, sizeof *list.items,
                   by_text) != NULL;
}

void addresses_trust(struct addresses *addresses, const char *text, struct arena *arena)
{
    add_all(&addresses->own, text, arena);
}

bool addresses_is_own(const struct addresses *addresses, const char *address)
{
    return has(addresses->own, address);
}

static bool trust_attached(struct addresses *addresses, const char *conversation,
                           struct arena *arena)
{
    struct error err;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(ATTACHED_FILES, attached_files, ID(conversation)), arena, &err);
    if (answer == NULL)
        return false;
    for (size_t i = 0; i < answer->names->n_items; i++) {
        Pb__Passage file = PB__PASSAGE__INIT;
        file.conversation = conversation;
        file.path = arena_printf(arena, ATTACHED_IN_CELL "/%s", answer->names->items[i]);
        const char *text = monitor_ask_text(MONITOR(DOCUMENT, document, &file), arena, &err);
        if (text == NULL)
            return false;
        addresses_trust(addresses, text, arena);
    }
    return true;
}

void addresses_trust_words(struct addresses *addresses, struct client *client,
                           const Pb__Transcript *all, struct arena *arena)
{
    for (size_t i = 0; i < all->n_messages; i++)
        if (all->messages[i]->role == PB__MESSAGE__ROLE__USER)
            addresses_trust(addresses, all->messages[i]->text, arena);
    struct error err;
    const Pb__StoredNotes *notes = stored_notes_fetch(client, arena, &err);
    for (size_t i = 0; notes != NULL && i < notes->n_items; i++)
        if (!stored_note_is_assistants(notes->items[i]))
            addresses_trust(addresses, notes->items[i]->text, arena);
    if (!trust_attached(addresses, all->conversation->id, arena))
        addresses->files_unchecked = true;
}

void addresses_look_up(struct addresses *addresses, const char *untrusted_text, struct arena *arena)
{
    struct string_list wanted = { 0 };
    add_all(&wanted, untrusted_text, arena);
    struct buf lines = { 0 };
    for (size_t i = 0; i < wanted.count && i < LOOKED_UP_MAX; i++)
        if (!has(addresses->own, wanted.items[i]) && strlen(wanted.items[i]) <= ADDRESS_BYTES_MAX)
            buf_printf(&lines, "%s\n", wanted.items[i]);
    if (wanted.count > LOOKED_UP_MAX)
        addresses->files_unchecked = true;
    if (lines.len == 0)
        return;
    struct error err;
    const char *found =
        monitor_ask_text(MONITOR(HOLDING, holding, TEXT(buf_text(&lines))), arena, &err);
    buf_free(&lines);
    if (found == NULL)
        addresses->files_unchecked = true;
    else
        addresses_trust(addresses, found, arena);
}

static void add_bracketed(struct buf *text, struct slice link)
{
    for (size_t i = 0; i < link.len; i++) {
        if (link.ptr[i] == '@')
            buf_puts(text, "[at]");
        else if (link.ptr[i] == '.' || link.ptr[i] == ':')
            buf_printf(text, "[%c]", link.ptr[i]);
        else if (link.ptr[i] == '\\' && i > 0 && link.ptr[i - 1] == '\\')
            buf_puts(text, "[\\]");
        else
            buf_putc(text, link.ptr[i]);
    }
}

const char *addresses_write(struct addresses *addresses, const char *text, struct arena *arena)
{
    struct buf written = { 0 };
    text = with_addresses_apart(text, arena);
    struct slice rest = slice_of(text);
    struct slice link;
    while (next_address(&rest, &link)) {
        buf_append(&written, (struct slice){ text, (size_t)(link.ptr - text) });
        text = rest.ptr;
        if (has(addresses->own, arena_text(arena, link)))
            buf_append(&written, link);
        else
            add_bracketed(&written, link);
    }
    buf_puts(&written, text);
    return arena_take(arena, &written);
}

const char *addresses_unbracket(const char *text, struct arena *arena)
{
    struct buf plain = { 0 };
    while (*text != '\0') {
        if (strncmp(text, "[at]", strlen("[at]")) == 0) {
            buf_putc(&plain, '@');
            text += strlen("[at]");
        } else if (text[0] == '[' && strspn(text + 1, ".:@\\") == 1 && text[2] == ']') {
            buf_putc(&plain, text[1]);
            text += strlen("[.]");
        } else {
            buf_putc(&plain, *text);
            text++;
        }
    }
    return arena_take(arena, &plain);
}

static bool is_made_of(struct slice part, const char *signs)
{
    for (size_t i = 0; i < part.len; i++) {
        unsigned char byte = (unsigned char)part.ptr[i];
        if (!isascii(byte) || (!isalnum(byte) && strchr(signs, byte) == NULL))
            return false;
    }
    return part.len > 0 && part.ptr[0] != '.' && !slice_ends(part, ".");
}

bool address_is_mailbox(const char *text)
{
    const char *at = strchr(text, '@');
    if (at == NULL || strchr(at, '.') == NULL || strlen(text) > MAILBOX_BYTES_MAX)
        return false;
    if (!is_made_of((struct slice){ text, (size_t)(at - text) }, "._+-'"))
        return false;
    return is_made_of(slice_of(at + 1), ".-") && strstr(text, "..") == NULL;
}
