#!/usr/bin/env python3
"""Write conformance cases: a program in both text forms, its inputs, and what JAX computes.

    make.py cases/jax-0.10.2                  # every family of primitives
    make.py cases/jax-0.4.38 loops threefry   # some of them, under another release
    make.py cases/jax-0.10.2 --from corners   # what needs that release
    make.py /tmp/cases --from models.science # whole models, which are not committed

Needs jax and safetensors, and for the models flax and optax.
"""

import argparse
import importlib
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jax
import numpy as np
from case import TOLERANCES, Case, Draw, Tree, recipes
from jax import export
from safetensors.numpy import save_file


def captured(node: Any, seen: set[int]) -> Iterator[Any]:
    """The constants of a jaxpr and of those inside it, each once."""
    if isinstance(node, tuple):
        for item in node:
            yield from captured(item, seen)
    elif hasattr(node, "eqns") and id(node) not in seen:
        seen.add(id(node))
        yield from getattr(node, "consts", ())
        for equation in node.eqns:
            values = tuple(value for _, value in sorted(equation.params.items()))
            yield from captured(values, seen)


def binds_in_order(text: str, constants: list[Any]) -> bool:
    """Whether the text binds just these constants. Shared definitions can reorder them."""
    binders = " ".join(re.findall(r"\{ lambda ([^;]*);", text))
    shapes = [",".join(map(str, np.shape(constant))) for constant in constants]
    return "[...]" not in text and re.findall(r"\[([\d,]*)\]", binders) == shapes


def numbered(prefix: str, tree: Tree) -> dict[str, np.ndarray]:
    leaves = enumerate(jax.tree.leaves(tree))
    return {f"{prefix}{i}": np.array(leaf, order="C") for i, leaf in leaves}


def without_locations(text: str) -> str:
    """Locations are most of an export's text, and name the paths of one machine."""
    text = re.sub(r"^#loc.*\n", "", text, flags=re.MULTILINE)
    return re.sub(r' loc\(("[^"]*"|[^"()]|\([^()]*\))*\)', "", text)


def write(folder: Path, about: str, case: Case, with_stablehlo: bool) -> None:
    jax.config.update("jax_enable_x64", case.bits == 64)
    jitted = jax.jit(case.function, keep_unused=True)
    inputs, programs = numbered("arg", case.args), {}
    if with_stablehlo and case.is_lowered:
        programs["program.mlir"] = jitted.lower(*case.args).as_text()
    elif with_stablehlo and not case.jaxpr:
        text = export.export(jitted, platforms=case.platforms)(*case.args).mlir_module()
        programs["program.mlir"] = without_locations(text)
    jaxpr = jax.make_jaxpr(case.function)(*case.args)
    text, constants = str(jaxpr), list(captured(jaxpr, set()))
    if len(case.platforms) > 1:
        inputs = numbered("arg", (np.int32(case.platforms.index("cpu")), case.args))
    elif case.jaxpr:
        programs["program.jaxpr"] = case.jaxpr + "\n"
    elif binds_in_order(text, constants):
        programs["program.jaxpr"] = text + "\n"
        inputs |= numbered("const", constants)
    else:
        print(f"{folder.name}: its jaxpr does not show all its constants")
    tolerance = (0, 0) if case.exact else TOLERANCES[case.bits]
    if case.is_eager:
        results = case.function(*jax.tree.map(jax.numpy.asarray, case.args))
    else:
        results = jitted(*case.args)
    save(folder, about, programs, inputs, results, tolerance)


def save(
    folder: Path,
    about: str,
    programs: dict[str, str],
    inputs: dict[str, np.ndarray],
    results: Tree,
    tolerance: tuple[float, float],
) -> None:
    """Replaces the folder of one case."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in programs.items():
        (folder / name).write_text(text)
    save_file(inputs, folder / "inputs.safetensors")
    save_file(numbered("result", results), folder / "expected.safetensors")
    rtol, atol = tolerance
    description = {"about": about, "rtol": rtol, "atol": atol, "jax": jax.__version__}
    (folder / "case.json").write_text(json.dumps(description, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, help="the folder of cases")
    parser.add_argument("names", nargs="*", help="only these cases")
    parser.add_argument("--from", dest="module", default="primitives")
    parser.add_argument("--jaxpr-only", action="store_true")
    options = parser.parse_args()
    named = recipes(importlib.import_module(options.module))
    if unknown := set(options.names) - set(named):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    for name in options.names or named:
        jax.config.update("jax_enable_x64", False)
        about, case = named[name].__doc__ or "", named[name](Draw(name))
        write(options.out / name, about, case, not options.jaxpr_only)


if __name__ == "__main__":
    main()
