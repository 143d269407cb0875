#include "tui/admin/audit/options.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tui/admin/audit/entry.h"

bool options_number(struct invocation *call, const char *text, uint64_t *out, struct error *err)
{
    enum { DIGITS_MAX = 18 }; /* so that it fits SQLite's integers */
    if (text == NULL)
        return true;
    size_t digits = strspn(text, "0123456789");
    *out = 0;
    if (text[digits] == '\0' && digits <= DIGITS_MAX)
        *out = strtoull(text, NULL, 10);
    if (*out == 0)
        return wrong_usage(call, err, "A record's number, or a limit, is 1 or more.");
    return true;
}

bool options_day(const char *text, int later, int64_t *out)
{
    struct tm day = { .tm_isdst = -1 };
    const char *end = strptime(text, "%Y-%m-%d", &day);
    if (end == NULL || *end != '\0')
        return false;
    /* mktime() moves a day that does not exist, such as 31 April, into the next month. */
    struct tm checked = day;
    if (mktime(&checked) == -1 || checked.tm_mday != day.tm_mday)
        return false;
    day.tm_mday += later;
    *out = mktime(&day);
    return true;
}

static bool read_day(struct invocation *call, const char *text, int later, int64_t *out,
                     struct error *err)
{
    if (text == NULL || options_day(text, later, out))
        return true;
    return wrong_usage(call, err, "Write a date as year-month-day, such as 2027-03-14.");
}

static bool check_kinds(const char *kinds, struct arena *arena, struct error *err)
{
    const char *known = record_kinds[0].name;
    for (size_t i = 1; i < record_kind_count; i++)
        known = arena_printf(arena, "%s, %s", known, record_kinds[i].name);
    struct slice rest = slice_of(kinds);
    struct slice name;
    while (slice_split(&rest, ',', &name))
        if (kind_named(arena_text(arena, name))->name[0] == '\0')
            return fail_with(err, ERR_USAGE, "There is no such kind of record.", "use %s", known);
    return true;
}

/* --kind may be given many times, and --direction narrows what it names. */
static bool read_kinds(struct invocation *call, struct log_filter *filter, struct error *err)
{
    struct string_list given = option_all(call, "kind");
    if (given.count > 0) {
        filter->kinds = given.items[0];
        for (size_t i = 1; i < given.count; i++)
            filter->kinds = arena_printf(call->arena, "%s,%s", filter->kinds, given.items[i]);
        if (!check_kinds(filter->kinds, call->arena, err))
            return false;
    }
    const char *direction = option(call, "direction");
    if (direction == NULL)
        return true;
    if (kinds_going(direction, NULL, call->arena)[0] == '\0')
        return wrong_usage(call, err, "A direction is out, in or home.");
    filter->kinds = kinds_going(direction, filter->kinds, call->arena);
    return true;
}

bool options_filter(struct invocation *call, struct log_filter *filter, struct error *err)
{
    filter->conversation = option(call, "conversation");
    if (!read_day(call, option(call, "since"), 0, &filter->since, err))
        return false;
    /* The last day counts, so the bound is the start of the day after it. */
    if (!read_day(call, option(call, "until"), 1, &filter->until, err))
        return false;
    if (!options_number(call, option(call, "before"), &filter->before, err))
        return false;
    return read_kinds(call, filter, err);
}
