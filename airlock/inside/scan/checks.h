/* What rules.c asks of a match, where a pattern alone cannot tell that it is private. */
#ifndef AIRLOCK_CHECKS_H
#define AIRLOCK_CHECKS_H

#include "base/buf.h"

/* A match that is being judged. */
struct candidate {
    struct slice text;
    struct slice value; /* a part of `text` */
    bool typed;         /* by the person */
};

/* These two may shorten the value, to the part whose check digits are right. */
bool is_card(struct candidate *found);
bool is_iban(struct candidate *found);

/* It is no date, amount or size. */
bool is_unusual(struct candidate *found);
bool is_password(struct candidate *found);
bool is_phone(struct candidate *found);
bool is_unlabelled_phone(struct candidate *found);
bool is_email(struct candidate *found);
bool is_address(struct candidate *found);
/* A word such as "account" or "PIN" stands before it. */
bool is_labelled(struct candidate *found);
/* It has so many digits that it may identify someone, whatever stands before it. */
bool is_long(struct candidate *found);

#endif
