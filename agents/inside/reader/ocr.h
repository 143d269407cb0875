/* Text from pictures, through tesseract where it is installed. */
#ifndef AGENTS_READER_OCR_H
#define AGENTS_READER_OCR_H

#include "agents/inside/reader/formats.h"
#include "agents/inside/reader/page.h"

#define OCR_NOTE "[Read from a picture: check figures against the original. (?) marks a doubt.]\n"

/* Says whether tesseract may be started for the next file, its attachments included. */
void ocr_begin_file(bool allowed);
bool ocr_is_allowed(void);
/* Whether some part of that file needed tesseract, and had to do without. */
bool ocr_was_put_off(void);

/* Call it when a picture needs reading. It gives up if that cannot be done, or not now. */
bool ocr_ready(struct result *result);
/* False only if a quick look is sure that the picture has no writing. */
bool ocr_may_find_words(struct slice picture);

struct scan {
    int number;      /* which page of the picture is wanted, from 0 */
    bool as_it_lies; /* it is neither straightened nor turned, so its places are the picture's */
    /* What was found. The caller frees the page's arena. */
    struct page page;
    bool mostly_sure, more_pages;
};

/* Finds the words of a picture, which may have none, or gives up. */
bool ocr_scan(struct slice picture, struct scan *scan, struct result *result);

#endif
