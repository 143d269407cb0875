/* Reads a chat-completions reply, in pieces of any size. No I/O. */
#ifndef BROKERS_STREAM_H
#define BROKERS_STREAM_H

#include <jansson.h>

#include "base/buf.h"

#define STREAM_EVENT_MAX (4 * MIB)
#define STREAM_ANSWER_MAX MIB /* text and tool calls together */
enum { STREAM_CALLS_MAX = 64 };

enum stream_finish { FINISH_NONE, FINISH_CLEAN, FINISH_LENGTH, FINISH_FILTERED, FINISH_ABORTED };
enum stream_fault { FAULT_NONE, FAULT_SERVER, FAULT_GARBLED, FAULT_TOO_LONG };

struct stream_call {
    json_int_t index;
    struct buf id, name, arguments;
    struct buf signature; /* Gemini's, of the thought that led to the call */
};

/* Starts as { 0 }. All that it gives is valid UTF-8. */
struct stream {
    struct buf text; /* the caller may empty it at any time */
    struct stream_call calls[STREAM_CALLS_MAX];
    size_t call_count;
    /* Some servers want these back with the calls' results. */
    json_t *reasoning_details;
    struct buf reasoning;
    size_t thought_bytes; /* of those and the signatures; at most STREAM_EVENT_MAX */
    json_int_t prompt_tokens;
    size_t answer_bytes;  /* of text and calls so far */
    size_t signs_of_life; /* grows with each piece of text, thought or call */
    bool thinking;        /* the latest piece was a thought */
    bool done;            /* the server said [DONE] */
    enum stream_finish finish;
    enum stream_fault fault; /* after one, the rest is ignored */
    struct buf complaint;    /* for FAULT_SERVER, the event that held it */

    /* The parser's own. */
    enum { FORM_UNKNOWN, FORM_EVENTS, FORM_ONE_VALUE } form;
    enum { THINK_MAY_OPEN, THINK_OPEN, THINK_CLOSED, THINK_PAST } think;
    struct buf line, data, held;
};

void stream_feed(struct stream *stream, struct slice untrusted_bytes);
/* Call when no more bytes will come. */
void stream_end(struct stream *stream);
void stream_free(struct stream *stream);

/* JSON as servers write it, with bad UTF-8 or half a surrogate pair repaired. NULL if not JSON. */
json_t *json_from_server(struct slice untrusted_bytes);
/* The string under `key`, or "". */
NEVER_NULL const char *json_text_at(const json_t *object, const char *key);

#endif
