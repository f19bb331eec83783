"""Cases for LAPACK's decompositions. They are written for JAX 0.10.2.

A vector's sign is arbitrary, so the results are ones that do not depend on it.
"""

import jax.numpy as jnp
import numpy as np
from case import Case, Draw, Tree
from jax import Array, lax
from jax._src.lax import linalg
from jax.experimental import sparse


def _packed(a: Array, wide: Array, c: Array) -> Tree:
    """The forms that LAPACK's conventions fix, signs and all."""
    packed, taus = linalg.geqrf(a)
    hermitian = a[:, :4] + a[:, :4].conj().mT
    return (
        [jnp.linalg.qr(a), jnp.linalg.qr(a, "complete"), jnp.linalg.qr(wide), packed, taus],
        lax.linalg.qr(wide, pivoting=True),
        linalg.geqp3(wide, jnp.array([0, 0, 1, 0, 0], "i4")),
        lax.linalg.householder_product(packed, taus),
        lax.linalg.ormqr(packed, taus, c, transpose=True),
        lax.linalg.ormqr(packed, taus, c.mT, left=False),
        lax.linalg.hessenberg(a[:, :4]),
        [lax.linalg.tridiagonal(hermitian, lower=lower) for lower in (True, False)],
    )


def _spectra(a: Array, wide: Array) -> Tree:
    square = a[:, :4]
    u, values, v = jnp.linalg.svd(a, full_matrices=False)
    levels, modes = jnp.linalg.eigh(square[0], UPLO="U", symmetrize_input=False)
    roots, left, right = lax.linalg.eig(square[0])
    order = jnp.argsort(roots.real + 0.1 * roots.imag)
    form, basis = lax.linalg.schur(square)
    return (
        [abs(u), values, abs(v), abs(jnp.linalg.svd(wide)[0]), jnp.linalg.svdvals(wide)],
        lax.linalg.svd(wide, compute_uv=False, algorithm=lax.linalg.SvdAlgorithm.QR),
        [levels, abs(modes), jnp.linalg.eigvalsh(square)],
        [roots[order], abs(left[:, order]), abs(right[:, order])],
        basis @ form @ basis.conj().mT,
    )


def decompositions(draw: Draw) -> Case:
    """QR, singular values, eigenvalues and the condensed forms, of real matrices."""

    def run(a: Array, wide: Array, c: Array) -> Tree:
        return _packed(a, wide, c), _spectra(a, wide), jnp.linalg.lstsq(a[0], c[0])[0]

    return Case(run, draw.normal(2, 6, 4), draw.normal(3, 5), draw.normal(2, 6, 3), is_lowered=True)


def complex_decompositions(draw: Draw) -> Case:
    """The same of complex ones."""

    def run(a: Array, wide: Array, c: Array) -> Tree:
        return _packed(a, wide, c), _spectra(a, wide)

    return Case(
        run, draw.complex(2, 6, 4), draw.complex(3, 5), draw.complex(2, 6, 3), is_lowered=True
    )


def banded_and_sparse(draw: Draw) -> Case:
    """Tridiagonal systems, one of them singular, and a product with compressed sparse rows."""

    def run(bands: Array, b: Array, entries: Array, columns: Array, starts: Array) -> Tree:
        matrix = sparse.BCSR((entries, columns, starts), shape=(3, 5))
        return (
            lax.linalg.tridiagonal_solve(*bands.at[:, 1].set(0), b),
            lax.linalg.tridiagonal_solve(*bands, b, perturb_singular=True),
            [matrix @ b[0], matrix @ b[1, :, 0]],
        )

    bands = draw.normal(3, 2, 5)
    bands[0, :, 0] = bands[2, :, -1] = 0
    places = np.array([0, 3, 1, 2, 4], "i4"), np.array([0, 2, 2, 5], "i4")
    return Case(run, bands, draw.normal(2, 5, 2), draw.normal(5), *places, is_lowered=True)
