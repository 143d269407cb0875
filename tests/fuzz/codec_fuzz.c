/* Each message has one encoding, and decoding takes little more memory than its input. */
#include "tests/fuzz/fuzz.h"

#include "schemas/agent.pb-c.h"
#include "schemas/files.pb-c.h"
#include "schemas/import.pb-c.h"
#include "schemas/json_tokens.h"
#include "schemas/reading.pb-c.h"
#include "schemas/router.pb-c.h"

/* All that comes out of a cell, and all that reaches the router. */
static const ProtobufCMessageDescriptor *const types[] = {
    &pb__from_agent__descriptor,  &pb__worked__descriptor,  &pb__import_step__descriptor,
    &pb__index_event__descriptor, &pb__reading__descriptor, &pb__file_hits__descriptor,
    &pb__request__descriptor,
};

static void check_tokens(Pb__JsonToken *const *tokens, size_t count, struct arena *arena)
{
    json_t *value = json_from_tokens(tokens, count);
    if (value == NULL)
        return;
    Pb__JsonToken **again = NULL;
    size_t again_count = 0;
    json_to_tokens(value, arena, &again, &again_count);
    json_t *same = json_from_tokens(again, again_count);
    assert(again_count == count && json_equal(value, same));
    json_decref(same);
    json_decref(value);
}

static void check_type(const ProtobufCMessageDescriptor *type, struct slice input)
{
    struct arena arena = { 0 };
    struct error err;
    const void *message = codec_decode(type, input, &arena, &err);
    assert(arena.used <= 64 * input.len + 32 * KIB);
    assert(message != NULL || err.code == ERR_PROTOCOL);
    if (message != NULL) {
        struct buf bytes = { 0 };
        codec_encode(codec_copy(message, &arena), &bytes);
        assert(slice_equal(buf_slice(&bytes), input));
        assert(((const ProtobufCMessage *)message)->n_unknown_fields == 0);
        buf_free(&bytes);
    }
    const Pb__FromAgent *said = type == &pb__from_agent__descriptor ? message : NULL;
    if (said != NULL && said->body_case == PB__FROM_AGENT__BODY_TEXT)
        assert(utf8_valid(slice_of(said->text->text)));
    if (said != NULL && said->body_case == PB__FROM_AGENT__BODY_COMPLETE)
        check_tokens(said->complete->answer_schema, said->complete->n_answer_schema, &arena);
    arena_free(&arena);
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    (void)arena;
    for (size_t i = 0; i < COUNT(types); i++)
        check_type(types[i], input);
}
