//! Decompositions, held to the equations that define them, on easy matrices and on hard ones.

use plimsoll_ir::op::{Routine, SingularVectors};
use plimsoll_ir::{Builder, Idiom, Op};
use plimsoll_kernels::reference::{Array, Value};
use plimsoll_tensor::{
    BlobStore, Buffer, Complex64, DType, Ledger, Limits, Owner, Tensor, TensorType,
};

use crate::matrix::Matrix;
use crate::{noise, run, tensor};

const TYPES: [DType; 4] = [DType::F32, DType::F64, DType::C64, DType::C128];
const ORDERS: [usize; 9] = [1, 2, 3, 4, 6, 9, 17, 33, 50];
const SHAPES: [[usize; 2]; 11] = [
    [1, 1],
    [2, 2],
    [1, 5],
    [5, 1],
    [6, 6],
    [9, 4],
    [4, 9],
    [17, 17],
    [70, 35],
    [20, 41],
    [300, 3],
];
/// An error may be this many roundings for each row or column.
const ROUNDINGS: f64 = 4.0;

/// The results of `routine`, whose types the IR infers.
fn results(routine: Routine, operands: &[&Tensor]) -> Vec<Tensor> {
    let mut builder =
        Builder::new(&BlobStore::new(Ledger::unlimited()), &Limits::default()).unwrap();
    let parameters = builder.begin_region(operands.iter().map(|it| it.ty())).unwrap();
    let values =
        builder.push(Op::Routine(routine), &Vec::from_iter(parameters.iter()), &[]).unwrap();
    let types = Vec::from_iter(values.iter().map(|value| builder.ty(value).clone()));
    run(Op::Routine(routine), Idiom::Opaque, operands, &types)
}

fn typed(dtype: DType, shape: &[usize], elements: &[Complex64]) -> Tensor {
    let (ty, mut elements) = (TensorType::new(dtype, shape), elements.iter());
    let bytes = Array::from_values(&ty, |_| Value::Complex(*elements.next().unwrap())).to_bytes();
    Tensor::new(ty, Buffer::copy_of(&bytes, &Ledger::unlimited(), Owner::Data).unwrap()).unwrap()
}

fn numbers(tensor: &Tensor) -> Vec<Complex64> {
    let dtype = tensor.ty().dtype();
    let array =
        Array::from_bytes(tensor.ty(), |at| &tensor.bytes()[at * dtype.width()..][..dtype.width()]);
    array.elements.iter().map(|&bits| Value::of(dtype, bits).complex()).collect()
}

fn matrix(tensor: &Tensor) -> Matrix {
    Matrix { shape: tensor.ty().shape().try_into().unwrap(), elements: numbers(tensor) }
}

fn diagonal(shape: [usize; 2], values: &[Complex64]) -> Matrix {
    Matrix::new(shape, |i, j| if i == j { values[i] } else { Complex64::ZERO })
}

fn identity(n: usize) -> Matrix {
    diagonal([n; 2], &vec![Complex64::ONE; n])
}

/// A matrix to decompose, already rounded to its type.
struct Sample {
    name: String,
    dtype: DType,
    a: Matrix,
    tensor: Tensor,
}

impl Sample {
    fn run(&self, routine: Routine) -> Vec<Tensor> {
        results(routine, &[&self.tensor])
    }

    /// Both are compared in units of `size`.
    #[track_caller]
    fn assert_within(&self, found: &Matrix, expected: &Matrix, size: f64) {
        let epsilon =
            if self.dtype.real_part() == DType::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        let allowed = ROUNDINGS * epsilon * (2 + self.a.shape[0].max(self.a.shape[1])) as f64;
        assert_eq!(found.shape, expected.shape, "{}", self.name);
        let error = length(found.elements.iter().zip(&expected.elements).map(|(a, b)| a - b));
        assert!(error <= allowed * size, "{}: {:e} is above {allowed:e}", self.name, error / size);
    }

    #[track_caller]
    fn assert_near(&self, found: &Matrix, expected: &Matrix) {
        self.assert_within(found, expected, length(self.a.elements.iter().copied()));
    }

    #[track_caller]
    fn assert_orthonormal(&self, q: &Matrix) {
        let count = q.shape[1];
        self.assert_within(&q.adjoint().times(q), &identity(count), (count as f64).sqrt());
    }
}

fn length(numbers: impl Iterator<Item = Complex64>) -> f64 {
    numbers.fold(0.0, |length, z| length.hypot(z.norm()))
}

