#ifndef AGENTS_READER_FLATTEN_KEYSTONE_H
#define AGENTS_READER_FLATTEN_KEYSTONE_H

#include <leptonica/allheaders.h>

/* Gives the page as if it had been seen from straight above, or NULL if memory runs out. `ink` is
 * the same picture in black and white. The caller destroys all three. */
PIX *flatten_keystone(PIX *grey, PIX *ink);

#endif
