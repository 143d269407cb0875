/* protobuf-c accepts many spellings of one message, and keeps fields that it does not know. Either
 * could carry hidden bytes, so a decoded message is checked, encoded again, and compared with what
 * came in. */
#include "schemas/codec.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"

struct capped_arena {
    struct arena *arena;
    size_t left;
};

static void *capped_alloc(void *context, size_t size)
{
    struct capped_arena *capped = context;
    if (size > capped->left)
        return NULL;
    capped->left -= size;
    return arena_alloc(capped->arena, size);
}

/* The arena frees everything at once. */
static void free_nothing(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

static void *unpack(const ProtobufCMessageDescriptor *type, struct slice bytes, struct arena *arena,
                    size_t cap)
{
    struct capped_arena capped = { arena, cap };
    ProtobufCAllocator allocator = { capped_alloc, free_nothing, &capped };
    return protobuf_c_message_unpack(type, &allocator, bytes.len, (const uint8_t *)bytes.ptr);
}

static bool value_well_formed(const ProtobufCFieldDescriptor *field, const void *values, size_t i)
{
    if (field->type == PROTOBUF_C_TYPE_ENUM) {
        const int *numbers = values;
        return protobuf_c_enum_descriptor_get_value(field->descriptor, numbers[i]) != NULL;
    }
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        const char *const *strings = values;
        return utf8_valid(slice_of(strings[i]));
    }
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        const ProtobufCMessage *const *children = values;
        return children[i] == NULL || codec_well_formed(children[i]);
    }
    return true;
}

/* No schema contains itself, so the depth of this walk is fixed. A test holds them to that. */
bool codec_well_formed(const void *any)
{
    const ProtobufCMessage *message = any;
    for (unsigned f = 0; f < message->descriptor->n_fields; f++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[f];
        const void *values = (const char *)message + field->offset;
        const void *quantifier = (const char *)message + field->quantifier_offset;
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(const size_t *)quantifier;
            values = *(const void *const *)values;
        } else if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
            uint32_t chosen = *(const uint32_t *)quantifier;
            if (chosen != field->id)
                continue;
        }
        for (size_t i = 0; i < count; i++)
            if (!value_well_formed(field, values, i))
                return false;
    }
    return message->n_unknown_fields == 0;
}

/* Compares a message's encoding with the input as it is produced, so it needs no second copy. */
struct comparison {
    ProtobufCBuffer base;
    struct slice rest;
    bool same;
};

static void compare_next(ProtobufCBuffer *base, size_t len, const uint8_t *bytes)
{
    struct comparison *comparison = (struct comparison *)base;
    if (len == 0)
        return;
    if (len > comparison->rest.len || memcmp(comparison->rest.ptr, bytes, len) != 0)
        comparison->same = false;
    comparison->rest = slice_skip(comparison->rest, len);
}

static bool is_canonical(const ProtobufCMessage *message, struct slice bytes)
{
    struct comparison comparison = { { compare_next }, bytes, true };
    protobuf_c_message_pack_to_buffer(message, &comparison.base);
    return comparison.same && comparison.rest.len == 0;
}

/* The memory that `len` bytes may take once decoded. A list of tiny messages swells many times
 * over, and that is allowed for the first MiB alone. */
static size_t memory_allowed(size_t len)
{
    size_t may_swell = len;
    if (may_swell > MIB)
        may_swell = MIB;
    return 2 * len + 32 * may_swell + 16 * KIB;
}

static ProtobufCMessage *decode_strictly(const ProtobufCMessageDescriptor *type,
                                         struct slice untrusted_bytes, struct arena *arena)
{
    if (untrusted_bytes.len > WIRE_MAX)
        return NULL;
    size_t cap = memory_allowed(untrusted_bytes.len);
    ProtobufCMessage *message = unpack(type, untrusted_bytes, arena, cap);
    if (message == NULL)
        return NULL;
    if (!codec_well_formed(message))
        return NULL;
    if (!is_canonical(message, untrusted_bytes))
        return NULL;
    return message;
}

void *codec_decode(const ProtobufCMessageDescriptor *type, struct slice untrusted_bytes,
                   struct arena *arena, struct error *err)
{
    ProtobufCMessage *message = decode_strictly(type, untrusted_bytes, arena);
    if (message == NULL)
        error_format(err, ERR_PROTOCOL, "A malformed message was refused.", "%s", type->name);
    return message;
}

void codec_encode(const void *message, struct buf *out)
{
    size_t len = protobuf_c_message_get_packed_size(message);
    uint8_t *room = (uint8_t *)buf_reserve(out, len);
    size_t written = protobuf_c_message_pack(message, room);
    buf_commit(out, written);
}

void *codec_copy(const void *message, struct arena *arena)
{
    struct buf bytes = { 0 };
    codec_encode(message, &bytes);
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)message)->descriptor;
    void *copy = unpack(type, buf_slice(&bytes), arena, SIZE_MAX);
    buf_free(&bytes);
    if (copy == NULL)
        out_of_memory();
    return copy;
}

void *codec_new(const ProtobufCMessageDescriptor *type, struct arena *arena)
{
    void *message = arena_alloc(arena, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

const char *codec_enum_name(const ProtobufCEnumDescriptor *type, int64_t value, char space,
                            struct arena *arena)
{
    const ProtobufCEnumValue *known = protobuf_c_enum_descriptor_get_value(type, (int)value);
    if (known == NULL)
        return "unknown";
    char *name = arena_strdup(arena, known->name);
    for (char *letter = name; *letter != '\0'; letter++) {
        if (*letter == '_')
            *letter = space;
        else
            *letter = (char)tolower((unsigned char)*letter);
    }
    return name;
}

const char *side_name(Pb__Side side)
{
    return side == PB__SIDE__WEB ? "web" : "local";
}

struct slice slice_of_bytes(ProtobufCBinaryData bytes)
{
    if (bytes.len == 0)
        return slice_of(""); /* its pointer may be NULL */
    return (struct slice){ (const char *)bytes.data, bytes.len };
}

ProtobufCBinaryData bytes_of(const void *bytes, size_t len)
{
    return (ProtobufCBinaryData){ len, (uint8_t *)bytes };
}

Pb__Failure failure_from(const struct error *err)
{
    Pb__Failure failure = PB__FAILURE__INIT;
    failure.code = error_name(err->code);
    failure.message = err->message;
    failure.detail = err->detail;
    return failure;
}

void failure_to_error(const Pb__Failure *failure, struct error *err)
{
    error_set(err, error_from_name(failure->code), failure->message, failure->detail);
}
