#include "tui/talk/glance.h"

#include <limits.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"
#include "tui/talk/inert_rows.h"
#include "tui/talk/stored_watches.h"

enum { POLL_MS = 30, LOOK_EVERY_MS = 5000, STALE_SECONDS = 300 };
enum { GUTTER_COLUMNS = 3, READING_COLUMNS = 110 };

/* A number that differs whenever the page may. 0 if there is nothing to make a page of. */
static uint64_t state_of(const Pb__StoredWatches *watches, struct arena *arena)
{
    struct error unknown;
    uint64_t state = 0;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(INDEX_STATUS, index_status, EMPTY), arena, &unknown);
    if (answer != NULL)
        state = answer->index_status->files + 31 * answer->index_status->passages;
    answer = monitor_ask(MONITOR(FAILING_ACCOUNTS, failing_accounts, EMPTY), arena, &unknown);
    if (answer != NULL)
        state = 31 * state + answer->failing_accounts->n_items;
    for (size_t i = 0; watches != NULL && i < watches->n_items; i++) {
        const Pb__StoredWatch *watch = watches->items[i];
        state = 31 * state + watch->record;
        if (watch->latest != NULL && !watch->latest->busy)
            state += watch->latest->record;
    }
    if (state == 0)
        return 0;
    return 31 * state + (uint64_t)time(NULL) / STALE_SECONDS;
}

/* The person did not ask for this, so it starts no service, and keeps its failures to itself. */
static void look(struct glance *glance, struct client *client)
{
    struct arena arena = { 0 };
    struct error unasked;
    client->starts_nothing = true;
    const Pb__StoredWatches *watches = stored_watches_fetch(client, &arena, &unasked);
    uint64_t state = state_of(watches, &arena);
    if (state != glance->state) {
        today_free(&glance->coming);
        glance->is_coming = today_begin(&glance->coming, client, watches, &unasked);
    }
    client->starts_nothing = false;
    glance->state = state;
    glance->next_look_ms = clock_ms() + LOOK_EVERY_MS;
    arena_free(&arena);
}

static void take_page(struct glance *glance)
{
    struct error unasked;
    if (!today_poll(&glance->coming, &unasked))
        glance->is_coming = false;
    if (glance->coming.page == NULL)
        return;
    today_free(&glance->shown);
    glance->shown = glance->coming;
    glance->coming = (struct today){ 0 };
    glance->is_coming = false;
}

void glance_leave(struct glance *glance, struct client *client)
{
    struct error shown_again;
    client->starts_nothing = true;
    if (!today_mark_told(&glance->shown, client, &shown_again))
        glance->state = 0;
    client->starts_nothing = false;
    today_free(&glance->shown);
    today_free(&glance->coming);
    *glance = (struct glance){ 0 };
}

void glance_update(struct glance *glance, struct client *client, bool in_sight)
{
    if (glance->is_coming)
        take_page(glance);
    else if (!in_sight)
        glance_leave(glance, client);
    else if (glance->next_look_ms != 0 && clock_ms() >= glance->next_look_ms)
        look(glance, client);
}

static void add_text(struct rows *rows, const char *untrusted_text, const char *style, int most,
                     int width, struct arena *frame)
{
    const char *line = escape_line(untrusted_text, frame);
    struct rows text = verbatim_rows(slice_of(line), true, width - 1, frame);
    for (int i = 0; i < most && i < (int)text.count; i++) {
        const char *cut = "";
        if (i + 1 == most && (int)text.count > most)
            cut = "…";
        rows_add(rows, frame, "%s%s%s", style, text.items[i], cut);
    }
}

struct rows today_line_rows(const struct today_line *line, int most, int width, struct arena *frame)
{
    const char *label = line->label;
    int label_columns = TODAY_LABEL_COLUMNS;
    if (width < NARROW_COLUMNS) {
        label = line->short_label;
        label_columns = TODAY_SHORT_LABEL_COLUMNS;
    }
    const char *untrusted_more = line->untrusted_more;
    if (line->account != NULL) /* here a key leads to the cure */
        untrusted_more = line->account->cause;
    int text_columns = width - label_columns - GUTTER_COLUMNS;
    struct rows text = { 0 };
    add_text(&text, line->untrusted_text, PLAIN, larger(1, most / 2), text_columns, frame);
    if (text.count == 0)
        rows_add(&text, frame, "%s", "");
    if (untrusted_more[0] != '\0')
        add_text(&text, untrusted_more, DIM, most - (int)text.count, text_columns, frame);
    const char *style = PLAIN;
    if (line->is_trouble)
        style = TROUBLE;
    else if (line->watch != NULL)
        style = WARNING;
    struct rows rows = { 0 };
    for (size_t i = 0; i < text.count; i++) {
        rows_add(&rows, frame, "%s%-*s " GUTTER "%s", style, label_columns, label, text.items[i]);
        label = "";
    }
    return rows;
}

