/* How a value is spelled after the "=" in the settings file: its quotes, and a note beside it. */
#ifndef BASE_SETTINGS_SPELLING_H
#define BASE_SETTINGS_SPELLING_H

#include "base/settings.h"

struct spelled {
    const char *value; /* without its quotes */
    const char *note;  /* from its # or ; on, or "" */
};

struct spelled spelling_read(const struct setting *setting, const char *text, struct arena *arena);
/* Appends the value so that spelling_read() gives it back whole. */
void spelling_write(const struct setting *setting, const char *value, struct buf *out);

#endif
