/* JSON as a flat list of tokens, so that no schema needs to contain itself. An object or an array
 * is its own token, then those of its members, then an END token. */
#include "schemas/json_tokens.h"

static const Pb__JsonToken__Kind kind_of[] = {
    [JSON_OBJECT] = PB__JSON_TOKEN__KIND__OBJECT, [JSON_ARRAY] = PB__JSON_TOKEN__KIND__ARRAY,
    [JSON_STRING] = PB__JSON_TOKEN__KIND__STRING, [JSON_INTEGER] = PB__JSON_TOKEN__KIND__INTEGER,
    [JSON_REAL] = PB__JSON_TOKEN__KIND__REAL,     [JSON_TRUE] = PB__JSON_TOKEN__KIND__YES,
    [JSON_FALSE] = PB__JSON_TOKEN__KIND__NO,      [JSON_NULL] = PB__JSON_TOKEN__KIND__NOTHING,
};

static void flatten(const char *key, json_t *value, struct arena *arena, Pb__JsonToken ***tokens,
                    size_t *count)
{
    Pb__JsonToken *token = codec_new(&pb__json_token__descriptor, arena);
    token->kind = kind_of[json_typeof(value)];
    token->key = arena_strdup(arena, key);
    if (json_is_string(value))
        token->text = arena_strdup(arena, json_string_value(value));
    token->integer = json_integer_value(value);
    token->real = json_real_value(value);
    ARENA_PUSH(arena, *tokens, *count, token);

    for (void *at = json_object_iter(value); at != NULL; at = json_object_iter_next(value, at))
        flatten(json_object_iter_key(at), json_object_iter_value(at), arena, tokens, count);
    for (size_t i = 0; i < json_array_size(value); i++)
        flatten("", json_array_get(value, i), arena, tokens, count);
    if (json_is_object(value) || json_is_array(value)) {
        Pb__JsonToken *end = codec_new(&pb__json_token__descriptor, arena);
        end->kind = PB__JSON_TOKEN__KIND__END;
        ARENA_PUSH(arena, *tokens, *count, end);
    }
}

void json_to_tokens(json_t *value, struct arena *arena, Pb__JsonToken ***tokens, size_t *count)
{
    flatten("", value, arena, tokens, count);
}

static json_t *value_of(const Pb__JsonToken *token)
{
    switch (token->kind) {
    case PB__JSON_TOKEN__KIND__OBJECT:
        return json_object();
    case PB__JSON_TOKEN__KIND__ARRAY:
        return json_array();
    case PB__JSON_TOKEN__KIND__STRING:
        return json_string(token->text);
    case PB__JSON_TOKEN__KIND__INTEGER:
        return json_integer(token->integer);
    case PB__JSON_TOKEN__KIND__REAL:
        return json_real(token->real);
    case PB__JSON_TOKEN__KIND__YES:
        return json_true();
    case PB__JSON_TOKEN__KIND__NO:
        return json_false();
    case PB__JSON_TOKEN__KIND__NOTHING:
        return json_null();
    default:
        return NULL;
    }
}

/* Takes `member` over, even when it fails. */
static bool add_member(json_t *container, const char *key, json_t *member)
{
    if (json_is_array(container))
        return json_array_append_new(container, member) == 0;
    if (json_object_get(container, key) != NULL) {
        json_decref(member);
        return false;
    }
    return json_object_set_new(container, key, member) == 0;
}

/* Builds the value that starts at token `*next`, and moves `*next` past it. */
static json_t *rebuild(Pb__JsonToken *const *tokens, size_t count, size_t *next, int depth)
{
    if (*next >= count || depth >= JSON_DEPTH_MAX)
        return NULL;
    json_t *value = value_of(tokens[*next]);
    (*next)++;
    if (!json_is_object(value) && !json_is_array(value))
        return value;

    while (*next < count) {
        const Pb__JsonToken *token = tokens[*next];
        if (token->kind == PB__JSON_TOKEN__KIND__END) {
            (*next)++;
            return value;
        }
        json_t *member = rebuild(tokens, count, next, depth + 1);
        if (member == NULL)
            break;
        if (!add_member(value, token->key, member))
            break;
    }
    json_decref(value);
    return NULL;
}

json_t *json_from_tokens(Pb__JsonToken *const *untrusted_tokens, size_t count)
{
    size_t next = 0;
    json_t *value = rebuild(untrusted_tokens, count, &next, 0);
    if (next == count)
        return value;
    json_decref(value);
    return NULL;
}
