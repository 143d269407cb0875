/* `glance <PICTURE` takes a quick look for anything like writing, so that OCR is spared a holiday's
 * photos. It is a program of its own, so that the reader does not load Leptonica for each file. */
#ifndef AGENTS_READER_GLANCE_H
#define AGENTS_READER_GLANCE_H

/* Its exit status if it is sure. Any other end, a crash included, means that OCR must decide. */
enum { GLANCE_NO_WRITING = 10 };

#endif
