/* The input is a source, a | and an answer. */
#include "tests/fuzz/fuzz.h"

#include "agents/inside/check/check.h"
#include "agents/inside/check/excerpt.h"
#include "agents/inside/check/grounds.h"

static Pb__Grounds *check_against(const char *text, const char *answer, struct arena *arena)
{
    Pb__Task task = PB__TASK__INIT;
    Pb__Source source = PB__SOURCE__INIT;
    source.text = text;
    source.date = "2026-03-09";
    Pb__Source *sources[] = { &source };
    struct evidence evidence = { .sources = sources, .source_count = 1 };
    Pb__Grounds *grounds = grounds_of(&evidence, &task, answer, arena);
    assert(codec_well_formed(grounds) && grounds->n_sources == 1);
    return grounds;
}

static void assert_spelled_in(const char *answer, const char *const *figures, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert(figures[i][0] != '\0' && strstr(answer, figures[i]) != NULL);
}

static void assert_excerpt_fits(const char *text, const char *answer, struct arena *arena)
{
    enum { BYTES = 200 };
    struct check *check = check_new(slice_of(answer));
    struct findings findings = { 0 };
    check_text(check, (struct text){ slice_of(text), TEXT_ORDINARY, "" }, &findings);
    check_destroy(check);
    Pb__Source source = PB__SOURCE__INIT;
    source.text = text;
    excerpt_source(&source, &findings, BYTES, arena);
    assert(strlen(source.text) <= BYTES && utf8_valid(slice_of(source.text)));
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    struct slice first = slice_of("");
    slice_split(&input, '|', &first);
    const char *text = utf8_repaired(arena, first);
    const char *answer = utf8_repaired(arena, input);
    const Pb__Grounds *grounds = check_against(text, answer, arena);
    const Pb__Source *source = grounds->sources[0];
    assert_spelled_in(answer, grounds->unsupported, grounds->n_unsupported);
    assert_spelled_in(answer, source->holds, source->n_holds);

    /* A source only ever takes marks away. */
    assert(grounds->n_unsupported <= check_against("", answer, arena)->n_unsupported);
    assert_excerpt_fits(answer, answer, arena);
}