/// A product of reflections, from the definition.
fn unitary(n: usize, seed: u32, dtype: DType) -> Matrix {
    (0..3).fold(identity(n), |product, k| {
        let v = matrix(&typed(dtype, &[n, 1], &Matrix::random([n, 1], seed + k).elements));
        let (outer, square) = (v.times(&v.adjoint()), length(v.elements.iter().copied()).powi(2));
        product
            .times(&Matrix::new([n; 2], |i, j| f64::from(i == j) - 2.0 * outer.at(i, j) / square))
    })
}

/// Matrices of every kind that troubles some algorithm, in every type.
fn samples(shapes: impl IntoIterator<Item = [usize; 2]>, is_hermitian: bool) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (shape @ [m, n], dtype) in
        shapes.into_iter().flat_map(|shape| TYPES.map(|dtype| (shape, dtype)))
    {
        let random = Matrix::random(shape, (m * 100 + n) as u32);
        let wide = if dtype.is_complex() { DType::C128 } else { DType::F64 };
        let (u, v) = (unitary(m, 1, wide), unitary(n, if is_hermitian { 1 } else { 7 }, wide));
        let spectrum = |value: &dyn Fn(f64) -> f64| {
            let values = Vec::from_iter((0..m.min(n)).map(|k| value(k as f64).into()));
            u.times(&diagonal(shape, &values)).times(&v.adjoint())
        };
        let scaled = |factor: &dyn Fn(usize, usize) -> f64| {
            Matrix::new(shape, |i, j| random.at(i, j) * factor(i, j))
        };
        let pattern = |is_one: &dyn Fn(usize, usize) -> bool| {
            Matrix::new(shape, |i, j| f64::from(is_one(i, j)).into())
        };
        let far = if dtype.real_part() == DType::F32 { 1e25 } else { 1e250 };
        let kinds = [
            ("random", random.clone()),
            ("graded values", spectrum(&|k| 0.3_f64.powf(k))),
            ("graded down", scaled(&|i, j| 0.8_f64.powi((i + j) as i32))),
            ("graded up", scaled(&|i, j| 0.7_f64.powi((m + n - i - j) as i32))),
            ("clustered", spectrum(&|k| 1.0 + (k % 3.0) + 1e-7 * k)),
            ("rank two", spectrum(&|k| f64::from(k < 2.0))),
            ("zero", pattern(&|_, _| false)),
            ("ones", pattern(&|_, _| true)),
            ("identity", pattern(&|i, j| i == j)),
            ("shift", pattern(&|i, j| i + 1 == j)),
            ("cycle", pattern(&|i, j| i == (j + 1) % m)),
            ("sparse", scaled(&|i, j| f64::from((i * 7 + j * 3) % 5 == 0))),
            ("huge", scaled(&|_, _| far)),
            ("tiny", scaled(&|_, _| 1.0 / far)),
        ];
        for (kind, mut a) in kinds {
            if is_hermitian {
                a = Matrix::new(shape, |i, j| (a.at(i, j) + a.at(j, i).conj()) / 2.0);
            }
            let tensor = typed(dtype, &shape, &a.elements);
            samples.push(Sample {
                name: format!("{kind} {}", tensor.ty()),
                dtype,
                a: matrix(&tensor),
                tensor,
            });
        }
    }
    samples
}

fn squares(is_hermitian: bool) -> Vec<Sample> {
    samples(ORDERS.map(|n| [n; 2]), is_hermitian)
}

/// The whole of Q, by the definition of reflectors whose pivots are `offset` below the diagonal.
fn reflectors(packed: &Matrix, taus: &[Complex64], offset: usize) -> Matrix {
    let m = packed.shape[0];
    taus.iter().enumerate().fold(identity(m), |q, (k, tau)| {
        let v = Matrix::new([m, 1], |i, _| {
            if i > k + offset { packed.at(i, k) } else { f64::from(i == k + offset).into() }
        });
        let image = q.times(&v);
        Matrix::new([m; 2], |i, j| q.at(i, j) - tau * image.at(i, 0) * v.at(j, 0).conj())
    })
}

