"""Ten programs that are mostly other people's libraries, as their own manuals use them.

Each imports its library when it is made. libraries.txt lists them.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from layers import normal
from workload import Tree, Workload

KEY = np.array([0, 7], np.uint32)


def blackjax_hmc() -> Workload:
    import blackjax

    def sample(key: Array, x: Array, y: Array) -> Array:
        def log_density(w: Array) -> Array:
            return jnp.sum(y * (x @ w) - jax.nn.softplus(x @ w)) - w @ w / 2

        sampler = blackjax.hmc(log_density, 0.02, jnp.ones(12), 10)

        def step(state: Tree, key: Array) -> tuple[Tree, Array]:
            state, _ = sampler.step(key, state)
            return state, state.position

        return lax.scan(step, sampler.init(jnp.zeros(12)), jax.random.split(key, 50))[1]

    rng = np.random.default_rng(0)
    args = (KEY, normal(rng, 400, 12), rng.integers(0, 2, 400).astype(np.float32))
    return Workload("Hamiltonian Monte Carlo for a logistic regression", sample, args, 1e-3, 1e-3)


def ott_transport() -> Workload:
    from ott.geometry import pointcloud
    from ott.solvers import linear

    def cost(x: Array, y: Array) -> Array:
        geometry = pointcloud.PointCloud(x, y, epsilon=0.5)
        return linear.solve(geometry, min_iterations=40, max_iterations=40).reg_ot_cost

    rng = np.random.default_rng(0)
    args = (normal(rng, 300, 3), normal(rng, 400, 3))
    return Workload("The gradient of a transport cost", jax.value_and_grad(cost), args, 1e-3, 1e-4)


def haiku_gru() -> Workload:
    import haiku as hk

    def loss(tokens: Array) -> Array:
        core = hk.GRU(96)
        hidden, _ = hk.dynamic_unroll(core, hk.Embed(60, 32)(tokens[:-1]), core.initial_state(16))
        logits = hk.Linear(60)(hk.LayerNorm(-1, True, True)(hidden))
        return -jnp.take_along_axis(jax.nn.log_softmax(logits), tokens[1:, :, None], 2).mean()

    model = hk.without_apply_rng(hk.transform(loss))
    tokens = np.random.default_rng(0).integers(0, 60, (49, 16), np.int32)
    args = (model.init(KEY, tokens), tokens)
    return Workload("A training step of a GRU", jax.value_and_grad(model.apply), args, 1e-3, 1e-5)


def jraph_attention() -> Workload:
    import jraph

    def layers(weights: Array, nodes: Array, senders: Array, receivers: Array) -> Array:
        sizes = jnp.array([len(nodes)]), jnp.array([len(senders)])
        graph = jraph.GraphsTuple(nodes, None, receivers, senders, None, *sizes)
        for w in weights:
            score = lambda a, b, _: jnp.sum(a * b, -1, keepdims=True) / 8
            graph = jraph.GAT(lambda x, w=w: x @ w, score, jax.nn.elu)(graph)
        return graph.nodes

    rng = np.random.default_rng(0)
    edges = rng.integers(0, 2000, (2, 16000), np.int32)
    args = (normal(rng, 3, 48, 48, scale=0.15), normal(rng, 2000, 48), *edges)
    return Workload("Three layers of graph attention", layers, args, 1e-3, 1e-4, frozen=True)


def e3nn_products() -> Workload:
    import e3nn_jax as e3nn

    def energy(vectors: Array, features: Array) -> Array:
        harmonics = e3nn.spherical_harmonics("0e + 1o + 2e", vectors, True)
        product = e3nn.tensor_product(e3nn.IrrepsArray("8x0e + 8x1o", features), harmonics)
        return jnp.sum(jnp.tanh(product.array) ** 2)

    rng = np.random.default_rng(0)
    args = (normal(rng, 1500, 3), normal(rng, 1500, 32))
    return Workload("Forces from equivariant tensor products", jax.grad(energy), args, 1e-3, 1e-3)


def gymnax_rollouts() -> Workload:
    from gymnax.environments.classic_control import CartPole

    environment = CartPole()

    def episode(key: Array, w: Array) -> Array:
        def step(carry: Tree, key: Array) -> tuple[Tree, Array]:
            seen, state = carry
            seen, state, reward, *_ = environment.step(key, state, (seen @ w > 0).astype(int))
            return (seen, state), reward * seen[0]

        return lax.scan(step, environment.reset(key), jax.random.split(key, 100))[1].sum()

    def rollouts(key: Array, policies: Array) -> Array:
        return jax.vmap(episode)(jax.random.split(key, len(policies)), policies)

    args = (KEY, normal(np.random.default_rng(0), 256, 4))
    return Workload("256 rollouts of a cart and pole", rollouts, args, 1e-2, 1e-2)


def pgx_games() -> Workload:
    import pgx

    game = pgx.make("othello")

    def play(key: Array) -> Array:
        def move(state: Tree, key: Array) -> tuple[Tree, None]:
            logits = jnp.where(state.legal_action_mask, 0.0, -jnp.inf)
            return jax.vmap(game.step)(state, jax.random.categorical(key, logits)), None

        start = jax.vmap(game.init)(jax.random.split(key, 64))
        return lax.scan(move, start, jax.random.split(key, 20))[0].observation

    return Workload("Twenty random moves in each of 64 games of Othello", play, (KEY,), 0, 0)


def mctx_search() -> Workload:
    import mctx

    def search(w: Array, key: Array, start: Array) -> Array:
        def expand(_: None, key: Array, action: Array, state: Array) -> Tree:
            state = jnp.tanh(state @ w + jax.nn.one_hot(action, 32))
            ones = jnp.ones(len(state))
            return mctx.RecurrentFnOutput(
                reward=state[:, 9],
                discount=0.9 * ones,
                prior_logits=state[:, :8],
                value=state[:, 8],
            ), state

        root = mctx.RootFnOutput(prior_logits=start[:, :8], value=start[:, 8], embedding=start)
        return mctx.gumbel_muzero_policy(None, key, root, expand, 32).action_weights

    rng = np.random.default_rng(0)
    args = (normal(rng, 32, 32, scale=0.2), KEY, normal(rng, 16, 32))
    return Workload("A tree search of 32 simulations", search, args, 1e-3, 1e-4, frozen=True)


def tinygp_series() -> Workload:
    import tinygp

    def likelihood(scales: Array, times: Array, values: Array) -> Array:
        kernel = tinygp.kernels.quasisep.Matern32(scales[0]) + tinygp.kernels.quasisep.Exp(
            scales[1]
        )
        process = tinygp.GaussianProcess(kernel, times, diag=0.3, assume_sorted=True)
        return process.log_probability(values)

    rng = np.random.default_rng(0)
    times = np.sort(rng.uniform(0, 100, 1000)).astype(np.float32)
    args = (np.array([2, 0.5], np.float32), times, np.sin(times) + normal(rng, 1000))
    about = "The gradient of a Gaussian process's likelihood, in linear time"
    return Workload(about, jax.value_and_grad(likelihood), args, 1e-3, 1e-2)


def interpax_volume() -> Workload:
    import interpax

    def resample(volume: Array, points: Array) -> Array:
        axis = jnp.linspace(0, 1, len(volume))
        return interpax.interp3d(*points, axis, axis, axis, volume, method="cubic")

    rng = np.random.default_rng(0)
    args = (normal(rng, 24, 24, 24), rng.uniform(0, 1, (3, 5000)).astype(np.float32))
    return Workload("Cubic interpolation in a volume", resample, args, 1e-3, 1e-3)


LIBRARIES = {
    make.__name__.replace("_", "-"): make
    for make in [
        blackjax_hmc,
        ott_transport,
        haiku_gru,
        jraph_attention,
        e3nn_products,
        gymnax_rollouts,
        pgx_games,
        mctx_search,
        tinygp_series,
        interpax_volume,
    ]
}
