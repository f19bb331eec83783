"""Write what JAX and Hugging Face's tokenizer make of some prompts, to check the example against.

python reference.py FOLDER     for a model that `export.py` has exported both ways
python reference.py            makes the tiny random model in `tiny` first
"""

import json
import sys
from functools import partial
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from export import Tree, empty_state, export, step
from safetensors.flax import load_file, save_file
from tokenizers import Tokenizer

CONTEXT, NEW_TOKENS = 256, 32
PROMPTS = [
    "Hi!",
    "<|im_start|>user\nWhy is the sky blue?<|im_end|>\n<|im_start|>assistant\n",
    (
        "They'll load 1,250 tons  at the café\tin 2 days…\n\n  Then the ship's line sits 5cm above "
        "the water 🚢, and the harbour master writes down how deep she lies before she sails. "
    ),
]


def make_tiny_tokenizer() -> Tree:
    """SmolLM2's kind of tokenizer. Some merges would cross words, if words were split wrongly."""
    alphabet = [*range(33, 127), *range(161, 173), *range(174, 324)]
    pairs = ["Ġ t", "h e", "Ġt he", "Ġ s", "Ġ Ġ", "Ċ Ċ", "Ċ Ġ", "' l", "'l l", "' s", "2 5", "Ġ 1"]
    pairs += ["e Ġ", "y '", "Ã ©", "f Ã©", "5 c", "s â", "e r", "a t", "at er", "Ġ ð", ". Ġ"]
    marks = ["<|im_start|>", "<|im_end|>"]
    texts = [*marks, *map(chr, alphabet), *(pair.replace(" ", "") for pair in pairs)]
    flags = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False}
    words = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    digits = {"type": "Digits", "individual_digits": True}
    return {
        "version": "1.0",
        "added_tokens": [
            {"id": at, "content": mark, "special": True} | flags for at, mark in enumerate(marks)
        ],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [digits, words]},
        "decoder": words,
        "model": {"type": "BPE", "vocab": {t: at for at, t in enumerate(texts)}, "merges": pairs},
    }


def make_tiny_model(folder: Path) -> None:
    (folder / "tokenizer.json").write_text(json.dumps(make_tiny_tokenizer()) + "\n")
    width, inner, narrow = 32, 48, 16
    config = {
        "model_type": "llama", "hidden_size": width, "num_hidden_layers": 2,
        "num_attention_heads": 4, "num_key_value_heads": 2, "rope_theta": 10000,
        "rms_norm_eps": 1e-5, "tie_word_embeddings": False,
    }  # fmt: skip
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")
    layer: dict[str, tuple[int, ...]] = {
        "input_layernorm": (width,), "post_attention_layernorm": (width,),
        "self_attn.q_proj": (width, width), "self_attn.k_proj": (narrow, width),
        "self_attn.v_proj": (narrow, width), "self_attn.o_proj": (width, width),
        "mlp.gate_proj": (inner, width), "mlp.up_proj": (inner, width),
        "mlp.down_proj": (width, inner),
    }  # fmt: skip
    shapes = {f"model.layers.{at}.{name}": layer[name] for at in range(2) for name in layer}
    shapes |= {"model.embed_tokens": (320, width), "model.norm": (width,), "lm_head": (320, width)}
    random = np.random.default_rng(0)
    params = {
        f"{name}.weight": jnp.asarray(random.normal(len(shape) == 1, 0.3, shape), jnp.bfloat16)
        for name, shape in shapes.items()
    }
    save_file(params, folder / "model.safetensors")
    for int8 in [False, True]:
        export(folder, int8)


def greedy(config: Tree, params: Tree, prompt: list[int]) -> list[int]:
    run = jax.jit(partial(step, config))
    state = jax.tree.map(jnp.zeros_like, empty_state(config, CONTEXT))
    answer: list[int] = []
    while len(answer) < NEW_TOKENS:
        tokens = answer[-1:] or prompt
        result = run(params, state, np.array(tokens, np.int32), len(tokens))
        state = result["state"]
        answer.append(int(result["logits"].argmax()))
    return answer


def main() -> None:
    # Locations name only the innermost line, and no folder of the machine that made them.
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    jax.config.update("jax_traceback_in_locations_limit", 1)
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "tiny"
    if not sys.argv[1:]:
        make_tiny_model(folder)
    config = json.loads((folder / "config.json").read_text())
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    cases: list[Tree] = [{"text": text, "tokens": tokenizer.encode(text).ids} for text in PROMPTS]
    for name in ["model", "int8"]:
        params = load_file(folder / f"{name}.safetensors")
        for case in cases:
            case[name] = greedy(config, params, case["tokens"])
    (folder / "reference.json").write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    main()
