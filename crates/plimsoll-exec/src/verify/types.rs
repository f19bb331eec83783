//! Checks each task's types and lengths. It needs no addresses, so it can run after any pass.

use plimsoll_ir::op::Elementwise;
use plimsoll_kernels::{Expr, Loop};
use plimsoll_tensor::{DType, Result, Watch};
use smallvec::SmallVec;

use super::{Verdict, check_each_point, ensure};
use crate::graph::{
    BlockId, BufferId, Call, Dense, Graph, Id, Point, ProductTask, ScalarTask, StorageClass, Task,
    Use, Work,
};

pub(crate) fn check_types(graph: &Graph, watch: &Watch) -> Result<()> {
    check_each_point(graph, watch, &mut |point| {
        graph.uses_at(point).iter().try_for_each(|used| check_use(graph, used))?;
        match point {
            Point::Start(task) => check_task(graph, task),
            Point::Enter(..) | Point::Leave(..) | Point::Finish(_) => Ok(()),
        }
    })
}

fn check_use(graph: &Graph, used: &Use<'_>) -> Verdict {
    let (buffer, bytes) = (used.buffer, graph.bytes(used.buffer));
    ensure!(used.shape.len() == used.strides.len(), "lacks a stride for an axis of {buffer}");
    let hull = used.hull();
    ensure!(
        hull.start >= 0 && hull.end <= bytes as i128,
        "reaches bytes {hull:?} of {buffer}, which has {bytes}"
    );
    if used.writes() {
        ensure!(
            graph.buffers[buffer].class.is_writable(),
            "writes {buffer}, which is only to be read"
        );
        // Two threads would race for such an element.
        ensure!(is_one_to_one(used), "writes an element of {buffer} from two indices");
    }
    Ok(())
}

/// Whether each step along an axis clears all that the axes of smaller strides can reach. Axes of
/// stride 0 are left out: they are summed over, which the task's own check must allow.
fn is_one_to_one(used: &Use<'_>) -> bool {
    let mut axes: SmallVec<[_; 8]> =
        used.moving_axes().map(|(size, stride)| (stride.unsigned_abs(), size)).collect();
    axes.sort_unstable();
    let mut reach = 0;
    axes.into_iter().all(|(stride, size)| {
        let clears = stride > reach;
        reach += stride * (size - 1);
        clears
    })
}

fn check_task(graph: &Graph, task: &Task) -> Verdict {
    if let Some(kernel) = &task.kernel {
        let (given, needed) =
            (task.scratch.map_or(0, |it| it.bytes().len()), kernel.scratch_bytes());
        ensure!(given >= needed, "has {given} bytes of scratch, and needs {needed}");
    }
    if let Some(Dense { buffer, start, .. }) = task.scratch {
        let is_scratch = matches!(graph.buffers[buffer].class, StorageClass::Scratch);
        ensure!(is_scratch && start == 0, "has {buffer} as its scratch");
    }
    match &task.work {
        Work::Loop(body) => check_loop(graph, body),
        Work::Product(product) => check_product(graph, product),
        Work::Scalar(scalar) => check_scalar(scalar),
        Work::Indexed(indexed) => {
            let (table, element) = (indexed.table, indexed.element);
            check_condition(Some(&indexed.index), DType::I32)?;
            check_single(&[element])?;
            ensure!(table.len > 0, "indexes an empty table");
            ensure!(table.dtype == element.dtype, "takes {} for {}", element.dtype, table.dtype);
            Ok(())
        }
        Work::Call(call) => check_call(graph, call),
        Work::Copy { from, to } => {
            let (given, room) = (from.bytes().len(), to.bytes().len());
            ensure!(given == room, "copies {given} bytes to {room}");
            ensure!(from.dtype == to.dtype, "copies {} to {}", from.dtype, to.dtype);
            ensure!(graph.is_whole(to), "copies to a part of {}", to.buffer);
            Ok(())
        }
        Work::Assert { operands, .. } => {
            check_condition(operands.first(), DType::Bool)?;
            check_single(operands)
        }
        Work::While { condition, .. } => {
            check_condition(graph.blocks[*condition].yields.first(), DType::Bool)
        }
        Work::Case { index, branches } => {
            check_condition(Some(index), DType::I32)?;
            let yields = |&branch: &BlockId| &graph.blocks[branch].yields;
            ensure!(!branches.is_empty(), "has no branch");
            ensure!(
                branches.iter().all(|it| yields(it) == yields(&branches[0])),
                "has branches that yield different buffers"
            );
            Ok(())
        }
    }
}

fn check_single(operands: &[Dense]) -> Verdict {
    match operands.iter().find(|operand| operand.len != 1) {
        Some(Dense { buffer, len, .. }) => Err(format!("takes {len} elements of {buffer} for one")),
        None => Ok(()),
    }
}

