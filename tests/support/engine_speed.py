"""Tokens a second of a llama-server in Airlock's cell, against Ollama on the same file.

The supervisor starts ours, with the product's own arguments and walls. Both are then given the same
raw prompt, and each figure is by the server's own clock. By hand, from tests/:
python -m support.engine_speed SERVER MODEL
"""

import http.client
import json
import os
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from support.conversion import CACHE
from support.home import Home, wait_for

OLLAMA = "ollama=0.24=cpu*"
CONTEXT = 8192  # the built-in model's, so that both set the same memory aside
LINE = "Shelf {} holds the blue box and a tin of old keys.\n"


def _post(connection, path, request):
    with closing(connection):
        connection.request("POST", path, json.dumps(request), {"Content-Type": "application/json"})
        response = connection.getresponse()
        body = response.read()
    assert response.status == 200, body
    return json.loads(body)


def _ollama_program():
    prefix = CACHE / "ollama"
    if not (prefix / "bin/ollama").exists():
        installer = shutil.which("micromamba") or shutil.which("conda")
        if installer is None:
            raise OSError("Ollama comes from conda-forge: install micromamba")
        channel = ["--channel", "conda-forge", "--override-channels"]
        command = [installer, "create", "--yes", "--quiet", "--prefix", prefix, *channel, OLLAMA]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return prefix / "bin/ollama"


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def _ollama(model_file, folder):
    program = _ollama_program()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = {"HOME": str(folder), "PATH": os.defpath, "OLLAMA_NO_CLOUD": "1"}
    env |= {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_KEEP_ALIVE": "1h"}
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    def run(prompt, tokens):
        options = {"num_predict": tokens, "num_ctx": CONTEXT, "temperature": 0}
        request = {"model": "bench", "prompt": prompt, "raw": True, "stream": False}
        connection = http.client.HTTPConnection("127.0.0.1", port)
        took = _post(connection, "/api/generate", {**request, "options": options})
        return (
            took["prompt_eval_count"] / took["prompt_eval_duration"] * 1e9,
            took["eval_count"] / took["eval_duration"] * 1e9,
        )

    with subprocess.Popen([program, "serve"], **quiet) as server:
        try:
            wait_for(lambda: _listens(port), "Ollama")
            recipe = folder / "Modelfile"
            recipe.write_text(f"FROM {model_file}\n")
            subprocess.run([program, "create", "bench", "-f", recipe], check=True, **quiet)
            yield run
        finally:
            server.terminate()


@contextmanager
def _ours(server, model_file, folder):
    home = Home(folder)
    address = home.state / "run/model-local/llama.sock"

    def connect():
        connection = http.client.HTTPConnection("localhost")
        connection.sock = socket.socket(socket.AF_UNIX)
        connection.sock.connect(str(address))
        return connection

    def is_loaded():
        with suppress(ConnectionError), closing(connect()) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200

    def run(prompt, tokens):
        request = {"prompt": prompt, "n_predict": tokens, "temperature": 0}
        took = _post(connect(), "/completion", request)["timings"]
        return took["prompt_per_second"], took["predicted_per_second"]

    try:
        home.set("model.server", server)
        home.run("init", "--model-file", model_file)
        # A turn is what starts the server. It is stopped at once, since a model may ramble.
        with home.start("ask", "--local", "Hello") as turn:
            wait_for(address.exists, "our server")
            turn.send_signal(signal.SIGINT)
        wait_for(is_loaded, "our model")
        yield run
    finally:
        home.close()


def _prompt(number, lines):
    """Each starts differently, so that neither server has it in its cache."""
    shelves = "".join(LINE.format(chr(ord("A") + n % 26)) for n in range(lines))
    return f"{number}. {shelves}The same list again:\nShelf A holds"


def compare(server, model_file, rounds=3, lines=64, tokens=60):
    """Gives {"ours": {"reading": R, "writing": W}, "ollama": {...}}, in tokens a second.

    Each figure is the median of the rounds, in which the two take turns. By default a round is a
    typical answer: it reads about 900 tokens and writes 60. The machine must be otherwise idle:
    beside any other work Ollama slows to a crawl, which would flatter ours.
    """
    server, model_file = Path(server).absolute(), Path(model_file).absolute()
    with (
        tempfile.TemporaryDirectory() as folder,
        _ours(server, model_file, Path(folder)) as ours,
        _ollama(model_file, Path(folder)) as ollama,
    ):
        runners = {"ours": ours, "ollama": ollama}
        speeds = {name: [] for name in runners}
        for run in runners.values():
            run("Warm up, warm up,", 4)
        for number in range(rounds):
            for name in sorted(runners, reverse=number % 2 == 1):
                speeds[name].append(runners[name](_prompt(number, lines), tokens))
    return {
        name: {
            "reading": statistics.median(reading for reading, _ in found),
            "writing": statistics.median(writing for _, writing in found),
        }
        for name, found in speeds.items()
    }


if __name__ == "__main__":
    print(json.dumps(compare(*sys.argv[1:3], *map(int, sys.argv[3:])), indent=2))
