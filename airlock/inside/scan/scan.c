#include "airlock/inside/scan/scan.h"

#include <stdlib.h>
#include <string.h>

#include "airlock/inside/scan/letters.h"
#include "airlock/inside/scan/rules.h"

enum { FINDINGS_OF_A_KIND = 50 };
#define TEXT_MAX (4 * MIB)

bool scan_is_new(const struct scan *scan, struct span span)
{
    size_t fresh = 0; /* bytes that no finding covers */
    for (size_t i = span.start; i < span.end; i++)
        if (!scan->flagged[i])
            fresh++;
    return fresh > (span.end - span.start) / 4;
}

void scan_flag(struct scan *scan, Pb__Finding__Kind kind, struct span span, const char *note,
               const char *disguise)
{
    struct slice text = { scan->text.ptr + span.start, span.end - span.start };
    if (!scan_is_new(scan, span))
        return;
    memset(scan->flagged + span.start, true, text.len);
    Pb__Worked *out = scan->out;
    size_t of_kind = 0;
    for (size_t i = 0; i < out->n_findings; i++) {
        if (out->findings[i]->kind != kind)
            continue;
        of_kind++;
        if (of_kind == FINDINGS_OF_A_KIND || slice_equal(slice_of(out->findings[i]->text), text))
            return;
    }
    Pb__Finding *finding = codec_new(&pb__finding__descriptor, scan->arena);
    finding->kind = kind;
    finding->text = arena_text(scan->arena, text);
    bool has_both = *note != '\0' && *disguise != '\0';
    const char *separator = has_both ? ", " : "";
    finding->note = arena_printf(scan->arena, "%s%s%s", note, separator, disguise);
    ARENA_PUSH(scan->arena, out->findings, out->n_findings, finding);
}

void scan_gap(struct scan *scan, Pb__Gap gap)
{
    Pb__Worked *out = scan->out;
    out->gaps = arena_grow(scan->arena, out->gaps, out->n_gaps, sizeof gap);
    out->gaps[out->n_gaps++] = gap;
}

bool scan_run(struct scan *scan, struct error *err)
{
    if (scan->text.len > TEXT_MAX)
        return fail(err, ERR_LIMIT,
                    "The text is over 4 MiB, too long to check. Send a part of it.");
    struct never_send_list list;
    if (!never_send_load(scan->never_send, &list, err))
        return false;
    scan->flagged = arena_alloc(scan->arena, scan->text.len + 1);
    struct view views[VIEW_COUNT];
    views_make(scan->text, views);
    struct letters letters = { .views = views };
    struct view respelled;
    view_in_us_spelling(&respelled, scan->text, scan->lexicon);

    /* From what says most about a piece of text to what says least. */
    flag_never_send(scan, &letters, &respelled, &list);
    for (size_t i = 0; i < VIEWS_READABLE; i++)
        flag_known_forms(scan, &views[i]);
    if (!scan->typed)
        for (size_t i = 0; i < VIEWS_READABLE; i++)
            flag_topics(scan, &views[i]);
    flag_copies(scan, &letters);
    for (size_t i = 0; i < VIEWS_READABLE; i++)
        flag_other_identifiers(scan, &views[i]);
    flag_birth_dates(scan);
    bool is_foreign = has_other_language(scan->meter, scan->text);
    if (is_foreign && respelled.text.len > 0)
        is_foreign = has_other_language(scan->meter, buf_slice(&respelled.text));
    if (is_foreign)
        scan_gap(scan, PB__GAP__LANGUAGE_NOT_CHECKED);

    free(letters.at);
    views_free(views);
    view_free(&respelled);
    free(list.entries);
    if (pattern_gave_up())
        return fail(err, ERR_LIMIT, "The text is too tangled to check. Send a part of it.");
    return true;
}
