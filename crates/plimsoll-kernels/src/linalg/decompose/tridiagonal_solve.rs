//! Tridiagonal systems, by Gaussian elimination with partial pivoting.
//!
//! Only the next row can offer another pivot, so a row of the upper factor has three elements.

use plimsoll_tensor::{DType, Result};

use super::columns::{largest_part, size, wide};
use super::{Job, Sizes, epsilon};
use crate::bytes::{view, view_mut};
use crate::dense::call::{Scratch, pieces};
use crate::linalg::field::Field;
use crate::number::Number;

pub(super) fn room(Sizes { dtype, rows, .. }: Sizes) -> usize {
    Scratch::room::<u8>(3 * rows * dtype.width())
}

/// Returns the place of the first zero pivot from 1, or 0. If `is_perturbed` there is none.
pub(super) fn solve<T: Field>(job: Job<'_, '_, '_>, is_perturbed: bool) -> Result<i32> {
    let Job {
        sizes: Sizes { rows: n, columns: sides, .. },
        inputs,
        outputs,
        mut scratch,
        meter,
        ..
    } = job;
    let [below, diagonal, above] = [0, 1, 2].map(|operand| view::<T>(inputs[operand]));
    let result = &mut *outputs[if is_perturbed { 0 } else { 3 }];
    meter.copy(result, inputs[3])?;
    let (x, factor, zero) =
        (view_mut::<T>(result), scratch.take::<T>(3 * n).as_chunks_mut::<3>().0, T::default());
    if n == 0 {
        return Ok(0);
    }

    let right_of = |k: usize| if k + 1 < n { above[k] } else { zero };
    // What is left of the equation in row `k`, from the diagonal on.
    let (mut row, mut largest) = ([diagonal[0], right_of(0), zero], 0.0_f64);
    for k in 0..n {
        let mut next =
            if k + 1 < n { [below[k + 1], diagonal[k + 1], right_of(k + 1)] } else { [zero; 3] };
        let (own, later) = x[k * sides..].split_at_mut(sides);
        if next[0].pivot_size() > row[0].pivot_size() {
            std::mem::swap(&mut row, &mut next);
            own.swap_with_slice(&mut later[..sides]);
        }
        if row[0] == zero && !is_perturbed {
            return Ok(i32::try_from(k + 1).unwrap_or(i32::MAX));
        }
        let multiple = if row[0] == zero { zero } else { next[0].over(row[0]) };
        later.iter_mut().zip(&*own).for_each(|(later, &own)| *later = *later - multiple * own);
        if is_perturbed {
            largest = row.iter().fold(largest, |largest, &it| largest.max(size(it)));
        }
        factor[k] = row;
        row = [next[1] - multiple * row[1], next[2] - multiple * row[2], zero];
        meter.spend(16 + sides)?;
    }

    for (k, &[mut pivot, first, second]) in factor.iter().enumerate().rev() {
        let (own, later) = x[k * sides..].split_at_mut(sides);
        for (weight, solved) in [(first, 0), (second, sides)] {
            let solved = later.get(solved..).unwrap_or_default();
            own.iter_mut().zip(solved).for_each(|(own, &solved)| *own = *own - weight * solved);
        }
        if is_perturbed {
            pivot = perturbed(pivot, largest_part(own).unwrap_or(0.0), largest);
        }
        for piece in pieces(sides) {
            meter.spend(4 * piece.len())?;
            own[piece].iter_mut().for_each(|own| *own = own.over(pivot));
        }
        meter.spend(16)?;
    }
    Ok(0)
}

/// Moves `pivot` away from zero until `dividend` over it is in range. The first step is a rounding
/// of the `largest` element of the factor, and each is twice the last.
fn perturbed<T: Field>(mut pivot: T, dividend: f64, largest: f64) -> T {
    let least_normal = if T::DTYPE.real_part() == DType::F32 {
        f32::MIN_POSITIVE.into()
    } else {
        f64::MIN_POSITIVE
    };
    let step = epsilon(T::DTYPE) * if largest > 0.0 { largest } else { 1.0 };
    let mut step = step.max(least_normal).copysign(wide(pivot).re);
    while size(pivot) < 1.0 && size(pivot) <= dividend * least_normal {
        pivot = pivot + step.to();
        step *= 2.0;
    }
    pivot
}
