//! Rewrites of one fused loop that do not change what it computes.

use plimsoll_kernels::{Access, Expr, Loop, Sink};

/// The loop with its axes in another order.
pub(super) fn permuted(body: &Loop, order: &[usize]) -> Loop {
    let shape = order.iter().map(|&axis| body.shape[axis]).collect();
    let mut permuted = Loop { shape, ..body.clone() };
    for Access { layout, .. } in accesses_mut(&mut permuted) {
        layout.strides = order.iter().map(|&axis| layout.strides[axis]).collect();
    }
    permuted
}

/// The loop over another shape of as many elements, if the strides of every access allow it.
pub(super) fn reshaped(body: &Loop, shape: &[usize]) -> Option<Loop> {
    let mut reshaped = Loop { shape: shape.into(), ..body.clone() };
    for Access { layout, .. } in accesses_mut(&mut reshaped) {
        *layout = layout.reshaped(&body.shape, shape)?;
    }
    Some(reshaped)
}

fn accesses_mut(body: &mut Loop) -> impl Iterator<Item = &mut Access> {
    let loads = body.exprs.iter_mut().filter_map(|expr| match expr {
        Expr::Load(access) => Some(access),
        Expr::Apply { .. } => None,
    });
    loads.chain(body.sinks.iter_mut().map(|sink| &mut sink.to))
}

/// Adds all of `from` to `into`. `provide` may answer for a load with an expression of `into`.
pub(super) fn append(
    into: &mut Loop,
    from: &Loop,
    provide: &dyn Fn(&mut Loop, &Access) -> Option<usize>,
) {
    let mut renumbered = Vec::<usize>::with_capacity(from.exprs.len());
    for expr in &from.exprs {
        renumbered.push(match expr {
            Expr::Load(load) => provide(into, load).unwrap_or_else(|| into.push(expr.clone())),
            Expr::Apply { op, dtype, operands } => {
                let operands = operands.iter().map(|&operand| renumbered[operand]).collect();
                into.push(Expr::Apply { op: *op, dtype: *dtype, operands })
            }
        });
    }
    let sinks =
        from.sinks.iter().map(|sink| Sink { value: renumbered[sink.value], ..sink.clone() });
    into.sinks.extend(sinks);
}

/// Copies one value of `from`, with all that it is computed from, and returns its new number.
pub(super) fn copy_value(into: &mut Loop, from: &Loop, value: usize) -> usize {
    let mut expr = from.exprs[value].clone();
    if let Expr::Apply { operands, .. } = &mut expr {
        operands.iter_mut().for_each(|operand| *operand = copy_value(into, from, *operand));
    }
    into.push(expr)
}

/// Drops the expressions that no sink depends on.
pub(super) fn drop_unused_exprs(body: &mut Loop) {
    let mut is_used = vec![false; body.exprs.len()];
    body.sinks.iter().for_each(|sink| is_used[sink.value] = true);
    for (index, expr) in body.exprs.iter().enumerate().rev() {
        if is_used[index] {
            expr.operands().iter().for_each(|&operand| is_used[operand] = true);
        }
    }
    let mut renumbered = Vec::with_capacity(is_used.len());
    for (mut expr, is_used) in std::mem::take(&mut body.exprs).into_iter().zip(is_used) {
        renumbered.push(body.exprs.len());
        if let Expr::Apply { operands, .. } = &mut expr {
            operands.iter_mut().for_each(|operand| *operand = renumbered[*operand]);
        }
        body.exprs.extend(is_used.then_some(expr));
    }
    body.sinks.iter_mut().for_each(|sink| sink.value = renumbered[sink.value]);
}
