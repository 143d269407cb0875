#include "agents/inside/tools/web_exa.h"

#include <string.h>

#include "agents/inside/tools/tool.h"
#include "base/utf8.h"

#define TITLE "Title: "
#define BETWEEN_BLOCKS "\n\n---\n\n"

static json_t *answer_from(struct slice text)
{
    json_t *message = json_loadb(text.ptr, text.len, 0, NULL);
    if (json_object_get(message, "result") != NULL || json_object_get(message, "error") != NULL)
        return message;
    json_decref(message); /* a notification may come before the answer */
    return NULL;
}

static json_t *answer_in(struct slice body)
{
    json_t *answer = answer_from(body);
    struct slice line;
    while (answer == NULL && slice_split(&body, '\n', &line))
        if (slice_starts(line, "data:"))
            answer = answer_from(slice_skip(line, strlen("data:")));
    return answer;
}

/* All that follows the label; empty if the block has none. */
static struct slice after_label(struct slice block, const char *label)
{
    const char *found = memmem(block.ptr, block.len, label, strlen(label));
    if (found == NULL)
        return slice_of("");
    return slice_skip(block, (size_t)(found - block.ptr) + strlen(label));
}

static const char *first_line(struct slice text, struct arena *arena)
{
    struct slice line = text;
    slice_split(&text, '\n', &line);
    return arena_text(arena, slice_trim(line));
}

static void take_block(struct slice block, struct arena *arena, struct web_results *results)
{
    struct slice snippet = after_label(block, "\nHighlights:");
    if (snippet.len == 0)
        snippet = after_label(block, "\nText:");
    struct web_result result = {
        .title = first_line(utf8_prefix(after_label(block, TITLE), SNIPPET_BYTES), arena),
        .url = first_line(after_label(block, "\nURL: "), arena),
        .snippet = arena_text(arena, utf8_prefix(slice_trim(snippet), SNIPPET_BYTES)),
    };
    if (result.url[0] != '\0' && results->count < WEB_RESULTS_MAX)
        results->items[results->count++] = result;
}

/* A page's own text may have a line of dashes too, so a block must start with its title. */
static void take_blocks(const char *text, struct arena *arena, struct web_results *results)
{
    const char *end = strstr(text, BETWEEN_BLOCKS TITLE);
    while (end != NULL && results->count < WEB_RESULTS_MAX) {
        take_block((struct slice){ text, (size_t)(end - text) }, arena, results);
        text = end + strlen(BETWEEN_BLOCKS);
        end = strstr(text, BETWEEN_BLOCKS TITLE);
    }
    take_block(slice_of(text), arena, results);
}

/* Only its words tell a limit from another refusal here, so they are passed on. */
static const char *refusal(const char *words, struct arena *arena)
{
    struct slice start = utf8_prefix(slice_of(words), SNIPPET_BYTES);
    return arena_printf(arena, "Exa refused the search. %s", first_line(start, arena));
}

static const char *take_answer(const json_t *answer, struct arena *arena,
                               struct web_results *results)
{
    const json_t *error = json_object_get(answer, "error");
    if (json_is_object(error))
        return refusal(text_at(error, "message"), arena);
    const json_t *result = json_object_get(answer, "result");
    const char *text = text_at(json_array_get(json_object_get(result, "content"), 0), "text");
    if (json_is_true(json_object_get(result, "isError")))
        return refusal(text, arena);
    take_blocks(text, arena, results);
    if (results->count > 0)
        return NULL;
    /* That nothing was found is said in one sentence. An address means a form that is new to us. */
    if (text[0] == '\0' || strstr(text, "://") != NULL)
        return WEB_NOT_UNDERSTOOD;
    return NULL;
}

const char *exa_results_of(struct slice body, struct arena *arena, struct web_results *results)
{
    json_t *answer = answer_in(body);
    const char *problem = take_answer(answer, arena, results);
    json_decref(answer);
    return problem;
}
