/* What the person asked for, which suggests a format and a name for the last answer. */
#ifndef TUI_TALK_DOCUMENTS_REQUEST_H
#define TUI_TALK_DOCUMENTS_REQUEST_H

#include "schemas/codec.h"
#include "schemas/document.pb-c.h"
#include "schemas/person.pb-c.h"

struct request {
    const char *name;
    bool is_for_a_document;
    Pb__Document__Format format; /* if so */
};

/* It looks past such messages as "Make it shorter". */
struct request request_behind(const Pb__Transcript *all, struct arena *arena);

#endif
