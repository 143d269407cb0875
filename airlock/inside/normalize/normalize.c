#include "airlock/inside/normalize/normalize.h"

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/common/pattern.h"
#include "airlock/inside/normalize/pass.h"

enum { PASSES_MAX = 8 };

void pass_replace(struct pass *pass, struct buf *next)
{
    buf_free(&pass->text);
    pass->text = *next;
    *next = (struct buf){ 0 };
}

static void rewrite_prose(struct pass *pass)
{
    clean_characters(pass);
    tidy_layout(pass);
    read_markup(pass);
    clean_characters(pass); /* again, for what entities spelled */
    repair_letters(pass);
    shrink_addresses(pass);
    remove_encoded_data(pass);
    respell_punctuation(pass);
    expand_contractions(pass);
    respell_dates(pass);
    respell_numbers(pass);
    respell_words(pass);
    write_outline(pass);
}

static void rewrite_typed(struct pass *pass)
{
    clean_characters(pass);
    tidy_typed(pass);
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
        if (pass->typed)
            rewrite_typed(pass);
        else
            rewrite_prose(pass);
        if (pattern_gave_up())
            pass->broken = true;
        settled = slice_equal(buf_slice(&before), buf_slice(&pass->text));
        if (settled && round == 0)
            pass->report.count = 0; /* whatever one stage took out, another put back */
    }
    buf_free(&before);
    return settled && !pass->broken;
}

static bool fits_alphabet(const struct pass *pass, struct error *err)
{
    if (pass->typed)
        return alphabet_check_typed(buf_slice(&pass->text), err);
    return alphabet_check(buf_slice(&pass->text), err);
}

static bool finish(struct pass *pass, struct normalized *out, struct error *err)
{
    if (!settle(pass))
        return fail(err, ERR_POLICY,
                    "That text has too many layers of markup to be made plain. "
                    "Write it again as ordinary sentences.");
    if (!fits_alphabet(pass, err))
        return false;
    out->text = arena_text(pass->report.arena, buf_slice(&pass->text));
    out->removed = pass->report.removed;
    out->removed_count = pass->report.count;
    out->english = pass->surely_english;
    return true;
}

static bool run(struct pass *pass, struct slice untrusted_text, const char *tables,
                struct normalized *out, struct error *err)
{
    if (untrusted_text.len > NORMALIZE_MAX)
        return fail(err, ERR_LIMIT, "That text is over 1 MiB. Take a shorter part of it.");
    if (!word_table_open(&pass->lexicon, tables, "lexicon", err))
        return false;
    buf_append(&pass->text, untrusted_text);
    bool done = finish(pass, out, err);
    buf_free(&pass->text);
    buf_free(&pass->blocks);
    word_table_close(&pass->lexicon);
    return done;
}

bool normalize(struct slice untrusted_text, const char *tables, struct arena *arena,
               struct normalized *out, struct error *err)
{
    struct pass pass = { .report.arena = arena };
    return run(&pass, untrusted_text, tables, out, err);
}

bool normalize_amid(struct surroundings surroundings, struct slice untrusted_text,
                    const char *tables, struct arena *arena, struct normalized *out,
                    struct error *err)
{
    struct pass pass = { .report.arena = arena,
                         .amid_english = surroundings.english,
                         .spelled_rightly = surroundings.spelled_rightly };
    return run(&pass, untrusted_text, tables, out, err);
}

bool normalize_typed(struct slice untrusted_text, const char *tables, struct arena *arena,
                     struct normalized *out, struct error *err)
{
    struct pass pass = { .report.arena = arena, .typed = true };
    return run(&pass, untrusted_text, tables, out, err);
}
