/* The strict codec: each message has one encoding, and nothing else is accepted. */
#ifndef SCHEMAS_CODEC_H
#define SCHEMAS_CODEC_H

#include "base/arena.h"
#include "base/error.h"
#include "schemas/common.pb-c.h"

enum { WIRE_VERSION = 1 };
#define WIRE_MAX (32 * MIB)

/* Refuses unknown fields and enum values, bad UTF-8, NUL in a string, any other spelling of the
 * same message, and input that would take far more memory than its size. NULL on failure. The
 * fields are then well formed, and as untrusted as their sender. */
MUST_CHECK void *codec_decode(const ProtobufCMessageDescriptor *type, struct slice untrusted_bytes,
                              struct arena *arena, struct error *err);
/* Whether its strings and enums are ones that codec_decode() accepts. */
bool codec_well_formed(const void *any);
/* Appends to `out`. */
void codec_encode(const void *message, struct buf *out);
/* A deep copy of a well-formed message. */
NEVER_NULL void *codec_copy(const void *message, struct arena *arena);

NEVER_NULL void *codec_new(const ProtobufCMessageDescriptor *type, struct arena *arena);
/* The value's name in lower case, with `space` in place of each underscore. */
NEVER_NULL const char *codec_enum_name(const ProtobufCEnumDescriptor *type, int64_t value,
                                       char space, struct arena *arena);

/* Fills the `body` of a message, which is a oneof in every envelope. */
#define SET_BODY(message, which, field, value)                                                     \
    ((message).body_case = (which), (message).field = (value))
#define EMPTY (&(Pb__Empty)PB__EMPTY__INIT)

const char *side_name(Pb__Side side);
struct slice slice_of_bytes(ProtobufCBinaryData bytes);
ProtobufCBinaryData bytes_of(const void *bytes, size_t len);

/* The result borrows from `err`. */
Pb__Failure failure_from(const struct error *err);
void failure_to_error(const Pb__Failure *failure, struct error *err);

#endif
