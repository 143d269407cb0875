/* Finding known words in a question, a heading or a row.
 *
 * A list of phrases is one string, such as "add up|total|altogether|insgesamt". Its words are
 * folded as the index folds them: small letters, no accents, and a space for any punctuation. A
 * word that ends in `*` stands for every word that starts so. */
#ifndef AGENTS_COMPUTE_WORDING_H
#define AGENTS_COMPUTE_WORDING_H

#include "base/arena.h"

enum { WORDING_WORDS_MAX = 80 };

struct token {
    const char *folded;
    struct slice source;
    bool used; /* it has been understood */
};

/* A text's words. Each step of reading takes those that it understands, and leaves the rest. */
struct wording {
    const char *text;
    struct token words[WORDING_WORDS_MAX];
    size_t count;
    bool cut; /* the text has more words than these */
};

NEVER_NULL struct wording *wording_of(const char *text, struct arena *arena);
/* The folded word, or "" if it is used or past the end. */
NEVER_NULL const char *wording_word(const struct wording *wording, size_t at);
/* How many unused words the longest of the phrases has that stands at `at`; 0 if none does. */
size_t wording_match(const struct wording *wording, size_t at, const char *phrases);
/* If one of the phrases stands at `*at`, moves past it. */
bool wording_skip(const struct wording *wording, size_t *at, const char *phrases);
bool wording_has(const struct wording *wording, const char *phrases);
/* Marks the phrases as used, wherever they stand. False if none does. */
bool wording_take(struct wording *wording, const char *phrases);
void wording_use(struct wording *wording, size_t from, size_t until);
/* The first word that starts at or after this place in the text. */
size_t wording_index(const struct wording *wording, const char *place);

/* The words of `text`, folded, with one space between them. */
NEVER_NULL const char *folded_text(struct slice text, struct arena *arena);
/* Whether the whole of a folded text is one of the phrases. */
bool word_is(const char *folded, const char *phrases);
bool folded_starts(const char *folded, const char *phrases);
bool folded_has(const char *folded, const char *phrases);

#endif
