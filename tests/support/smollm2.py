"""SmolLM2 as a GGUF file: a real model that is small enough for tests.

By hand, from tests/: python -m support.smollm2 1.7B Q4_0
"""

import json
import sys
from pathlib import Path

import gguf

from support import conversion

CACHE = conversion.CACHE
TEMPLATE = Path(__file__).with_suffix(".jinja")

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
    repository = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    return conversion.fetch(repository, REVISIONS[size], name, DIGESTS[size][name])


def _interleave(weights, heads):
    """The rotary embedding pairs row i with i + half here, and with i + 1 in llama.cpp."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _add_weights(writer, config, path, kind):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in conversion.tensors(path):
        if heads := rotated.get(name.split(".")[-2]):
            weights = _interleave(weights, heads)
        new_name = names.get_name(name, try_suffixes=[".weight"])
        # The token table also chooses each word that is written, so it suffers most from rounding.
        is_table = new_name == "token_embd.weight"
        conversion.add_tensor(writer, new_name, weights, "Q8_0" if is_table else kind)


def _fill(writer, size, kind):
    config = json.loads(_fetch(size, "config.json").read_bytes())
    tokenizer = json.loads(_fetch(size, "tokenizer.json").read_bytes())
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{kind}"])
    conversion.add_shape(writer, config)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    conversion.add_byte_pairs(writer, tokenizer, "smollm")
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(TEMPLATE.read_text())
    _add_weights(writer, config, _fetch(size, "model.safetensors"), kind)


def model_file(size="135M", kind="Q8_0"):
    """The GGUF file's path. Raises OSError if the hub is needed and cannot be reached."""
    return conversion.converted(
        f"smollm2-{size}-{kind}",
        "llama",
        [__file__, TEMPLATE],
        lambda writer: _fill(writer, size, kind),
    )


if __name__ == "__main__":
    print(model_file(*sys.argv[1:]))
