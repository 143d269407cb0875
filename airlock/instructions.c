/* What the local assistant is asked for. Nothing relies on its doing so. */
#include "airlock/brief.h"
#include "airlock/release.h"

static const char prose_instructions[] =
    "Write a short research plan for a web assistant that cannot see this conversation or any "
    "file. "
    "Say what to find out, and give only the facts that the search needs. Everything you write "
    "becomes public: leave out people's names, addresses, and account, policy, serial and other "
    "identifying numbers. Use plain sentences or a numbered list, 50 words or so, in the language "
    "of "
    "the request. Reply with the plan and nothing else.";

/* A model server may not show the schema to the model, so this says all of it. It gives no sample
 * values, because small models copy them. */
static const char brief_instructions[] =
    "Extract search terms from the facts above, as JSON. A web assistant will get only these and "
    "the "
    "request. They become public: leave out people's names, streets and ID numbers.\n"
    "task: one of: %s.\n"
    "Then these lists of strings, each [] unless the facts give it and the search needs it:\n"
    "error_code: shown by a device, or its model.\n"
    "quantities: number and unit.\n"
    "counts: number of adults, children or nights.\n"
    "money: budget, price or debt, amount, currency code.\n"
    "dates: YYYY-MM-DD to YYYY-MM-DD.\n"
    "places: the city or state.\n"
    "keywords: 3 key words copied from the facts above, such as the brand, product, condition or "
    "problem. Always give these, first.";

const char *release_instructions(Pb__Level level, struct arena *arena)
{
    if (level == PB__LEVEL__PROSE)
        return prose_instructions;
    return arena_printf(arena, brief_instructions, brief_tasks);
}

static const char *joined(const char *list, const char *between, struct arena *arena)
{
    const char *text = NULL;
    for (struct slice rest = slice_of(list), entry; slice_split(&rest, ',', &entry);)
        text = text == NULL
                   ? arena_text(arena, entry)
                   : arena_printf(arena, "%s%s%.*s", text, between, (int)entry.len, entry.ptr);
    return text;
}

static const char *add_list(const char *schema, Pb__Detail__Kind kind, const char *pattern,
                            struct arena *arena)
{
    const char *rule =
        pattern == NULL ? "\"maxLength\":40" : arena_printf(arena, "\"pattern\":\"^%s$\"", pattern);
    return arena_printf(arena,
                        "%s\"%s\":{\"type\":\"array\",\"maxItems\":%zu,"
                        "\"items\":{\"type\":\"string\",%s}},",
                        schema, brief_kinds[kind].key, brief_kinds[kind].most, rule);
}

#define NUMBER "[0-9]{1,9}([.][0-9]{1,4})?"
#define DAY "20[0-9]{2}-[01][0-9]-[0-3][0-9]"

const char *release_brief_schema(struct arena *arena)
{
    /* A model writes them in this order, so what matters most comes first. */
    const struct {
        Pb__Detail__Kind kind;
        const char *pattern;
    } lists[] = {
        { PB__DETAIL__KIND__KEYWORD, NULL },
        { PB__DETAIL__KIND__PLACE, NULL },
        { PB__DETAIL__KIND__CODE, "[A-Z0-9][A-Z0-9-]{0,11}" },
        { PB__DETAIL__KIND__QUANTITY,
          arena_printf(arena, "-?" NUMBER " ?(%s)", joined(brief_units, "|", arena)) },
        { PB__DETAIL__KIND__COUNT,
          arena_printf(arena, "[1-9][0-9]? (%s)", joined(brief_counted, "|", arena)) },
        { PB__DETAIL__KIND__MONEY,
          arena_printf(arena, "(%s) " NUMBER " (%s)( (%s))?", joined(brief_purposes, "|", arena),
                       joined(brief_currencies, "|", arena), joined(brief_periods, "|", arena)) },
        { PB__DETAIL__KIND__DATES, DAY "( to " DAY ")?" },
    };
    const char *required = "", *properties = "";
    for (size_t i = 0; i < COUNT(lists); i++) {
        properties = add_list(properties, lists[i].kind, lists[i].pattern, arena);
        required = arena_printf(arena, "%s\"%s\",", required, brief_kinds[lists[i].kind].key);
    }
    return arena_printf(arena,
                        "{\"type\":\"object\",\"properties\":{%s"
                        "\"task\":{\"type\":\"string\",\"enum\":[\"%s\"]}},"
                        "\"required\":[%s\"task\"],\"additionalProperties\":false}",
                        properties, joined(brief_tasks, "\",\"", arena), required);
}