#[test]
fn qr_multiplies_back_out_with_and_without_pivots() {
    for sample in samples(SHAPES, false) {
        let shape @ [m, n] = sample.a.shape;
        let plain = sample.run(Routine::Qr);
        let (packed, q) =
            (matrix(&plain[0]), reflectors(&matrix(&plain[0]), &numbers(&plain[1]), 0));
        sample.assert_near(&q.times(&packed.triangle(false, |x| x, 0.0)), &sample.a);
        if m >= n {
            let formed = matrix(&results(Routine::FormQ, &[&plain[0], &plain[1]])[0]);
            sample.assert_orthonormal(&formed);
            sample.assert_within(&formed, &Matrix::new(shape, |i, j| q.at(i, j)), 1.0);
        }
        for (left, adjoint) in [(true, true), (true, false), (false, true), (false, false)] {
            let c = Matrix::random(if left { [m, 3] } else { [3, m] }, 5);
            let c = typed(sample.dtype, &c.shape, &c.elements);
            let found =
                matrix(&results(Routine::ApplyQ { left, adjoint }, &[&plain[0], &plain[1], &c])[0]);
            let (c, q) = (matrix(&c), if adjoint { q.adjoint() } else { q.clone() });
            sample.assert_within(
                &found,
                &if left { q.times(&c) } else { c.times(&q) },
                (m as f64).sqrt(),
            );
        }

        // The last column is told to lead.
        let is_leading = tensor(&[n], &Vec::from_iter((0..n).map(|j| i32::from(j == n - 1))));
        let pivoted = results(Routine::PivotedQr, &[&sample.tensor, &is_leading]);
        let (packed, order) = (matrix(&pivoted[0]), pivoted[1].as_slice::<i32>().unwrap());
        let product = reflectors(&packed, &numbers(&pivoted[2]), 0).times(&packed.triangle(
            false,
            |x| x,
            0.0,
        ));
        sample.assert_near(
            &product,
            &Matrix::new(shape, |i, j| sample.a.at(i, order[j] as usize - 1)),
        );
        assert_eq!(order[0] as usize, n);
        let noise = 1e-5 * length(sample.a.elements.iter().copied());
        let descends = (2..m.min(n))
            .all(|k| packed.at(k, k).norm() <= 1.01 * packed.at(k - 1, k - 1).norm() + noise);
        assert!(descends, "{}", sample.name);
    }
}

#[test]
fn svd_gives_descending_values_and_orthonormal_vectors() {
    for sample in samples(SHAPES, false) {
        let alone = numbers(&sample.run(Routine::Svd(SingularVectors::None))[1]);
        assert!(alone.is_sorted_by(|a, b| a.re >= b.re && b.re >= 0.0), "{}", sample.name);
        for wanted in [SingularVectors::Thin, SingularVectors::Full] {
            let found = sample.run(Routine::Svd(wanted));
            let (values, u, v) = (numbers(&found[1]), matrix(&found[2]), matrix(&found[3]));
            assert_eq!(values, alone);
            sample.assert_near(
                &u.times(&diagonal([u.shape[1], v.shape[0]], &values)).times(&v),
                &sample.a,
            );
            if u.shape[1] < 100 {
                sample.assert_orthonormal(&u);
            }
            sample.assert_orthonormal(&v.adjoint());
        }
    }
}

#[test]
fn eigh_and_the_tridiagonal_form_read_one_triangle() {
    for (sample, lower) in squares(true).iter().flat_map(|it| [(it, false), (it, true)]) {
        let shape @ [n, _] = sample.a.shape;
        let half = typed(sample.dtype, &shape, &sample.a.triangle(lower, |x| x, f64::NAN).elements);
        let found = results(Routine::Eigh { lower, vectors: true }, &[&half]);
        let (vectors, values) = (matrix(&found[0]), numbers(&found[1]));
        assert!(values.is_sorted_by(|a, b| a.re <= b.re), "{}", sample.name);
        assert_eq!(values, numbers(&results(Routine::Eigh { lower, vectors: false }, &[&half])[1]));
        sample.assert_orthonormal(&vectors);
        sample.assert_near(&sample.a.times(&vectors), &vectors.times(&diagonal(shape, &values)));

        // The upper form is the lower one with every index reversed.
        let found = results(Routine::Tridiagonal { lower }, &[&half]);
        let [packed, on, beside, taus, a] =
            [&found[0], &found[1], &found[2], &found[3], &sample.tensor].map(|it| {
                if lower { numbers(it) } else { numbers(it).into_iter().rev().collect() }
            });
        let q = reflectors(&Matrix { shape, elements: packed }, &taus, 1);
        let band = Matrix::new([n; 2], |i, j| match i.abs_diff(j) {
            0 => on[i],
            1 => beside[i.min(j)],
            _ => Complex64::ZERO,
        });
        sample.assert_near(&q.times(&band).times(&q.adjoint()), &Matrix { shape, elements: a });
    }
}

