/* Text from a file or standard input. Whatever needs parsing is parsed in a throwaway cell. */
#ifndef TUI_KIT_INPUT_H
#define TUI_KIT_INPUT_H

#include "base/arena.h"
#include "base/error.h"
#include "schemas/reading.pb-c.h"

/* Plain text of up to 1 MiB, in any usual encoding. A `path` of "-" is standard input. */
MUST_CHECK const char *input_text(const char *path, struct arena *arena, struct error *err);
/* What a person would see in a document. A kind that cannot go out as text is ERR_POLICY. */
MUST_CHECK const char *input_document(const char *path, struct arena *arena, struct error *err);
/* The `bytes` of the file at `path`, read as a shared one is. NULL unless it has text. */
MUST_CHECK const Pb__Reading *input_attachment(const char *path, const char *name,
                                               struct slice bytes, struct arena *arena,
                                               struct error *err);

/* Fails unless the file is a PDF that this password opens. */
MUST_CHECK bool input_try_password(const char *path, const char *password, struct error *err);

#endif
