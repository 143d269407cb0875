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
    token->text = arena_strdup(arena, json_is_string(value) ? json_string_value(value) : "");
    token->integer = json_integer_value(value);
    token->real = json_real_value(value);
    ARENA_PUSH(arena, *tokens, *count, token);

    for (void *at = json_object_iter(value); at != NULL; at = json_object_iter_next(value, at))
        flatten(json_object_iter_key(at), json_object_iter_value(at), arena, tokens, count);
    for (size_t i = 0; i < json_array_size(value); i++)
        flatten("", json_array_get(value, i), arena, tokens, count);
    if (json_is_object(value) || json_is_array(value))
        ARENA_PUSH(arena, *tokens, *count, codec_new(&pb__json_token__descriptor, arena));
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
    case PB__JSON_TOKEN__KIND__NO:
        return json_boolean(token->kind == PB__JSON_TOKEN__KIND__YES);
    case PB__JSON_TOKEN__KIND__NOTHING:
        return json_null();
    default:
        return NULL;
    }
}

static json_t *rebuild(Pb__JsonToken *const *tokens, size_t count, size_t *next, int depth)
{
    json_t *value = *next < count && depth < JSON_DEPTH_MAX ? value_of(tokens[(*next)++]) : NULL;
    if (!json_is_object(value) && !json_is_array(value))
        return value;
    bool ok = true;
    while (ok && *next < count && tokens[*next]->kind != PB__JSON_TOKEN__KIND__END) {
        const char *key = tokens[*next]->key;
        if (json_is_array(value))
            ok = json_array_append_new(value, rebuild(tokens, count, next, depth + 1)) == 0;
        else
            ok = json_object_get(value, key) == NULL &&
                 json_object_set_new(value, key, rebuild(tokens, count, next, depth + 1)) == 0;
    }
    if (ok && (*next)++ < count)
        return value;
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
