#!/usr/bin/env python3
"""Write the cases that use every StableHLO op, CHLO op and custom call in docs/operations.md.

    operations.py cases/jax-0.10.2

MLIR's own printer writes each in the pretty and the generic form, and XLA computes the results.
Where XLA cannot compile an op, or departs from the specification, NumPy does.
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import jax.extend.backend
import numpy as np
from case import TOLERANCES, Draw
from jax import lax
from jax.interpreters.mlir import make_ir_context
from jaxlib import xla_client
from jaxlib.mlir import ir
from make import numbered, save
from scipy import linalg, special

draw = Draw("operations")
ARGUMENTS = {
    "x": draw.normal(2, 3),
    "u": draw.uniform(0.1, 0.9, 2, 3),
    "big": draw.uniform(1.5, 3, 2, 3),
    "whole": draw.integers(1, 4, 2, 3).astype("f4"),
    "edge": np.array([np.inf, -np.inf, np.nan], "f4"),
    "v": draw.uniform(0.5, 2, 3),
    "s": np.array(0, "f4"),
    "a": np.array([[4, 1], [1, 3]], "f4"),
    "image": draw.normal(1, 4, 2),
    "kernel": draw.normal(2, 2, 2),
    "i": draw.integers(-99, 99, 2, 3),
    "j": draw.integers(1, 9, 2, 3),
    "n": np.array(1, "i4"),
    "rows": np.array([1, 0], "i4"),
    "p": np.array([True, False, True]),
    "yes": np.array(True),
    "z": draw.complex(3),
    "state": np.array([5, 7], "u8"),
}
ELEMENTS = {"float32": "f32", "float64": "f64", "int32": "i32", "uint32": "ui32", "uint64": "ui64"}
ELEMENTS |= {"bool": "i1", "complex64": "complex<f32>"}
CONSTANTS = {
    "zero": ("0", "i32"),
    "one": ("1", "i32"),
    "two": ("2", "i32"),
    "unit": ("1.0", "f32"),
    "shape": ("[3, 2]", "2xi32"),
    "zeros": ("[0, 0]", "2xi32"),
    "ones": ("[1, 1]", "2xi32"),
    "pair": ("[1, 2]", "2xi32"),
    "pads": ("[[1, 0]]", "1x2xi32"),
    "unpadded": ("0", "2x2xi32"),
    "three": ("[3]", "1xi32"),
}


def type_of(array: np.ndarray) -> str:
    return "x".join([*map(str, array.shape), ELEMENTS[array.dtype.name]])


TYPES = {name: type_of(array) for name, array in ARGUMENTS.items()}
TYPES |= {name: ty for name, (_, ty) in CONSTANTS.items()}
X, BOOLS = TYPES["x"], "2x3xi1"


def tensors(types: list[str]) -> str:
    return ", ".join(f"tensor<{ty}>" for ty in types)


@dataclass
class Use:
    """Text that defines `%r`, with the types of its results, and their values if not XLA's."""

    text: str
    results: list[str]
    expected: list[Any] | None = None


def use(name: str, operands: str, results: str, rest: str = "", *expected: Any) -> Use:
    """One op in generic form. `rest` has its regions and its attributes."""
    names, types = operands.split(), results.split()
    values = ", ".join(f"%{name}" for name in names)
    signature = f"({tensors([TYPES[name] for name in names])}) -> ({tensors(types)})"
    binding = f"%r:{len(types)} = " if types else ""
    dialect = "" if "." in name else "stablehlo."
    text = f'{binding}"{dialect}{name}"({values}) {rest} : {signature}'
    return Use(text, types, list(expected) or None)


def call(target: str, operands: str, results: str, attributes: str, *expected: Any) -> Use:
    entries = ", ".join(filter(None, [f'call_target_name = "{target}"', attributes]))
    return use("custom_call", operands, results, f"{{{entries}}}", *expected)


