/* What the words at the top of a column say that it holds. */
#ifndef AGENTS_COMPUTE_HEADINGS_H
#define AGENTS_COMPUTE_HEADINGS_H

enum role {
    ROLE_UNKNOWN,
    ROLE_DATE,
    ROLE_OTHER_DATE, /* when a payment cleared, or falls due */
    ROLE_PAYEE,
    ROLE_DESCRIPTION,
    ROLE_CATEGORY,
    ROLE_CURRENCY,
    ROLE_TOTAL,
    ROLE_AMOUNT,
    ROLE_PRICE,
    ROLE_OUT,
    ROLE_IN,
    ROLE_FEE,
    ROLE_SIDE_FIGURE,  /* a quantity, a plan or a foreign amount: summed only when asked for */
    ROLE_NEVER_SUMMED, /* a balance, a reference, a meter's reading */
};

enum role heading_role(const char *folded);

#endif
