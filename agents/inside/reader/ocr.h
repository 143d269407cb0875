/* Text from pictures, through tesseract where it is installed. */
#ifndef AGENTS_READER_OCR_H
#define AGENTS_READER_OCR_H

#include "agents/inside/reader/formats.h"

#define OCR_NOTE "[Read from a picture: check figures against the original. (?) marks a doubt.]\n"

/* Says whether tesseract may be started for the next file, its attachments included. */
void ocr_begin_file(bool allowed);
/* Whether some part of that file needed tesseract, and had to do without. */
bool ocr_was_put_off(void);

/* Call it when a picture needs reading. It gives up if that cannot be done, or not now. */
bool ocr_ready(struct result *result);
/* Appends the picture's text, which may be none, or gives up. */
bool ocr_read(struct slice picture, struct result *result);

#endif
