"""Generate text with SmolLM2 on plimsoll, XLA and llama.cpp, and print a table. Linux only.

    python chat.py FOLDER CONVERSATIONS_BINARY [--llama-cpp BIN_FOLDER]

FOLDER has Hugging Face's files, exported both ways by the `chat` example's `export.py`. The binary
is what `cargo build --release -p plimsoll-tests --example conversations` makes.
"""

import argparse
import json
import os
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import process

EXAMPLE = Path(__file__).parents[2] / "crates/plimsoll/examples/chat"
CONTEXT, CHUNK, CONVERSATIONS = 256, 32, 5
# Llama's tensors, as GGUF names them.
GGUF_NAMES = {
    "model.embed_tokens": "token_embd", "model.norm": "output_norm", "model.layers": "blk",
    "input_layernorm": "attn_norm", "post_attention_layernorm": "ffn_norm",
    "self_attn.q_proj": "attn_q", "self_attn.k_proj": "attn_k", "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output", "mlp.gate_proj": "ffn_gate", "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down",
}  # fmt: skip


def on_xla(folder: Path, weights: str) -> dict[str, float]:
    """The conversations of `conversations.rs`, with the same function and a donated state."""
    sys.path.append(str(EXAMPLE))
    import jax
    import jax.numpy as jnp
    import numpy as np
    from export import empty_state, step
    from safetensors.flax import load_file

    config = json.loads((folder / "config.json").read_text())
    params = load_file(folder / ("int8.safetensors" if weights == "int8" else "model.safetensors"))
    if weights == "f32":
        for key in params:
            params[key] = params[key].astype(jnp.float32).block_until_ready()
    run = jax.jit(partial(step, config), donate_argnums=1)

    def read(state: Any, length: int, tokens: list[int]) -> tuple[Any, int]:
        padded = np.array(tokens + [0] * (length - len(tokens)), np.int32)
        result = run(params, state, padded, np.int32(len(tokens)))
        return result["state"], int(np.asarray(result["logits"]).argmax())

    counts, seconds = np.zeros(2), np.zeros(2)
    # The first conversation compiles both shapes, and is not counted.
    for number in [-1, *range(CONVERSATIONS)]:
        prompt, answer = 1 + number * 73 % 100, 1 if number < 0 else 51 + number * 37 % 100
        state = jax.block_until_ready(jax.tree.map(jnp.zeros_like, empty_state(config, CONTEXT)))
        start = time.perf_counter()
        for first in range(0, prompt, CHUNK):
            tokens = [100] * min(CHUNK, prompt - first)
            state, token = read(state, CHUNK if len(tokens) > 1 else 1, tokens)
        middle = time.perf_counter()
        for _ in range(answer):
            state, token = read(state, 1, [token])
        if number >= 0:
            counts += prompt, answer
            seconds += middle - start, time.perf_counter() - middle
    return dict(zip(["prompt_tokens_per_second", "tokens_per_second"], counts / seconds))


def write_gguf(folder: Path, path: Path) -> None:
    """Only for timing: it has no tokenizer, and its rotary halves are not interleaved."""
    import gguf
    import numpy as np
    from safetensors.flax import load_file

    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(CONTEXT)
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    for name, weight in load_file(folder / "model.safetensors").items():
        for ours, theirs in GGUF_NAMES.items():
            name = name.replace(ours, theirs)
        writer.add_tensor(name, np.asarray(weight, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def measure(*command: object) -> tuple[Any, int]:
    finished = process.run([str(word) for word in command], {})
    if finished.status:
        raise SystemExit(finished.stderr)
    return json.loads(finished.stdout or "null"), finished.peak_rss_bytes


def row(runtime: str, weights: str, prompt: float, answer: float, resident: int) -> None:
    print(f"| {runtime} | {weights} | {prompt:.0f} | {answer:.1f} | {resident / 2**20:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("binary")
    parser.add_argument("--llama-cpp", type=Path, help="also needs the `gguf` package")
    parser.add_argument("--only-xla", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.only_xla:
        print(json.dumps(on_xla(args.folder, args.only_xla)))
        return

    print("| Runtime | Weights | Prompt, tokens/s | Answer, tokens/s | Peak resident, MiB |")
    print("|---|---|---:|---:|---:|")
    for weights, name in [("bf16", "model"), ("int8", "int8")]:
        it, _ = measure(args.binary, args.folder, name, CONTEXT, CONVERSATIONS)
        rates = it["prompt_tokens_per_second"], it["tokens_per_second"]
        row("plimsoll", weights, *rates, it["peak_resident_bytes"])
        print(f"a rebind takes {it['rebind_ms']:.2f} ms", file=sys.stderr)
    for weights in ["f32", "bf16", "int8"]:
        it, resident = measure(sys.executable, __file__, args.folder, "-", "--only-xla", weights)
        row("XLA", weights, it["prompt_tokens_per_second"], it["tokens_per_second"], resident)
    if args.llama_cpp:
        wide, threads = args.folder / "F32.gguf", len(os.sched_getaffinity(0))
        write_gguf(args.folder, wide)
        for weights in ["BF16", "Q8_0"]:
            narrow = args.folder / f"{weights}.gguf"
            process.run([*map(str, [args.llama_cpp / "llama-quantize", wide, narrow, weights])], {})
            options = ["-p", 50, "-n", 100, "-r", CONVERSATIONS, "-t", threads, "-o", "json"]
            it, resident = measure(args.llama_cpp / "llama-bench", "-m", narrow, *options)
            row("llama.cpp", weights, it[0]["avg_ts"], it[1]["avg_ts"], resident)


if __name__ == "__main__":
    main()
