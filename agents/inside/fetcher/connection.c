/* libcurl, on the sockets that the door gives. It checks the certificate against the host of each
 * URL, and never speaks without TLS. */
#include "agents/inside/fetcher/fetcher.h"
#include "base/cell.h"
#include "base/handing.h"
#include "ipc/channel.h"

/* A new connection to the account's server, or -1. It ends the one before. */
static int connection_ask(void)
{
    Pb__FromFetcher message = PB__FROM_FETCHER__INIT;
    SET_BODY(message, PB__FROM_FETCHER__BODY_CONNECT, connect, EMPTY);
    struct error unsent;
    int fd;
    if (!channel_send(CELL_DOOR_FD, &message, &unsent))
        return -1;
    if (!hand_take(CELL_DOOR_FD, &fd))
        return -1;
    return fd;
}

static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)context;
    (void)purpose;
    (void)address;
    return connection_ask();
}

static int is_connected(void *context, curl_socket_t fd, curlsocktype purpose)
{
    (void)context;
    (void)fd;
    (void)purpose;
    return CURL_SOCKOPT_ALREADY_CONNECTED;
}

static size_t take_bytes(char *bytes, size_t one, size_t count, void *context)
{
    struct fetch *fetch = context;
    (void)one;
    if (count > fetch->reply_max - fetch->reply.len)
        return 0;
    buf_append(&fetch->reply, (struct slice){ bytes, count });
    return count;
}

void connection_open(struct fetch *fetch, const char *protocols, size_t reply_max)
{
    CURL *curl = curl_easy_init();
    if (curl == NULL)
        out_of_memory();
    fetch->curl = curl;
    fetch->reply_max = reply_max;
    /* The path is never opened. It spares libcurl looking up a name, which a cell cannot do. */
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, "/door");
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, is_connected);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, fetch);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, protocols);
    curl_easy_setopt(curl, CURLOPT_USE_SSL, (long)CURLUSESSL_ALL);
    curl_easy_setopt(curl, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_SERVER_RESPONSE_TIMEOUT, (long)SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_SECONDS);
    if (fetch->authorities[0] != '\0')
        curl_easy_setopt(curl, CURLOPT_CAINFO, AUTHORITY_FILE);
    if (fetch->distrusts_system)
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    if (fetch->account->user[0] != '\0') {
        curl_easy_setopt(curl, CURLOPT_USERNAME, fetch->account->user);
        curl_easy_setopt(curl, CURLOPT_PASSWORD, fetch->secret->password);
    }
}

CURLcode connection_request(struct fetch *fetch, const char *url, const char *command)
{
    buf_truncate(&fetch->reply, 0);
    curl_easy_setopt(fetch->curl, CURLOPT_URL, url);
    curl_easy_setopt(fetch->curl, CURLOPT_CUSTOMREQUEST, command);
    return curl_easy_perform(fetch->curl);
}

/* The detail is libcurl's fixed text for the code, since its longer one may quote the address. */
bool connection_failed(struct fetch *fetch, CURLcode code)
{
    const char *detail = curl_easy_strerror(code);
    switch (code) {
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return give_up(fetch, FETCH_PROBLEM(CERTIFICATE), detail);
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_USE_SSL_FAILED:
        return give_up(fetch, FETCH_PROBLEM(NO_ENCRYPTION), detail);
    case CURLE_LOGIN_DENIED:
        return give_up(fetch, FETCH_PROBLEM(LOGIN), "");
    default:
        return give_up(fetch, FETCH_PROBLEM(CUT_OFF), detail);
    }
}

void connection_close(struct fetch *fetch)
{
    curl_easy_cleanup(fetch->curl);
    fetch->curl = NULL;
    buf_free(&fetch->reply);
}