fn check_condition(operand: Option<&Dense>, dtype: DType) -> Verdict {
    ensure!(
        operand.is_some_and(|it| (it.dtype, it.len) == (dtype, 1)),
        "is not decided by one {dtype}"
    );
    Ok(())
}

/// The type of the result of `op`, which was prepared for `dtype`, on operands of these types.
fn result_of(op: Elementwise, dtype: DType, operands: &[DType]) -> Verdict<DType> {
    let expected = |at| if op == Elementwise::Select && at == 0 { DType::Bool } else { dtype };
    let fits = operands.iter().copied().eq((0..op.arity()).map(expected));
    let result = op.result_dtype(dtype).ok().filter(|_| fits);
    result.ok_or_else(|| {
        let operands: Vec<_> = operands.iter().map(|dtype| dtype.name()).collect();
        format!("applies {} to {}", op.name(), operands.join(", "))
    })
}

fn check_scalar(scalar: &ScalarTask) -> Verdict {
    check_single(&scalar.operands)?;
    check_single(&[scalar.result])?;
    let operands: SmallVec<[_; 3]> = scalar.operands.iter().map(|operand| operand.dtype).collect();
    let (made, stored) = (result_of(scalar.op, scalar.dtype(), &operands)?, scalar.result.dtype);
    ensure!(made == stored, "stores {made} as {stored}");
    Ok(())
}

fn check_loop(graph: &Graph, body: &Loop) -> Verdict {
    ensure!(body.elements() > 0 && !body.sinks.is_empty(), "writes nothing");
    let mut dtypes = SmallVec::<[DType; 16]>::new();
    for expr in &body.exprs {
        dtypes.push(match expr {
            Expr::Load(load) => load.dtype,
            Expr::Apply { op, dtype, operands } => {
                let types = operands.iter().map(|&operand| dtypes.get(operand).copied());
                let types: Option<SmallVec<[_; 3]>> = types.collect();
                result_of(*op, *dtype, &types.ok_or("uses a value before it is computed")?)?
            }
        });
    }
    let reduced_axes = body.reduced_axes();
    for sink in &body.sinks {
        let (buffer, stored) = (BufferId::new(sink.to.buffer), sink.to.dtype);
        let made = *dtypes.get(sink.value).ok_or("stores a value that it does not compute")?;
        ensure!(made == stored, "stores {made} as {stored}");
        let elements = sink.to.layout.distinct(&body.shape);
        if sink.reduction.is_none() {
            ensure!(elements == body.elements(), "writes an element of {buffer} from two indices");
            continue;
        }
        // The kernel sets the whole buffer to the initial value, and walks all reductions together.
        ensure!(
            elements * stored.width() == graph.bytes(buffer),
            "reduces into a part of {buffer}"
        );
        let axes = body.shape.iter().zip(&sink.to.layout.strides);
        let own_axes = axes.map(|(&size, &stride)| size > 1 && stride == 0);
        ensure!(
            own_axes.eq(reduced_axes.iter().flatten().copied()),
            "reduces along two sets of axes"
        );
    }
    Ok(())
}

fn check_product(
    graph: &Graph,
    ProductTask { factors, result, packed, adds, .. }: &ProductTask,
) -> Verdict {
    ensure!(!result.is_empty(), "writes nothing");
    ensure!(!adds || result.dtype().is_float(), "adds integers to its result");
    for factor in factors {
        ensure!(
            factor.shape() == result.shape(),
            "has a factor over other indices than its result"
        );
        let (dtype, sum) = (factor.dtype(), result.dtype());
        let is_widened = dtype.compute_type() == sum || matches!(dtype, DType::I8 | DType::U8);
        let is_summed = match sum {
            DType::I32 => dtype == sum,
            _ => matches!(sum, DType::F32 | DType::F64) && is_widened,
        };
        ensure!(is_summed, "sums products of {dtype} in {sum}");
    }
    if let Some((factor, packed)) = packed {
        let is_for_it = matches!(
            &graph.buffers[packed.buffer].class,
            StorageClass::Packed(_, packing) if packing.bytes() == packed.bytes().len()
        );
        ensure!(is_for_it && *factor < 2, "reads {} as a packed factor", packed.buffer);
    }
    Ok(())
}

/// A callee gets slices and checks its own indices, so only what goes into a slice matters here.
fn check_call(graph: &Graph, call: &Call) -> Verdict {
    for view in call.inputs.iter().chain(&call.outputs) {
        ensure!(view.is_dense(), "takes a strided view of {} for a dense one", view.buffer);
    }
    for &region in call.regions.iter().flatten() {
        check_single(&graph.blocks[region].parameters)?;
        check_single(&graph.blocks[region].yields)?;
    }
    Ok(())
}