def region(op: str, ty: str = "f32") -> str:
    """`op` on two scalars. A direction in capitals is a comparison."""
    name, result = (f"compare {op},", "i1") if op.isupper() else (op, ty)
    return f"""{{ ^bb0(%b0: tensor<{ty}>, %b1: tensor<{ty}>):
        %b2 = stablehlo.{name} %b0, %b1 : (tensor<{ty}>, tensor<{ty}>) -> tensor<{result}>
        stablehlo.return %b2 : tensor<{result}> }}"""


def elementwise() -> Iterator[Use]:
    x, u, v = (ARGUMENTS[name] for name in "xuv")
    groups = {
        "x": """abs negate sign ceil floor round_nearest_afz round_nearest_even cbrt exponential
            exponential_minus_one logistic sine cosine tan tanh chlo.atan chlo.sinh chlo.cosh
            chlo.asinh chlo.erf chlo.erfc chlo.bessel_i1e chlo.square chlo.tan""",
        "u": """sqrt rsqrt log log_plus_one chlo.asin chlo.acos chlo.atanh chlo.erf_inv chlo.lgamma
            chlo.digamma""",
        "big": "chlo.acosh",
        "u x": "add subtract multiply divide remainder power maximum minimum atan2 chlo.next_after",
        "big u": "chlo.zeta",
        "whole big": "chlo.polygamma",
        "i": "not popcnt count_leading_zeros",
        "i j": "and or xor shift_left shift_right_arithmetic shift_right_logical chlo.mulhi",
        "z": "chlo.conj",
    }
    for operands, names in groups.items():
        for name in names.split():
            yield use(name, operands, TYPES[operands.split()[0]])
    yield from (use(name, "z", "3xf32") for name in ["real", "imag", "abs"])
    for name in ["is_finite", "chlo.is_inf", "chlo.is_pos_inf", "chlo.is_neg_inf"]:
        yield use(name, "edge", "3xi1")
    yield use("complex", "v v", TYPES["z"])
    less = "comparison_direction = #stablehlo<comparison_direction LT>"
    total = "compare_type = #stablehlo<comparison_type TOTALORDER>"
    yield use("compare", "x u", BOOLS, f"{{{less}}}")
    yield use("compare", "v edge", "3xi1", f"{{{less}, {total}}}")
    yield use("select", "p v edge", "3xf32")
    yield use("select", "yes x u", X)
    yield use("clamp", "s x u", X)
    yield use("convert", "x", "2x3xi32")
    yield use("bitcast_convert", "x", "2x3xi32")
    yield use("reduce_precision", "x", X, "{exponent_bits = 5 : i32, mantissa_bits = 2 : i32}")
    yield use("map", "x u", X, f"({region('subtract')}) {{dimensions = array<i64: 0, 1>}}")
    accuracy = "#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>"
    yield use("exponential", "x", X, f"{{result_accuracy = {accuracy}}}", np.exp(x))
    # This MLIR does not have these yet. Each is printed as another op, and then renamed.
    yield use("negate", "x", X, '{rename = "exp2"}', np.exp2(x))
    yield use("negate", "u", X, '{rename = "log2"}', np.log2(u))
    yield use("clamp", "x u x", X, '{rename = "fma"}', x * u + x)

    chlo_less = less.replace("#stablehlo", "#chlo")
    yield use("chlo.broadcast_add", "x v", X)
    yield use("chlo.broadcast_compare", "x v", BOOLS, f"{{{chlo_less}}}")
    both = f"{{{less}, {total}}}".replace("#stablehlo", "#chlo")
    yield use("chlo.broadcast_compare", "v edge", "3xi1", both, [True, False, True])
    yield use("chlo.broadcast_select", "p x v", X, "", np.where(ARGUMENTS["p"], x, v))
    yield use("chlo.constant_like", "x", X, "{value = 1.5 : f32}")
    yield use("chlo.constant_like", "x", X, "{value = 0xFF800000 : f32}")
    yield use("chlo.constant_like", "i", TYPES["i"], "{value = -7 : i32}")
    number = "#complex.number<:f32 1.0, -2.0>"
    yield use("chlo.constant_like", "z", TYPES["z"], f"{{value = {number}}}", [1 - 2j] * 3)


