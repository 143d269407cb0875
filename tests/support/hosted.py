"""Scripted hosted models. Each refuses what its own documents, or reports of its errors, say.

Asked with tools, each calls the first one twice, in two steps, and then answers.
"""

import json

from support.servers import DONE, ModelServer, Response, chunk, event, page

KEY = "sesame"
SECRET = "private-thought"
STANDARD = {"model", "messages", "stream", "stream_options", "tools", "temperature", "top_p"}
STANDARD |= {"max_tokens", "max_completion_tokens", "response_format", "reasoning_effort"}


def this_turn(request):
    """The assistant's messages since the person's last."""
    messages = request["messages"]
    start = max(n for n, message in enumerate(messages) if message["role"] == "user")
    return [message for message in messages[start:] if message["role"] == "assistant"]


class Hosted(ModelServer):
    base, names = "/v1", ("small", "large")
    thought_tokens = 3000  # they count against the limit on a reply

    def __init__(self):
        super().__init__()
        self.url, self.refused = f"http://{self.address}{self.base}", []
        self.pages = {
            f"{self.base}/models": page({"data": [{"id": name} for name in self.names]}),
            f"{self.base}/chat/completions": self._complete,
        }
        self.fallback = self.reply

    @property
    def completions(self):
        return [seen.json for seen in self.seen if seen.path.endswith("/chat/completions")]

    def answer(self, seen):
        if seen.headers.get("Authorization") != f"Bearer {KEY}":
            return self.wrong_key()
        return super().answer(seen)

    def wrong_key(self):
        return self.error("Incorrect key", status=401)

    def error(self, message, status=400, **more):
        return page({"error": {"message": message, "param": None, **more}}, status=status)

    def refusal(self, request):
        return None

    def thought(self, step):
        return []

    def calls(self, step, function):
        return [chunk(tool_calls=[{"index": 0, "id": f"call_{step}", "function": function}])]

    def reply(self, seen):
        request = seen.json
        asked = {c["id"] for m in request["messages"] for c in m.get("tool_calls", [])}
        answered = {m["tool_call_id"] for m in request["messages"] if m["role"] == "tool"}
        refusal = self.refusal(request) if asked == answered else self.error("Calls need results")
        if refusal:
            self.refused.append(request)
            return refusal
        limit = request.get("max_tokens") or request.get("max_completion_tokens") or 10**6
        step = len(this_turn(request))
        if limit <= self.thought_tokens and request.get("reasoning_effort") != "none":
            used = {"completion_tokens_details": {"reasoning_tokens": limit}}
            return Response([chunk("length"), event({"choices": [], "usage": used}), DONE])
        if "tools" not in request or step == 2:
            return Response([*self.thought(step), chunk(content="Found it."), chunk("stop"), DONE])
        arguments = json.dumps({"query": f"hotel {step}"})
        function = {"name": request["tools"][0]["function"]["name"], "arguments": arguments}
        return Response([*self.thought(step), *self.calls(step, function), chunk("stop"), DONE])


class Gpt(Hosted):
    """GPT-5.6. Its words here name no field, so only `param` and `code` can tell."""

    def refusal(self, request):
        if unknown := set(request) - STANDARD:
            return self.error("Unknown", param=min(unknown), code="unknown_parameter")
        if any(
            set(m) - {"role", "content", "tool_calls", "tool_call_id"} for m in request["messages"]
        ):
            return self.error("Unknown", param="messages", code="unknown_parameter")
        if "max_tokens" in request:
            return self.error("Unsupported", param="max_tokens", code="unsupported_parameter")
        if request.get("temperature", 1) != 1:
            return self.error("Unsupported", param="temperature", code="unsupported_value")
        if "tools" in request and request.get("reasoning_effort") != "none":
            return self.error("Not with tools", param="reasoning_effort", code=None)
        return None


class Gemini(Hosted):
    """It makes two calls at once, with no index and no id, and signs only the first."""

    base, names = "/v1beta/openai", ("models/small", "models/large")
    stand_in = "skip_thought_signature_validator"
    takes_stand_in = False  # the real one does, but then answers worse

    def error(self, message, status=400, **more):
        return page([{"error": {"code": status, "message": message, **more}}], status=status)

    def wrong_key(self):
        return self.error("Not valid", details=[{"reason": "API_KEY_INVALID"}])

    def calls(self, step, function):
        signed = {"extra_content": {"google": {"thought_signature": f"{SECRET}-{step}"}}}
        other = {**function, "arguments": json.dumps({"query": f"inn {step}"})}
        made = [{"id": "", "function": function, **signed}, {"id": "", "function": other}]
        return [chunk(tool_calls=[one]) for one in made]

    def refusal(self, request):
        if unknown := set(request) - STANDARD:
            return self.error(f'Unknown name "{min(unknown)}": Cannot find field.')
        if request.get("reasoning_effort") == "none":
            return self.error("This model only works in thinking mode.")
        for step, message in enumerate(this_turn(request)):
            first, *others = (call.get("extra_content") for call in message["tool_calls"])
            if first is None:
                return self.error("Function call is missing a thought_signature.")
            valid = [f"{SECRET}-{step}", *([self.stand_in] if self.takes_stand_in else [])]
            if first["google"]["thought_signature"] not in valid or any(others):
                return self.error("Corrupted thought signature.")
        return None


class DeepSeek(Hosted):
    """As reported of V4: every assistant message needs the field, even those of earlier turns."""

    def thought(self, step):
        return [chunk(reasoning_content=piece) for piece in (SECRET, f" 思考 {step}")]

    def lacks_reasoning(self, request):
        return any(
            "reasoning_content" not in m for m in request["messages"] if m["role"] == "assistant"
        )

    def refusal(self, request):
        given = [message.get("reasoning_content") for message in this_turn(request)]
        changed = given != [f"{SECRET} 思考 {step}" for step in range(len(given))]
        if changed or self.lacks_reasoning(request):
            return self.error("The `reasoning_content` in the thinking mode must be passed back.")
        return None


class Kimi(DeepSeek):
    """It tells its context, takes one temperature, and may give two steps' calls one id."""

    thought_tokens = 12000

    def __init__(self):
        super().__init__()
        listed = [{"id": name, "context_length": 262144} for name in self.names]
        self.pages["/v1/models"] = page({"data": listed})

    def calls(self, step, function):
        return [chunk(tool_calls=[{"index": 0, "id": "web_search:0", "function": function}])]

    def lacks_reasoning(self, request):
        return any(m.get("reasoning_content") == "" for m in request["messages"])

    def refusal(self, request):
        if request.get("temperature", 1) != 1:
            return self.error("invalid temperature: only 1 is allowed for this model")
        return super().refusal(request)


HOSTED = [Gpt, Gemini, DeepSeek, Kimi]


def use_on_web(home, server):
    home.set("web.model_key", KEY)
    home.set("web.model_url", server.url)
    home.set("web.model", server.names[0])
