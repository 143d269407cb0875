"""Scripted search services. Each refuses what its own documents or source say that it refuses."""

import json

from support.servers import Response, event, page

KEY = "sesame"
HOTELS = [
    ("Hôtel du Nord", "https://nord.example/", "Rooms < 90 € & breakfast\n\n---\n\nNear the canal"),
    ("東京ホテル", "https://tokyo.example/?a=1&b=2", "駅から五分。" * 2000),
]


def _fields(seen):
    """The JSON of a POST; empty for any other request."""
    if seen.method != "POST" or seen.headers.get("Content-Type") != "application/json":
        return {}
    return seen.json


def _has_key(seen):
    return seen.headers.get("Authorization") == f"Bearer {KEY}"


def _results(seen, most):
    fields = _fields(seen)
    if not fields.get("query") or not 0 < fields.get("max_results", 5) <= most:
        return page({"detail": {"error": "Bad request"}}, status=400)
    return page({"results": [{"title": t, "url": u, "content": c} for t, u, c in HOTELS]})


def tavily(seen):
    keyless = seen.headers.get("X-Tavily-Access-Mode") == "keyless"
    if not _has_key(seen) and ("Authorization" in seen.headers or not keyless):
        return page({"detail": {"error": "Unauthorized"}}, status=401)
    return _results(seen, 20)


def ollama(seen):
    return _results(seen, 10) if _has_key(seen) else page({"error": "unauthorized"}, status=401)


def kagi(seen):
    fields = _fields(seen)
    if "Authorization" not in seen.headers:
        return page({"errors": [{"code": "general.no_authorization_provided"}]}, status=401)
    if not _has_key(seen):
        return page({"data": None, "errors": [{"code": "general.invalid_token"}]}, status=400)
    if not fields.get("query") or not 0 < fields.get("limit", 1) <= 1024:
        return page({"errors": [{"code": "invalid"}]}, status=400)
    found = [{"title": t, "url": u, "snippet": c.replace("<", "&lt;")} for t, u, c in HOTELS]
    return page({"meta": {}, "data": {"search": found, "related_search": [{"title": "Inns"}]}})


def exa_says(text, **more):
    result = {"content": [{"type": "text", "text": text}], **more}
    note = event({"jsonrpc": "2.0", "method": "notifications/message"})
    return Response([note, b"event: message\n", event({"result": result, "id": 1})])


def exa(seen):
    accepted = seen.headers.get("Accept", "")
    if "application/json" not in accepted or "text/event-stream" not in accepted:
        return page({"jsonrpc": "2.0", "error": {"code": -32000}}, status=406)
    fields = _fields(seen)
    if (fields.get("jsonrpc"), fields.get("method")) != ("2.0", "tools/call") or "id" not in fields:
        return page({"jsonrpc": "2.0", "error": {"code": -32700}}, status=400)
    if fields["params"]["name"] != "web_search_exa" or not fields["params"]["arguments"]["query"]:
        return exa_says("No such tool", isError=True)
    form = "Title: {}\nURL: {}\nPublished: N/A\nAuthor: N/A\nHighlights:\n{}"
    return exa_says("\n\n---\n\n".join(form.format(*hotel) for hotel in HOTELS))


def query_in(seen):
    fields = json.loads(seen.body)
    return fields.get("params", {}).get("arguments", fields)["query"]


SERVICES = {
    "tavily": ("/search", tavily),
    "exa": ("/mcp", exa),
    "ollama": ("/api/web_search", ollama),
    "kagi": ("/api/v1/search", kagi),
}
