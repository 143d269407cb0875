/* Folding letters, so that a word matches however it is written. The never-send list holds only
 * hashes of folded text, so a change to the folding would lose its entries. */
#ifndef BASE_LETTERS_H
#define BASE_LETTERS_H

#include <stdint.h>

/* A letter or digit without case, width or a Western accent; 0 for any other character. */
int32_t letter_folded(int32_t character);

#endif