static int count_lines(const struct today *today, enum today_part part)
{
    int count = 0;
    for (size_t i = 0; i < today->count; i++)
        if (today->lines[i]->part == part)
            count++;
    return count;
}

/* Who gets the rows, in order. One line tells that a watch or an account needs a look. Then no
 * event gives way to mail, in which adverts come last. */
static void share_rows(const struct today *today, int room, int shares[static TODAY_PARTS])
{
    static const struct {
        enum today_part part;
        int most;
    } claims[] = {
        { TODAY_WATCHES, 1 },       { TODAY_ACCOUNTS, 1 },       { TODAY_EVENTS, INT_MAX },
        { TODAY_WATCHES, INT_MAX }, { TODAY_ACCOUNTS, INT_MAX }, { TODAY_MAIL, INT_MAX },
    };
    for (size_t i = 0; i < COUNT(claims); i++) {
        enum today_part part = claims[i].part;
        int heading = 0;
        if (shares[part] == 0)
            heading = 1;
        int wanted = smaller(claims[i].most, count_lines(today, part)) - shares[part];
        int given = smaller(wanted, room - heading);
        if (given <= 0)
            continue;
        shares[part] += given;
        room -= heading + given;
    }
}

static void add_part(struct rows *rows, struct today *today, enum today_part part, int share,
                     int width, struct arena *frame)
{
    if (share > 0)
        rows_add(rows, frame, BOLD "%s", today_headings[part]);
    for (size_t i = 0; i < today->count && share > 0; i++) {
        struct today_line *line = today->lines[i];
        if (line->part != part)
            continue;
        struct rows one = today_line_rows(line, 1, width, frame);
        if (one.count > 0)
            rows_add(rows, frame, "%s", one.items[0]);
        line->was_shown = line->is_trouble;
        share--;
    }
}

bool glance_draw(struct glance *glance, struct app *app, struct area area)
{
    struct today *today = &glance->shown;
    struct arena *frame = &app->frame;
    if (glance->next_look_ms == 0)
        glance->next_look_ms = clock_ms();
    if (app->top->below == NULL) { /* else a dialog is over the chat, which is then not updated */
        app_wake_in(app, clock_until(glance->next_look_ms));
        if (glance->is_coming)
            app_wake_in(app, POLL_MS);
    }
    if (today->count == 0)
        return false;

    int width = smaller(area.width, READING_COLUMNS);
    int shares[TODAY_PARTS] = { 0 };
    share_rows(today, area.height - 1, shares);
    struct rows rows = { 0 };
    int unlisted = (int)today->count;
    for (enum today_part part = 0; part < TODAY_PARTS; part++) {
        add_part(&rows, today, part, shares[part], width, frame);
        unlisted -= shares[part];
    }
    if ((int)rows.count + 1 < area.height)
        rows_add(&rows, frame, "%s", "");
    int unlisted_mail = count_lines(today, TODAY_MAIL) - shares[TODAY_MAIL];
    if (unlisted_mail > 0 && unlisted > unlisted_mail)
        rows_add(&rows, frame, BOLD "↓" DIM " shows %d more, and %s.", unlisted - unlisted_mail,
                 counted((uint64_t)unlisted_mail, "message", frame));
    else if (unlisted_mail > 0)
        rows_add(&rows, frame, BOLD "↓" DIM " shows %s.",
                 counted((uint64_t)unlisted_mail, "more message", frame));
    else if (unlisted > 0)
        rows_add(&rows, frame, BOLD "↓" DIM " shows %d more, and asks Local.", unlisted);
    else
        rows_add(&rows, frame, BOLD "↓" DIM " picks a line to ask Local about.");
    draw_rows(area, rows, 0);
    return true;
}
