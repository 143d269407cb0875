/* What the local assistant is asked for. Nothing relies on its doing so. */
#include "airlock/brief.h"
#include "airlock/release.h"

static const char prose_instructions[] =
    "Write a short research plan for a web assistant that cannot see this conversation or any "
    "file. Say what to find out, and give only the facts that the search needs. Everything you "
    "write becomes public: leave out people's names, addresses, and account, policy, serial and "
    "other identifying numbers. Use plain sentences or a numbered list, 50 words or so, in the "
    "language of the request. Reply with the plan and nothing else.";

/* A model server may not show the schema to the model, so this says all of it. It gives no sample
 * values, because small models copy them. */
static const char brief_instructions[] =
    "Extract search terms from the facts above, as JSON. A web assistant will get only these and "
    "the request. They become public: leave out people's names, streets and ID numbers.\n"
    "keywords: a list of 3 key words copied from the facts above, such as the brand, product, "
    "condition or problem.\n"
    "task: one of: %s.\n"
    "Most requests need only those two. Add one of these lists of strings only if the facts state "
    "it and the search needs it: places (city or state), error_code (or a model), quantities "
    "(number and unit), counts (adults, children or nights), money (budget, price or debt, amount, "
    "currency code), dates (YYYY-MM-DD to YYYY-MM-DD), notes (shareable notes, copied whole).\n"
    "The budget is %u bits. A shareable note, or a word from one or from the web's own answers, "
    "costs about 8. Any other word costs about 20. Put the most useful first: what does not fit is "
    "held back.";

const char *release_instructions(Pb__Level level, uint32_t budget, struct arena *arena)
{
    if (level == PB__LEVEL__PROSE)
        return prose_instructions;
    return arena_printf(arena, brief_instructions, brief_tasks, budget);
}

/* Gives a list with `between` in place of each comma. */
static const char *joined(const char *list, const char *between, struct arena *arena)
{
    struct buf text = { 0 };
    struct slice rest = slice_of(list);
    struct slice entry;
    while (slice_split(&rest, ',', &entry)) {
        if (text.len > 0)
            buf_puts(&text, between);
        buf_append(&text, entry);
    }
    return arena_take(arena, &text);
}

/* The schema's property for one kind of detail. With no `pattern`, any short string fits it. */
static const char *list_property(Pb__Detail__Kind kind, const char *pattern, struct arena *arena)
{
    const char *rule = "\"maxLength\":40";
    if (pattern != NULL)
        rule = arena_printf(arena, "\"pattern\":\"^%s$\"", pattern);
    return arena_printf(arena,
                        "\"%s\":{\"type\":\"array\",\"maxItems\":%zu,"
                        "\"items\":{\"type\":\"string\",%s}}",
                        brief_kinds[kind].key, brief_kinds[kind].most, rule);
}

#define NUMBER "[0-9]{1,9}([.][0-9]{1,4})?"
#define DAY "20[0-9]{2}-[01][0-9]-[0-3][0-9]"

/* It has no `notes`. The assistant adds that key if there are any to choose from. */
const char *release_brief_schema(struct arena *arena)
{
    /* These are optional: a small model fills a list that it must write with nonsense. */
    const struct {
        Pb__Detail__Kind kind;
        const char *pattern;
    } lists[] = {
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
    struct buf schema = { 0 };
    buf_puts(&schema, "{\"type\":\"object\",\"properties\":{");
    buf_puts(&schema, list_property(PB__DETAIL__KIND__KEYWORD, NULL, arena));
    buf_printf(&schema, ",\"task\":{\"type\":\"string\",\"enum\":[\"%s\"]}",
               joined(brief_tasks, "\",\"", arena));
    for (size_t i = 0; i < COUNT(lists); i++)
        buf_printf(&schema, ",%s", list_property(lists[i].kind, lists[i].pattern, arena));
    buf_puts(&schema, "},\"required\":[\"keywords\",\"task\"],\"additionalProperties\":false}");
    return arena_take(arena, &schema);
}
