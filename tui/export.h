/* A conversation as a document. The local assistant's words in it are inert. */
#ifndef TUI_EXPORT_H
#define TUI_EXPORT_H

#include "schemas/codec.h"
#include "schemas/person.pb-c.h"

const char *export_markdown(const Pb__Transcript *transcript, struct arena *arena);
const char *export_json(const Pb__Transcript *transcript, struct arena *arena);

#endif