def layout() -> Iterator[Use]:
    x = ARGUMENTS["x"]
    yield use("constant", "", "2xf32", "{value = dense<[1.5, -2.0]> : tensor<2xf32>, tag}")
    yield use("iota", "", X, "{iota_dimension = 1}")
    yield use("broadcast", "v", X, "{broadcast_sizes = array<i64: 2>}")
    yield use("broadcast_in_dim", "v", "3x2xf32", "{broadcast_dimensions = array<i64: 0>}")
    yield use("reshape", "x", "3x2xf32")
    yield use("transpose", "x", "3x2xf32", "{permutation = array<i64: 1, 0>}")
    yield use("reverse", "x", X, "{dimensions = array<i64: 1>}")
    bounds = "start_indices = array<i64: 1, 0>, limit_indices = array<i64: 2, 3>"
    yield use("slice", "x", "1x2xf32", f"{{{bounds}, strides = array<i64: 1, 2>}}")
    edges = "edge_padding_low = array<i64: -1>, edge_padding_high = array<i64: 2>"
    yield use("pad", "v s", "6xf32", f"{{{edges}, interior_padding = array<i64: 1>}}")
    yield use("concatenate", "x u", "2x6xf32", "{dimension = 1}")
    yield use("dynamic_slice", "x n n", "1x2xf32", "{slice_sizes = array<i64: 1, 2>}")
    yield use("dynamic_update_slice", "x a n n", X)
    rows = """dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
        start_index_map = [0], index_vector_dim = 1>"""
    yield use("gather", "x rows", X, f"{{{rows}, slice_sizes = array<i64: 1, 3>}}")
    into = """scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>"""
    yield use("scatter", "x rows u", X, f"({region('add')}) {{{into}}}")
    yield use("torch_index_select", "x rows", "2x2xf32", "{dim = 1, batch_dims = 0}", x[:, [1, 0]])

    yield use("get_dimension_size", "x", "i32", "{dimension = 1}")
    yield use("dynamic_iota", "shape", "3x2xi32", "{iota_dimension = 1}", [[0, 1]] * 3)
    spread = np.stack([ARGUMENTS["v"]] * 2, 1)
    axes = "{broadcast_dimensions = array<i64: 0>}"
    yield use("dynamic_broadcast_in_dim", "v shape", "3x2xf32", axes, spread)
    yield use("dynamic_reshape", "x shape", "3x2xf32", "", x.reshape(3, 2))
    yield use("real_dynamic_slice", "x zeros pair ones", "1x2xf32", "", x[:1, :2])
    yield use("dynamic_pad", "x s ones zeros zeros", "3x4xf32", "", np.pad(x, (1, 0)))
    yield use("dynamic_gather", "x rows pair", "2x2xf32", f"{{{rows}}}", x[::-1, :2])


def reductions() -> Iterator[Use]:
    x = ARGUMENTS["x"]
    across = "{dimensions = array<i64: 1>}"
    yield use("reduce", "x s", "2xf32", f"({region('add')}) {across}")
    backwards = region("maximum").replace("%b0, %b1 :", "%b1, %b0 :")
    yield use("reduce", "x s", "2xf32", f"({backwards}) {across}")
    yield use("reduce", "x s", "2xf64", f"({region('add', 'f64')}) {across}", x.sum(1))
    window = "{window_dimensions = array<i64: 1, 2>}"
    yield use("reduce_window", "x s", "2x2xf32", f"({region('add')}) {window}")
    spread = use("select_and_scatter", "x a s", X, f"({region('GE')}, {region('add')}) {window}")
    yield spread
    regions = f"({region('GE')}, {region('add', 'f64')}) {window}"
    yield use("select_and_scatter", "x a s", "2x3xf64", regions, *evaluate(spread))
    yield use("sort", "x", X, f"({region('GT')}) {{dimension = 1, is_stable = true}}")
    yield use("chlo.top_k", "x", "2x2xf32 2x2xi32", "{k = 2}")
    norm = "{epsilon = 0.001 : f32, feature_index = 1}"
    yield use("batch_norm_inference", "x v v v v", X, norm)
    yield use("batch_norm_training", "x v v", f"{X} 3xf32 3xf32", norm)
    yield use("batch_norm_grad", "x v v v u", f"{X} 3xf32 3xf32", norm)


