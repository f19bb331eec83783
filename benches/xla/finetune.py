"""Write what `plimsoll train` needs to fine-tune all of distilgpt2 on some text files."""

import argparse
from pathlib import Path

import gpt2
import jax
import jax.numpy as jnp
import numpy as np
import pretrained
from jax import Array
from layers import attention, cross_entropy, dense, layer_norm
from safetensors.numpy import save_file
from workload import Tree


def loss(params: Tree, tokens: Array) -> Array:
    """How well each token predicts the next. Nothing here is written to save memory."""
    inputs, targets = tokens[:, :-1], tokens[:, 1:]
    length = inputs.shape[1]
    x = params["tokens"][inputs] + params["positions"][:length]
    causal = jnp.tril(jnp.ones((length, length), bool))
    for p in params["blocks"]:
        q, k, v = jnp.split(dense(p["qkv"], layer_norm(p["norm1"], x)), 3, -1)
        x += dense(p["out"], attention(q, k, v, causal, gpt2.HEADS))
        x += dense(p["down"], jax.nn.gelu(dense(p["up"], layer_norm(p["norm2"], x))))
    return cross_entropy(layer_norm(params["norm"], x) @ params["tokens"].T, targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT_DIR", type=Path)
    parser.add_argument("texts", metavar="TEXT_FILE", type=Path, nargs="+")
    parser.add_argument("--batch", type=int, default=8)
    parser.add_argument("--length", type=int, default=256)
    args = parser.parse_args()

    text = "\n".join(path.read_text() for path in args.texts)
    ids = np.array(pretrained.tokenizer(gpt2.MODEL).encode(text).ids, np.int32)
    row = args.length + 1
    tokens = ids[: len(ids) // row * row].reshape(-1, row)
    if len(tokens) < args.batch:
        parser.error(f"the text has {len(ids)} tokens, and one batch takes {args.batch * row}")

    params = gpt2.load()
    exported = jax.export.export(jax.jit(jax.value_and_grad(loss)))(params, tokens[: args.batch])
    named = {
        "params" + jax.tree_util.keystr(path): leaf
        for path, leaf in jax.tree.leaves_with_path(params)
    }
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / "loss.mlir").write_text(exported.mlir_module())
    save_file(named, args.out / "params.safetensors")
    save_file({"tokens": tokens}, args.out / "data.safetensors")


if __name__ == "__main__":
    main()
