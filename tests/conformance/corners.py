"""Cases for rare primitives and for edges of arithmetic. They are written for JAX 0.10.2."""

import textwrap

import jax
import jax.numpy as jnp
import numpy as np
from case import Case, Draw, Tree
from jax import Array, lax, random
from jax.custom_batching import custom_vmap
from jax.custom_derivatives import linear_call
from jax.experimental import checkify, io_callback
from jax.experimental.xla_metadata import set_xla_metadata
from jax.extend.random import threefry_2x32
from jax.scipy import linalg
from jax.sharding import Mesh, NamedSharding, PartitionSpec


def subnormals(draw: Draw) -> Case:
    """Arithmetic takes subnormal numbers for zero. What only moves them keeps their bits."""

    def run(x: Array, b: Array, h: Array, small: Array) -> Tree:
        tiny = np.float32(1e-40)
        return (
            [x * 2, x + x, x > 0, x == 0, jnp.where(x > 0, 1 / x, 0), small * small],
            [jnp.isinf(jnp.log(x)), b * 2, b > 0],
            [h * 2, h > 0, h.astype("f4"), small + tiny - small, small * 0 < tiny],
            [-x, abs(x), x[::-1], x * 1, x - 0.0, jnp.where(small > 0, tiny, x), jnp.argsort(x)],
            [lax.bitcast_convert_type(x, "i4"), x[:3].sum(), x[:3] @ small[:3], jnp.argmax(x[:4])],
        )

    x = np.array([3e-40, 1e-45, 0, 1e-38, -2e-40, 2.0**-126, 1, -1], "f4")
    halves = np.array([6e-8, 3e-5, 0, -6e-8], "f2")
    small = np.full(8, 1e-20, "f4")
    return Case(run, x, x.astype(jnp.bfloat16), halves, small, exact=True)


def callbacks(draw: Draw) -> Case:
    """Prints are skipped, in order or not, and a callback on a branch not taken does no harm."""

    def step(total: Array, x: Array) -> Tree:
        jax.debug.print("{}", x, ordered=True)
        jax.debug.callback(np.sin, total)
        return total + x, None

    def failed(x: Array) -> Array:
        return io_callback(np.cos, x, jax.pure_callback(np.sin, x, x))

    def run(xs: Array) -> Tree:
        total, _ = lax.scan(step, xs[0], xs)
        return lax.cond(jnp.isnan(total), failed, jnp.tanh, total)

    return Case(run, draw.normal(3), is_lowered=True)


def half_scans(draw: Draw) -> Case:
    """A running logsumexp of many halves does not stall, in either direction."""

    def run(b: Array, h: Array) -> Tree:
        return lax.cumlogsumexp(b)[127::128], lax.cumlogsumexp(h, reverse=True)[::128]

    return Case(run, draw.normal(1024, dtype=jnp.bfloat16), draw.normal(1024, dtype="f2"), bits=16)


def dot_algorithms(draw: Draw) -> Case:
    """Each algorithm that JAX allows on a CPU. The numbers make every sum exact in any order."""

    def run(a: Array, b: Array) -> Tree:
        names = "DEFAULT F16_F16_F16 BF16_BF16_F32 BF16_BF16_F32_X3 BF16_BF16_F32_X6 F32_F32_F32"
        presets = [lax.DotAlgorithmPreset[name] for name in [*names.split(), "F64_F64_F64"]]
        precisions: list[Tree] = [*presets, "high", "highest"]
        half = a.astype(jnp.bfloat16)
        return (
            [lax.dot(a, b, precision=precision) for precision in precisions],
            lax.dot(half, b.astype(half.dtype), precision=presets[2]),
            lax.dot(a.astype("f2"), b.astype("f2"), precision=presets[2]),
            lax.dot(a, b.astype(half.dtype), preferred_element_type=half.dtype),
        )

    a = draw.integers(-(2**13), 2**13, 4, 2).astype("f4") / 16
    return Case(run, a, draw.integers(-3, 4, 2, 4).astype("f4"), bits=64, exact=True)


def vmap_collectives(draw: Draw) -> Case:
    """Collectives over the named axes of `vmap`, nested and differentiated."""

    def member(x: Array) -> Tree:
        shifted = lax.ppermute(x, "j", [(0, 1), (1, 0)])
        return (
            [lax.pmean(x, "i"), lax.psum((x, x > 0), ("i", "j")), lax.pmax(x, "j")],
            [lax.pmin(x, "i"), lax.all_gather(x, "j"), shifted * lax.axis_index("i")],
            jax.grad(lambda y: lax.pmean(y * y, "i").sum())(x),
        )

    return Case(jax.vmap(jax.vmap(member, axis_name="j"), axis_name="i"), draw.normal(3, 2, 2))


def _by_platform(a: Array) -> Tree:
    def rotate(m: Array) -> Array:
        return jnp.linalg.qr(m)[0]

    def step(total: Array, _: None) -> tuple[Array, None]:
        return total + lax.platform_dependent(total, cpu=jnp.sin, default=rotate), None

    return lax.scan(step, a, length=2)[0]


