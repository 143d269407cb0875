"""Turning a publisher's weights into a GGUF file: fetched at a pinned revision, checked, cached."""

import hashlib
import json
import os
import urllib.request
from pathlib import Path

import gguf
import numpy

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "airlock-tests"


def fetch(repository, revision, name, digest):
    path = CACHE / digest
    if not path.exists():
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
        url = f"{hub}/{repository}/resolve/{revision}/{name}"
        part, seen = path.with_suffix(f".{os.getpid()}"), hashlib.sha256()
        with urllib.request.urlopen(url, timeout=60) as source, part.open("wb") as out:
            while block := source.read(1 << 20):
                seen.update(block)
                out.write(block)
        assert seen.hexdigest() == digest, f"{url} is not the pinned file"
        part.rename(path)
    return path


def tensors(path):
    """Each tensor of real numbers in a safetensors file, as float32."""
    whole = numpy.memmap(path, mode="r")
    start = 8 + int.from_bytes(whole[:8].tobytes(), "little")
    for name, entry in json.loads(whole[8:start].tobytes()).items():
        if entry.get("dtype") not in ("BF16", "F32"):
            continue
        begin, end = entry["data_offsets"]
        raw = numpy.asarray(whole[start + begin : start + end])
        if entry["dtype"] == "BF16":
            raw = raw.view("<u2").astype("<u4") << 16
        yield name, raw.view("<f4").reshape(entry["shape"])


def add_tensor(writer, name, weights, kind):
    """`kind`, such as "Q8_0", applies to matrices. Vectors keep their precision."""
    stored = gguf.GGMLQuantizationType[kind if weights.ndim == 2 else "F32"]
    writer.add_tensor(name, gguf.quantize(weights, stored), raw_dtype=stored)


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])


def vocabulary(tokenizer):
    """The tokens in the order of their numbers, and the type of each."""
    numbers = dict(tokenizer["model"]["vocab"])
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    numbers.update(added)
    tokens = sorted(numbers, key=numbers.get)
    return tokens, [gguf.TokenType["CONTROL" if t in added else "NORMAL"] for t in tokens]


def add_byte_pairs(writer, tokenizer, splitter):
    """`splitter` is llama.cpp's name for the rule that first cuts the text into words."""
    tokens, types = vocabulary(tokenizer)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])


def converted(name, architecture, sources, fill):
    """The cached file, which `fill(writer)` makes anew whenever one of `sources` has changed."""
    recipe = b"".join(Path(source).read_bytes() for source in [__file__, *sources])
    path = CACHE / f"{name}-{hashlib.sha256(recipe).hexdigest()[:8]}.gguf"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        part = path.with_suffix(f".{os.getpid()}")
        writer = gguf.GGUFWriter(part, architecture)
        fill(writer)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        part.rename(path)
    return path
