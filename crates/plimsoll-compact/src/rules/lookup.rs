//! Looking up a few rows of a large constant that is stored narrow, such as a quantised embedding.
//!
//! Programs widen the whole table and then index it. Indexing first gives the same bits, and a run
//! then costs what it reads instead of what the table holds.

use plimsoll_ir::op::Elementwise;
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::DType;

use super::{Replacement, Site};

/// Widening a smaller table is folded, or costs less than widening each lookup of it in a loop.
const FEWEST_ELEMENTS: usize = 4 << 10;

/// `op` is a gather or a dynamic slice.
pub(super) fn before_widening(op: &Op, site: &Site<'_>) -> Option<Replacement> {
    let table = site.module.ty(site.operands[0]);
    if table.elements() <= FEWEST_ELEMENTS.max(site.ty.elements()) {
        return None;
    }
    let look_up = |op: Op, table: ValueId| {
        let operands = Vec::from_iter([table].iter().chain(&site.operands[1..]).copied());
        Replacement::apply(op, &operands)
    };
    if let Some((bytes, dtype)) = packed_rows(site.operands[0], site) {
        // Whole rows of elements are whole rows of bytes.
        let (mut op, last) = (op.clone(), table.rank() - 1);
        let sizes = match &mut op {
            Op::Gather(gather)
                if gather.map.window_axes.last() == Some(&(site.ty.rank().checked_sub(1)?)) =>
            {
                &mut gather.slice_sizes
            }
            Op::DynamicSlice(sizes) => sizes,
            _ => return None,
        };
        (sizes[last] == table.shape()[last]).then_some(())?;
        sizes[last] = site.module.ty(bytes).shape()[last];
        let unpacked = Replacement::Apply(Op::Bitcast(dtype), vec![look_up(op, bytes)]);
        return Some(Replacement::Apply(Op::Reshape(site.ty.shape().into()), vec![unpacked]));
    }
    let (convert @ Op::Elementwise(Elementwise::Convert(_)), stored) =
        site.unary_producer(site.operands[0])?
    else {
        return None;
    };
    let is_stored = site.module.literal(stored).is_some() || packed_rows(stored, site).is_some();
    is_stored.then(|| Replacement::Apply(convert.clone(), vec![look_up(op.clone(), stored)]))
}

/// If `table` is the unpacking of a constant whose rows fill whole bytes, those bytes and its type.
fn packed_rows(table: ValueId, site: &Site<'_>) -> Option<(ValueId, DType)> {
    let (Op::Reshape(shape), fields) = site.unary_producer(table)? else { return None };
    let (&Op::Bitcast(dtype), bytes) = site.unary_producer(fields)? else { return None };
    let stored = site.module.literal(bytes)?.ty();
    let has_same_rows = stored.shape().split_last()?.1 == shape.split_last()?.1;
    (dtype.is_sub_byte() && stored.dtype() == DType::U8 && has_same_rows).then_some((bytes, dtype))
}
