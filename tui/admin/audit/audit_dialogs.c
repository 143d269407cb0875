#include "tui/admin/audit/audit_dialogs.h"

#include <string.h>
#include <time.h>

#include "tui/admin/audit/entry.h"
#include "tui/admin/audit/options.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"

#define USUAL_KINDS "Sent, or blocked on its way"

/* Each web turn asks the model a few times. */
static bool would_crowd_out_the_rest(size_t kind)
{
    return kind == RECORD_MODEL_REQUEST || kind == RECORD_FAR_TASK;
}

struct audit_filter audit_filter_usual(struct arena *arena)
{
    struct buf kinds = { 0 };
    buf_puts(&kinds, record_kinds[RECORD_FETCH_REFUSED].name);
    buf_printf(&kinds, ",%s", record_kinds[RECORD_STOPPED].name);
    for (size_t i = 0; i < record_kind_count; i++)
        if (!would_crowd_out_the_rest(i) && strcmp(record_kinds[i].direction, "out") == 0)
            buf_printf(&kinds, ",%s", record_kinds[i].name);
    return (struct audit_filter){
        { .kinds = arena_take(arena, &kinds) }, "All dates", USUAL_KINDS, NULL
    };
}

bool audit_filter_is_outward(const struct audit_filter *filter, struct arena *arena)
{
    if (strcmp(filter->kinds, USUAL_KINDS) == 0)
        return true;
    const char *kinds = filter->log.kinds;
    return kinds != NULL && strcmp(kinds_going("out", kinds, arena), kinds) == 0;
}

/* False if the person left. An empty answer gives "", and no bound. */
static bool ask_day(struct app *app, const char *title, int later, const char **typed, int64_t *out,
                    struct arena *arena)
{
    struct dialog dialog = {
        title, .text = "Year-month-day, such as 2027-03-14. Leave it empty for no limit."
    };
    for (;;) {
        *typed = dialog_ask(app, dialog, arena);
        if (*typed == NULL)
            return false;
        *out = 0;
        if ((*typed)[0] == '\0' || options_day(*typed, later, out))
            return true;
        dialog.answer = *typed;
        dialog.text = "That is not a date. Write year-month-day, such as 2027-03-14.";
    }
}

static void ask_two_days(struct app *app, struct audit_filter *filter, struct arena *arena)
{
    const char *first, *last;
    int64_t since, until;
    if (!ask_day(app, "From which day?", 0, &first, &since, arena))
        return;
    if (!ask_day(app, "Up to which day?", 1, &last, &until, arena))
        return;
    if (first[0] == '\0')
        first = "The start";
    if (last[0] == '\0')
        last = "now";
    filter->log.since = since;
    filter->log.until = until;
    filter->dates = arena_printf(arena, "%s to %s", first, last);
}

static void ask_dates(struct app *app, struct audit_filter *filter, struct arena *arena)
{
    static const int days[] = { 0, 7, 30 };
    struct dialog dialog = { "Dates", .choices = CHOICES("All dates", "Last 7 days", "Last 30 days",
                                                         "Between two days") };
    int choice = dialog_choose(app, dialog);
    if (choice >= (int)COUNT(days)) {
        ask_two_days(app, filter, arena);
    } else if (choice >= 0) {
        filter->log.since = choice > 0 ? time(NULL) - days[choice] * 86400 : 0;
        filter->log.until = 0;
        filter->dates = dialog.choices.items[choice];
    }
}

static void ask_direction(struct app *app, struct audit_filter *filter, struct arena *arena)
{
    const char *kinds[] = { audit_filter_usual(arena).log.kinds, kinds_going("out", NULL, arena),
                            kinds_going("in", NULL, arena), kinds_going("home", NULL, arena),
                            NULL };
    struct dialog dialog = { "Direction",
                             .choices = CHOICES(USUAL_KINDS, "Out to the web", "In to local",
                                                "Stayed at home", "Every record") };
    int choice = dialog_choose(app, dialog);
    if (choice >= 0) {
        filter->log.kinds = kinds[choice];
        filter->kinds = dialog.choices.items[choice];
    }
}

static void ask_kind(struct app *app, struct audit_filter *filter, struct arena *arena)
{
    struct dialog dialog = { "Kind of record", .searchable = true };
    for (size_t i = 0; i < record_kind_count; i++)
        rows_add(&dialog.choices, arena, "%s", record_kinds[i].how);
    int choice = dialog_choose(app, dialog);
    if (choice >= 0) {
        filter->log.kinds = record_kinds[choice].name;
        filter->kinds = arena_printf(arena, "Only \"%s\"", record_kinds[choice].how);
    }
}

void audit_filter_ask(struct app *app, struct audit_filter *filter, sqlite3 *log,
                      const Pb__AuditRecord *selected, struct arena *arena)
{
    enum { DATES, DIRECTION, KIND, CONVERSATION, CLEAR };
    bool narrow = filter->conversation == NULL && selected != NULL && selected->conversation[0];
    struct dialog dialog = { "Filter", .choices = CHOICES("Dates", "Direction", "Kind of record",
                                                          narrow ? "Only this conversation"
                                                                 : "All conversations",
                                                          "Clear the filter") };
    int choice = dialog_choose(app, dialog);
    if (choice == DATES) {
        ask_dates(app, filter, arena);
    } else if (choice == DIRECTION) {
        ask_direction(app, filter, arena);
    } else if (choice == KIND) {
        ask_kind(app, filter, arena);
    } else if (choice == CONVERSATION && narrow) {
        filter->log.conversation = arena_strdup(arena, selected->conversation);
        filter->conversation = escape_line(entry_title(log, selected, arena), arena);
    } else if (choice == CONVERSATION) {
        filter->log.conversation = NULL;
        filter->conversation = NULL;
    } else if (choice == CLEAR) {
        *filter = audit_filter_usual(arena);
    }
}
