"""Which server each side may use, and what the broker learns from it."""

import socket
import threading
from contextlib import closing
from pathlib import Path

import pytest
from support.servers import ModelServer, Response, call, page, say
from support.wire import pb

PLAIN = page({"data": [{"id": "test", "meta": {"n_ctx_train": 131072}}]})
TAGS = page({"models": [{"name": "test:latest"}, {"name": "far:latest", "remote_host": "x"}]})
LOADED = [{"config": {"context_length": 6000}}]
CONTEXTS = {
    "vLLM": (5000, {"/v1/models": page({"data": [{"id": "test", "max_model_len": 5000}]})}),
    "OpenRouter": (
        7000,
        {"/v1/models": page({"data": [{"id": "a"}, {"id": "test", "context_length": 7000}]})},
    ),
    "llama-server": (2048, {"/props": page({"default_generation_settings": {"n_ctx": 2048}})}),
    "LM Studio": (
        6000,
        {"/api/v1/models": page({"models": [{"key": "test", "loaded_instances": LOADED}]})},
    ),
    "Ollama, loaded": (
        32768,
        {
            "/api/tags": TAGS,
            "/api/ps": page({"models": [{"name": "test:latest", "context_length": 32768}]}),
        },
    ),
    "Ollama, too old to say": (4096, {"/api/tags": TAGS}),
    "not stated": (8192, {}),
    "no listing": (8192, {"/v1/models": page("", status=404)}),
    "junk": (
        8192,
        {
            "/v1/models": page({"data": [7, {"id": "test", "max_model_len": -1}]}),
            "/api/tags": page(b"\xff{"),
            "/props": page([]),
            "/api/v1/models": page("", status=500),
        },
    ),
}


@pytest.mark.parametrize("case", CONTEXTS)
def test_context_size(brokers, server, case):
    tokens, pages = CONTEXTS[case]
    server.pages |= {"/v1/models": PLAIN, **pages}
    broker = brokers.model("local")
    assert broker.answer().info == pb.ModelInfo(context_tokens=tokens)
    assert {seen.path for seen in server.seen if seen.method != "GET"} <= {
        "/api/show",
        "/api/generate",
    }
    assert broker.complete().text == "Done."
    assert ("temperature" in server.completions[0]) == case.startswith("Ollama")


def llama_server(parameters, **caps):
    listed = {"id": "/model.gguf", "owned_by": "llamacpp", "meta": {"n_params": parameters}}
    return {"/v1/models": page({"data": [listed]}), "/props": page({"chat_template_caps": caps})}


def ollama(parameters, *capabilities):
    about = {"model_info": {"general.parameter_count": parameters}, "capabilities": capabilities}
    return {"/api/tags": TAGS, "/api/show": page(about)}


LARGE, SMALL = 3 * 10**9, 17 * 10**8
WITHOUT_TOOLS = {
    "llama-server": (False, llama_server(LARGE, supports_tools=True, supports_tool_calls=True)),
    "llama-server, old": (False, llama_server(LARGE)),
    "llama-server, small": (True, llama_server(SMALL, supports_tools=True)),
    "llama-server, no tools": (True, llama_server(LARGE, supports_tools=False)),
    "llama-server, no calls": (True, llama_server(LARGE, supports_tool_calls=False)),
    "Ollama": (False, ollama(LARGE, "completion", "tools", "vision")),
    "Ollama, old": (False, ollama(None)),
    "Ollama, small": (True, ollama(SMALL, "completion", "tools")),
    "Ollama, no tools": (True, ollama(LARGE, "completion", 7)),
    "junk": (False, llama_server("many", supports_tools="no")),
    "not stated": (False, {}),
}


@pytest.mark.parametrize("case", WITHOUT_TOOLS)
def test_whether_a_model_does_without_tools(brokers, server, case):
    by_the_facts, pages = WITHOUT_TOOLS[case]
    server.pages |= pages
    usual = {"local_model_url": server.url, "local_model": "test", "model_context": 4096}
    for setting, without in {"auto": by_the_facts, "on": False, "off": True}.items():
        brokers.configure(**usual, model_tools=setting)
        assert brokers.model("local").answer().info.without_tools == without, setting


def test_a_refusal_of_tools_is_told_apart_and_keeps_its_code(brokers, server):
    broker = brokers.ready_model()
    for status, words, tools, told in [
        (400, "registry.ollama.ai/library/gemma:2b does not support tools", 1, True),
        (500, "tools param requires --jinja flag", 1, True),
        (400, '"auto" tool choice requires --enable-auto-tool-choice', 1, True),
        (404, "No endpoints found that support tool use", 1, True),
        (422, "Unbekanntes Feld: tools", 1, True),
        (400, "does not support tools", 0, False),
        (500, "out of memory", 1, False),
    ]:
        # A server that has no tools refuses the short trial with them too.
        server.script = [page({"error": {"message": words}}, status=status)] * (2 if told else 1)
        answer = broker.complete(tools=[{"name": "look"}] * tools)
        assert (answer.failure.code, answer.last.tools_refused) == ("model", told), words


