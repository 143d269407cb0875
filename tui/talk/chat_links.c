/* The ways out for a local chat's links, which are all dead. One that the web side gave can be
 * released whole. Of any other, only the site's name can go, through the airlock. */
#include <string.h>

#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/kit/terminal.h"
#include "tui/talk/chat.h"
#include "tui/talk/export.h"
#include "tui/talk/inert_rows.h"
#include "tui/talk/link_doubts.h"

enum { OWN_LINKS_MAX = 200, PLAIN_COLUMNS = 38 };

static bool is_listed(const char *link, const char *const *links, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(links[i], link) == 0)
            return true;
    return false;
}

/* Those that were written on the local side, and that the web did not give. Newest first. */
static struct string_list own_links(struct chat *chat, const Pb__Links *given)
{
    struct string_list links = { 0 };
    for (size_t i = chat->transcript.count; i > 0; i--) {
        const Pb__Message *message = chat->transcript.entries[i - 1].message;
        if (message->side == PB__SIDE__WEB)
            continue;
        struct slice rest = slice_of(message->text);
        struct slice found;
        while (links.count < OWN_LINKS_MAX && inert_next_link(&rest, &found)) {
            const char *link = text_exact(arena_text(&chat->arena, found), &chat->arena);
            if (is_listed(link, given->urls, given->n_urls))
                continue;
            if (!is_listed(link, links.items, links.count))
                ARENA_PUSH(&chat->arena, links.items, links.count, link);
        }
    }
    return links;
}

struct web_links {
    struct string_list urls; /* the doubtful ones last */
    size_t sure_count;
};

static struct web_links sure_ones_first(const Pb__Links *given, const Pb__Transcript *all,
                                        struct arena *arena)
{
    struct string_list urls = { 0 };
    struct string_list doubtful = { 0 };
    for (size_t i = 0; i < given->n_urls; i++) {
        struct string_list *list = link_is_doubtful(given->urls[i], all) ? &doubtful : &urls;
        ARENA_PUSH(arena, list->items, list->count, given->urls[i]);
    }
    size_t sure_count = urls.count;
    for (size_t i = 0; i < doubtful.count; i++)
        ARENA_PUSH(arena, urls.items, urls.count, doubtful.items[i]);
    return (struct web_links){ urls, sure_count };
}

static void add_sentence(struct rows *lines, const char *words, struct arena *arena)
{
    struct rows rows = verbatim_rows(slice_of(words), false, PLAIN_COLUMNS, arena);
    for (size_t i = 0; i < rows.count; i++)
        rows_add(lines, arena, "%s", rows.items[i]);
}

/* Our own wrapping would cut the address in pieces, so the terminal gets it as one line. */
static void show_released(const Pb__Links *released, struct arena *arena)
{
    struct rows lines = { 0 };
    add_sentence(&lines, "Released, and recorded.", arena);
    add_sentence(&lines, phrase_link_price(released->bits, arena), arena);
    rows_add(&lines, arena, "%s", "");
    rows_add(&lines, arena, "%s", text_exact(escape_line(released->urls[0], arena), arena));
    rows_add(&lines, arena, "%s", "");
    add_sentence(&lines, "Click it, or copy it into a browser.\nThen press Enter to go back.",
                 arena);
    terminal_show_lines(lines.items, lines.count);
}

static void release(struct chat *chat, const char *url)
{
    Pb__ReleaseLink wanted = PB__RELEASE_LINK__INIT;
    wanted.conversation = chat_id(chat);
    wanted.url = url;
    Pb__Reply *reply =
        app_call(chat->view.app, REQUEST(RELEASE_LINK, release_link, &wanted), &chat->arena);
    if (reply != NULL)
        show_released(reply->links, &chat->arena);
}

static void ask_about(struct chat *chat, const char *url)
{
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = PB__LEVEL__LINK;
    wanted.conversation = arena_strdup(&chat->arena, chat_id(chat));
    wanted.text = url;
    chat_review_new(chat, &wanted);
}

static void use_given_link(struct chat *chat, const char *url, uint32_t bits, bool doubtful)
{
    enum { OPEN, ASK };
    struct arena *arena = &chat->arena;
    struct dialog how = { "A link that the web gave", .style = WARNING,
                          .choices = CHOICES("Open it in a browser (recorded)",
                                             "Ask the web about it (you check first)"),
                          .weighty = true };
    if (doubtful)
        how.title = "A link that may be made up";
    how.text = arena_printf(arena, "%s\n\n" DIM "%s", text_inert_line(url, arena),
                            phrase_link_price(bits, arena));
    int chosen = dialog_choose(chat->view.app, how);
    if (chosen == OPEN)
        release(chat, url);
    else if (chosen == ASK)
        ask_about(chat, url);
}

/* The normalizer leaves only the site's name of it. */
static void ask_about_site(struct chat *chat, const char *link)
{
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = PB__LEVEL__PROSE;
    wanted.file = FROM_LINK;
    wanted.owner = arena_strdup(&chat->arena, chat_id(chat));
    wanted.text = arena_printf(&chat->arena, "Open %s and tell me what it says", link);
    chat_review_new(chat, &wanted);
}

static const char *explanation(bool has_given, bool has_own)
{
    if (!has_own)
        return "You can open one in a browser, or ask the web about it.";
    if (!has_given)
        return "The web gave none of these. So only the site's name goes out, and you check the "
               "message first.";
    return "A link from the web can be opened whole. Of the others only the site's name goes out, "
           "and you check the message first.";
}

void chat_links(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct arena *arena = &chat->arena;
    Pb__Reply *reply =
        app_call(view->app, REQUEST(LIST_LINKS, list_links, ID(chat_id(chat))), arena);
    if (reply == NULL)
        return;
    const Pb__Links *given = reply->links;
    struct error err;
    const Pb__Transcript *all = transcript_fetch(view->app->client, chat_id(chat), arena, &err);
    if (all == NULL) {
        dialog_error(view->app, &err);
        return;
    }
    struct web_links web = sure_ones_first(given, all, arena);
    struct string_list own = own_links(chat, given);
    struct dialog which = { "Links: type to search", explanation(given->n_urls > 0, own.count > 0),
                            WARNING, .searchable = true, .answer = chat->argument };
    if (web.sure_count < web.urls.count)
        which.text =
            arena_printf(arena, "%s One with a ? was not opened, and may be made up.", which.text);
    for (size_t i = 0; i < web.urls.count; i++)
        rows_add(&which.choices, arena, ON_WEB "Web %s " PLAIN "%s", i < web.sure_count ? " " : "?",
                 text_inert_line(web.urls.items[i], arena));
    for (size_t i = 0; i < own.count; i++)
        rows_add(&which.choices, arena, ON_LOCAL "Local " PLAIN "%s",
                 text_inert_line(own.items[i], arena));
    if (which.choices.count == 0) {
        app_notice(view->app, "There are no links in this chat.");
        return;
    }
    int chosen = dialog_choose(view->app, which);
    if (chosen < 0)
        return;
    size_t at = (size_t)chosen;
    if (at < given->n_urls)
        use_given_link(chat, web.urls.items[at], given->bits, at >= web.sure_count);
    else if (at - given->n_urls < own.count)
        ask_about_site(chat, own.items[at - given->n_urls]);
}
