"""Libraries built on JAX, used as their manuals show, give what they give on XLA."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pytest


def assert_same_on_both(work: Callable[[], Any], tolerance: float) -> Any:
    results = []
    for device in (jax.devices("plimsoll")[0], jax.devices("cpu")[0]):
        with jax.default_device(device):
            results.append(jax.tree.leaves(work()))
        assert all(leaf.devices() == {device} for leaf in results[-1])
    for ours, theirs in zip(*results, strict=True):
        np.testing.assert_allclose(ours, theirs, tolerance, tolerance)
    return results[0]


def test_flax_and_optax_train() -> None:
    nnx, optax = pytest.importorskip("flax.nnx"), pytest.importorskip("optax")

    @nnx.jit
    def step(model: Any, optimizer: Any, x: jax.Array, labels: jax.Array) -> jax.Array:
        def loss(model: Any) -> jax.Array:
            return optax.softmax_cross_entropy_with_integer_labels(model(x), labels).mean()

        value, gradients = nnx.value_and_grad(loss)(model)
        optimizer.update(model, gradients)
        return value

    def train() -> tuple[jax.Array, Any]:
        rngs = nnx.Rngs(0)
        model = nnx.Sequential(
            nnx.Conv(1, 4, (3, 3), use_bias=False, rngs=rngs),
            nnx.BatchNorm(4, rngs=rngs),
            nnx.gelu,
            lambda x: nnx.avg_pool(x, (2, 2), (2, 2)).reshape(len(x), -1),
            nnx.Dropout(0.1, rngs=rngs),
            nnx.Linear(64, 2, rngs=rngs),
        )
        optimizer = nnx.Optimizer(model, optax.adamw(1e-2), wrt=nnx.Param)
        x = jax.random.normal(jax.random.key(1), (32, 8, 8, 1))
        labels = (x.mean((1, 2, 3)) > 0).astype(int)
        losses = [step(model, optimizer, x, labels) for _ in range(30)]
        return jnp.stack(losses), nnx.state(model, nnx.Param)

    losses, *_ = assert_same_on_both(train, 1e-4)
    assert losses[-1] < losses[0] / 4


def test_diffrax_solves_with_its_defaults() -> None:
    diffrax = pytest.importorskip("diffrax")

    def solve(rate: float | jax.Array, **options: Any) -> jax.Array:
        term = diffrax.ODETerm(lambda t, y, rate: -rate * y)
        return diffrax.diffeqsolve(term, diffrax.Tsit5(), 0, 1, 0.1, 1.0, rate, **options).ys[0]

    value, slope = assert_same_on_both(lambda: jax.value_and_grad(solve)(2.0), 1e-5)
    np.testing.assert_allclose([value, slope], [np.exp(-2), -np.exp(-2)], 1e-4)
    with pytest.raises(RuntimeError, match="maximum number of solver steps"):
        solve(2.0, max_steps=2)


def test_numpyro_samples() -> None:
    numpyro = pytest.importorskip("numpyro")
    data = np.random.default_rng(0).normal(3, 2, 50)

    def model() -> None:
        mean = numpyro.sample("mean", numpyro.distributions.Normal(0, 10))
        scale = numpyro.sample("scale", numpyro.distributions.HalfNormal(5))
        numpyro.sample("data", numpyro.distributions.Normal(mean, scale), obs=data)

    def sample() -> Any:
        mcmc = numpyro.infer.MCMC(numpyro.infer.NUTS(model), num_warmup=50, num_samples=200)
        mcmc.run(jax.random.key(0))
        return mcmc.get_samples()

    # A chain magnifies rounding errors, so only in double precision does it stay on XLA's path.
    with jax.enable_x64(True):
        means, _ = assert_same_on_both(sample, 1e-4)
        assert abs(means.mean() - data.mean()) < 0.2
