"""A mirror of Hugging Face and GitHub on loopback, and a list of downloads that points at it."""

import configparser
import hashlib
import io
import tarfile

from support.servers import page

RELEASE = "/ggml-org/llama.cpp/releases/download/b1/llama-b1-bin-ubuntu-x64.tar.gz"

# Stands in for llama-server. Like the real one, it needs the libraries beside it, by their links.
SERVER = b"""#!/usr/bin/python3
import http.server, json, os, socketserver, sys

open(os.path.join(os.path.dirname(sys.argv[0]), "libllama.so"))
if "--version" in sys.argv:
    sys.exit()
weights = open("/model.gguf").read()
if "damaged" in weights:
    sys.exit("error loading model: " + weights)

class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        delta = {"content": "I am " + weights}
        body = "data: " + json.dumps({"choices": [{"delta": delta, "finish_reason": "stop"}]})
        if "input" in asked:
            vectors = [{"index": n, "embedding": [1, 0]} for n in range(len(asked["input"]))]
            body = json.dumps({"data": vectors})
        self.wfile.write(f"HTTP/1.0 200 OK\\r\\n\\r\\n{body}\\n\\n".encode())
    do_GET = do_POST
    def log_message(self, *_):
        pass

socketserver.UnixStreamServer(sys.argv[sys.argv.index("--host") + 1], Handler).serve_forever()
"""

# Stands in for micromamba, and installs the same server.
INSTALLER = (
    b'#!/bin/sh\nmkdir -p "$5/bin" && cd "$5/bin" && touch libllama.so\n'
    b"cat > llama-server <<'END'\n" + SERVER + b"END\nchmod +x llama-server\n"
)


def pinned(use, url, content, **more):
    digest = hashlib.sha256(content).hexdigest()
    return {"use": use, "url": url, "size": len(content), "sha256": digest, **more}


def member(name, content=b"", **fields):
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode = len(content), 0o755
    for key, value in fields.items():
        setattr(entry, key, value)
    return entry, io.BytesIO(content)


def link(name, target):
    return member(name, type=tarfile.SYMTYPE, linkname=target)


def release(*more, server=SERVER):
    """An archive with the layout that llama.cpp's release workflow gives."""
    members = [
        member("llama-b1/", type=tarfile.DIRTYPE),
        link("llama-b1/libllama.so", "libllama.so.0"),
        link("llama-b1/libllama.so.0", "libllama.so.0.0.1"),
        member("llama-b1/libllama.so.0.0.1", b"library"),
        member("llama-b1/libggml-cpu-haswell.so", b"library"),
        member("llama-b1/LICENSE", b"MIT", mode=0o644),
        member("llama-b1/llama-server", server),
        *more,
    ]
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for entry, content in members:
            archive.addfile(entry, content)
    return packed.getvalue()


class Mirror:
    """Starts with an engine, two models, an embedder and a stand-in for conda-forge."""

    def __init__(self, home, site):
        self.home, self.site = home, site
        self.catalogue = configparser.ConfigParser()
        home.env.update(HF_ENDPOINT=site.url, AIRLOCK_GITHUB_MIRROR=site.url)
        self.catalogue["llama.cpp"] = {"use": "server", "package": "llama.cpp=1", "size": 5_000_000}
        self.offer("micromamba", "installer", "https://github.com/micromamba", INSTALLER)
        self.offer_engine(release())
        self.offer("Large", "model", "/large.gguf", b"GGUF large")
        self.offer("Small", "model", "/small.gguf", b"GGUF small")
        self.offer("Meaning", "embedder", "/embedder.gguf", b"GGUF embedder")

    def offer(self, name, use, url, content, **more):
        self.site.pages[url.removeprefix("https://github.com")] = page(content)
        self.catalogue[name] = pinned(use, url, content, **more)
        text = io.StringIO()
        self.catalogue.write(text)
        self.home.replace("share/airlock/downloads.ini", text.getvalue())

    def offer_engine(self, archive):
        self.offer("Fast", "engine", "https://github.com" + RELEASE, archive)

    def refuse(self, path):
        """Gives a function that ends the refusal."""
        before = self.site.pages[path]
        self.site.pages[path] = page("No", status=403)
        return lambda: self.site.pages.update({path: before})

    def asked_for(self):
        return [seen.path for seen in self.site.seen]
