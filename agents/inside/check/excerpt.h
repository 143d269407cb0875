/* A long source, cut down to the places where an answer's figures stand. */
#ifndef AGENTS_CHECK_EXCERPT_H
#define AGENTS_CHECK_EXCERPT_H

#include "agents/inside/check/check.h"
#include "schemas/codec.h"

#define OMISSION "\n[…]\n"

/* Leaves the source's text at most `bytes` long. A line of "[…]" stands for what is left out. */
void excerpt_source(Pb__Source *source, const struct findings *findings, size_t bytes,
                    struct arena *arena);

#endif
