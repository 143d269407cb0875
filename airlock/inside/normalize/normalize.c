#include "airlock/inside/normalize/normalize.h"

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/common/pattern.h"
#include "airlock/inside/normalize/pass.h"

enum { PASSES_MAX = 8 };

// clang-format off
static void (*const stages[])(struct pass *) = {
    clean_characters,
    tidy_layout,
    read_markup,
    clean_characters, /* again, for what entities spelled */
    repair_letters,
    shrink_addresses,
    respell_punctuation,
    respell_dates,
    respell_numbers,
    respell_words,
    write_outline,
};
// clang-format on

void pass_replace(struct pass *pass, struct buf *next)
{
    buf_free(&pass->text);
    pass->text = *next;
    *next = (struct buf){ 0 };
}

/* Taking one disguise off can uncover another, so only a text that a whole pass leaves as it is
 * counts as canonical. That is also why normalizing twice changes nothing. */
static bool settle(struct pass *pass)
{
    struct buf before = { 0 };
    bool settled = false;
    for (int round = 0; round < PASSES_MAX && !settled && !pass->broken; round++) {
        buf_truncate(&before, 0);
        buf_append(&before, buf_slice(&pass->text));
        pass->report.ignore_style = round > 0;
        for (size_t i = 0; i < COUNT(stages); i++)
            stages[i](pass);
        pass->broken |= pattern_gave_up();
        settled = slice_equal(buf_slice(&before), buf_slice(&pass->text));
        if (settled && round == 0)
            pass->report.count = 0; /* whatever one stage took out, another put back */
    }
    buf_free(&before);
    return settled && !pass->broken;
}

bool normalize(struct slice untrusted_text, const char *tables, struct arena *arena,
               struct normalized *out, struct error *err)
{
    if (untrusted_text.len > NORMALIZE_MAX)
        return fail(err, ERR_LIMIT, "That text is over 1 MiB. Take a shorter part of it.");
    struct pass pass = { .report.arena = arena };
    if (!word_table_open(&pass.lexicon, tables, "lexicon", err))
        return false;
    buf_append(&pass.text, untrusted_text);
    bool done = settle(&pass) ? alphabet_check(buf_slice(&pass.text), err)
                              : fail(err, ERR_POLICY,
                                     "That text has too many layers of markup to be made plain. "
                                     "Write it again as ordinary sentences.");
    if (done)
        *out = (struct normalized){ arena_text(arena, buf_slice(&pass.text)), pass.report.removed,
                                    pass.report.count };
    buf_free(&pass.text);
    buf_free(&pass.blocks);
    word_table_close(&pass.lexicon);
    return done;
}
