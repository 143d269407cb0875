/* Fitting an answer into the model's room. */
#ifndef AGENTS_FILES_PAGES_H
#define AGENTS_FILES_PAGES_H

#include "agents/inside/files/file_tools.h"

/* How many bytes a page may have, after a heading and before the note at its end. */
size_t pages_room(const struct file_call *call);
/* Appends the call's page of `text`, and if there are others, how to get the next. */
void pages_show(struct file_call *call, struct slice text);
/* Both texts are repaired, since a path or a command need not be UTF-8. */
void pages_report(struct file_call *call, Pb__Activity__Kind kind, const char *subject,
                  const char *note);

#endif
