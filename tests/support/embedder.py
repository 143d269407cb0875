"""Real embedders as GGUF files, each with 384 dimensions.

"minilm" is English only, and runs on every engine. "granite" is multilingual and is what set-up
gets; conda-forge's llama.cpp 9222 cannot run it. By hand, from tests/:
python -m support.embedder granite
"""

import json
import sys

import gguf

from support import conversion

SOURCES = {
    "minilm": (
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ),
    "granite": (
        "ibm-granite/granite-embedding-97m-multilingual-r2",
        "d0638e6c9b1f30388df3fd3187951b547c422883",
    ),
}
DIGESTS = {
    "minilm": {
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    "granite": {
        "config.json": "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc",
        "model.safetensors": "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
        "tokenizer.json": "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
    },
}
ARCHITECTURES = {"minilm": gguf.MODEL_ARCH.BERT, "granite": gguf.MODEL_ARCH.MODERN_BERT}
# llama.cpp adds these tables as they are, and cannot unpack them first.
UNROUNDED = {"position_embd.weight", "token_types.weight"}


def _fetch(model, name):
    return conversion.fetch(*SOURCES[model], name, DIGESTS[model][name])


def _word_piece(token, kind):
    """BERT marks the pieces that go on with a word, and llama.cpp those that start one."""
    if kind == gguf.TokenType.CONTROL:
        return token
    return token[2:] if token.startswith("##") else "\u2581" + token


def _describe_minilm(writer, _config, tokenizer):
    tokens, types = conversion.vocabulary(tokenizer)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(2)
    writer.add_tokenizer_model("bert")
    writer.add_token_list(list(map(_word_piece, tokens, types)))
    writer.add_token_types(types)


def _describe_granite(writer, config, tokenizer):
    writer.add_pooling_type(gguf.PoolingType.CLS)
    writer.add_string(f"{writer.arch}.hidden_activation", config["hidden_activation"])
    writer.add_sliding_window(config["local_attention"])
    writer.add_sliding_window_pattern(config["global_attn_every_n_layers"])
    writer.add_rope_freq_base(config["global_rope_theta"])
    writer.add_rope_freq_base_swa(config["local_rope_theta"])
    conversion.add_byte_pairs(writer, tokenizer, "granite-embed-multi-97m")
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_sep_token_id(config["sep_token_id"])
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def _fill(writer, model):
    config = json.loads(_fetch(model, "config.json").read_bytes())
    tokenizer = json.loads(_fetch(model, "tokenizer.json").read_bytes())
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_causal_attention(False)
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    conversion.add_shape(writer, config)
    describe = {"minilm": _describe_minilm, "granite": _describe_granite}[model]
    describe(writer, config, tokenizer)
    names = gguf.get_tensor_name_map(ARCHITECTURES[model], config["num_hidden_layers"])
    for name, weights in conversion.tensors(_fetch(model, "model.safetensors")):
        if name.startswith("pooler."):  # for classifying, not for embedding
            continue
        new_name = names.get_name(name, try_suffixes=[".weight", ".bias"])
        conversion.add_tensor(writer, new_name, weights, "F32" if new_name in UNROUNDED else "Q8_0")


def model_file(model="minilm"):
    """The GGUF file's path. Raises OSError if the hub is needed and cannot be reached."""
    architecture = gguf.MODEL_ARCH_NAMES[ARCHITECTURES[model]]
    return conversion.converted(
        model, architecture, [__file__], lambda writer: _fill(writer, model)
    )


if __name__ == "__main__":
    print(model_file(*sys.argv[1:]))