def platform_dependent(draw: Draw) -> Case:
    """Another platform's branch uses what is unsupported."""
    return Case(_by_platform, draw.normal(3, 3))


def several_platforms(draw: Draw) -> Case:
    """An export for three platforms, of which the CPU is not the first."""

    def run(a: Array) -> Tree:
        positive = a @ a.T + 3 * jnp.eye(3)
        return linalg.cholesky(positive), jnp.linalg.inv(positive), _by_platform(a)

    return Case(run, draw.normal(3, 3), platforms=("cuda", "cpu", "tpu"))


def rare_primitives(draw: Draw) -> Case:
    """Primitives that few programs use, and the calls and annotations that change nothing."""
    mesh = Mesh(np.array(jax.devices()[:1]), ("device",))

    @custom_vmap
    def doubled(x: Array) -> Array:
        return 2 * x

    doubled.def_vmap(lambda size, batched, x: (2 * x, batched[0]))

    def run(a: Array, v: Array, key: Array) -> Tree:
        checkify.debug_check(jnp.all(a > 100), "never looked at")
        with set_xla_metadata(tag="t"):
            held = lax.optimization_barrier((a, v + 1))
        upper = jnp.triu(a) + 4 * jnp.eye(3)
        whole = PartitionSpec()
        return (
            [held, lax.linalg.cholesky_update(upper, v), set_xla_metadata(v, tag="u")],
            lax.linalg.symmetric_product(a, upper, alpha=2.0, beta=0.5),
            lax.linalg.lu_pivots_to_permutation(jnp.argsort(v), 4),
            [threefry_2x32(key, key), random.key_data(random.clone(random.wrap_key_data(key)))],
            [doubled(v), linear_call(lambda _, x: 3 * x, lambda _, x: 3 * x, (), v)],
            lax.with_sharding_constraint(v, NamedSharding(mesh, whole)),
            jax.shard_map(jnp.sin, mesh=mesh, in_specs=whole, out_specs=whole)(v),
            lax.composite(jnp.tanh, "own.tanh")(v),
        )

    return Case(run, draw.normal(3, 3), draw.normal(3), draw.key())


def written_jaxpr(draw: Draw) -> Case:
    """Primitives of other releases, or that only JAX's internals bind, in a text of our own."""
    identities = """stage layout_constraint with_memory_space_constraint reshard relayout mesh_cast
        sharding_cast pvary shard_alike"""
    calls = {"call_jaxpr": "call closed_call core_call", "call": "custom_partitioning"}
    calls |= {"jaxpr": "eval_jaxpr checkpoint compute_on", "fwd_jaxpr": "remat_opt"}
    sine = "{ lambda ; p:f32[4,2]. let q:f32[4,2] = sin p in (q,) }"
    steps = identities.split() + ["tie n"]
    steps += [f"{name}[{key}={sine}]" for key, names in calls.items() for name in names.split()]
    chain = "\n".join(f"v{i + 1}:f32[4,2] = {step} v{i}" for i, step in enumerate(steps))
    equations = chain + textwrap.dedent("""
        dce_sink v0
        a:f32[4,2] = fma v0 v0 v1
        b:bool[4,2] = eq_to v0 v1
        c:f32[2] = empty[dtype=float32 shape=(2,)]
        d:f32[2] = empty2[dtype=float32]
        e:f32[4,2] = zeros_like v0
        f:f32[4,3] = ragged_dot[group_offset=None precision=None] v0 w n
        g:key<fry>[] = random_wrap[impl=fry] k
        h:u32[3] = raw_bits[bit_width=32 shape=(3,)] g
        i:u32[2,3] j:u32[2,3] = iota_2x32_shape[shape=(2, 3)]
        l:f32[2] = psum2[axes=(0,) axis_index_groups=None] v0
        m:f32[4] = psum_invariant[axes=(1,) axis_index_groups=None] v0
        o:f32[4] = mul m 2.0:f32[]""")
    text = (
        "{ lambda ; v0:f32[4,2] w:f32[2,2,3] n:i32[2] k:u32[2]. let\n"
        + textwrap.indent(equations, "    ")
        + f"\n  in (v{len(steps)}, a, b, c, d, e, f, h, i, j, l, o) }}"
    )

    def run(x: Array, w: Array, sizes: Array, key: Array) -> Tree:
        sines = x
        for _ in " ".join(calls.values()).split():
            sines = jnp.sin(sines)
        counts = jnp.arange(6, dtype="u4").reshape(2, 3)
        return (
            [sines, x * x + x, jnp.isfinite(x), jnp.zeros(2), jnp.zeros(2), jnp.zeros_like(x)],
            [lax.ragged_dot(x, w, sizes), random.bits(key, (3,)), 0 * counts, counts],
            [x.sum(0), 2 * x.sum(1)],
        )

    sizes = np.array([1, 3], "i4")
    return Case(run, draw.normal(4, 2), draw.normal(2, 2, 3), sizes, draw.key(), jaxpr=text)
