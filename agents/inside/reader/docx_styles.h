/* How Word's text looks and is numbered, from its own settings and its styles. */
#ifndef AGENTS_READER_DOCX_STYLES_H
#define AGENTS_READER_DOCX_STYLES_H

#include "agents/inside/reader/package.h"
#include "agents/inside/reader/pen.h"

struct word_styles {
    struct arena *arena;
    GHashTable *by_id;
    GHashTable *shapes, *lists; /* Word's "abstract numberings", and the lists that use them */
    const char *usual;          /* the style of a paragraph that names none */
};

struct word_styles word_styles_new(struct arena *arena);
void word_styles_free(struct word_styles *styles);
/* A visitor for the parts that hold styles and numbering, given these elements whole. */
#define WORD_STYLES_WHOLE "style rPrDefault abstractNum num"
void word_styles_add(const xmlNode *node, void *styles);

struct run_look {
    struct look look;
    bool unseen; /* hidden, tiny, or in the colour of what lies behind it */
};
struct run_look word_run_look(const struct word_styles *styles, const xmlNode *run);
/* A level, or 0. */
long word_heading(const struct word_styles *styles, const xmlNode *paragraph);
/* If the paragraph is in a list, counts it and appends its label. */
void word_label(struct word_styles *styles, const xmlNode *paragraph, struct buf *label);

/* The value of a child such as <w:color w:val="FFFFFF"/>, or "". */
NEVER_NULL const char *word_setting(const xmlNode *properties, const char *name);
/* Whether a child such as <w:strike/> is there, and not turned off. */
bool word_is_on(const xmlNode *properties, const char *name);

#endif
