/* A model may date a letter with the date of the mail that it answers. */
#include "agents/inside/fields/lines.h"
#include "agents/inside/fields/when.h"

void fields_remark_on_letter(const char *head, Pb__FoundFields *found, struct arena *arena)
{
    struct lines lines = lines_of(head, arena);
    for (size_t i = 0; i < lines.count; i++) {
        const char *date = lines.items[i].text;
        if (lines.items[i].label == LABEL_DAY)
            date = lines.items[i].value;
        if (!when_is_all_of(date) || !when_has_day(date, arena))
            continue;
        if (!when_may_be_today(date))
            fields_remark(found, arena_printf(arena, "It is dated %s, which is not today.", date),
                          arena);
        return;
    }
}
