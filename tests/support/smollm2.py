"""SmolLM2 as a GGUF file: a real model that is small enough for tests.

Its publisher's weights are fetched at a pinned revision, checked, converted and cached. By hand,
from tests/: python -m support.smollm2 1.7B
"""

import hashlib
import json
import os
import sys
import urllib.request
from pathlib import Path

import gguf
import numpy

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "airlock-tests"
TEMPLATE = Path(__file__).with_suffix(".jinja").read_text()

REVISIONS = {
    "135M": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "1.7B": "31b70e2e869a7173562077fd711b654946d38674",
}
TOKENIZER = "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"
DIGESTS = {
    "135M": {
        "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
        "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
        "tokenizer.json": TOKENIZER,
    },
    "1.7B": {
        "config.json": "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
        "model.safetensors": "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
        "tokenizer.json": TOKENIZER,
    },
}


def _fetch(size, name):
    digest = DIGESTS[size][name]
    path = CACHE / digest
    if not path.exists():
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
        url = f"{hub}/HuggingFaceTB/SmolLM2-{size}-Instruct/resolve/{REVISIONS[size]}/{name}"
        part, seen = path.with_suffix(f".{os.getpid()}"), hashlib.sha256()
        with urllib.request.urlopen(url, timeout=60) as source, part.open("wb") as out:
            while block := source.read(1 << 20):
                seen.update(block)
                out.write(block)
        assert seen.hexdigest() == digest, f"{url} is not the pinned file"
        part.rename(path)
    return path


def _tensors(path):
    """Each tensor of a safetensors file, widened from bfloat16."""
    whole = numpy.memmap(path, mode="r")
    start = 8 + int.from_bytes(whole[:8].tobytes(), "little")
    for name, entry in json.loads(whole[8:start].tobytes()).items():
        if name != "__metadata__":
            begin, end = entry["data_offsets"]
            halves = numpy.asarray(whole[start + begin : start + end]).view("<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


def _interleave(weights, heads):
    """The rotary embedding pairs row i with i + half here, and with i + 1 in llama.cpp."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _add_weights(writer, config, path):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in _tensors(path):
        if heads := rotated.get(name.split(".")[-2]):
            weights = _interleave(weights, heads)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        new_name = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(new_name, gguf.quantize(weights, kind), raw_dtype=kind)


def _add_shape(writer, config):
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer, config, tokenizer):
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType["CONTROL" if t in special else "NORMAL"] for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(TEMPLATE)


def model_file(size="135M"):
    """The GGUF file's path. Raises OSError if the hub is needed and cannot be reached."""
    recipe = hashlib.sha256(Path(__file__).read_bytes() + TEMPLATE.encode()).hexdigest()[:8]
    path = CACHE / f"smollm2-{size}-{recipe}.gguf"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        config = json.loads(_fetch(size, "config.json").read_bytes())
        part = path.with_suffix(f".{os.getpid()}")
        writer = gguf.GGUFWriter(part, "llama")
        _add_shape(writer, config)
        _add_tokenizer(writer, config, json.loads(_fetch(size, "tokenizer.json").read_bytes()))
        _add_weights(writer, config, _fetch(size, "model.safetensors"))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        part.rename(path)
    return path


if __name__ == "__main__":
    print(model_file(*sys.argv[1:]))
