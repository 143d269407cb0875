/* Kinds of spending that a statement rarely names as people do: "fuel" is SHELL, or TANKSTELLE. */
#ifndef AGENTS_COMPUTE_KINDS_H
#define AGENTS_COMPUTE_KINDS_H

/* Each is a list of phrases, as in wording.h. */
struct kind {
    const char *asked;  /* in a question */
    const char *rows;   /* in a row of that kind */
    const char *unless; /* in a row that is of another kind after all */
};

/* Ends with one that has no words. */
extern const struct kind kinds[];

#endif
