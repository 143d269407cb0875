#include "tests/unit/unit.h"

#include <string.h>

#include "schemas/agent.pb-c.h"
#include "schemas/json_tokens.h"
#include "schemas/router.pb-c.h"
#include "schemas/supervisor.pb-c.h"
#include "schemas/warden.pb-c.h"

#define BYTES(literal) ((struct slice){ literal, sizeof(literal) - 1 })

static bool accepted(const ProtobufCMessageDescriptor *type, struct slice bytes)
{
    struct arena arena = { 0 };
    struct error err;
    bool ok = codec_decode(type, bytes, &arena, &err) != NULL;
    arena_free(&arena);
    return ok;
}

static void only_the_one_encoding_is_accepted(void **state)
{
    (void)state;
    const ProtobufCMessageDescriptor *type = &pb__activity__descriptor;
    assert_true(accepted(type, BYTES("\x08\x01\x12\x02hi")));
    assert_false(accepted(type, BYTES("\x12\x02hi\x08\x01")));         /* order */
    assert_false(accepted(type, BYTES("\x08\x81\x00\x12\x02hi")));     /* padded number */
    assert_false(accepted(type, BYTES("\x08\x02\x08\x01\x12\x02hi"))); /* repeated field */
    assert_false(accepted(type, BYTES("\x08\x00\x12\x02hi")));         /* spelled-out default */
    assert_false(accepted(type, BYTES("\x08\x01\x12\x02hi\x78\x01"))); /* unknown field */
    assert_false(accepted(type, BYTES("\x08\x63\x12\x02hi")));         /* unknown enum */
    assert_false(accepted(type, BYTES("\x08\x01\x12\x02h\xFF")));      /* bad UTF-8 */
    assert_false(accepted(type, BYTES("\x08\x01\x12\x03h\0i")));       /* NUL */
    assert_false(accepted(type, BYTES("\x08\x01\x12\x09hi")));         /* cut short */
    assert_false(accepted(&pb__from_agent__descriptor, BYTES("\x2A\x02\x78\x01"))); /* nested */
    assert_true(accepted(&pb__from_agent__descriptor, BYTES("\x2A\x00")));
}

static void a_flood_of_empty_parts_is_refused(void **state)
{
    (void)state;
    struct buf bytes = { 0 };
    for (int i = 0; i < 4; i++)
        buf_append(&bytes, BYTES("\x0A\x00"));
    assert_true(accepted(&pb__completion__descriptor, buf_slice(&bytes)));
    for (int i = 0; i < 500000; i++)
        buf_append(&bytes, BYTES("\x0A\x00"));
    assert_false(accepted(&pb__completion__descriptor, buf_slice(&bytes)));
    buf_free(&bytes);
}

static bool reaches(const ProtobufCMessageDescriptor *type, const char *field_name, int depth)
{
    assert_in_range(depth, 0, 8); /* fails for a schema that contains itself */
    bool found = false;
    for (unsigned i = 0; i < type->n_fields; i++) {
        found |= strcmp(type->fields[i].name, field_name) == 0;
        if (type->fields[i].type == PROTOBUF_C_TYPE_MESSAGE)
            found |= reaches(type->fields[i].descriptor, field_name, depth + 1);
    }
    return found;
}

static void an_agent_has_no_words_for_what_is_the_persons(void **state)
{
    (void)state;
    const char *forbidden[] = { "conversation", "draft", "signature", "move", "approve", "side" };
    for (size_t i = 0; i < COUNT(forbidden); i++) {
        assert_true(reaches(&pb__request__descriptor, forbidden[i], 0));
        assert_false(reaches(&pb__from_agent__descriptor, forbidden[i], 0));
    }
    assert_false(reaches(&pb__completion__descriptor, "url", 0));
    assert_false(reaches(&pb__to_agent__descriptor, "conversation", 0));
    assert_false(reaches(&pb__to_warden__descriptor, "conversation", 0));
    assert_false(reaches(&pb__reply__descriptor, "secret_key", 0));
}

static void json_survives_as_tokens_and_broken_lists_do_not(void **state)
{
    (void)state;
    struct arena arena = { 0 };
    Pb__JsonToken **tokens = NULL;
    size_t count = 0;
    json_t *value = json_loads("{\"a\":[1,2.5,true,false,null,{}],\"b\":\"x\"}", 0, NULL);
    json_to_tokens(value, &arena, &tokens, &count);
    json_t *again = json_from_tokens(tokens, count);
    assert_true(json_equal(value, again));
    for (size_t cut = 0; cut < count; cut++)
        assert_null(json_from_tokens(tokens, cut));
    tokens[count - 2]->key = "a";
    assert_null(json_from_tokens(tokens, count));
    json_decref(value);
    json_decref(again);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_one_encoding_is_accepted),
        cmocka_unit_test(a_flood_of_empty_parts_is_refused),
        cmocka_unit_test(an_agent_has_no_words_for_what_is_the_persons),
        cmocka_unit_test(json_survives_as_tokens_and_broken_lists_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
