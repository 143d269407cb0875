#include "agents/inside/index/terms.h"

#include <string.h>

#include "agents/inside/index/alternatives.h"
#include "agents/inside/index/words.h"
#include "base/utf8.h"

enum { QUERY_BYTES_MAX = 1000 };

/* Words that say nothing of the subject, in English, German, French and Spanish, without accents.
 */
static const char stop_words[] =
    " a about all am an and any are as at be by can could did do does for from get got had has have"
    " how i if in is it its m me much my of on or our please s should tell that the their them "
    "there"
    " they this to us was we were what when where which who why will with would you your"
    " most latest recent newest currently now many"
    " das dem den der des die ein eine einen fur haben ich im ist mein meine mit sind und unser"
    " unsere viel von wann wer wie wir wo zu"
    " combien de du est et je la le les mon nos notre nous ou quand que quel quelle un une"
    " como cual cuando cuanto del donde el en es las los mi nuestra nuestro por una y ";

static void add_spelled(struct terms *terms, const char *words, const char *alternatives,
                        struct arena *arena)
{
    const char *term = arena_printf(arena, "\"%s\"", words);
    for (size_t i = 0; i < terms->count; i++)
        if (strcmp(terms->items[i], term) == 0)
            return;
    if (words[0] == '\0' || terms->count == TERMS_MAX)
        return;
    terms->items[terms->count] = term;
    terms->queries[terms->count] = arena_printf(arena, "%s%s", alternatives, term);
    terms->count++;
}

static void add_term(struct terms *terms, const char *words, struct arena *arena)
{
    add_spelled(terms, words, "", arena);
}

static bool is_stop_word(const char *spaced_word, struct arena *arena)
{
    return strchr(spaced_word + 1, ' ') == NULL &&
           strstr(stop_words, arena_printf(arena, "%s ", spaced_word)) != NULL;
}

static struct slice next_run(struct slice *rest)
{
    static const char *const spaces[] = { " ", "\t", "\n", ",", "\xC2\xA0", "\xE3\x80\x80" };
    struct slice run = { rest->ptr, 0 };
    for (; rest->len > 0; *rest = slice_skip(*rest, 1), run.len++) {
        for (size_t i = 0; i < COUNT(spaces); i++) {
            bool in_number =
                spaces[i][0] == ',' && rest->len > 1 && rest->ptr[1] >= '0' && rest->ptr[1] <= '9';
            if (slice_starts(*rest, spaces[i]) && !in_number) {
                *rest = slice_skip(*rest, strlen(spaces[i]));
                return run;
            }
        }
    }
    return run;
}

/* What is written without a space, such as "HX-4471" or a Chinese word, is found only as a whole.
 */
static void add_runs(struct terms *terms, struct slice text, struct arena *arena)
{
    struct slice query = text;
    struct buf words = { 0 };
    while (text.len > 0 && terms->count < TERMS_MAX) {
        buf_truncate(&words, 0);
        struct slice run = next_run(&text);
        words_fold(&words, run);
        if (slice_ends(buf_slice(&words), " s") && words.len > 2) /* "Anna's" */
            buf_truncate(&words, words.len - 2);
        if (words.len == 0 || is_stop_word(words.ptr, arena))
            continue;
        struct buf alternatives = { 0 };
        alternatives_of_run(&alternatives, run);
        alternatives_of_number(&alternatives, query, run);
        add_spelled(terms, words.ptr, arena_take(arena, &alternatives), arena);
    }
    buf_free(&words);
}

/* Single words, and each pair of characters in a script that has no spaces. */
static void add_pieces(struct terms *terms, struct slice text, struct arena *arena)
{
    struct word word = { 0 };
    const char *before = NULL;
    while (terms->count < TERMS_MAX && words_next(&text, &word)) {
        const char *piece = arena_printf(arena, " %s", word.folded.ptr);
        if (word.unspaced && before != NULL)
            add_term(terms, arena_printf(arena, "%s%s", before, piece), arena);
        else if (!word.unspaced && !is_stop_word(piece, arena))
            add_term(terms, piece, arena);
        before = word.unspaced ? piece : NULL;
    }
    buf_free(&word.folded);
}

struct terms terms_of(const char *query, bool with_pieces, struct arena *arena)
{
    struct slice text = utf8_prefix(slice_of(query), QUERY_BYTES_MAX);
    struct terms terms = { 0 };
    add_runs(&terms, text, arena);
    terms.required = terms.count;
    if (with_pieces)
        add_pieces(&terms, text, arena);
    return terms;
}

void terms_add_whole(struct terms *terms, const char *query, struct arena *arena)
{
    struct buf whole = { 0 };
    words_fold(&whole, utf8_prefix(slice_of(query), QUERY_BYTES_MAX));
    bool only_stop_words = terms->required == 0;
    if (only_stop_words)
        terms->count = 0;
    add_term(terms, buf_text(&whole), arena);
    if (only_stop_words)
        terms->required = terms->count;
    buf_free(&whole);
}

bool terms_widen(struct terms *terms, size_t which, struct arena *arena)
{
    struct slice term = slice_of(terms->items[which]);
    struct slice words = slice_trim((struct slice){ term.ptr + 1, term.len - 2 }); /* no quotes */
    if (words.len < 3 || slice_ends(slice_of(terms->queries[which]), "*"))
        return false;
    struct buf query = { 0 };
    alternatives_as_part(&query, words);
    buf_printf(&query, "%s*", term.ptr);
    terms->queries[which] = arena_take(arena, &query);
    return true;
}

void terms_add_pairs(struct terms *terms, struct arena *arena)
{
    for (size_t i = 1; i < terms->required; i++) {
        const char *first = terms->items[i - 1] + 1; /* past the quote */
        const char *second = terms->items[i] + 1;
        add_term(terms,
                 arena_printf(arena, "%.*s%.*s", (int)strlen(first) - 1, first,
                              (int)strlen(second) - 1, second),
                 arena);
    }
}
