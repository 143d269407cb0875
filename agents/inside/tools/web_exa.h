/* Exa answers as an MCP server: one JSON-RPC message, bare or in an event stream, whose text has a
 * block for each result. A block has lines labelled Title, URL, Published and Author, and then
 * Highlights or Text. Between two blocks is a line of three dashes. */
#ifndef AGENTS_WEB_EXA_H
#define AGENTS_WEB_EXA_H

#include "agents/inside/tools/web_results.h"

/* Adds to `results`. Gives NULL, or why the search failed. */
const char *exa_results_of(struct slice body, struct arena *arena, struct web_results *results);

#endif