def convolution(operands: str, result: str, window: str, *expected: Any) -> Use:
    name = "dynamic_conv" if operands.endswith("pads") else "convolution"
    numbers = "dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>"
    attributes = f"{{{numbers}, feature_group_count = 1, batch_group_count = 1, {window}}}"
    return use(name, operands, result, attributes, *expected)


def linear() -> Iterator[Use]:
    x, a = ARGUMENTS["x"], ARGUMENTS["a"]
    image, kernel = (jax.numpy.asarray(ARGUMENTS[name]) for name in ["image", "kernel"])
    numbers = """dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1],
        rhs_contracting_dimensions = [1]>"""
    algorithm = """algorithm = #stablehlo.dot_algorithm<lhs_precision_type = bf16,
        rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1,
        rhs_component_count = 1, num_primitive_operations = 1,
        allow_imprecise_accumulation = false>"""
    precision = "precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision HIGH>]"
    yield use("dot_general", "x u", "2x2xf32", f"{{{numbers}, {precision}}}")
    yield use("dot_general", "x u", "2x2xf32", f"{{{numbers}, {algorithm}}}")
    yield use("dot", "a x", X, f"{{{precision}}}")
    yield use("einsum", "a x", "3x2xf32", '{einsum_config = "ij,jk->ki"}', (a @ x).T)
    yield use("unary_einsum", "x", "3xf32", '{einsum_config = "ij->j"}', x.sum(0))
    window = """window_strides = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>,
        lhs_dilation = array<i64: 2>, rhs_dilation = array<i64: 3>"""
    yield convolution("image kernel", "1x3x2xf32", window)
    layouts = ("NWC", "WIO", "NWC")
    flipped = lax.conv_general_dilated(image, kernel[::-1], [1], "VALID", None, None, layouts)
    yield convolution("image kernel", "1x3x2xf32", "window_reversal = array<i1: true>", flipped)
    padded = lax.conv_general_dilated(image, kernel, [1], [(1, 0)], None, None, layouts)
    yield convolution("image kernel pads", "1x4x2xf32", "window_strides = array<i64: 1>", padded)
    transform = "{fft_type = #stablehlo<fft_type FFT>, fft_length = array<i64: 3>}"
    yield use("fft", "z", TYPES["z"], transform)
    yield use("cholesky", "a", "2x2xf32", "{lower = true}", np.linalg.cholesky(a))
    sides = "left_side = true, lower = true, unit_diagonal = false"
    solve = f"{{{sides}, transpose_a = #stablehlo<transpose TRANSPOSE>}}"
    yield use("triangular_solve", "a x", X, solve, np.linalg.solve(np.tril(a).T, x))


PHILOX = "rng_algorithm = #stablehlo<rng_algorithm PHILOX>"
BITS = use("rng_bit_generator", "state", "2xui64 3x2xui32", f"{{{PHILOX}}}")


def control() -> Iterator[Use]:
    x = ARGUMENTS["x"]
    yield BITS
    branches = f"({{ stablehlo.return %x : tensor<{X}> }}, {{ stablehlo.return %u : tensor<{X}> }})"
    yield use("case", "n", X, branches)
    yield use("if", "yes", X, branches)
    loop = """({ ^bb0(%b0: tensor<i32>):
        %b1 = stablehlo.compare LT, %b0, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %b1 : tensor<i1>
    }, { ^bb0(%b0: tensor<i32>):
        %b1 = stablehlo.add %b0, %two : tensor<i32>
        "stablehlo.return"(%b1) {tag} : (tensor<i32>) -> ()
    }) {tag}"""
    yield use("while", "n", "i32", loop)
    yield use("composite", "s unit", "f32", '{name = "own.sum", decomposition = @sum}', 1)
    yield use("func.call", "s unit", "f32", "{callee = @sum, tag}", 1)
    yield use("optimization_barrier", "x i", f"{X} {TYPES['i']}", "{tag}")
    yield use("optimization_barrier", "", "")
    yield from (use(name, "", "ui32", "", 0) for name in ["replica_id", "partition_id"])
    pair = f"tuple<!stablehlo.token, tensor<{X}>>"
    text = f"""%first = stablehlo.create_token : !stablehlo.token
        %second = stablehlo.after_all %first, %first : !stablehlo.token
        %tuple = stablehlo.tuple %second, %x : {pair}
        %r:1 = stablehlo.get_tuple_element %tuple[1] : ({pair}) -> tensor<{X}>"""
    yield Use(text, [X], [x])


