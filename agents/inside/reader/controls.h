/* ActiveX controls, which are Word's only radio buttons. Their layout is Microsoft's [MS-OFORMS].
 */
#ifndef AGENTS_READER_CONTROLS_H
#define AGENTS_READER_CONTROLS_H

#include "agents/inside/reader/package.h"

/* Appends "[x] Caption" for a tick box or a radio button, the text of a field or a drop-down, and
 * a note for any other control. `path`, which may be NULL, is the control's XML part. */
void control_write(struct package *package, const char *path, struct buf *out);

#endif
