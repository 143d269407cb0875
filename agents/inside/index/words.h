/* How text is cut into the words of the index. Case and accents are dropped. In scripts that are
 * written without spaces each character is a word, and a search looks for them side by side. */
#ifndef AGENTS_INDEX_WORDS_H
#define AGENTS_INDEX_WORDS_H

#include <sqlite3.h>

#include "base/buf.h"

struct word {
    struct buf folded;
    struct slice source;
    bool unspaced;
};

/* Takes the next word off `rest`. `word` starts as { 0 }; the caller frees its buffer. */
bool words_next(struct slice *rest, struct word *word);
/* Appends the words of `text`, each after a space. */
void words_fold(struct buf *out, struct slice text);
/* The start of a folded word. Rough, and the same in every language: "pumps" meets "pump", and
 * "installed" "installation". */
struct slice words_stem(struct slice word);
/* At most `bytes` of the start of `text`, up to the end of a line if it can, or else of a word. */
struct slice words_prefix(struct slice text, size_t bytes);

/* Gives the database the FTS5 tokenizer "folded", and the function times(), which counts a row's
 * matches. */
MUST_CHECK bool words_register(sqlite3 *db);
/* Changes when the same text could give other words. */
int words_version(void);

#endif