def custom_calls() -> Iterator[Use]:
    x, a = ARGUMENTS["x"], ARGUMENTS["a"]
    letters = "mhlo.backend_config = {uplo = 76 : ui8, side = 76 : ui8, diag = 78 : ui8, "
    letters += "trans_x = 78 : ui8}"
    # LAPACK leaves the other triangle as it was, and JAX masks it. Ours is already zero.
    factor = ("2x2xf32 i32", letters, np.linalg.cholesky(a), 0)
    yield call("lapack_spotrf_ffi", "a", *factor)
    yield call("lapack_spotrf", "one one two a", *factor)
    packed, pivots = linalg.lu_factor(a)
    lu = ("2x2xf32 2xi32 i32", "", packed, pivots + 1, 0)
    yield call("lapack_sgetrf_ffi", "a", *lu)
    yield call("lapack_sgetrf", "one two two a", *lu)
    solved = (X, letters, np.linalg.solve(np.tril(a), x))
    yield call("lapack_strsm_ffi", "a x", *solved)
    yield call("blas_strsm", "one one zero zero two two one unit a x", *solved)

    assertion = call(
        "shape_assertion", "yes n", "", 'error_message = "{0}", has_side_effect = true'
    )
    yield Use(assertion.text, [], [])
    yield call("Sharding", "x", X, 'mhlo.sharding = "{replicated}"', x)
    yield call("mhlo.erf", "x", X, "mhlo.attributes = {}", special.erf(x))
    top = lax.top_k(x, 2)
    yield call("mhlo.topk", "x", "2x2xf32 2x2xi32", "mhlo.attributes = {k = 2}", *top)
    yield call("stablehlo.dynamic_top_k", "x two", "2x2xf32 2x2xi32", "", *top)
    config = "mhlo.backend_config = {reduction_dim = 1}, called_computations = [@greater]"
    along = np.take_along_axis(ARGUMENTS["i"], np.asarray(top[1]), 1)
    yield call("ApproxTopK", "x i s n", "2x2xf32 2x2xi32", config, top[0], along)
    window, sums = "x s pair ones ones ones unpadded", x[:, :2] + x[:, 1:]
    reducer = "called_computations = [@sum]"
    yield call("stablehlo.dynamic_reduce_window", window, "2x2xf32", reducer, sums)
    bits = " ".join(BITS.results)
    yield call("stablehlo.dynamic_rng_bit_generator", "state shape", bits, PHILOX, *evaluate(BITS))
    kind, spectrum = "fft_type = #stablehlo<fft_type FFT>", np.fft.fft(ARGUMENTS["z"])
    yield call("stablehlo.dynamic_fft", "z three", TYPES["z"], kind, spectrum)


