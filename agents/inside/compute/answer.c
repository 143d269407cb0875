#include "agents/inside/compute/answer.h"

#include <string.h>

#include "agents/inside/compute/dates.h"
#include "agents/inside/compute/events.h"
#include "agents/inside/compute/messages.h"
#include "agents/inside/compute/result.h"
#include "agents/inside/compute/rows.h"
#include "agents/inside/compute/statement.h"
#include "agents/inside/tools/door.h"
#include "agents/inside/tools/evidence.h"
#include "base/utf8.h"

enum { TABLES_MAX = 2000, CALENDARS_MAX = 200, FILES_MAX = 2000000, FILES_NAMED = 3 };
#define TABLE_TEXT_MAX (64 * MIB)

int today_of(const Pb__Task *task)
{
    struct written_date date;
    if (!date_parse(slice_of(task->today), &date))
        return NO_DAY;
    return date.days[DAY_FIRST];
}

static bool is_among(const struct documents *documents, const char *path)
{
    for (size_t i = 0; documents != NULL && i < documents->count; i++)
        if (strcmp(documents->items[i]->path, path) == 0)
            return true;
    return false;
}

/* Files that could have held more: those with these endings that could not be read, or that are
 * still waiting and so not among `read`, and any on a drive that is away. */
static void note_missing(const char *endings, const struct documents *read, struct buf *missing,
                         struct arena *arena)
{
    struct index_counts counts;
    if (!lookup_counts(&counts) || counts.away > 0)
        buf_puts(missing, "Files on a drive that is away are not counted.\n");
    bool only_unreadable = counts.waiting == 0 || read == NULL;
    struct file_names files = lookup_files(only_unreadable, FILES_MAX, arena);
    size_t count = 0;
    for (size_t i = 0; i < files.count; i++) {
        const char *dot = strrchr(files.paths[i], '.');
        if (dot == NULL || !word_is(folded_text(slice_of(dot), arena), endings))
            continue;
        if (is_among(read, utf8_repaired(arena, slice_of(files.paths[i]))))
            continue;
        count++;
        if (count <= FILES_NAMED)
            buf_printf(missing, "%s was not read, and is not counted.\n", basename(files.paths[i]));
    }
    if (count > FILES_NAMED)
        buf_printf(missing, "Nor were %zu more such files.\n", count - FILES_NAMED);
}

enum { PAPERS_NAMED = 12 };

static void add_paper(struct ledger *ledger, const char *path, const char *text,
                      struct arena *arena)
{
    bool left_out = false;
    struct grids grids = statement_grids(path, text, &left_out, arena);
    if (left_out) {
        ledger->papers_left_out++;
        ledger->paper_left_out = path;
    }
    if (left_out && ledger->papers_left_out <= PAPERS_NAMED)
        buf_printf(&ledger->caveats, "%s%s is not counted: its headings were not understood.\n",
                   grids.count > 0 ? "A table in " : "", basename(path));
    ledger_add_grids(ledger, path, grids, arena);
}

/* Adds the tables of all documents of one shape, and lists those among `read`. */
static bool add_tables(struct ledger *ledger, Pb__Reading__Shape shape, struct documents *read,
                       struct arena *arena)
{
    struct document_filter filter = { .shape = shape, .limit = TABLES_MAX };
    struct documents found;
    if (!lookup_documents(&filter, &found, arena))
        return false;
    size_t left_out = found.total > found.count ? found.total - found.count : 0;
    size_t bytes = 0;
    for (size_t i = 0; i < found.count; i++) {
        const char *path = found.items[i]->path;
        const char *text = bytes < TABLE_TEXT_MAX ? lookup_text(found.items[i]->id, arena) : NULL;
        ARENA_PUSH(arena, read->items, read->count, found.items[i]);
        if (text == NULL) {
            left_out++;
            continue;
        }
        bytes += strlen(text);
        if (shape == PB__READING__SHAPE__TABLE)
            ledger_add(ledger, path, text, arena);
        else
            add_paper(ledger, path, text, arena);
    }
    if (left_out > 0)
        buf_printf(&ledger->caveats,
                   "%zu files of tables were not read, and are not counted. The "
                   "limit is 2,000 files and 64 MiB.\n",
                   left_out);
    return true;
}

