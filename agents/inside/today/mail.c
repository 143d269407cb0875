/* New mail is that of today and the two days before, so that Monday shows the weekend's. */
#include <string.h>

#include "agents/inside/compute/days.h"
#include "agents/inside/index/lookup.h"
#include "agents/inside/index/words.h"
#include "agents/inside/today/today.h"
#include "base/utf8.h"

enum { DAYS_BACK = 2, LOOKED_AT_MAX = 5000, LISTED_MAX = 50, FIELD_BYTES = 200, TEXT_BYTES = 8000 };
/* A sender's clock may be a little fast. A message from next year must not stay on top. */
enum { CLOCK_SLACK_SECONDS = 3600 };

/* A folder of a mail program, such as ".Sent" or "Junk E-mail", that holds no news. */
static bool is_set_aside(struct slice folder)
{
    static const char *const names[] = {
        "sent",   "sent items", "sent mail",     "sent messages",
        "drafts", "junk",       "junk e-mail",   "junk email",
        "spam",   "trash",      "deleted items", "deleted messages"
    };
    if (slice_starts(folder, "INBOX."))
        folder = slice_skip(folder, strlen("INBOX"));
    if (slice_starts(folder, "."))
        folder = slice_skip(folder, 1);
    for (size_t i = 0; i < COUNT(names); i++)
        if (folder.len == strlen(names[i]) && strncasecmp(folder.ptr, names[i], folder.len) == 0)
            return true;
    return false;
}

static bool came_in(const struct document *message)
{
    struct slice rest = slice_of(message->name);
    struct slice folder;
    while (slice_split(&rest, '/', &folder))
        if (is_set_aside(folder))
            return false;
    return true;
}

static const char *field(const char *text, struct arena *arena)
{
    return arena_text(arena, utf8_prefix(slice_of(text), FIELD_BYTES));
}

/* One message may be in two folders. */
static bool is_listed(const Pb__TodayPage *page, const Pb__DayMail *mail)
{
    for (size_t i = 0; i < page->n_mail; i++) {
        const Pb__DayMail *other = page->mail[i];
        if (other->time == mail->time && strcmp(other->sender, mail->sender) == 0 &&
            strcmp(other->subject, mail->subject) == 0)
            return true;
    }
    return false;
}

static void add_message(Pb__TodayPage *page, const struct document *message, struct arena *arena)
{
    Pb__DayMail *mail = codec_new(&pb__day_mail__descriptor, arena);
    mail->time = message->date;
    mail->bulk = message->advert;
    mail->sender = field(message->sender, arena);
    mail->subject = field(message->title, arena);
    if (is_listed(page, mail))
        return;
    if (page->n_mail == LISTED_MAX) {
        page->more_mail++;
        return;
    }
    struct arena reading = { 0 };
    const char *text = lookup_text(message->id, &reading);
    mail->source = codec_new(&pb__source__descriptor, arena);
    mail->source->path = message->path;
    mail->source->title = mail->subject;
    mail->source->date = day_iso_text(day_at(message->date), arena);
    if (text != NULL)
        mail->source->text = arena_text(arena, words_prefix(slice_of(text), TEXT_BYTES));
    arena_free(&reading);
    ARENA_PUSH(arena, page->mail, page->n_mail, mail);
}

bool today_add_mail(Pb__TodayPage *page, int64_t now, struct arena *arena)
{
    struct document_filter filter = { .shape = PB__READING__SHAPE__MAIL, .limit = LOOKED_AT_MAX };
    filter.from = day_start(day_at(now) - DAYS_BACK);
    filter.until = now + CLOCK_SLACK_SECONDS;
    struct documents found;
    if (!lookup_documents(&filter, &found, arena))
        return false;
    page->more_mail = (uint32_t)(found.total - found.count);
    /* A school's newsletter looks like an advert too, so those are listed, but last. */
    for (size_t i = 0; i < found.count; i++)
        if (came_in(found.items[i]) && !found.items[i]->advert)
            add_message(page, found.items[i], arena);
    for (size_t i = 0; i < found.count; i++)
        if (came_in(found.items[i]) && found.items[i]->advert)
            add_message(page, found.items[i], arena);
    return true;
}