def padding() -> Iterator[Use]:
    """The specification pads and dilates with zeros first. XLA's answer depends on the sizes."""
    for size, features, low, dilation in [(3, 1, 1, 1), (3, 1, 0, 2), (20, 8, 1, 1), (20, 8, 1, 2)]:
        spread = np.zeros((low + dilation * (size - 1) + 1, features), "f4")
        spread[low::dilation] = 1
        with np.errstate(invalid="ignore"):
            sums = (spread[:-1] * np.inf + spread[1:]).sum(1)
        expected = np.stack([sums] * features, 1)[None]
        TYPES["input"], TYPES["weights"] = (
            f"1x{size}x{features}xf32",
            f"2x{features}x{features}xf32",
        )
        window = f"padding = dense<[[{low}, 0]]> : tensor<1x2xi64>, "
        window += f"lhs_dilation = array<i64: {dilation}>"
        product = convolution("input weights", type_of(expected), window, expected)
        # Both operands come from an argument, so that nothing is folded.
        product.text = f"""%b0 = stablehlo.cosine %s : tensor<f32>
            %input = stablehlo.broadcast_in_dim %b0, dims = []
                : (tensor<f32>) -> tensor<{TYPES["input"]}>
            %b1 = stablehlo.iota dim = 0 : tensor<{TYPES["weights"]}>
            %b2 = stablehlo.broadcast_in_dim %b0, dims = []
                : (tensor<f32>) -> tensor<{TYPES["weights"]}>
            %weights = stablehlo.divide %b2, %b1 : tensor<{TYPES["weights"]}>
            {product.text}""".replace("%b", "%t")
        yield product


FUNCTIONS = """
func.func private @sum(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
    %c = stablehlo.add %a, %b : tensor<f32>
    return {tag} %c : tensor<f32>
}
func.func private @greater(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>)
        -> tensor<i1> {
    %c = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    return %c : tensor<i1>
}"""


def module(uses: list[Use]) -> str:
    """A program that takes all of ARGUMENTS, and returns the results of each use in turn."""
    lines = [
        f"%{name} = stablehlo.constant dense<{x}> : tensor<{ty}>"
        for name, (x, ty) in CONSTANTS.items()
    ]
    values, types = [], []
    for number, one in enumerate(uses):
        lines.append(re.sub(r"%(r|t\d|input|weights)\b", rf"%\1_{number}", one.text))
        values += [f"%r_{number}#{i}" for i in range(len(one.results))]
        types += one.results
    parameters = ", ".join(f"%{name}: tensor<{TYPES[name]}>" for name in ARGUMENTS)
    lines.append(f'"func.return"({", ".join(values)}) : ({tensors(types)}) -> ()')
    body = "\n".join(lines)
    return f"func.func @main({parameters}) -> ({tensors(types)}) {{\n{body}\n}}{FUNCTIONS}"


def evaluate(one: Use) -> list[np.ndarray]:
    if not one.results:
        return []
    if one.expected is not None:
        dtypes = {element: name for name, element in ELEMENTS.items()}
        elements = [re.sub(r"^(\d+x)*", "", ty) for ty in one.results]
        return [np.asarray(x, dtypes[element]) for x, element in zip(one.expected, elements)]
    backend = jax.extend.backend.get_backend("cpu")
    devices, options = backend.devices()[:1], xla_client.CompileOptions()
    executable = backend.compile_and_load(module([one]), devices, options)
    return [np.asarray(x) for x in executable.execute(jax.device_put(list(ARGUMENTS.values())))]


def printed(text: str, is_generic: bool) -> str:
    with make_ir_context():
        text = str(ir.Module.parse(text).operation.get_asm(print_generic_op_form=is_generic))
    return re.sub(r'stablehlo\.\w+(.*) \{rename = "(\w+)"\}', r"stablehlo.\2\1", text)


def write(folder: Path, about: str, uses: list[Use]) -> None:
    forms = {"program.mlir": False, "program.generic.mlir": True}
    programs = {name: printed(module(uses), is_generic) for name, is_generic in forms.items()}
    inputs = numbered("arg", list(ARGUMENTS.values()))
    save(folder, about, programs, inputs, [evaluate(one) for one in uses], TOLERANCES[32])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, help="the folder of cases")
    out = parser.parse_args().out
    jax.config.update("jax_enable_x64", True)
    families = [elementwise, layout, reductions, linear, control, custom_calls]
    uses = [one for family in families for one in family()]
    write(out / "operations", "Every op of the manual, in both printed forms.", uses)
    about = "An infinite weight over a convolution's padding or holes gives NaN."
    write(out / "infinite-weights", about, list(padding()))


if __name__ == "__main__":
    main()
