//! Drops the tasks, and the stores of fused loops, whose results nothing reads.

use plimsoll_kernels::{Expr, Loop};

use crate::graph::{Graph, Work};

/// One pass backwards is enough, since the jump that ends a loop reads its carries.
pub(super) fn prune(graph: &mut Graph) {
    let mut is_wanted: Vec<_> =
        graph.buffers.iter().map(|buffer| !buffer.home.is_in_arena()).collect();
    let mut kept = Vec::with_capacity(graph.tasks.len());
    while let Some(mut task) = graph.tasks.pop() {
        if !task.is_barrier() && !task.writes().any(|buffer| is_wanted[buffer]) {
            continue;
        }
        if let Work::Loop(mut body) = task.work {
            body.sinks.retain(|sink| is_wanted[sink.to.buffer]);
            drop_unused_exprs(&mut body);
            task = graph.loop_task(body, task.sources);
        }
        task.reads().for_each(|buffer| is_wanted[buffer] = true);
        kept.push(task);
    }
    kept.reverse();
    graph.tasks = kept;
}

fn drop_unused_exprs(body: &mut Loop) {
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
