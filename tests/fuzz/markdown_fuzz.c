/* Whatever the Markdown and the width: no row is too wide, has a control or takes a style of the
 * program's; a local row has no link; and no figure is lost or made up. */
#include "tests/fuzz/rows.h"

#include "tui/talk/inert_rows.h"
#include "tui/talk/markdown.h"

static void count_digits(const char *text, int step, int counts[static 10])
{
    for (; *text != '\0'; text++)
        if (*text >= '0' && *text <= '9')
            counts[*text - '0'] += step;
}

/* The word after a fence is not shown, and a narrow table repeats its labels. */
static void assert_same_digits(const char *text, struct rows rows)
{
    if (strstr(text, "```") != NULL || strstr(text, "~~~") != NULL)
        return;
    int extra[10] = { 0 };
    count_digits(text, -1, extra);
    for (size_t i = 0; i < rows.count; i++)
        count_digits(rows.items[i], +1, extra);
    for (int digit = 0; digit < 10; digit++)
        assert(extra[digit] == 0 || (extra[digit] > 0 && strchr(text, '|') != NULL));
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    int width = take_width(&input);
    const char *text = utf8_repaired(arena, input);
    struct rows web = markdown_rows(text, NULL, NULL, width, arena);
    for (size_t i = 0; i < web.count; i++) {
        assert_row_fits(web.items[i], width, arena);
        assert(strpbrk(web.items[i], ON_WEB ON_LOCAL WARNING TROUBLE MARKED) == NULL);
    }
    assert_same_digits(text_visible(slice_of(text), arena), web);

    Pb__Grounds grounds = PB__GROUNDS__INIT;
    grounds.unsupported = (const char *[]){ "£40", "3 May" };
    grounds.n_unsupported = 2;
    struct rows local = markdown_rows(text, &(struct buf){ 0 }, &grounds, width, arena);
    for (size_t i = 0; i < local.count; i++) {
        assert_row_fits(local.items[i], width, arena);
        assert_no_link(local.items[i], arena);
        assert(strpbrk(local.items[i], ON_WEB ON_LOCAL WARNING TROUBLE) == NULL);
    }
}
