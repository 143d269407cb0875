/* Text from pictures, through tesseract where it is installed. */
#ifndef AGENTS_READER_OCR_H
#define AGENTS_READER_OCR_H

#include "agents/inside/reader/formats.h"

#define OCR_NOTE "[Read from a picture: check figures against the original. (?) marks a doubt.]\n"

bool ocr_installed(void);
/* Appends the picture's text, which may be none, or gives up. */
bool ocr_read(struct slice picture, struct result *result);

#endif
