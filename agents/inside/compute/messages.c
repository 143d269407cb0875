#include "agents/inside/compute/messages.h"

#include <string.h>

#include "agents/inside/compute/names.h"
#include "agents/inside/compute/result.h"
#include "base/utf8.h"

enum { MESSAGES_MAX = 200000, MESSAGES_IN_SENTENCE = 5, SUBJECT_BYTES = 80 };

struct message {
    struct item item;
    const struct document *document;
};

static const struct document *document_at(struct items messages, size_t at)
{
    /* An item is the first member of its message. */
    return ((const struct message *)messages.items[at])->document;
}

static struct items items_of(struct documents found, const struct query *query, struct arena *arena)
{
    struct items items = { 0 };
    for (size_t i = 0; i < found.count; i++) {
        const struct document *document = found.items[i];
        struct message *message = arena_alloc(arena, sizeof *message);
        message->document = document;
        message->item.name = slice_of(document->sender);
        message->item.words = "";
        if (query->term_count > 0) {
            const char *text = document->sender;
            if (!query->of_sender)
                text = arena_printf(arena, "%s %s", document->sender, document->title);
            message->item.words = folded_text(slice_of(text), arena);
        }
        ARENA_PUSH(arena, items.items, items.count, &message->item);
    }
    return items;
}

static void put_messages(struct buf *out, struct items messages, struct arena *arena)
{
    for (size_t i = 0; i < messages.count && i < MESSAGES_IN_SENTENCE; i++) {
        const struct document *document = document_at(messages, i);
        struct slice subject = utf8_prefix(slice_of(document->title), SUBJECT_BYTES);
        buf_printf(out, "%s\"%.*s\" from %s on %s", i > 0 ? "; " : ": ", (int)subject.len,
                   subject.ptr, name_tidy(slice_of(document->sender), arena),
                   day_text(day_at(document->date), arena));
    }
    if (messages.count > MESSAGES_IN_SENTENCE)
        buf_printf(out, "; and %zu more", messages.count - MESSAGES_IN_SENTENCE);
    buf_putc(out, '.');
}

static void answer_period(const struct asking *asking, const struct query *query,
                          struct period period, const struct document *newest, const char *missing,
                          struct computed *computed)
{
    struct arena *arena = asking->arena;
    struct document_filter filter = { .shape = PB__READING__SHAPE__MAIL, .limit = MESSAGES_MAX };
    filter.from = day_start(period.first);
    filter.until = day_start(period.last + 1);
    struct documents found;
    if (!lookup_documents(&filter, &found, arena))
        return;
    struct report report = { 0 };
    struct items all = items_of(found, query, arena);
    struct items chosen = { 0 };
    bool any = choose_items(asking, query, all, "sender", &report.caveats);
    for (size_t i = 0; any && i < all.count; i++) {
        if (!all.items[i]->chosen)
            continue;
        const struct document *document = document_at(all, i);
        ARENA_PUSH(arena, chosen.items, chosen.count, all.items[i]);
        const char *line = "";
        if (report_has_room(&report))
            line = arena_printf(arena, "%s | %s | %s", day_iso_text(day_at(document->date), arena),
                                document->sender, document->title);
        report_line(&report, line);
    }
    const char *subject = subject_text(query, false, arena);
    const char *about = "";
    if (subject[0] != '\0' && query->of_sender)
        about = arena_printf(arena, " from \"%s\"", subject);
    else if (subject[0] != '\0')
        about = arena_printf(arena, " with \"%s\" in the sender or subject", subject);
    bool cut = found.total > found.count;
    buf_printf(&report.sentence, "The mail has %s%s%s %s", cut ? "at least " : "",
               counted(chosen.count, "message", arena), about, period_text(period, arena));
    put_messages(&report.sentence, chosen, arena);
    if (cut)
        buf_printf(&report.caveats, "Only the newest %zu of %zu were looked at.\n", found.count,
                   found.total);
    if (day_at(newest->date) < period.last && day_at(newest->date) < asking->today)
        buf_printf(&report.caveats, "The newest message in the shared files is of %s.\n",
                   day_text(day_at(newest->date), arena));
    buf_puts(&report.caveats, missing);
    const char *path = chosen.count > 0 ? document_at(chosen, 0)->path : newest->path;
    report_finish(&report, path, "Messages that were counted", computed, arena);
}

struct computed messages_answer(const struct asking *asking, struct query query,
                                const char *missing)
{
    struct computed computed = { 0 };
    struct document_filter filter = { .shape = PB__READING__SHAPE__MAIL, .limit = 1 };
    struct documents newest;
    if (query.periods.unclear || !lookup_documents(&filter, &newest, asking->arena) ||
        newest.count == 0)
        return computed;
    for (size_t i = 0; i == 0 || i < query.periods.count; i++) {
        struct period period = query.periods.count > 0 ? query.periods.items[i] : ALL_TIME;
        answer_period(asking, &query, period, newest.items[0], missing, &computed);
    }
    return computed;
}