def test_the_setting_overrides_the_size_and_a_lone_model_needs_no_name(brokers, server):
    brokers.configure(local_model_url=server.url + "/", model_context=1234)
    broker = brokers.model("local")
    assert broker.answer().info.context_tokens == 1234
    broker.complete()
    assert server.completions[0]["model"] == "test"


def test_the_local_side_refuses_cloud_models(brokers, server):
    server.pages["/api/tags"] = TAGS
    for name in "a:cloud", "a:1b-CLOUD", "a: cloud", "far", "FAR:latest", "library/far":
        assert brokers.model("local", "--check", server.url, name).answer().failure.code == "policy"
    for name in "a:cloud", "far":
        brokers.configure(local_model_url=server.url, local_model=name)
        assert brokers.model("local").answer().failure.code == "policy"
    assert brokers.model("local", "--check", server.url, "my-cloud").answer().info.models
    brokers.configure(web_model_url=server.url, web_model="far")
    assert brokers.ready_model("web").complete().text == "Done."


@pytest.mark.parametrize(("version", "name"), [("0.17.5", "test"), ("0.17.10", "test:local")])
def test_ollama_is_told_to_stay_local_if_it_can_be(brokers, server, version, name):
    server.pages |= {"/api/tags": TAGS, "/api/version": page({"version": version})}
    brokers.ready_model().complete()
    assert server.completions[0]["model"] == name


def test_ollama_loads_no_model_before_the_cloud_check(brokers, server):
    facts = {"general.architecture": "big", "big.context_length": 262144}
    server.pages |= {
        "/v1/models": PLAIN,
        "/api/tags": TAGS,
        "/api/show": page({"model_info": facts}),
    }
    brokers.configure(local_model_url=server.url, local_model="far")
    assert brokers.model("local").answer().failure.code == "policy"
    brokers.configure(web_model_url=server.url, web_model="far")
    assert brokers.model("web").answer().info.context_tokens == 262144
    assert "/api/generate" not in server.received()
    server.pages["/api/version"] = page({"version": "0.24.0"})
    server.pages["/api/generate"] = Response([threading.Event()])
    brokers.configure(local_model_url=server.url, local_model="test", model_wait_seconds=1)
    answer = brokers.model("local").answer()
    assert (answer.progress, answer.failure.code) == (["MODEL_LOADING"], "model_loading")
    assert server.seen[-1].json == {"model": "test:local"}


@pytest.mark.parametrize(
    ("parameters", "sent"),
    [
        ('stop  "top_p 3"\ntemperature    0.6\ntop_p    0.95', (0.6, 0.95)),
        ("top_p nan", (0.7, 0.9)),
    ],
)
def test_an_ollama_model_keeps_its_own_sampling(brokers, server, parameters, sent):
    server.pages |= {"/api/tags": TAGS, "/api/show": page({"parameters": parameters})}
    brokers.ready_model().complete()
    assert (server.completions[0]["temperature"], server.completions[0]["top_p"]) == sent


KINDS = {
    "Ollama": {"/api/tags": TAGS},
    "llama-server": llama_server(LARGE),
    "vLLM": CONTEXTS["vLLM"][1],
    "LM Studio": CONTEXTS["LM Studio"][1],
}


@pytest.mark.parametrize("kind", KINDS)
def test_advice_names_the_server_in_use_and_no_other(brokers, server, kind):
    server.pages |= {"/v1/models": PLAIN, **KINDS[kind]}
    server.fallback = page("", status=413)
    advice = brokers.ready_model().complete().failure.message
    assert [name for name in KINDS if name in advice] == [kind]


def test_check(brokers, server):
    for url in server.url[:-3], server.address + "/v1", "ftp://a/v1", "http://a:b@localhost/v1":
        assert brokers.model("web", "--check", url, "test").answer().failure.code == "usage"
    server.close()
    for url in server.url, "":
        assert brokers.model("local", "--check", url, "test").answer().info == pb.ModelInfo()


def test_one_server_for_both_sides_is_refused(brokers, server, bystander):
    def same(url):
        return brokers.model("web", "--same", server.url, url).answer().last.HasField("failure")

    for host in "localhost", "[::1]", "2130706433", "0.0.0.0":
        assert same(f"http://{host}:{server.server_port}/other/v1")
    assert not same(bystander.url)
    assert not same("")
    alias = server.url.replace("127.0.0.1", "localhost")
    brokers.configure(local_model_url=server.url, web_model_url=alias)
    for side in "web", "local":
        assert brokers.model(side).answer().failure.code == "policy"
    assert server.seen == []


