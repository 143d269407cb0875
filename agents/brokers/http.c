/* Sends one request with libcurl. libcurl is never left to choose where the bytes go: it is given
 * the addresses that were checked, and gets its sockets from us. */
#include "agents/brokers/http.h"

#include <curl/curl.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#include "agents/brokers/dialer.h"
#include "base/clock.h"
#include "base/settings.h"
#include "base/utf8.h"

/* libcurl connects to this name whatever the URL says, and is told its addresses. */
#define PINNED_HOST "checked.invalid"
#define HEADERS_MAX (256 * KIB)

enum { CONNECT_SECONDS = 10, WATCH_MS = 200 };

struct transfer {
    const struct http_request *request;
    struct http_reply reply;
    CURL *curl;
    struct curl_slist *headers, *route, *addresses;
    size_t header_bytes, body_bytes;
    int compressions;
};

/* Keeps connections open between requests. */
static CURLM *pool;

void http_init(void)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        out_of_memory();
    pool = curl_multi_init();
    if (pool == NULL)
        out_of_memory();
}

/* The last word on where bytes go, whatever libcurl made of the URL. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *to)
{
    (void)purpose;
    const struct target *target = context;
    struct address address;
    if (to->family == AF_UNIX)
        return dialer_connect(0);
    if (!address_from_socket(&address, &to->addr))
        return CURL_SOCKET_BAD;
    for (size_t i = 0; i < target->address_count; i++) {
        if (!address_equal(address, target->addresses[i]))
            continue;
        if (dialer_started())
            return dialer_connect(i);
        return socket(to->family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    }
    return CURL_SOCKET_BAD;
}

static int socket_state(void *context, curl_socket_t fd, curlsocktype purpose)
{
    (void)context;
    (void)fd;
    (void)purpose;
    return dialer_started() ? CURL_SOCKOPT_ALREADY_CONNECTED : CURL_SOCKOPT_OK;
}

static bool is_word(struct slice text, const char *word)
{
    return text.len == strlen(word) && strncasecmp(text.ptr, word, text.len) == 0;
}

/* The layers of compression that a header line announces. */
static int compressions_in(struct slice line)
{
    struct slice name;
    if (!slice_split(&line, ':', &name))
        return 0;
    if (!is_word(name, "content-encoding") && !is_word(name, "transfer-encoding"))
        return 0;
    int count = 0;
    struct slice coding;
    while (slice_split(&line, ',', &coding))
        if (!is_word(slice_trim(coding), "chunked"))
            count++;
    return count;
}

/* Layers of compression could keep libcurl busy for hours without giving a byte to count. */
static size_t take_header(char *bytes, size_t one, size_t len, void *context)
{
    (void)one;
    struct transfer *transfer = context;
    transfer->header_bytes += len;
    transfer->compressions += compressions_in((struct slice){ bytes, len });
    if (transfer->header_bytes > HEADERS_MAX || transfer->compressions > 1)
        return 0; /* this ends the transfer */
    return len;
}

static size_t take_body(char *bytes, size_t one, size_t len, void *context)
{
    (void)one;
    struct transfer *transfer = context;
    size_t room = transfer->request->body_max - transfer->body_bytes;
    if (len > room) {
        transfer->reply.outcome = HTTP_FULL;
        len = room;
    }
    buf_append(&transfer->reply.body, (struct slice){ bytes, len });
    transfer->body_bytes += len;
    return len;
}

static void list_add(struct curl_slist **list, const char *text)
{
    if (text == NULL)
        return;
    *list = curl_slist_append(*list, text);
    if (*list == NULL)
        out_of_memory();
}

/* Sends every connection to PINNED_HOST, and gives that name the target's addresses, so that
 * libcurl looks nothing up. A second lookup could give an address that was never checked. */
static bool pin(struct transfer *transfer, struct arena *arena)
{
    const struct target *target = transfer->request->target;
    struct buf entry = { 0 };
    buf_printf(&entry, PINNED_HOST ":%u", target->port);
    list_add(&transfer->route, arena_printf(arena, "::%s", entry.ptr));
    for (size_t i = 0; i < target->address_count; i++) {
        buf_putc(&entry, i == 0 ? ':' : ',');
        address_print(target->addresses[i], &entry);
    }
    list_add(&transfer->addresses, entry.ptr);
    buf_free(&entry);
    if (curl_easy_setopt(transfer->curl, CURLOPT_CONNECT_TO, transfer->route) != CURLE_OK)
        return false;
    return curl_easy_setopt(transfer->curl, CURLOPT_RESOLVE, transfer->addresses) == CURLE_OK;
}

/* These options decide where the bytes go, so the request is not sent unless each is taken. */
static bool set_destination(struct transfer *transfer, struct arena *arena)
{
    const struct http_request *request = transfer->request;
    CURL *curl = transfer->curl;
    if (curl_easy_setopt(curl, CURLOPT_URL, request->url) != CURLE_OK)
        return false;
    if (curl_easy_setopt(curl, CURLOPT_PROXY, "") != CURLE_OK)
        return false;
    if (curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket) != CURLE_OK)
        return false;
    if (curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, request->target) != CURLE_OK)
        return false;
    if (curl_easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, socket_state) != CURLE_OK)
        return false;
    if (request->unix_socket) /* the path is never opened: the dialer knows the real one */
        return curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, "/dialer") == CURLE_OK;
    return pin(transfer, arena);
}

