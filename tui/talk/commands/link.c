#include <inttypes.h>
#include <string.h>

#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"
#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"

static json_t *link_as_json(size_t number, const char *url, uint32_t bits)
{
    return json_pack("{sI ss sI}", "number", (json_int_t)number, "url", url, "bits",
                     (json_int_t)bits);
}

static void print_links(struct invocation *call, const Pb__Links *links)
{
    call->result = json_array();
    for (size_t i = 0; i < links->n_urls; i++) {
        json_array_append_new(call->result, link_as_json(i + 1, links->urls[i], links->bits));
        struct margin margin = { arena_printf(call->arena, "%4zu | ", i + 1), "     | " };
        say_quoted(call, margin, inert_line(links->urls[i], call->arena));
    }
    if (links->n_urls == 0)
        remark(call, "The web side gave no links in that conversation.\n");
    else
        remark(call, "%s\nTo release one: airlock link %s NUMBER\n",
               phrase_link_price(links->bits, call->arena), call->args[0]);
}

/* The address is printed on one line, however long, so that a terminal finds all of it. */
static bool release(struct invocation *call, size_t number, const char *url, struct error *err)
{
    Pb__ReleaseLink wanted = PB__RELEASE_LINK__INIT;
    wanted.conversation = call->args[0];
    wanted.url = url;
    Pb__Reply *reply =
        client_call(call->client, REQUEST(RELEASE_LINK, release_link, &wanted), call->arena, err);
    if (reply == NULL)
        return false;
    call->result = link_as_json(number, url, reply->links->bits);
    say(call, "%s\n", url);
    remark(call, "Released, and recorded. %s\n",
           phrase_link_price(reply->links->bits, call->arena));
    return true;
}

static bool draft_question(struct invocation *call, const char *url, struct error *err)
{
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = PB__LEVEL__LINK;
    wanted.conversation = call->args[0];
    wanted.text = url;
    return print_new_draft(call, REQUEST(MAKE_DRAFT, make_draft, &wanted), err);
}

static bool is_number(const char *text)
{
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

bool link_command(struct invocation *call, struct error *err)
{
    const char *chosen = call->args[1];
    bool asks = option(call, "ask") != NULL;
    if (chosen == NULL && asks)
        return wrong_usage(call, err, "Say which link to ask about, by its number.");
    if (chosen != NULL && !is_number(chosen))
        return wrong_usage(call, err, "Name a link by the number that `airlock link ID` gives it.");
    Pb__Request *request = REQUEST(LIST_LINKS, list_links, ID(call->args[0]));
    Pb__Reply *reply = client_call(call->client, request, call->arena, err);
    if (reply == NULL)
        return false;
    const Pb__Links *links = reply->links;
    if (chosen == NULL) {
        print_links(call, links);
        return true;
    }
    uintmax_t number = strtoumax(chosen, NULL, 10);
    if (number == 0 || number > links->n_urls)
        return fail_with(err, ERR_NOT_FOUND, "There is no such link.",
                         "see them with: airlock link %s", call->args[0]);
    const char *url = links->urls[number - 1];
    if (asks)
        return draft_question(call, url, err);
    return release(call, number, url, err);
}