/// The real and the imaginary parts are two results, unless the matrix is complex.
fn eigenvalues(results: &[Tensor]) -> Vec<Complex64> {
    match results[0].ty().dtype().is_complex() {
        true => numbers(&results[0]),
        false => numbers(&results[0])
            .iter()
            .zip(numbers(&results[1]))
            .map(|(re, im)| re + im * Complex64::I)
            .collect(),
    }
}

#[test]
fn hessenberg_and_schur_forms_are_similar_to_the_matrix() {
    for sample in squares(false) {
        let shape @ [n, _] = sample.a.shape;
        let below = |a: &Matrix, depth| {
            Matrix::new(shape, |i, j| if i > j + depth { Complex64::ZERO } else { a.at(i, j) })
        };
        let found = sample.run(Routine::Hessenberg);
        let (packed, q) =
            (matrix(&found[0]), reflectors(&matrix(&found[0]), &numbers(&found[1]), 1));
        sample.assert_near(&q.times(&below(&packed, 1)).times(&q.adjoint()), &sample.a);

        let found = sample.run(Routine::Schur { vectors: true });
        let (form, z, values) = (matrix(&found[0]), matrix(&found[1]), eigenvalues(&found[2..]));
        sample.assert_orthonormal(&z);
        sample.assert_near(&z.times(&form).times(&z.adjoint()), &sample.a);
        assert_eq!(form.elements, below(&form, usize::from(!sample.dtype.is_complex())).elements);
        assert_eq!(form.elements, numbers(&sample.run(Routine::Schur { vectors: false })[0]));
        for k in (1..n).filter(|&k| form.at(k, k - 1) != Complex64::ZERO) {
            let is_pair = values[k] == values[k - 1].conj() && values[k].im <= 0.0;
            assert!(is_pair && form.at(k, k) == form.at(k - 1, k - 1), "{}", sample.name);
        }
    }
}

#[test]
fn eigenvectors_on_both_sides_belong_to_their_eigenvalues() {
    for sample in squares(false) {
        let found = sample.run(Routine::Eig { left: true, right: true });
        let (values, [.., left, right, _]) = (eigenvalues(&found), &found[..]) else {
            panic!("too few results")
        };
        assert_eq!(values, eigenvalues(&sample.run(Routine::Eig { left: false, right: false })));
        let (left, right, values) =
            (matrix(left).adjoint(), matrix(right), diagonal(sample.a.shape, &values));
        sample.assert_near(&sample.a.times(&right), &right.times(&values));
        sample.assert_near(&left.times(&sample.a), &values.times(&left));
        for vectors in [left, right.adjoint()] {
            let mut lengths =
                vectors.elements.chunks(vectors.shape[1]).map(|it| length(it.iter().copied()));
            assert!(lengths.all(|length| (length - 1.0).abs() < 1e-6), "{}", sample.name);
        }
    }
}

#[test]
fn balancing_finds_the_eigenvalues_of_a_badly_scaled_matrix() {
    // Similar to the matrix with ones beside a zero diagonal, whose eigenvalues are 0 and ±√2.
    let a = tensor(&[3, 3], &[0.0, 1e20, 0.0, 1e-20, 0.0, 1e20, 0.0, 1e-20, 0.0]);
    let values = eigenvalues(&results(Routine::Eig { left: false, right: false }, &[&a]));
    let mut values = Vec::from_iter(values.iter().map(|value| (value.re * 1e9).round() as i64));
    values.sort_unstable();
    assert_eq!(values, [-1_414_213_562, 0, 1_414_213_562]);
}

#[test]
fn large_matrices_and_high_stacks_give_the_same_bits_on_any_threads() {
    let routines = [
        Routine::Qr,
        Routine::Svd(SingularVectors::Thin),
        Routine::Eigh { lower: true, vectors: true },
    ];
    for (routine, [count, n]) in
        routines.into_iter().flat_map(|it| [(it, [1, 200]), (it, [300, 6])])
    {
        let elements = Vec::from_iter(noise(3).take(count * n * n).map(|x| x as f32));
        let stacked = results(routine, &[&tensor(&[count, n, n], &elements)]);
        let last = results(routine, &[&tensor(&[n, n], &elements[(count - 1) * n * n..])]);
        assert!(stacked.iter().zip(last).all(|(all, one)| all.bytes().ends_with(one.bytes())));
    }
}

