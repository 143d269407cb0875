#include "tui/admin/audit/options.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tui/admin/audit/entry.h"

bool options_number(struct invocation *call, const char *text, uint64_t *out, struct error *err)
{
    if (text == NULL)
        return true;
    *out = strlen(text) < 19 && !text[strspn(text, "0123456789")] ? strtoull(text, NULL, 10) : 0;
    return *out > 0 || wrong_usage(call, err, "A record's number, or a limit, is 1 or more.");
}

bool options_day(const char *text, int later, int64_t *out)
{
    struct tm day = { .tm_isdst = -1 };
    const char *end = strptime(text, "%Y-%m-%d", &day);
    struct tm checked = day;
    int given = day.tm_mday;
    day.tm_mday += later;
    *out = mktime(&day);
    return end != NULL && *end == '\0' && mktime(&checked) != -1 && checked.tm_mday == given;
}

static bool read_day(struct invocation *call, const char *text, int later, int64_t *out,
                     struct error *err)
{
    return text == NULL || options_day(text, later, out) ||
           wrong_usage(call, err, "Write a date as year-month-day, such as 2027-03-14.");
}

static bool read_kinds(struct invocation *call, struct log_filter *filter, struct error *err)
{
    const char *direction = option(call, "direction"), *known = record_kinds[0].name;
    struct string_list given = option_all(call, "kind");
    for (size_t i = 0; i < given.count; i++)
        filter->kinds = i == 0 ? given.items[0]
                               : arena_printf(call->arena, "%s,%s", filter->kinds, given.items[i]);
    for (size_t i = 1; i < record_kind_count; i++)
        known = arena_printf(call->arena, "%s, %s", known, record_kinds[i].name);
    for (struct slice rest = slice_of(filter->kinds ? filter->kinds : ""), kind;
         slice_split(&rest, ',', &kind);)
        if (kind_named(arena_text(call->arena, kind))->name[0] == '\0')
            return fail_with(err, ERR_USAGE, "There is no such kind of record.", "use %s", known);
    if (direction != NULL && kinds_going(direction, NULL, call->arena)[0] == '\0')
        return wrong_usage(call, err, "A direction is out, in or home.");
    if (direction != NULL)
        filter->kinds = kinds_going(direction, filter->kinds, call->arena);
    return true;
}

bool options_filter(struct invocation *call, struct log_filter *filter, struct error *err)
{
    filter->conversation = option(call, "conversation");
    return read_day(call, option(call, "since"), 0, &filter->since, err) &&
           read_day(call, option(call, "until"), 1, &filter->until, err) &&
           options_number(call, option(call, "before"), &filter->before, err) &&
           read_kinds(call, filter, err);
}
