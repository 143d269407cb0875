/* Fetches a feed into calendar/NAME.ics, or a CalDAV collection into calendar/NAME.caldav, as it
 * came. The last good copy stays until a whole new one is on the disk. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/inside/fetcher/calendar_check.h"
#include "agents/inside/fetcher/fetcher.h"
#include "base/fetched.h"
#include "base/files.h"
#include "base/utf8.h"

#define ARRIVING "arriving" /* outside the folder that Local reads */

enum { REDIRECTS_MAX = 5, URL_BYTES_MAX = 8192 };
enum { HTTP_OK = 200, HTTP_MULTI_STATUS = 207, HTTP_UNAUTHORIZED = 401 };

struct request {
    const char *method; /* NULL for GET */
    const char *depth, *body;
};

static const struct request get_feed = { 0 };
static const struct request ask_type = {
    "PROPFIND", "Depth: 0",
    "<?xml version=\"1.0\"?><propfind xmlns=\"DAV:\"><prop><resourcetype/></prop></propfind>"
};
static const struct request get_collection = {
    "REPORT", "Depth: 1",
    "<?xml version=\"1.0\"?>"
    "<calendar-query xmlns=\"urn:ietf:params:xml:ns:caldav\" xmlns:d=\"DAV:\">"
    "<d:prop><calendar-data/></d:prop>"
    "<filter><comp-filter name=\"VCALENDAR\"/></filter></calendar-query>"
};