def test_a_shared_server_gets_the_cache_defences(brokers, server):
    brokers.configure(local_model_url=server.url, local_model_key="sesame", model_shared="on")
    for side in "web", "local", "web":
        brokers.ready_model(side).complete(("SYSTEM", "Same"), ("USER", "Same"))
    web, local, web_again = server.completions
    assert web == web_again
    assert web["cache_prompt"] is local["cache_prompt"] is False
    assert web["cache_salt"] != local["cache_salt"]
    assert web["messages"][0]["content"][:20] != local["messages"][0]["content"][:20]
    assert web["cache_salt"] not in web["messages"][0]["content"]
    assert {seen.headers["Authorization"] for seen in server.seen} == {"Bearer sesame"}


def test_a_key_goes_to_its_own_server_and_not_back_to_the_agent(brokers, server, bystander):
    brokers.configure(
        local_model_url=server.url,
        local_model="name",
        local_model_key="sesame\n",
        web_model_url=bystander.url,
        model_shared="on",
    )
    brokers.ready_model("web").complete()
    assert bystander.completions[0]["model"] == "name"
    assert "sesame" not in bystander.received()
    server.script = [page("Bad header: Bearer sesame", status=400)]
    assert "sesame" not in str(brokers.ready_model().complete().failure)
    assert server.seen[-1].headers["Authorization"] == "Bearer sesame"
    brokers.configure(local_model_url=server.url, local_model_key="a\r\nX-Other: b")
    assert brokers.model("local").answer().failure.code == "settings"


def test_no_proxy_and_no_redirect(brokers, server, bystander):
    brokers.environment |= dict.fromkeys(["http_proxy", "ALL_PROXY"], bystander.address)
    server.pages["/api/tags"] = moved = page("", status=307, Location=bystander.url)
    server.script = [moved]
    assert "does not follow" in brokers.ready_model().complete().failure.message
    assert bystander.seen == []


def filters_on(process):
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("Seccomp_filters:")[2].split()[0])


def test_both_brokers_are_confined(brokers, server):
    web = brokers.web()
    assert web.search("").failure.code == "web"
    for broker in brokers.ready_model(), web:
        assert filters_on(broker.process.pid) == filters_on("self") + 2


def test_trying_a_model_for_set_up(brokers, server):
    server.pages |= {
        "/v1/models": page({"data": [{"id": "test:latest"}, {"id": "far:latest"}]}),
        "/api/tags": TAGS,
        "/api/status": page({"cloud": {"disabled": False}}),
    }
    server.script = [
        call("get_time"),
        say("Noon"),
        *[page("does not support tools", status=400)] * 2,
    ]
    found = pb.ModelInfo(
        context_tokens=4096,
        context_guessed=True,
        models=["test:latest"],
        cloud="CLOUD_ON",
        server="OLLAMA",
    )
    for tools_work in True, False, False:
        found.tools_work = tools_work
        assert brokers.model("local", "--test").receive().info == found
    server.fallback = page("", status=404)
    assert brokers.model("local", "--test").receive().failure.detail == "On offer: test:latest"


def test_a_probe_that_hangs_is_given_up(brokers, server):
    server.pages["/v1/models"] = Response([threading.Event()])
    brokers.configure(web_model_url=server.url)
    assert brokers.ready_model("web").complete().text == "Done."


@pytest.fixture
def built_in(brokers, monkeypatch):
    """A server on the socket `elsewhere`, in the folder where the web side's model belongs."""
    brokers.configure(model_file="/model.gguf", model_wait_seconds=30)
    folder = brokers.home / "state/run/model-web"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)

    class OnSocket(ModelServer):
        address_family, server_port = socket.AF_UNIX, 0

        def server_bind(self):
            self.socket.bind("elsewhere")

        def finish_request(self, request, client):
            handler = self.RequestHandlerClass
            type("Handler", (handler,), {"disable_nagle_algorithm": False})(request, client, self)

    with closing(OnSocket()) as server:
        yield server


def test_the_built_in_model_is_waited_for(brokers, built_in):
    listings = [page("Loading model", status=503), built_in.pages["/v1/models"]]
    built_in.pages["/v1/models"] = lambda _: listings.pop(0)
    broker = brokers.model("web")
    assert broker.receive().progress == pb.Progress(state="MODEL_LOADING")
    Path("elsewhere").rename("llama.sock")
    assert broker.answer().info.context_tokens == 32768
    assert broker.complete().text == "Done."
    assert listings == []


def test_a_link_in_place_of_the_built_in_socket_is_not_followed(brokers, built_in):
    brokers.configure(model_file="/model.gguf", model_wait_seconds=1)
    Path("llama.sock").symlink_to("elsewhere")
    assert brokers.model("web").answer().failure.code == "model_down"
    assert built_in.seen == []


def test_no_model_and_broken_settings(brokers):
    assert "airlock init" in brokers.model("local").answer().failure.message
    brokers.write("config/airlock.conf", "[local]\noops\n")
    assert "line 2" in brokers.model("local").answer().failure.detail
    assert "line 2" in brokers.web().search("").failure.detail
