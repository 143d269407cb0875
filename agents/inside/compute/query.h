/* The typed query. Code fills it in from a question, or a model does through a tool. */
#ifndef AGENTS_COMPUTE_QUERY_H
#define AGENTS_COMPUTE_QUERY_H

#include "agents/inside/compute/amounts.h"
#include "agents/inside/compute/kinds.h"
#include "agents/inside/compute/periods.h"

enum { TERMS_MAX = 16 };

enum topic { NO_TOPIC, ROWS, EVENTS, MESSAGES };
enum operation { SUM, HOW_MANY, AVERAGE, SMALLEST, LARGEST, LIST, LATEST, SOONEST };
enum grouping { UNGROUPED, BY_WEEK, BY_MONTH, BY_YEAR, BY_PAYEE };

/* A word of what the question is about. */
struct term {
    const char *word; /* folded */
    struct slice source;
    const struct kind *kind; /* of spending, if it names one */
    int group;               /* "Hilltop fuel and Aldi" has two; a row fits all words of one */
    bool excluded;           /* it stands after "except" */
    bool joined;             /* it stands right after the term before */
    bool names_account;      /* such as "credit card", so it may name a file */
    bool names_shop;         /* it has a capital, and stands after "at" */
    bool weak;               /* it is passed over if no row has both it and the other words */
};

struct query {
    enum topic topic;
    enum operation operation;
    enum grouping grouping;
    enum direction direction;
    struct periods periods;
    bool compares; /* its periods, so they are not added together */
    struct term terms[TERMS_MAX];
    size_t term_count;
    int64_t at_least, at_most; /* the size of each amount; 0 for no limit */
    /* It may not want arithmetic at all, so it is answered only if its words are plainly those of
     * some rows or events. */
    bool tentative;
    bool of_sender;    /* the terms name who sent a message, and not what it is about */
    bool needs_column; /* "how many miles": it is answered only if a column has that name */
};

#endif
