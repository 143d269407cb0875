#include "schemas/search_services.h"

#include <stdlib.h>
#include <string.h>

#define ACCEPT_JSON "Accept: application/json"
#define BEARER "Authorization: Bearer "
#define TOO_MANY                                                                                   \
    "The search service has had too many requests and blocked this one. Wait a minute, or choose " \
    "another service with web.search."
/* An error's sentence must be a literal, so each service gets its own. */
#define KEY_IN(setting)                                                                            \
    .key_setting = (setting),                                                                      \
    .no_key = "This search service needs a key. Run: airlock config set " setting " -",            \
    .bad_key =                                                                                     \
        "The search service wants a valid key. Check " setting ", and the account's credit."

const struct search_service search_services[] = {
    {
        .name = "tavily",
        .source = PB__WEB_PAGE__SOURCE__TAVILY,
        .title = "Tavily",
        .terms = "no account",
        .seen_by = "Tavily",
        .site = "https://api.tavily.com",
        .path = "/search",
        .request = SEARCH_BY_JSON,
        .before = "{\"max_results\":8,\"query\":",
        .after = "}",
        .accept = ACCEPT_JSON,
        KEY_IN("web.tavily_key"),
        .key_start = BEARER,
        .keyless_header = "X-Tavily-Access-Mode: keyless",
        .limit_statuses = { 429, 432, 433 },
        .key_statuses = { 401 },
        .at_limit = "Tavily's limit on searches was reached. Try later, or get more with a key "
                    "from tavily.com in web.tavily_key.",
        .list = "results",
        .snippet = "content",
    },
    {
        .name = "exa",
        .source = PB__WEB_PAGE__SOURCE__EXA,
        .title = "Exa",
        .terms = "no account, about 50 a day",
        .seen_by = "Exa Labs",
        .site = "https://mcp.exa.ai",
        .path = "/mcp",
        /* Its MCP server keeps no sessions, so one call needs no greeting before it. */
        .request = SEARCH_BY_JSON,
        .before = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{"
                  "\"name\":\"web_search_exa\",\"arguments\":{\"numResults\":8,\"query\":",
        .after = "}}}",
        .accept = "Accept: application/json, text/event-stream",
        KEY_IN("web.exa_key"),
        .key_start = "x-api-key: ",
        .limit_statuses = { 429 },
        .key_statuses = { 401 },
        .at_limit = "Exa's limit on searches was reached. Try later, or get more with a key from "
                    "exa.ai in web.exa_key.",
        .reply = RESULTS_IN_MCP,
    },
    {
        .name = "wikipedia",
        .source = PB__WEB_PAGE__SOURCE__WIKIPEDIA,
        .title = "Wikipedia only",
        .terms = "no shops or hotels",
        .seen_by = "Wikimedia",
        .site = "https://en.wikipedia.org",
        .path = "/w/api.php",
        .before = "action=query&list=search&format=json&srlimit=10&srsearch=",
        .after = "",
        .accept = ACCEPT_JSON,
        .gets_contact = true,
        .limit_statuses = { 429 },
        .at_limit = "Wikipedia has had too many requests and blocked this one. Wait a minute; it "
                    "allows more if you give it an address in web.contact.",
        .holder = "query",
        .list = "search",
        .snippet = "snippet",
        .has_markup = true,
    },
    {
        .name = "ollama",
        .source = PB__WEB_PAGE__SOURCE__OLLAMA,
        .title = "Ollama's search",
        .terms = "needs a key",
        .seen_by = "Ollama, the company",
        .site = "https://ollama.com",
        .path = "/api/web_search",
        .request = SEARCH_BY_JSON,
        .before = "{\"max_results\":8,\"query\":",
        .after = "}",
        .accept = ACCEPT_JSON,
        KEY_IN("web.ollama_key"),
        .key_start = BEARER,
        .key_page = "ollama.com/settings/keys",
        .needs_key = true,
        .limit_statuses = { 402, 429 },
        .key_statuses = { 401, 403 },
        .at_limit = "Ollama's limit on searches was reached. Try later, or choose another service "
                    "with web.search.",
        .list = "results",
        .snippet = "content",
    },
    {
        .name = "kagi",
        .source = PB__WEB_PAGE__SOURCE__KAGI,
        .title = "Kagi",
        .terms = "needs a key",
        .seen_by = "Kagi",
        .site = "https://kagi.com",
        .path = "/api/v1/search",
        .request = SEARCH_BY_JSON,
        .before = "{\"limit\":8,\"query\":",
        .after = "}",
        .accept = ACCEPT_JSON,
        KEY_IN("web.kagi_key"),
        .key_start = BEARER,
        .key_page = "kagi.com/api",
        .needs_key = true,
        .limit_statuses = { 429 },
        .key_statuses = { 400, 401, 403 }, /* a wrong key is reported to get 400 */
        .at_limit = "Kagi's limit on searches was reached. Try later, and check the account's "
                    "credit.",
        .holder = "data",
        .list = "search",
        .snippet = "snippet",
        .omits_empty_list = true,
        .has_markup = true,
    },
    {
        .name = "brave",
        .source = PB__WEB_PAGE__SOURCE__BRAVE,
        .title = "Brave Search",
        .terms = "needs a key",
        .seen_by = "Brave",
        .site = "https://api.search.brave.com",
        .path = "/res/v1/web/search",
        .before = "count=10&q=",
        .after = "",
        .accept = ACCEPT_JSON,
        .gets_contact = true,
        KEY_IN("web.search_key"),
        .key_start = "X-Subscription-Token: ",
        .key_page = "brave.com/search/api",
        .needs_key = true,
        .limit_statuses = { 429 },
        .key_statuses = { 401, 402, 403, 422 },
        .at_limit = TOO_MANY,
        .holder = "web",
        .list = "results",
        .snippet = "description",
        .omits_empty_list = true,
        .has_markup = true,
    },
    {
        .name = "duckduckgo",
        .source = PB__WEB_PAGE__SOURCE__DUCKDUCKGO,
        .title = "DuckDuckGo",
        .terms = "often refuses programs",
        .seen_by = "DuckDuckGo",
        .site = "https://html.duckduckgo.com",
        .path = "/html/",
        .request = SEARCH_BY_FORM,
        .before = "q=",
        .after = "",
        .gets_contact = true,
        .limit_statuses = { 429 },
        .at_limit = TOO_MANY,
        .reply = RESULTS_IN_HTML,
    },
    {
        .name = "searxng",
        .source = PB__WEB_PAGE__SOURCE__SEARXNG,
        .title = "SearXNG",
        .terms = "your own server",
        .seen_by = "the engines that it asks",
        .site = "",
        .path = "/search",
        .before = "format=json&q=",
        .after = "",
        .accept = ACCEPT_JSON,
        .gets_contact = true,
        .limit_statuses = { 429 },
        .at_limit = "SearXNG's limiter blocked the search, as it does all programs. Turn off "
                    "server.limiter, or add this computer to pass_ip in its limiter.toml.",
        .list = "results",
        .snippet = "content",
        .has_markup = true,
    },
};
const size_t search_service_count = COUNT(search_services);

const struct search_service *search_service_chosen(const struct settings *settings)
{
    const char *name = settings_text(settings, "web.search");
    for (size_t i = 0; i < search_service_count; i++)
        if (strcmp(search_services[i].name, name) == 0)
            return &search_services[i];
    abort(); /* the setting takes no other name */
}

const struct search_service *search_service_of(Pb__WebPage__Source source)
{
    for (size_t i = 0; i < search_service_count; i++)
        if (search_services[i].source == source)
            return &search_services[i];
    return NULL;
}

bool search_service_ready(const struct search_service *service, const char *url, bool has_key,
                          struct error *err)
{
    if (service->site[0] == '\0' && url[0] == '\0')
        return fail(err, ERR_SETTINGS,
                    "SearXNG needs its address. Run: airlock config set web.search_url URL");
    if (service->needs_key && !has_key) {
        error_set(err, ERR_SETTINGS, service->no_key, "");
        return false;
    }
    return true;
}