/* A PDF that could not be read matters if it lies beside a statement, or is named as one. */
static void note_unread_statements(struct ledger *ledger, struct arena *arena)
{
    struct file_names files = lookup_files(true, FILES_MAX, arena);
    size_t count = 0;
    for (size_t i = 0; i < files.count; i++) {
        const char *name = basename(files.paths[i]);
        if (!slice_ends(slice_of(folded_text(slice_of(name), arena)), " pdf"))
            continue;
        size_t folder_len = (size_t)(name - files.paths[i]);
        bool matters = statement_is_named(slice_of(name), arena);
        for (size_t j = 0; j < ledger->count && !matters; j++) {
            const struct table *table = ledger->tables[j];
            matters = table->grid->doubts != NULL &&
                      (size_t)(basename(table->path) - table->path) == folder_len &&
                      strncmp(table->path, files.paths[i], folder_len) == 0;
        }
        count += matters;
        if (matters && count <= FILES_NAMED)
            buf_printf(&ledger->caveats, "%s was not read, and is not counted.\n", name);
    }
    if (count > FILES_NAMED)
        buf_printf(&ledger->caveats, "Nor were %zu more PDFs.\n", count - FILES_NAMED);
}

/* The payments that were asked for may be in just those papers. */
static struct computed name_papers_left_out(const struct ledger *ledger, struct arena *arena)
{
    struct computed computed = { 0 };
    struct report report = { 0 };
    buf_puts(&report.sentence,
             "No total was worked out: no table that was understood has such rows.");
    buf_puts(&report.caveats, buf_text(&ledger->caveats));
    report_finish(&report, ledger->paper_left_out, "No rows were counted", &computed, arena);
    return computed;
}

static struct computed from_tables(const struct asking *asking, const struct query *query)
{
    struct arena *arena = asking->arena;
    struct documents found = { 0 };
    struct ledger ledger = { 0 };
    if (!add_tables(&ledger, PB__READING__SHAPE__TABLE, &found, arena) ||
        !add_tables(&ledger, PB__READING__SHAPE__PAGES_WITH_TABLES, &found, arena) ||
        ledger.count + ledger.papers_left_out == 0) {
        buf_free(&ledger.caveats);
        return (struct computed){ 0 };
    }
    if (ledger.papers_left_out > PAPERS_NAMED)
        buf_printf(&ledger.caveats, "Nor are %zu more such papers.\n",
                   ledger.papers_left_out - PAPERS_NAMED);
    note_unread_statements(&ledger, arena);
    note_missing("csv|tsv|xlsx|xls|ods|numbers", &found, &ledger.caveats, arena);
    struct computed computed = rows_answer(asking, *query, &ledger);
    if (computed.count == 0 && !query->tentative && ledger.papers_left_out > 0)
        computed = name_papers_left_out(&ledger, arena);
    buf_free(&ledger.caveats);
    const char *subject = subject_text(query, false, arena);
    if (computed.count == 0 && !query->tentative && subject[0] != '\0' && asking->task != NULL)
        evidence_gap(arena_printf(arena,
                                  "No total was worked out, since no rows are plainly for \"%s\". "
                                  "For one, ask again with the payee's name.",
                                  subject));
    return computed;
}

static struct computed from_calendars(const struct asking *asking, const struct query *query)
{
    struct document_filter filter = { .shape = PB__READING__SHAPE__CALENDAR,
                                      .limit = CALENDARS_MAX };
    struct documents found;
    if (!lookup_documents(&filter, &found, asking->arena))
        return (struct computed){ 0 };
    struct buf missing = { 0 };
    if (found.total > found.count)
        buf_printf(&missing, "Only the newest %zu of %zu calendars were read.\n", found.count,
                   found.total);
    note_missing("ics|ical|caldav", &found, &missing, asking->arena);
    return events_answer(asking, *query, found, arena_take(asking->arena, &missing));
}

static struct computed from_mail(const struct asking *asking, const struct query *query)
{
    struct buf missing = { 0 };
    note_missing("eml|mbox|msg|pst", NULL, &missing, asking->arena);
    return messages_answer(asking, *query, arena_take(asking->arena, &missing));
}

struct computed answer_query(const struct asking *asking, const struct query *query)
{
    struct computed computed = { 0 };
    const char *subject = "";
    if (query->topic == ROWS) {
        computed = from_tables(asking, query);
        subject = "the rows of your tables";
    } else if (query->topic == EVENTS) {
        computed = from_calendars(asking, query);
        subject = "the events in your calendars";
    } else if (query->topic == MESSAGES) {
        computed = from_mail(asking, query);
        subject = "the messages in your mail";
    }
    if (computed.count > 0)
        door_activity(PB__ACTIVITY__KIND__COUNTED, subject, "");
    return computed;
}
