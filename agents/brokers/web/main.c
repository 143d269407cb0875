/* airlock-web-broker: answers each WebRequest on descriptor 3, until the channel ends. */
#include <string.h>

#include "agents/brokers/confine.h"
#include "agents/brokers/web/web.h"
#include "base/process.h"
#include "base/stage_settings.h"
#include "base/utf8.h"
#include "ipc/channel.h"

enum { CONTENT_TYPE_MAX = 256 };

static bool start(struct web *web, struct arena *arena, struct error *err)
{
    if (!process_init(err) || !settings_in_force(&web->settings, arena, err))
        return false;
    const struct search_service *service = search_service_chosen(&web->settings);
    web->service = service;
    if (service->key_setting != NULL) {
        if (!http_secret_header(service->key_setting, service->key_start, &web->key_header, err))
            return false;
    }
    http_init();
    if (!access_prepare(web, arena, err))
        return false;
    return broker_confine(SOCKETS_INTERNET, err);
}

static bool send_failure(const struct error *cause, struct error *err)
{
    Pb__Failure failure = failure_from(cause);
    Pb__WebEvent event = PB__WEB_EVENT__INIT;
    event.body_case = PB__WEB_EVENT__BODY_FAILURE;
    event.failure = &failure;
    return channel_send(BROKER_CHANNEL_FD, &event, err);
}

static bool send_page(const struct arrival *arrival, Pb__WebPage__Source source,
                      struct arena *arena, struct error *err)
{
    const struct http_reply *reply = &arrival->reply;
    Pb__WebPage page = PB__WEB_PAGE__INIT;
    page.source = source;
    page.url = arrival->url;
    page.status = (uint32_t)reply->status;
    page.content_type =
        arena_text(arena, utf8_prefix(slice_of(reply->content_type), CONTENT_TYPE_MAX));
    page.body = bytes_of(reply->body.ptr, reply->body.len);
    page.cut = reply->outcome == HTTP_FULL;
    Pb__WebEvent event = PB__WEB_EVENT__INIT;
    event.body_case = PB__WEB_EVENT__BODY_PAGE;
    event.page = &page;
    return channel_send(BROKER_CHANNEL_FD, &event, err);
}

static bool answer(const struct web *web, const Pb__WebRequest *request, struct arena *arena,
                   struct error *err)
{
    struct arrival arrival = { 0 };
    Pb__WebPage__Source source = PB__WEB_PAGE__SOURCE__PAGE;
    struct error cause;
    bool ok;
    if (request->body_case == PB__WEB_REQUEST__BODY_SEARCH)
        ok = search_web(web, request->search, &arrival, &source, arena, &cause);
    else if (request->body_case == PB__WEB_REQUEST__BODY_FETCH)
        ok = fetch_page(web, request->fetch, &arrival, arena, &cause);
    else
        ok = fail(&cause, ERR_AGENT, "The assistant asked the web for nothing. Try again.");
    bool sent;
    if (ok)
        sent = send_page(&arrival, source, arena, err);
    else
        sent = send_failure(&cause, err);
    buf_free(&arrival.reply.body);
    return sent;
}

int main(void)
{
    struct arena lasting = { 0 };
    struct web web = { 0 };
    struct error unready, err;
    bool ready = start(&web, &lasting, &unready);
    for (bool open = true; open;) {
        struct arena arena = { 0 };
        const Pb__WebRequest *request = channel_receive(
            BROKER_CHANNEL_FD, &pb__web_request__descriptor, WIRE_MAX, &arena, &err);
        if (request == NULL)
            open = false;
        else if (ready)
            open = answer(&web, request, &arena, &err);
        else
            open = send_failure(&unready, &err); /* each request is told why */
        arena_free(&arena);
    }
    http_secret_free(&web.key_header);
    arena_free(&lasting);
    return err.code == ERR_SERVICE ? 0 : error_report(&err);
}
