/* One pass over a text. Each stage rewrites `text` whole; normalize.c gives their order. */
#ifndef AIRLOCK_NORMALIZE_PASS_H
#define AIRLOCK_NORMALIZE_PASS_H

#include "airlock/inside/normalize/lexicon.h"
#include "airlock/inside/normalize/report.h"

enum block_kind { PARAGRAPH, BULLET, STEP };

struct block {
    uint8_t kind, depth;
};

struct pass {
    struct buf text;
    /* From read_markup() to write_outline(), `text` has one line for each struct block in here. */
    struct buf blocks;
    struct word_table lexicon;
    struct report report;
    bool typed;        /* the person wrote it, so its style stays */
    bool amid_english; /* the words around it are English */
    /* See struct surroundings. */
    struct slice spelled_rightly;
    /* repair_letters() sets these two. A few words of German or French can pass for `english`, so
     * a rule that would give them another sense waits for `surely_english`. */
    bool english, surely_english;
    bool broken; /* a library failed, so `text` is not to be used */
};

void clean_characters(struct pass *pass);
void tidy_layout(struct pass *pass);
void read_markup(struct pass *pass);
void repair_letters(struct pass *pass);
void shrink_addresses(struct pass *pass);
void remove_encoded_data(struct pass *pass);
void respell_punctuation(struct pass *pass);
void expand_contractions(struct pass *pass);
void respell_dates(struct pass *pass);
void respell_numbers(struct pass *pass);
void respell_words(struct pass *pass);
void write_outline(struct pass *pass);
void tidy_typed(struct pass *pass);

/* `next` becomes the text, and is left empty. */
void pass_replace(struct pass *pass, struct buf *next);

#endif
