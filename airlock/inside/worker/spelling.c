#include "airlock/inside/worker/spelling.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unicode/uchar.h>

#include "airlock/brief.h"
#include "airlock/inside/common/pattern.h"
#include "airlock/inside/worker/spelling_amounts.h"
#include "airlock/inside/worker/spelling_dates.h"
#include "base/utf8.h"

enum { VALUE_MAX = 200 };

static struct slice singular(struct slice word)
{
    if (word.len > 2 && tolower((unsigned char)word.ptr[word.len - 1]) == 's')
        word.len--;
    return word;
}

static bool same_word(struct slice a, struct slice b)
{
    a = singular(a);
    b = singular(b);
    return a.len == b.len && strncasecmp(a.ptr, b.ptr, a.len) == 0;
}

/* The task that shares most words with the text, so that "trip" will do. */
static const char *spell_task(struct slice text, struct arena *arena)
{
    struct slice best = { 0 };
    size_t most = 0;
    bool tied = false;
    for (struct slice rest = slice_of(brief_tasks), task; slice_split(&rest, ',', &task);) {
        size_t shared = 0;
        for (struct match word = { 0 }; pattern_next("\\pL{3,}", text, &word);)
            for (struct slice words = task, other; slice_split(&words, ' ', &other);)
                shared += same_word(word.group[0], other);
        if (shared == most) {
            tied = true;
        } else if (shared > most) {
            best = task;
            most = shared;
            tied = false;
        }
    }
    if (tied)
        return NULL;
    return arena_text(arena, best);
}

static const char *spell_code(struct slice text, struct arena *arena)
{
    struct match found = { 0 };
    if (!pattern_next("^(?:(?:error|model|code)\\b[ :]*)*(.+)$", text, &found))
        return NULL;
    char *code = arena_text(arena, found.group[1]);
    for (char *at = code; *at != '\0'; at++) {
        if (strchr(" ./:", *at) != NULL)
            *at = '-';
        else
            *at = (char)toupper((unsigned char)*at);
    }
    return code;
}

/* Normalized words, in lower case, with only spaces between them. */
static const char *spell_phrase(struct surroundings surroundings, struct slice text,
                                const char *tables, struct arena *arena)
{
    struct normalized normal;
    struct error ignored;
    if (pattern_found("://|@|\\pL\\.\\pL{2}", text))
        return NULL; /* an address */
    if (!normalize_amid(surroundings, text, tables, arena, &normal, &ignored))
        return NULL;
    /* A phrase has no signs, and without theirs 2.5, 1/2, 10-20, -5 and > 60 say something else. */
    if (pattern_found("\\d[.,/:'^-]\\d|(?<!\\w)-\\p{Sc}?\\d|[<>≤≥] \\p{Sc}?\\d",
                      slice_of(normal.text)))
        return NULL;
    struct buf phrase = { 0 };
    for (struct match word = { 0 }; pattern_next("([\\pL\\pM\\p{Nd}\\x{200C}\\x{200D}]+)(?:'s\\b)?",
                                                 slice_of(normal.text), &word);) {
        buf_puts(&phrase, phrase.len > 0 ? " " : "");
        while (word.group[1].len > 0)
            utf8_put(&phrase, u_tolower(utf8_next(&word.group[1])));
    }
    const char *spelled = arena_text(arena, buf_slice(&phrase));
    buf_free(&phrase);
    return spelled;
}

const char *spelling_of(Pb__Detail__Kind kind, const char *untrusted_value, const char *tables,
                        struct arena *arena)
{
    static const char *(*const spell[BRIEF_KINDS])(struct slice, struct arena *) = {
        [PB__DETAIL__KIND__TASK] = spell_task,         [PB__DETAIL__KIND__COUNT] = spell_count,
        [PB__DETAIL__KIND__MONEY] = spell_money,       [PB__DETAIL__KIND__DATES] = spell_dates,
        [PB__DETAIL__KIND__QUANTITY] = spell_quantity, [PB__DETAIL__KIND__CODE] = spell_code,
    };
    struct slice text = slice_trim(slice_of(untrusted_value));
    if (text.len > VALUE_MAX)
        return NULL;
    if (spell[kind] == NULL)
        return spell_phrase((struct surroundings){ 0 }, text, tables, arena);
    return spell[kind](text, arena);
}

const char *spelling_of_phrase(struct surroundings surroundings, const char *untrusted_value,
                               const char *tables, struct arena *arena)
{
    struct slice text = slice_trim(slice_of(untrusted_value));
    if (text.len > VALUE_MAX)
        return NULL;
    return spell_phrase(surroundings, text, tables, arena);
}

bool is_surely_english(const char *untrusted_text, const char *tables, struct arena *arena)
{
    struct normalized normal;
    struct error ignored;
    return normalize(slice_of(untrusted_text), tables, arena, &normal, &ignored) && normal.english;
}
