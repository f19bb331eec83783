//! `A = QR`, and products with Q.

use plimsoll_tensor::Result;

use super::columns::{self, Columns, length, wide};
use super::householder::{Factor, Reflectors, eliminate};
use super::{Job, Sizes, epsilon};
use crate::bytes::{view, view_mut};
use crate::dense::call::Scratch;
use crate::linalg::field::Field;

/// The columns that are eliminated before any later one is touched. Those later ones then cross the
/// cache once for all of them.
const COLUMNS_IN_A_PANEL: usize = 32;

pub(super) fn factor_room(Sizes { dtype, rows, columns, .. }: Sizes) -> usize {
    columns::room(dtype, rows, columns) + Scratch::room::<[f64; 2]>(columns)
}

/// [`Routine::Qr`](plimsoll_ir::op::Routine::Qr).
pub(super) fn factor<T: Field>(job: Job<'_, '_, '_>) -> Result<i32> {
    let Job { sizes, inputs, outputs, mut scratch, meter, isa } = job;
    let mut a =
        Columns::load(view(inputs[0]), [sizes.rows, sizes.columns], false, &mut scratch, meter)?;
    let panels = view_mut::<T>(outputs[1]).chunks_mut(COLUMNS_IN_A_PANEL);
    for (first_pivot, taus) in (0..).step_by(COLUMNS_IN_A_PANEL).zip(panels) {
        let mut rest = a.from(first_pivot);
        let (mut panel, later) = rest.split(taus.len());
        for (k, tau) in taus.iter_mut().enumerate() {
            *tau = eliminate(panel.from(k), first_pivot + k, isa, meter)?;
        }
        Reflectors { vectors: &panel, taus, first_pivot }.multiply(
            Factor::Adjoint,
            later,
            isa,
            meter,
        )?;
    }
    a.store(view_mut(outputs[0]), false, meter)?;
    Ok(0)
}

/// [`Routine::PivotedQr`](plimsoll_ir::op::Routine::PivotedQr). After the columns that must lead,
/// each step takes the one of which most is left.
pub(super) fn factor_with_pivots<T: Field>(job: Job<'_, '_, '_>) -> Result<i32> {
    let Job { sizes, inputs, outputs, mut scratch, meter, isa } = job;
    let [packed, order, taus] = outputs else { unreachable!("the op was verified") };
    let (order, taus) = (view_mut::<i32>(order), view_mut::<T>(taus));
    let mut a =
        Columns::load(view(inputs[0]), [sizes.rows, sizes.columns], false, &mut scratch, meter)?;
    let mut leading = 0;
    for (j, &is_leading) in view::<i32>(inputs[1]).iter().enumerate() {
        order[j] = j as i32 + 1;
        if is_leading != 0 {
            a.swap_columns(leading, j);
            order.swap(leading, j);
            leading += 1;
        }
        meter.spend(a.rows + 1)?;
    }

    // The length that is left of each column, and what that was when it was last measured.
    let lengths = scratch.take::<[f64; 2]>(a.count);
    for (j, lengths) in lengths.iter_mut().enumerate() {
        *lengths = [length(a.column(j)); 2];
        meter.spend(a.rows + 1)?;
    }
    for (k, tau) in taus.iter_mut().enumerate() {
        let longer =
            |best: usize, j: usize| if lengths[j][0] > lengths[best][0] { j } else { best };
        let best = if k < leading { k } else { (k..a.count).fold(k, longer) };
        a.swap_columns(k, best);
        order.swap(k, best);
        lengths.swap(k, best);
        *tau = eliminate(a.from(k), k, isa, meter)?;
        for (j, [left, measured]) in lengths.iter_mut().enumerate().skip(k + 1) {
            if *left == 0.0 {
                continue;
            }
            // Pythagoras takes the finished row away. That cancels, so once half of the digits are
            // gone the column is measured again.
            let share = (wide(a[(k, j)]) / *left).norm_sqr();
            *left *= (1.0 - share).max(0.0).sqrt();
            if (*left / *measured).powi(2) <= epsilon(T::DTYPE).sqrt() {
                [*left, *measured] = [length(&a.column(j)[k + 1..]); 2];
                meter.spend(a.rows)?;
            }
            meter.spend(16)?;
        }
    }
    a.store(view_mut(packed), false, meter)?;
    Ok(0)
}

/// For a product with Q on the `left` or the right.
pub(super) fn multiply_room(Sizes { dtype, rows, columns, packed }: Sizes, left: bool) -> usize {
    let others = if left { columns } else { rows };
    columns::room(dtype, packed[0], packed[1]) + columns::room(dtype, packed[0], others)
}

/// [`Routine::FormQ`](plimsoll_ir::op::Routine::FormQ).
pub(super) fn form_q<T: Field>(job: Job<'_, '_, '_>) -> Result<i32> {
    let Job { sizes, inputs, outputs, mut scratch, meter, isa } = job;
    let vectors = Columns::<T>::load(view(inputs[0]), sizes.packed, false, &mut scratch, meter)?;
    let mut q = Columns::identity(sizes.packed, &mut scratch, meter)?;
    let reflectors = Reflectors { vectors: &vectors, taus: view(inputs[1]), first_pivot: 0 };
    reflectors.multiply(Factor::QOnIdentity, q.from(0), isa, meter)?;
    q.store(view_mut(outputs[0]), false, meter)?;
    Ok(0)
}

/// [`Routine::ApplyQ`](plimsoll_ir::op::Routine::ApplyQ). `C Q` is the adjoint of `Qᴴ Cᴴ`.
pub(super) fn multiply_by_q<T: Field>(
    job: Job<'_, '_, '_>,
    left: bool,
    adjoint: bool,
) -> Result<i32> {
    let Job { sizes, inputs, outputs, mut scratch, meter, isa } = job;
    let vectors = Columns::<T>::load(view(inputs[0]), sizes.packed, false, &mut scratch, meter)?;
    let shape = if left { [sizes.rows, sizes.columns] } else { [sizes.columns, sizes.rows] };
    let mut c = Columns::load(view(inputs[2]), shape, !left, &mut scratch, meter)?;
    let reflectors = Reflectors { vectors: &vectors, taus: view(inputs[1]), first_pivot: 0 };
    let factor = if adjoint == left { Factor::Adjoint } else { Factor::Q };
    reflectors.multiply(factor, c.from(0), isa, meter)?;
    c.store(view_mut(outputs[0]), !left, meter)?;
    Ok(0)
}