static const char *url_part(CURLU *url, CURLUPart part, struct arena *arena)
{
    char *text = NULL;
    if (curl_url_get(url, part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK)
        return "";
    const char *copy = utf8_repaired(arena, slice_of(text));
    curl_free(text);
    return copy;
}

/* NULL unless it is an https address. */
static Pb__Moved *place_of(const char *address, struct arena *arena)
{
    CURLU *url = curl_url();
    if (url == NULL)
        out_of_memory();
    Pb__Moved *place = NULL;
    bool parsed = curl_url_set(url, CURLUPART_URL, address, CURLU_DISALLOW_USER) == CURLUE_OK;
    if (parsed && strcmp(url_part(url, CURLUPART_SCHEME, arena), "https") == 0) {
        place = codec_new(&pb__moved__descriptor, arena);
        place->host = url_part(url, CURLUPART_HOST, arena);
        place->port = (uint32_t)strtoul(url_part(url, CURLUPART_PORT, arena), NULL, 10);
        place->url = utf8_repaired(arena, slice_of(address));
    }
    curl_url_cleanup(url);
    return place;
}

static bool is_at_our_host(struct fetch *fetch, const char *address)
{
    Pb__Moved *place = NULL;
    if (strlen(address) <= URL_BYTES_MAX)
        place = place_of(address, &fetch->arena);
    if (place == NULL)
        return give_up(fetch, FETCH_PROBLEM(REFUSED), "it points to an address that is not https");
    if (strcasecmp(place->host, fetch->account->host) == 0 && place->port == fetch->account->port)
        return true;
    fetch->moved = place;
    return give_up(fetch, FETCH_PROBLEM(MOVED), place->host);
}

static CURLcode send_once(struct fetch *fetch, const char *url, const struct request *request)
{
    struct curl_slist *headers = NULL;
    curl_easy_setopt(fetch->curl, CURLOPT_HTTPGET, 1L);
    if (request->method != NULL) {
        headers = curl_slist_append(headers, request->depth);
        headers = curl_slist_append(headers, "Content-Type: application/xml; charset=utf-8");
        curl_easy_setopt(fetch->curl, CURLOPT_POSTFIELDS, request->body);
    }
    curl_easy_setopt(fetch->curl, CURLOPT_HTTPHEADER, headers);
    CURLcode code = connection_request(fetch, url, request->method);
    curl_easy_setopt(fetch->curl, CURLOPT_HTTPHEADER, NULL);
    curl_slist_free_all(headers);
    return code;
}

/* Follows redirects within the account's host, and leaves `*url` where they ended. */
static bool ask(struct fetch *fetch, const char **url, const struct request *request, long *status)
{
    for (int redirects = 0; redirects <= REDIRECTS_MAX; redirects++) {
        if (!is_at_our_host(fetch, *url))
            return false;
        CURLcode code = send_once(fetch, *url, request);
        if (code == CURLE_WRITE_ERROR) /* only the limit makes a write fail */
            return give_up(fetch, FETCH_PROBLEM(TOO_LARGE), "");
        if (code != CURLE_OK)
            return connection_failed(fetch, code);
        char *next = NULL;
        curl_easy_getinfo(fetch->curl, CURLINFO_RESPONSE_CODE, status);
        curl_easy_getinfo(fetch->curl, CURLINFO_REDIRECT_URL, &next);
        if (*status == HTTP_UNAUTHORIZED && fetch->account->user[0] != '\0')
            return give_up(fetch, FETCH_PROBLEM(LOGIN), "");
        if (*status == HTTP_UNAUTHORIZED)
            return give_up(fetch, FETCH_PROBLEM(NEEDS_LOGIN), "");
        if (next == NULL)
            return true;
        *url = arena_strdup(&fetch->arena, next);
    }
    return give_up(fetch, FETCH_PROBLEM(REFUSED), "too many redirects");
}

static bool is_stored(const struct fetch *fetch, const char *path)
{
    struct buf stored = { 0 };
    struct error missing;
    bool same = file_read(path, fetch->reply_max, &stored, &missing);
    if (same)
        same = slice_equal(buf_slice(&stored), buf_slice(&fetch->reply));
    buf_free(&stored);
    return same;
}

static bool write_reply(struct fetch *fetch, const char *path)
{
    int fd = open(ARRIVING, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool ok = fd >= 0 && fd_write_all(fd, buf_slice(&fetch->reply));
    if (ok)
        ok = fsync(fd) == 0;
    if (ok)
        ok = rename(ARRIVING, path) == 0;
    if (!ok) {
        not_stored(fetch);
        unlink(ARRIVING);
    }
    fd_close(&fd);
    return ok;
}

static const char *path_ending(struct fetch *fetch, const char *ending)
{
    return arena_printf(&fetch->arena, FETCHED_CALENDAR "/%s.%s", fetch->account->name, ending);
}

/* A calendar that has not changed is left alone, so that it is not indexed again. */
static bool store(struct fetch *fetch, const char *ending, const char *other_ending)
{
    const char *path = path_ending(fetch, ending);
    if (mkdir(FETCHED_CALENDAR, 0700) != 0 && errno != EEXIST)
        return not_stored(fetch);
    if (!is_stored(fetch, path) && !write_reply(fetch, path))
        return false;
    unlink(path_ending(fetch, other_ending));
    fetch->state.events = count_events(buf_text(&fetch->reply));
    return true;
}

static bool download(struct fetch *fetch, const char *url, const struct request *request,
                     long wanted_status)
{
    long status = 0;
    if (!ask(fetch, &url, request, &status))
        return false;
    if (status == wanted_status)
        return true;
    return give_up(fetch, FETCH_PROBLEM(REFUSED), arena_printf(&fetch->arena, "HTTP %ld", status));
}

static bool fetch_feed(struct fetch *fetch, const char *url)
{
    if (!download(fetch, url, &get_feed, HTTP_OK))
        return false;
    if (!is_whole_feed(buf_slice(&fetch->reply)))
        return give_up(fetch, FETCH_PROBLEM(NOT_A_CALENDAR), "");
    return store(fetch, "ics", "caldav");
}

static bool fetch_collection(struct fetch *fetch, const char *url)
{
    if (!download(fetch, url, &get_collection, HTTP_MULTI_STATUS))
        return false;
    if (!is_whole_collection(buf_slice(&fetch->reply)))
        return give_up(fetch, FETCH_PROBLEM(NOT_A_CALENDAR), "");
    return store(fetch, "caldav", "ics");
}

/* An address with a login may be either, so its server is asked. */
static bool fetch_either(struct fetch *fetch)
{
    const char *url = fetch->secret->url;
    if (fetch->account->user[0] == '\0')
        return fetch_feed(fetch, url);
    long status = 0;
    if (!ask(fetch, &url, &ask_type, &status))
        return false;
    if (status == HTTP_MULTI_STATUS && is_calendar_collection(buf_slice(&fetch->reply)))
        return fetch_collection(fetch, url);
    bool is_other_collection = status == HTTP_MULTI_STATUS; /* such as that of all calendars */
    if (fetch_feed(fetch, fetch->secret->url))
        return true;
    if (is_other_collection && fetch->state.problem == FETCH_PROBLEM(REFUSED))
        return give_up(fetch, FETCH_PROBLEM(NOT_A_CALENDAR), fetch->state.detail);
    return false;
}

bool calendar_fetch(struct fetch *fetch)
{
    connection_open(fetch, "https", fetch->account->megabytes * MIB);
    curl_easy_setopt(fetch->curl, CURLOPT_USERAGENT, "Airlock");
    curl_easy_setopt(fetch->curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(fetch->curl, CURLOPT_HTTPAUTH, (long)(CURLAUTH_BASIC | CURLAUTH_DIGEST));
    bool ok = fetch_either(fetch);
    connection_close(fetch);
    return ok;
}
