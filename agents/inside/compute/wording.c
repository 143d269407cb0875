#include "agents/inside/compute/wording.h"

#include <string.h>

#include "agents/inside/index/words.h"

struct wording *wording_of(const char *text, struct arena *arena)
{
    struct wording *wording = arena_alloc(arena, sizeof *wording);
    struct slice rest = slice_of(text);
    struct word word = { 0 };
    wording->text = text;
    while (words_next(&rest, &word)) {
        if (wording->count == WORDING_WORDS_MAX) {
            wording->cut = true;
            break;
        }
        struct token *token = &wording->words[wording->count++];
        token->folded = arena_text(arena, buf_slice(&word.folded));
        token->source = word.source;
    }
    buf_free(&word.folded);
    return wording;
}

const char *wording_word(const struct wording *wording, size_t at)
{
    if (at >= wording->count || wording->words[at].used)
        return "";
    return wording->words[at].folded;
}

static bool fits(struct slice word, struct slice pattern)
{
    if (pattern.ptr[pattern.len - 1] != '*')
        return slice_equal(word, pattern);
    size_t len = pattern.len - 1;
    return word.len >= len && memcmp(word.ptr, pattern.ptr, len) == 0;
}

static size_t phrase_length_at(const struct wording *wording, size_t at, struct slice phrase)
{
    size_t count = 0;
    struct slice pattern;
    while (slice_split(&phrase, ' ', &pattern)) {
        if (!fits(slice_of(wording_word(wording, at + count)), pattern))
            return 0;
        count++;
    }
    return count;
}

size_t wording_match(const struct wording *wording, size_t at, const char *phrases)
{
    char initial = wording_word(wording, at)[0];
    struct slice rest = slice_of(phrases);
    struct slice phrase;
    size_t longest = 0;
    while (initial != '\0' && slice_split(&rest, '|', &phrase)) {
        if (phrase.ptr[0] != initial)
            continue;
        size_t count = phrase_length_at(wording, at, phrase);
        if (count > longest)
            longest = count;
    }
    return longest;
}

bool wording_skip(const struct wording *wording, size_t *at, const char *phrases)
{
    size_t count = wording_match(wording, *at, phrases);
    *at += count;
    return count > 0;
}

bool wording_has(const struct wording *wording, const char *phrases)
{
    for (size_t at = 0; at < wording->count; at++)
        if (wording_match(wording, at, phrases) > 0)
            return true;
    return false;
}

void wording_use(struct wording *wording, size_t from, size_t until)
{
    for (size_t at = from; at < until && at < wording->count; at++)
        wording->words[at].used = true;
}

bool wording_take(struct wording *wording, const char *phrases)
{
    bool found = false;
    for (size_t at = 0; at < wording->count; at++) {
        size_t count = wording_match(wording, at, phrases);
        wording_use(wording, at, at + count);
        if (count > 0)
            found = true;
    }
    return found;
}

size_t wording_index(const struct wording *wording, const char *place)
{
    size_t at = 0;
    while (at < wording->count && wording->words[at].source.ptr < place)
        at++;
    return at;
}

const char *folded_text(struct slice text, struct arena *arena)
{
    struct buf words = { 0 };
    words_fold(&words, text);
    const char *folded = arena_text(arena, slice_trim(buf_slice(&words)));
    buf_free(&words);
    return folded;
}

/* Where `folded` goes on after the phrase, or NULL if it does not start with it. */
static const char *after_phrase(const char *folded, const char *phrase)
{
    for (; *phrase != '|' && *phrase != '\0'; phrase++) {
        if (*phrase == '*')
            folded += strcspn(folded, " ");
        else if (*phrase == *folded)
            folded++;
        else
            return NULL;
    }
    if (*folded != ' ' && *folded != '\0')
        return NULL;
    return folded;
}

static bool starts_with_one(const char *folded, const char *phrases, bool whole)
{
    for (const char *phrase = phrases;; phrase++) {
        if (*phrase == *folded) {
            const char *after = after_phrase(folded, phrase);
            if (after != NULL && (!whole || *after == '\0'))
                return true;
        }
        phrase = strchr(phrase, '|');
        if (phrase == NULL)
            return false;
    }
}

bool word_is(const char *folded, const char *phrases)
{
    return starts_with_one(folded, phrases, true);
}

bool folded_starts(const char *folded, const char *phrases)
{
    return starts_with_one(folded, phrases, false);
}

bool folded_has(const char *folded, const char *phrases)
{
    for (const char *word = folded;; word++) {
        if (folded_starts(word, phrases))
            return true;
        word = strchr(word, ' ');
        if (word == NULL)
            return false;
    }
}
