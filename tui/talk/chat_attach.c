/* Attaching a file. The chat only suggests a path: admin asks the person, and makes the copy. */
#include <string.h>

#include "tui/kit/errand.h"
#include "tui/talk/chat.h"

void chat_read_attached(struct chat *chat)
{
    struct error told_with_the_answer;
    buf_free(&chat->attached);
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(ATTACHED_FILES, attached_files, ID(chat_id(chat))), &chat->arena,
                    &told_with_the_answer);
    for (size_t i = 0; answer != NULL && i < answer->names->n_items; i++) {
        if (i > 0)
            buf_puts(&chat->attached, ", ");
        buf_puts(&chat->attached, chat_file_name(answer->names->items[i], &chat->arena));
    }
}

/* A chat that has not begun does so now, since a copy must belong to a conversation. */
static void go_on_in(struct chat *chat, const char *id)
{
    const char *typed = arena_strdup(&chat->arena, buf_text(&chat->prompt.text));
    size_t cursor = chat->prompt.cursor;
    editor_set(&chat->prompt, "");
    chat_open(chat, id);
    editor_set(&chat->prompt, typed);
    chat->prompt.cursor = cursor;
}

const char *chat_attach_path(struct chat *chat, const char *suggestion)
{
    if (chat_is_busy(chat)) {
        app_notice(chat->view.app, "Wait for this answer, or stop it with Ctrl-C.");
        return NULL;
    }
    Pb__Attach wanted = PB__ATTACH__INIT;
    wanted.conversation = chat_id(chat);
    wanted.path = suggestion;
    const Pb__Outcome *outcome =
        errand_ask(chat->view.app, MONITOR(ATTACH, attach, &wanted), &chat->arena);
    if (outcome == NULL || outcome->attached[0] == '\0')
        return NULL;
    if (chat_id(chat)[0] == '\0')
        go_on_in(chat, outcome->conversation);
    chat_read_attached(chat);
    return arena_printf(&chat->arena, "\"%s\"", outcome->attached);
}

void chat_attach(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    if (chat_attach_path(chat, chat->argument) != NULL)
        app_notice(view->app, "It is attached. Now ask about it.");
}

static bool starts_path(const char *text)
{
    static const char *const starts[] = { "/", "~/", "./", "../" };
    if (text[0] == '"' || text[0] == '\'')
        text++;
    for (size_t i = 0; i < COUNT(starts); i++)
        if (slice_starts(slice_of(text), starts[i]))
            return true;
    return false;
}

/* The first @/path or @"/path with spaces", from its @ on. Empty if there is none. */
static struct slice find_mention(const char *text)
{
    for (const char *at = strchr(text, '@'); at != NULL; at = strchr(at + 1, '@')) {
        bool starts_word = at == text || at[-1] == ' ' || at[-1] == '\n';
        if (!starts_word || !starts_path(at + 1))
            continue;
        bool is_quoted = at[1] == '"' || at[1] == '\'';
        if (is_quoted && strchr(at + 2, at[1]) != NULL)
            return (struct slice){ at, (size_t)(strchr(at + 2, at[1]) + 1 - at) };
        size_t len = strcspn(at, " \n");
        while (strchr("?!.,;:", at[len - 1]) != NULL) /* these belong to the sentence */
            len--;
        return (struct slice){ at, len };
    }
    return slice_of("");
}

bool chat_attach_mentioned(struct chat *chat)
{
    struct arena *arena = &chat->arena;
    while (chat->side == PB__SIDE__LOCAL) {
        const char *typed = arena_strdup(arena, buf_text(&chat->prompt.text));
        struct slice mention = find_mention(typed);
        if (mention.len == 0)
            break;
        const char *name = chat_attach_path(chat, arena_text(arena, slice_skip(mention, 1)));
        if (name == NULL) {
            app_notice(chat->view.app, "Nothing was sent. To send a path as text, take out its @.");
            return false;
        }
        editor_set(&chat->prompt, arena_printf(arena, "%.*s%s%s", (int)(mention.ptr - typed), typed,
                                               name, mention.ptr + mention.len));
    }
    return true;
}
