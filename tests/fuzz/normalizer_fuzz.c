/* Any bytes become text that the trusted checker accepts, and that normalizes to itself. */
#include "tests/fuzz/fuzz.h"

#include "airlock/inside/normalize/normalize.h"
#include "airlock/release.h"

static void fuzz_one(struct slice input, struct arena *arena)
{
    static struct meter meter;
    struct normalized once, twice;
    struct error err;
    assert(meter.word_list.len > 0 || meter_open(&meter, TABLES, &err));
    if (!normalize(input, TABLES, arena, &once, &err)) {
        assert(strstr(err.message, "too many layers") != NULL);
        return;
    }
    assert_only_text(slice_of(once.text), "\n");
    for (size_t i = 0; i < once.removed_count; i++)
        assert(codec_well_formed(once.removed[i]));

    assert(normalize(slice_of(once.text), TABLES, arena, &twice, &err));
    assert(strcmp(once.text, twice.text) == 0 && twice.removed_count == 0);

    Pb__Draft draft = PB__DRAFT__INIT;
    draft.level = PB__LEVEL__PROSE;
    draft.text = once.text;
    const struct known none = { 0 };
    assert(release_prepare((struct prices){ &meter, &none }, &draft, arena, &err));
    assert(strcmp(draft.text, once.text) == 0 && (draft.bits > 0 || once.text[0] == '\0'));
}
