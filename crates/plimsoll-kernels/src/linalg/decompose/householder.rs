//! Householder reflectors, `H = I - tau v vᴴ`, as LAPACK stores them.
//!
//! `v` is zero above its *pivot* and 1 there, so only what is below is stored. It takes the place
//! of the elements that the reflector turned to zero.

use plimsoll_tensor::Result;

use super::columns::{
    Columns, LANES, Line, add_multiple, dot, factor_towards_one, largest_part, multiply, scale,
    squares, wide,
};
use crate::bytes::view_mut;
use crate::dense::call::{Meter, Scratch};
use crate::dense::share::{Part, Split};
use crate::isa::Isa;
use crate::linalg::field::Field;
use crate::number::Number;

/// The columns that pass through all of a sequence of reflectors together. They stay in cache
/// meanwhile, and each reflector is read from memory once for the lot.
const COLUMNS_IN_A_GROUP: usize = 16;

/// Finds the reflector for which `Hᴴ x` is a real number followed by zeros, and returns its `tau`.
/// `x` becomes that number, followed by the stored part of `v`.
#[inline(never)]
pub(super) fn make_reflector<T: Field>(x: &mut [T]) -> T {
    let (mut below, mut factor) = (squares(&x[1..]), 1.0);
    if !(1e-30..1e30).contains(&(below + wide(x[0]).norm_sqr())) {
        factor = largest_part(x).map_or(1.0, factor_towards_one);
        scale(x, factor);
        below = squares(&x[1..]);
    }
    let first = wide(x[0]);
    if below == 0.0 && first.im == 0.0 {
        x[0] = (first / factor).to();
        return T::default();
    }
    // With the opposite sign to the first element, their difference cannot cancel.
    let image = -(below + first.norm_sqr()).sqrt().copysign(first.re);
    multiply(&mut x[1..], (first - image).inv().to());
    x[0] = (image / factor).to();
    ((image - first) / image).to()
}

/// Multiplies `target` from the left by the reflector that is stored in `vector` below `pivot`.
#[inline(never)]
fn reflect<T: Field>(
    (vector, pivot, tau): (&[Line<T>], usize, T),
    target: Columns<'_, T>,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let zero = T::default();
    if tau == zero {
        return Ok(());
    }
    // The pivot's line also has rows that are finished, which not even a NaN may change.
    let (line, above) = (pivot / LANES, pivot % LANES);
    let (mut head, tail) = (vector[line], &vector[line + 1..]);
    let is_reflected: Line<bool> = std::array::from_fn(|lane| lane >= above);
    head[above] = 1.0.to();
    isa.0.vectorize(
        #[inline(always)]
        |has_fma| {
            use std::hint::select_unpredictable as select;
            for column in target.elements.chunks_exact_mut(target.pitch) {
                let lines = &mut column.as_chunks_mut().0[line..];
                let (first, rest) = lines.split_first_mut().expect("the pivot is in the column");
                let (mut own, mut sums) = (*first, [zero; LANES]);
                for lane in 0..LANES {
                    sums[lane] =
                        select(is_reflected[lane], head[lane].conjugate() * own[lane], zero);
                }
                let factor = zero - tau * dot(sums, tail, rest, has_fma);
                for lane in 0..LANES {
                    let changed = own[lane].plus_product(factor, head[lane], has_fma);
                    own[lane] = select(is_reflected[lane], changed, own[lane]);
                }
                *first = own;
                add_multiple(rest, factor, tail, has_fma);
                meter.spend(4 * tail.len() + 16)?;
            }
            Ok(())
        },
    )
}

/// Turns the first column to zero below `pivot`, and does to the others what that took. Returns the
/// reflector's `tau`.
pub(super) fn eliminate<T: Field>(
    mut matrix: Columns<'_, T>,
    pivot: usize,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<T> {
    let (mut first, others) = matrix.split(1);
    let tau = make_reflector(&mut first.column_mut(0)[pivot..]);
    meter.spend(2 * first.rows)?;
    reflect((first.lines(0), pivot, tau.conjugate()), others, isa, meter)?;
    Ok(tau)
}

/// The product `Q` of a sequence of reflectors, one to a column, each a row lower than the last.
pub(super) struct Reflectors<'a, T> {
    pub(super) vectors: &'a Columns<'a, T>,
    pub(super) taus: &'a [T],
    pub(super) first_pivot: usize,
}

/// What a matrix is multiplied by, from the left.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Factor {
    Q,
    Adjoint,
    /// Q, and the matrix is the first columns of the identity. A reflector then finds only zeros in
    /// the columns before its pivot, and skips them.
    QOnIdentity,
}

impl<T: Field> Reflectors<'_, T> {
    /// Columns do not affect each other, so threads share them.
    pub(super) fn multiply(
        &self,
        factor: Factor,
        target: Columns<'_, T>,
        isa: Isa,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (Columns { elements, pitch, rows, count }, steps) = (target, self.taus.len());
        if count == 0 {
            return Ok(());
        }
        let cycles = steps * (30 + rows.saturating_sub(self.first_pivot) * size_of::<T>() / 16);
        let split = Split { granule: COLUMNS_IN_A_GROUP, ..Split::stretches(count, cycles, 0) };
        let outputs = &mut [bytemuck::cast_slice_mut(elements)];
        split.run(outputs, Scratch(&mut []), meter, &|Part { mut outputs, .. }, meter| {
            let (own, [bytes]) = (outputs.columns(), outputs.stretches());
            let groups = view_mut(bytes).chunks_mut(COLUMNS_IN_A_GROUP * pitch);
            for (start, elements) in own.clone().step_by(COLUMNS_IN_A_GROUP).zip(groups) {
                let count = COLUMNS_IN_A_GROUP.min(own.end - start);
                let mut group = Columns { elements, pitch, rows, count };
                for step in 0..steps {
                    let (k, tau) = match factor {
                        Factor::Adjoint => (step, self.taus[step].conjugate()),
                        _ => (steps - 1 - step, self.taus[steps - 1 - step]),
                    };
                    let pivot = self.first_pivot + k;
                    let skipped =
                        if factor == Factor::QOnIdentity { pivot.saturating_sub(start) } else { 0 };
                    if skipped < count {
                        reflect(
                            (self.vectors.lines(k), pivot, tau),
                            group.from(skipped),
                            isa,
                            meter,
                        )?;
                    }
                }
                meter.spend(steps)?;
            }
            Ok(())
        })
    }
}
