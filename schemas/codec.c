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

static void keep(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

static void *unpack(const ProtobufCMessageDescriptor *type, struct slice bytes, struct arena *arena,
                    size_t cap)
{
    struct capped_arena capped = { arena, cap };
    ProtobufCAllocator allocator = { capped_alloc, keep, &capped };
    return protobuf_c_message_unpack(type, &allocator, bytes.len, (const uint8_t *)bytes.ptr);
}

static bool value_well_formed(const ProtobufCFieldDescriptor *field, const void *values, size_t i)
{
    if (field->type == PROTOBUF_C_TYPE_ENUM)
        return protobuf_c_enum_descriptor_get_value(field->descriptor, ((const int *)values)[i]);
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return utf8_valid(slice_of(((const char *const *)values)[i]));
    if (field->type != PROTOBUF_C_TYPE_MESSAGE)
        return true;
    const ProtobufCMessage *child = ((const ProtobufCMessage *const *)values)[i];
    return child == NULL || codec_well_formed(child);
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
            count = *(const uint32_t *)quantifier == field->id;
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
    comparison->same = comparison->same && len <= comparison->rest.len &&
                       (len == 0 || memcmp(comparison->rest.ptr, bytes, len) == 0);
    comparison->rest = slice_skip(comparison->rest, len);
}

static bool is_canonical(const ProtobufCMessage *message, struct slice bytes)
{
    struct comparison comparison = { { compare_next }, bytes, true };
    protobuf_c_message_pack_to_buffer(message, &comparison.base);
    return comparison.same && comparison.rest.len == 0;
}

void *codec_decode(const ProtobufCMessageDescriptor *type, struct slice untrusted_bytes,
                   struct arena *arena, struct error *err)
{
    size_t len = untrusted_bytes.len;
    size_t cap = 2 * len + (len < MIB ? 32 * len : 32 * MIB) + 16 * KIB;
    ProtobufCMessage *message = len <= WIRE_MAX ? unpack(type, untrusted_bytes, arena, cap) : NULL;
    if (message != NULL && codec_well_formed(message) && is_canonical(message, untrusted_bytes))
        return message;
    error_format(err, ERR_PROTOCOL, "A malformed message was refused.", "%s", type->name);
    return NULL;
}

void codec_encode(const void *message, struct buf *out)
{
    size_t len = protobuf_c_message_get_packed_size(message);
    buf_commit(out, protobuf_c_message_pack(message, (uint8_t *)buf_reserve(out, len)));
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
    char *name = arena_strdup(arena, known ? known->name : "unknown");
    for (char *letter = name; *letter != '\0'; letter++)
        *letter = *letter == '_' ? space : (char)tolower((unsigned char)*letter);
    return name;
}

const char *side_name(Pb__Side side)
{
    return side == PB__SIDE__WEB ? "web" : "local";
}

struct slice slice_of_bytes(ProtobufCBinaryData bytes)
{
    return bytes.len > 0 ? (struct slice){ (const char *)bytes.data, bytes.len } : slice_of("");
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
