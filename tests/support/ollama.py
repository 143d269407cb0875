"""The real Ollama: conda-forge's CPU build, on loopback, with its own home and no cloud."""

import fcntl
import json
import os
import shutil
import signal
import socket
import subprocess
import urllib.request
from contextlib import suppress

from support.conversion import CACHE
from support.home import wait_for

VERSION = "0.24.0"
PREFIX = CACHE / f"ollama-{VERSION}"
# Ollama does not run a GGUF file's own template. This one has no place for tools.
TEMPLATE = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    "<|im_start|>assistant\n"
)


class UnavailableError(Exception):
    pass


def program():
    """Installs it once. Raises UnavailableError if conda-forge cannot be had."""
    with (CACHE / "ollama.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (PREFIX / "complete").exists():
            _install()
    return PREFIX / "bin/ollama"


def _install():
    installer = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if installer is None:
        raise UnavailableError("there is no micromamba, mamba or conda")
    shutil.rmtree(PREFIX, ignore_errors=True)
    command = [installer, "create", "--yes", "--quiet", "--prefix", PREFIX, "--override-channels"]
    command += ["--channel", "conda-forge", f"ollama={VERSION}=cpu*"]
    packages = CACHE / "ollama-packages"
    ours = {"MAMBA_ROOT_PREFIX": str(packages), "CONDA_PKGS_DIRS": str(packages / "pkgs")}
    ours |= dict.fromkeys(["CONDA_REGISTER_ENVS", "MAMBA_REGISTER_ENVS"], "false")
    done = subprocess.run(command, env=os.environ | ours, capture_output=True, text=True)
    said = done.stdout + done.stderr
    if done.returncode != 0:
        assert "download" in said.lower() or "CondaHTTPError" in said, said
        raise UnavailableError(said[-300:])
    (PREFIX / "complete").touch()


class Ollama:
    def __init__(self, folder, context):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.address = f"127.0.0.1:{spare.getsockname()[1]}"
        self.url, self.folder = f"http://{self.address}/v1", folder
        self.env = {
            "HOME": str(folder),
            "OLLAMA_HOST": self.address,
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": str(context),
        }
        log = folder / "ollama.log"
        with log.open("w") as out:
            self.process = subprocess.Popen(
                [program(), "serve"], env=self.env, stdout=out, stderr=out, start_new_session=True
            )
        # Nothing is sent to the port until it is known to be this server's.
        wait_for(lambda: "Listening on" in log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, log.read_text()

    def api(self, path, **fields):
        body = json.dumps(fields).encode() if fields else None
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{self.address}/api/{path}", body, timeout=120) as reply:
            return json.load(reply)

    def add(self, name, file):
        """Each answer of the model is one sentence, made on one processor."""
        lines = [f"FROM {file}", f'TEMPLATE """{TEMPLATE}"""', "PARAMETER num_thread 1"]
        lines += [f'PARAMETER stop "{stop}"' for stop in (".", "<|im_end|>")]
        lines += ["PARAMETER temperature 0"]
        (self.folder / "Modelfile").write_text("\n".join(lines) + "\n")
        command = [program(), "create", name, "-f", self.folder / "Modelfile"]
        subprocess.run(command, env=self.env, check=True, capture_output=True)

    def loaded(self):
        return [model["name"] for model in self.api("ps")["models"]]

    def unload(self):
        """As five idle minutes would."""
        for name in self.loaded():
            self.api("generate", model=name, keep_alive=0)
        wait_for(lambda: not self.loaded(), "the model to be unloaded")

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)  # its own group, which has its runners
        self.process.wait()