static void configure(struct transfer *transfer)
{
    const struct http_request *request = transfer->request;
    CURL *curl = transfer->curl;
    list_add(&transfer->headers, "Expect:");
    for (size_t i = 0; i < COUNT(request->headers); i++)
        list_add(&transfer->headers, request->headers[i]);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Airlock/" AIRLOCK_VERSION " (household assistant)");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L); /* SIGPIPE is ignored already */
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    if (request->post != NULL)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->post);
    if (getenv("SSL_CERT_FILE") != NULL)
        curl_easy_setopt(curl, CURLOPT_CAINFO, getenv("SSL_CERT_FILE"));
    if (getenv("SSL_CERT_DIR") != NULL)
        curl_easy_setopt(curl, CURLOPT_CAPATH, getenv("SSL_CERT_DIR"));
}

static enum http_outcome outcome_of(CURLcode code)
{
    switch (code) {
    case CURLE_OK:
        return HTTP_WHOLE;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT: /* libcurl times only the connecting */
        return HTTP_UNREACHABLE;
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_PEER_FAILED_VERIFICATION:
        return HTTP_BAD_TLS;
    default:
        return HTTP_BROKEN;
    }
}

static enum http_outcome run(struct transfer *transfer)
{
    const struct http_request *request = transfer->request;
    struct http_reply *reply = &transfer->reply;
    if (curl_multi_add_handle(pool, transfer->curl) != CURLM_OK)
        return HTTP_BROKEN;
    for (;;) {
        int running;
        if (curl_multi_perform(pool, &running) != CURLM_OK)
            return HTTP_BROKEN;
        curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &reply->status);
        bool wanted = true;
        if (request->watch != NULL)
            wanted = request->watch(reply, request->context);

        int queued;
        const CURLMsg *done = curl_multi_info_read(pool, &queued);
        if (done != NULL) {
            reply->trouble = curl_easy_strerror(done->data.result);
            if (reply->outcome == HTTP_FULL)
                return HTTP_FULL; /* libcurl takes our stopping it for a write error */
            return outcome_of(done->data.result);
        }
        if (!wanted)
            return HTTP_STOPPED;
        if (clock_ms() >= request->deadline_ms)
            return HTTP_LATE;
        curl_multi_poll(pool, NULL, 0, WATCH_MS, NULL);
    }
}

static const char *text_info(CURL *curl, CURLINFO which, struct arena *arena)
{
    const char *untrusted_text = NULL;
    if (curl_easy_getinfo(curl, which, &untrusted_text) != CURLE_OK)
        return "";
    if (untrusted_text == NULL)
        return "";
    return utf8_repaired(arena, slice_of(untrusted_text));
}

struct http_reply http_send(const struct http_request *request, struct arena *arena)
{
    struct transfer transfer = { request, .reply.trouble = "", .curl = curl_easy_init() };
    if (transfer.curl == NULL)
        out_of_memory();
    configure(&transfer);
    if (set_destination(&transfer, arena))
        transfer.reply.outcome = run(&transfer);
    else
        transfer.reply.outcome = HTTP_BROKEN;

    curl_off_t retry_seconds = 0;
    curl_easy_getinfo(transfer.curl, CURLINFO_RETRY_AFTER, &retry_seconds);
    if (retry_seconds > 0)
        transfer.reply.retry_seconds = (long)retry_seconds;
    transfer.reply.content_type = text_info(transfer.curl, CURLINFO_CONTENT_TYPE, arena);
    transfer.reply.location = text_info(transfer.curl, CURLINFO_REDIRECT_URL, arena);

    curl_multi_remove_handle(pool, transfer.curl);
    curl_easy_cleanup(transfer.curl);
    for (struct curl_slist *line = transfer.headers; line != NULL; line = line->next)
        explicit_bzero(line->data, strlen(line->data)); /* one may hold a key */
    curl_slist_free_all(transfer.headers);
    curl_slist_free_all(transfer.route);
    curl_slist_free_all(transfer.addresses);
    return transfer.reply;
}

const char *http_escape(const char *text, struct arena *arena)
{
    char *escaped = curl_easy_escape(NULL, text, 0);
    if (escaped == NULL)
        out_of_memory();
    const char *copy = arena_strdup(arena, escaped);
    curl_free(escaped);
    return copy;
}

/* A line end in a key would start a header of its own. */
static bool check_key(const char *setting, struct slice key, struct error *err)
{
    for (size_t i = 0; i < key.len; i++)
        if (key.ptr[i] < ' ' || key.ptr[i] > '~')
            return fail_with(err, ERR_SETTINGS,
                             "A key has a character that no key has. Set it again with: airlock "
                             "config set",
                             "%s", setting);
    return true;
}

bool http_secret_header(const char *setting, const char *start, char **header, struct error *err)
{
    struct buf stored = { 0 };
    bool ok = settings_secret(setting, &stored, err);
    struct slice key = slice_trim(buf_slice(&stored));
    if (ok)
        ok = check_key(setting, key, err);
    if (ok && key.len > 0)
        *header = xasprintf("%s%.*s", start, (int)key.len, key.ptr);
    if (stored.ptr != NULL)
        explicit_bzero(stored.ptr, stored.len);
    buf_free(&stored);
    return ok;
}

void http_secret_free(char **header)
{
    if (*header != NULL)
        explicit_bzero(*header, strlen(*header));
    free(*header);
    *header = NULL;
}
