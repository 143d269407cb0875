/* A header beyond ASCII comes as a row of encoded words. GMime 3.2 joins those in base64 before it
 * decodes them, and then loses all that follows the first one's padding. */
#ifndef AGENTS_READER_MAIL_WORDS_H
#define AGENTS_READER_MAIL_WORDS_H

#include <gmime/gmime.h>

/* Gives the object's headers in the other encoding, which has no padding. */
void mail_words_mend(GMimeObject *object);

#endif