#[test]
fn only_the_matrix_that_is_not_finite_fails() {
    let routines = [
        (Routine::Svd(SingularVectors::Full), 1, -4),
        (Routine::Eigh { lower: true, vectors: true }, 1, 1),
        (Routine::Eig { left: false, right: true }, 0, -4),
        (Routine::Schur { vectors: true }, 0, 1),
    ];
    for ((routine, result, status), bad) in
        routines.into_iter().flat_map(|it| [(it, f32::NAN), (it, f32::INFINITY)])
    {
        let found =
            results(routine, &[&tensor(&[2, 2, 2], &[1.0, 2.0, bad, 1.0, 2.0, 1.0, 1.0, 2.0])]);
        assert_eq!(found.last().unwrap().as_slice::<i32>().unwrap(), [status, 0]);
        let values = numbers(&found[result]);
        let (first, second) = values.split_at(values.len() / 2);
        assert!(first.iter().all(|x| x.is_nan()) && second.iter().all(|x| x.is_finite()));
    }
    // A NaN in a later column leaves the first row of R, and the first reflector, as they were.
    let found = results(Routine::Qr, &[&tensor(&[2, 2], &[3.0, f32::NAN, 4.0, 1.0])]);
    assert_eq!(format!("{:?}", found[0].as_slice::<f32>().unwrap()), "[-5.0, NaN, 0.5, NaN]");
}

#[test]
fn empty_matrices_succeed() {
    let empty = |shape: &[usize]| tensor::<f32>(shape, &[]);
    let found = results(Routine::Svd(SingularVectors::Full), &[&empty(&[2, 0])]);
    assert_eq!(numbers(&found[2]), identity(2).elements);
    for routine in [
        Routine::Svd(SingularVectors::Thin),
        Routine::Eigh { lower: false, vectors: true },
        Routine::Eig { left: true, right: true },
        Routine::Schur { vectors: true },
        Routine::Hessenberg,
        Routine::Tridiagonal { lower: false },
    ] {
        assert_eq!(
            results(routine, &[&empty(&[3, 0, 0])]).last().unwrap().as_slice::<i32>().unwrap(),
            [0; 3]
        );
    }
}

#[test]
fn a_tridiagonal_solve_undoes_a_product() {
    for sample in squares(false).iter().filter(|it| it.name.starts_with("random")) {
        let (n, at) = (sample.a.shape[0], |i, j| sample.a.at(i, j));
        let a =
            Matrix::new([n; 2], |i, j| if i.abs_diff(j) <= 1 { at(i, j) } else { Complex64::ZERO });
        // The two places outside the matrix hold NaN, which must not be read.
        let band = |offset: usize| {
            let element = |i: usize| {
                (i + offset).checked_sub(1).filter(|&j| j < n).map_or(f64::NAN.into(), |j| at(i, j))
            };
            typed(sample.dtype, &[n], &Vec::from_iter((0..n).map(element)))
        };
        let b = typed(sample.dtype, &[n, 2], &Matrix::random([n, 2], 9).elements);
        for (routine, result) in
            [(Routine::TridiagonalSolve, 3), (Routine::PerturbedTridiagonalSolve, 0)]
        {
            let x = matrix(&results(routine, &[&band(0), &band(1), &band(2), &b])[result]);
            sample.assert_within(&a.times(&x), &matrix(&b), length(x.elements.iter().copied()));
        }
    }
    let (ones, b) = (tensor(&[2], &[1.0_f32; 2]), tensor(&[2, 1], &[1.0_f32, 2.0]));
    assert_eq!(
        results(Routine::TridiagonalSolve, &[&ones, &ones, &ones, &b])[4]
            .as_slice::<i32>()
            .unwrap(),
        [2]
    );
    let x = numbers(&results(Routine::PerturbedTridiagonalSolve, &[&ones, &ones, &ones, &b])[0]);
    assert!(x.iter().all(|x| x.is_finite() && x.norm() > 1e5), "{x:?}");
}

#[test]
fn a_sparse_product_leaves_out_what_is_out_of_range() {
    let (entries, dense) = (tensor(&[5], &[1, 2, 3, 4, 5]), tensor(&[2, 2], &[1, 10, 100, 1000]));
    let (starts, columns) =
        (tensor(&[5], &[0_i64, 2, 2, 9, -1]), tensor(&[5], &[0_i64, 1, 1, 2, -1]));
    let found = results(Routine::CsrProduct, &[&entries, &starts, &columns, &dense]);
    assert_eq!(found[0].as_slice::<i32>().unwrap(), [201, 2010, 0, 0, 300, 3000, 0, 0]);
}
