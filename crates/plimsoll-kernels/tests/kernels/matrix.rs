//! Plain complex matrices, with which results are multiplied back out.

use plimsoll_tensor::{Complex64, Tensor};

use crate::{noise, tensor};

#[derive(Clone)]
pub(crate) struct Matrix {
    pub(crate) shape: [usize; 2],
    pub(crate) elements: Vec<Complex64>,
}

impl Matrix {
    pub(crate) fn new(
        shape: [usize; 2],
        mut element: impl FnMut(usize, usize) -> Complex64,
    ) -> Self {
        let elements = (0..shape[0] * shape[1]).map(|at| element(at / shape[1], at % shape[1]));
        Self { shape, elements: elements.collect() }
    }

    pub(crate) fn random(shape: [usize; 2], seed: u32) -> Self {
        let mut parts = noise(seed);
        Self::new(shape, |_, _| Complex64::new(parts.next().unwrap(), parts.next().unwrap()))
    }

    pub(crate) fn at(&self, row: usize, column: usize) -> Complex64 {
        self.elements[row * self.shape[1] + column]
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        let sum = |i, j| (0..self.shape[1]).map(|k| self.at(i, k) * other.at(k, j)).sum();
        Self::new([self.shape[0], other.shape[1]], sum)
    }

    pub(crate) fn adjoint(&self) -> Self {
        Self::new([self.shape[1], self.shape[0]], |i, j| self.at(j, i).conj())
    }

    /// One triangle, with `diagonal` applied to the diagonal and `other` in the other.
    pub(crate) fn triangle(
        &self,
        lower: bool,
        diagonal: impl Fn(Complex64) -> Complex64,
        other: f64,
    ) -> Self {
        Self::new(self.shape, |i, j| match self.at(i, j) {
            x if i == j => diagonal(x),
            x if (i > j) == lower => x,
            _ => other.into(),
        })
    }

    pub(crate) fn tensor(&self) -> Tensor {
        tensor(&self.shape, &self.elements)
    }

    pub(crate) fn assert_near(&self, expected: &Self) {
        let errors = self.elements.iter().zip(&expected.elements).map(|(a, b)| (a - b).norm());
        let error = errors.sum::<f64>() / self.elements.len() as f64;
        assert!(self.shape == expected.shape && error < 1e-11, "the mean error is {error}");
    }
}
