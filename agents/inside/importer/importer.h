/* The importer's stages: archive (main.c), bytes (source.c), JSON (stream.c, tree.c, fields.c),
 * then conversations (branch.c, conversation.c) and their messages (message.c, marks.c).
 * Only one conversation is in memory at a time.
 *
 * ChatGPT and Claude publish no format, so a later export may differ. Whatever is skipped or not
 * understood is counted. */
#ifndef IMPORTER_IMPORTER_H
#define IMPORTER_IMPORTER_H

#include <archive.h>
#include <jansson.h>
#include <unicode/ucnv.h>

#include "base/arena.h"
#include "schemas/import.pb-c.h"

#define MESSAGE_MAX MIB             /* a longer one becomes several */
#define CONVERSATION_MAX (16 * MIB) /* of text that is kept */
#define TREE_MAX (64 * MIB)         /* of memory for one conversation's JSON */

enum { REASON_COUNT = PB__OMISSION__REASON__PARTS_OF_AN_UNKNOWN_KIND + 1 };
#define REASON(name) PB__OMISSION__REASON__##name
#define PROBLEM(name) PB__IMPORT_END__PROBLEM__##name

/* What became of one file. */
struct tally {
    uint64_t recognized; /* conversations, whether they were sent or not */
    uint64_t answers;    /* that were sent */
    uint64_t omitted[REASON_COUNT];
    char unknown[256];   /* describes the first thing that was not understood */
    char beside[64];     /* the first JSON file in an archive that is about something else */
    char downloads[256]; /* the files to fetch, if it is Claude's list of them */
    Pb__ImportEnd__Problem problem;
    char detail[256];
};

/* Keeps the first problem only. Always false. */
PRINTF_LIKE(3, 4)
bool tally_problem(struct tally *tally, Pb__ImportEnd__Problem problem, const char *format, ...);

/* An archive's current entry, as UTF-8. Starts as { archive }. */
struct source {
    struct archive *archive;
    bool begun;
    UConverter *wide; /* for UTF-16 or UTF-32; else NULL */
    struct buf raw;
};

/* Appends some more to `out`. False at the end, and on a problem. */
bool source_read(struct source *source, struct buf *out, struct tally *tally);
void source_free(struct source *source);

/* Reads JSON or JSON Lines to its end, and sends each conversation in it. */
void stream_read(struct source *source, struct tally *tally);

/* Builds one JSON value from a parser's events. Starts as { 0 }. */
enum { TREE_DEPTH_MAX = 10000 }; /* LibreChat nests two levels deeper for each message */
struct tree {
    json_t *root, *open[TREE_DEPTH_MAX];
    size_t depth, cost;
    struct buf key;
};

/* Takes `value`. An array or object stays open until tree_close(). */
void tree_add(struct tree *tree, json_t *value);
void tree_add_text(struct tree *tree, struct slice untrusted_text);
void tree_key(struct tree *tree, struct slice untrusted_key);
void tree_close(struct tree *tree);
void tree_clear(struct tree *tree);

struct branches {
    json_t *current; /* the messages that the person last saw; NULL if it is no conversation */
    json_t *others;  /* lists of messages that an earlier export may have had in their place */
};
struct branches branches_find(json_t *value, struct tally *tally);
void branches_free(struct branches *branches);

/* Sends the conversation in `value`, whichever shape it has, or counts why not. */
void conversation_take(json_t *value, struct tally *tally);

/* The first of the keys that has a value other than null or "". A key may be "outer.inner". */
json_t *json_first(json_t *object, const char *const *keys);
#define FIELD(object, ...) json_first(object, (const char *const[]){ __VA_ARGS__, NULL })
/* "" for anything but a string. */
NEVER_NULL const char *json_text(const json_t *value);
/* Seconds since 1970, from a number in any usual unit or an ISO 8601 string; else 0. */
int64_t json_time(const json_t *value);

bool message_recognize(json_t *value);
int64_t message_time(json_t *message);
/* As the export names them. */
NEVER_NULL const char *message_speaker(json_t *message);

struct said {
    Pb__Message__Role role;
    struct buf text;   /* the words that the person saw, if any */
    struct buf former; /* what the first release made of them, by which its imports are known */
    bool unknown;      /* it may hold words that we could not find */
};
/* Counts what it leaves out. The caller frees both texts. */
struct said message_read(json_t *message, struct tally *tally);

/* Puts words in place of the marks in an answer. */
void marks_resolve(struct buf *text, struct tally *tally);
/* LibreChat's models may spell a mark's signs as \ue202 and the like. */
void marks_unescape(struct buf *text);

void unknown_entry(json_t *entry, struct tally *tally);
void unknown_message(json_t *message, struct tally *tally);

#endif
