"""The real Ollama, with SmolLM2 135M. One test, so that a parallel run starts one server."""

import urllib.error
from contextlib import closing

import pytest
from support import ollama, smollm2
from support.brokers import Brokers

pytestmark = pytest.mark.timeout(600)  # the first run downloads the model

CONTEXT = 6144  # neither Ollama's default nor the model's own size


@pytest.fixture
def server(tmp_path_factory):
    smollm2.CACHE.mkdir(parents=True, exist_ok=True)
    try:
        model = smollm2.model_file()
        ollama.program()
    except (urllib.error.URLError, TimeoutError, ConnectionError, ollama.UnavailableError) as why:
        pytest.skip(f"Hugging Face or conda-forge cannot be reached: {why}")
    with closing(ollama.Ollama(tmp_path_factory.mktemp("ollama"), CONTEXT)) as started:
        assert started.api("status")["cloud"]["disabled"]
        started.add("tiny", model)
        yield started


def test_a_household_with_ollama(new_home, web_model, server, tmp_path_factory):
    home = new_home
    home.run("init", "--model-url", server.url, "--model", "tiny", "--web-model-url", web_model.url)
    with closing(Brokers(tmp_path_factory.mktemp("brokers"))) as brokers:
        for side in "local", "web":
            assert brokers.model(side, "--list", server.url).answer().info.models == ["tiny:latest"]
        assert server.loaded() == [], "choosing a model does not load it"

        brokers.configure(local_model_url=server.url, local_model="tiny")
        info = brokers.model("local").answer().info
        assert (info.context_tokens, info.without_tools, info.small_model) == (CONTEXT, True, True)

        server.api("generate", model="tiny", options={"num_ctx": 512})  # as another program might
        broker = brokers.model("local")
        assert broker.answer().info.context_tokens == CONTEXT
        refused = broker.complete(tools=[{"name": "look"}])
        assert refused.last.tools_refused and "Ollama's library" in refused.failure.message

        brokers.configure(local_model_url=server.url, local_model="absent")
        assert "ollama pull" in brokers.ready_model().complete().failure.message

    server.unload()
    checks = {check["id"]: check for check in home.json("doctor")["checks"]}
    assert checks["model.local.context"]["detail"] == f"{CONTEXT} tokens"
    assert checks["model.local.context"]["fix"].startswith(
        "Start Ollama with OLLAMA_CONTEXT_LENGTH"
    )
    assert checks["model.local.cloud"]["status"] == "ok"
    assert home.json("ask", "--local", "What is the capital of France?")["reply"].strip()
