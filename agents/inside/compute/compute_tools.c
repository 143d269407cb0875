#include "agents/inside/compute/compute_tools.h"

#include <string.h>

#include "agents/inside/compute/answer.h"
#include "agents/inside/compute/terms.h"
#include "agents/inside/index/words.h"
#include "agents/inside/tools/evidence.h"

#define LIMIT_MAX 1000000000000L

static const struct {
    const char *name;
    enum operation operation;
    enum grouping grouping;
    enum direction direction;
} wants[] = {
    { "", SUM, UNGROUPED, EITHER_WAY },
    { "sum", SUM, UNGROUPED, EITHER_WAY },
    { "count", HOW_MANY, UNGROUPED, EITHER_WAY },
    { "average", AVERAGE, UNGROUPED, EITHER_WAY },
    { "smallest", SMALLEST, UNGROUPED, EITHER_WAY },
    { "largest", LARGEST, UNGROUPED, EITHER_WAY },
    { "latest", LATEST, UNGROUPED, EITHER_WAY },
    { "by_month", SUM, BY_MONTH, EITHER_WAY },
    { "by_payee", SUM, BY_PAYEE, EITHER_WAY },
    { "income", SUM, UNGROUPED, MONEY_IN },
};

/* Takes "2025-03" and "last month" too. `period` stays as it is if the argument is absent. */
static bool read_days(struct tool_call *call, const char *name, struct viewpoint view,
                      struct period *period)
{
    const char *text = tool_text(call, name);
    if (text[0] == '\0' && tool_number(call, name) != 0)
        text = arena_printf(call->arena, "%ld", tool_number(call, name));
    if (text[0] == '\0')
        return true;
    if (strlen(text) > strlen("2025-03-14") && text[strlen("2025-03-14")] == 'T')
        text = arena_text(call->arena, (struct slice){ text, strlen("2025-03-14") });
    struct periods periods = periods_take(wording_of(text, call->arena), view);
    if (periods.count != 1 || periods.unclear) {
        buf_printf(&call->result, "Error: `%s` must be a date, written as YYYY-MM-DD.", name);
        return false;
    }
    *period = periods.items[0];
    return true;
}

static bool read_filters(struct tool_call *call, struct query *query)
{
    struct viewpoint view = { today_of(call->task), query->topic == EVENTS, 0 };
    struct period from = ALL_TIME;
    struct period to = ALL_TIME;
    if (!read_days(call, "from", view, &from) || !read_days(call, "to", view, &to))
        return false;
    struct period period = { from.first, to.last };
    if (period.first > period.last) {
        buf_puts(&call->result, "Error: `from` is after `to`.");
        return false;
    }
    if (query->topic == EVENTS && period_is_all_time(period))
        period.first = view.today;
    if (!period_is_all_time(period))
        query->periods.items[query->periods.count++] = period;
    const char *words = arena_strdup(call->arena, tool_text(call, "words"));
    struct wording *wording = wording_of(words, call->arena);
    if (wording->cut || !terms_from_words(wording, query, call->arena)) {
        buf_printf(&call->result, "Error: the limit for `words` is %d words.", TERMS_MAX);
        return false;
    }
    return true;
}

static void run(struct tool_call *call, struct query *query, const char *if_nothing)
{
    if (!read_filters(call, query))
        return;
    struct asking asking = { .today = today_of(call->task), .arena = call->arena };
    struct computed computed = answer_query(&asking, query);
    if (computed.count == 0) {
        buf_puts(&call->result, if_nothing);
        return;
    }
    const Pb__Source *source = computed.items[0];
    struct slice whole = slice_of(source->text);
    struct slice part = words_prefix(whole, tool_room(call));
    evidence_add(source);
    buf_append(&call->result, part);
    if (part.len < whole.len)
        buf_puts(&call->result, "[The rest was counted too.]");
}

static int64_t limit_in(const struct tool_call *call, const char *name)
{
    long limit = tool_number(call, name);
    return limit > 0 && limit < LIMIT_MAX ? (int64_t)limit * AMOUNT_ONE : 0;
}

void compute_sum_rows(struct tool_call *call)
{
    size_t at = 0;
    while (at < COUNT(wants) && strcmp(wants[at].name, tool_text(call, "want")) != 0)
        at++;
    if (at == COUNT(wants)) {
        buf_puts(&call->result, "Error: `want` must be one of:");
        for (size_t i = 1; i < COUNT(wants); i++)
            buf_printf(&call->result, " %s", wants[i].name);
        return;
    }
    struct query query = { .topic = ROWS, .operation = wants[at].operation };
    query.grouping = wants[at].grouping;
    query.direction = wants[at].direction;
    if (limit_in(call, "over") != 0)
        query.at_least = limit_in(call, "over") + 1;
    if (limit_in(call, "under") != 0)
        query.at_most = limit_in(call, "under") - 1;
    run(call, &query,
        "No table has rows with those words. To see the payees, call again with want \"by_payee\" "
        "and no words.");
}

void compute_list_period(struct tool_call *call)
{
    const char *of = tool_text(call, "of");
    struct query query = { .operation = LIST };
    if (strcmp(of, "calendar") == 0) {
        query.topic = EVENTS;
        run(call, &query, "No calendar that can be read is among the shared files.");
    } else if (strcmp(of, "mail") == 0) {
        query.topic = MESSAGES;
        run(call, &query, "No mail that can be read is among the shared files.");
    } else {
        buf_puts(&call->result, "Error: `of` must be \"calendar\" or \"mail\".");
    }
}
