//! Refuses a [`Loop`] that could not be run safely. The interpreter checks nothing as it goes: it
//! takes each element's width from the types, and lets threads write different indices at once.

use plimsoll_ir::op::Elementwise;
use plimsoll_tensor::{DType, Error, Result};

use super::compile::Register;
use super::{Expr, Loop, Sink};

pub(super) fn check(source: &Loop, bytes_of: &dyn Fn(usize) -> usize) -> Result<()> {
    require(!source.sinks.is_empty(), "it has no sink")?;
    let values = source.exprs.len() + source.sinks.len();
    // Legalising turns an expression into fewer than 16, any of which may need a register.
    require(values <= usize::from(Register::MAX) / 16, "it has too many expressions")?;
    for access in source.accesses() {
        access.check_within(&source.shape, bytes_of(access.buffer))?;
    }
    let dtypes = types(&source.exprs)?;
    let reduced =
        source.reduced_axes().unwrap_or_else(|| source.shape.iter().map(|_| false).collect());
    for is_reduced in [false, true] {
        let mut sizes = source.shape.iter().zip(&reduced).filter(|(_, axis)| **axis == is_reduced);
        let count = sizes.try_fold(1_usize, |count, (&size, _)| count.checked_mul(size));
        require(count.is_some_and(|count| isize::try_from(count).is_ok()), "it is too large")?;
    }
    for (index, sink) in source.sinks.iter().enumerate() {
        require(dtypes.get(sink.value) == Some(&sink.to.dtype), "a sink has the wrong type")?;
        let is_alone = source.sinks[..index].iter().all(|other| other.to.buffer != sink.to.buffer);
        require(is_alone, "two sinks write one buffer")?;
        check_sink(sink, &source.shape, &reduced)?;
    }
    Ok(())
}

fn types(exprs: &[Expr]) -> Result<Vec<DType>> {
    let mut dtypes = Vec::with_capacity(exprs.len());
    for expr in exprs {
        dtypes.push(match *expr {
            Expr::Load(ref access) => access.dtype,
            Expr::Apply { op, dtype, ref operands } => {
                require(operands.len() == op.arity(), "an op has the wrong number of operands")?;
                for (position, &operand) in operands.iter().enumerate() {
                    let is_predicate = op == Elementwise::Select && position == 0;
                    let wanted = if is_predicate { DType::Bool } else { dtype };
                    let is_right = dtypes.get(operand) == Some(&wanted);
                    require(is_right, "an operand has the wrong type, or comes after its user")?;
                }
                op.result_dtype(dtype).map_err(|error| error.at(op.name()))?
            }
        });
    }
    Ok(dtypes)
}

fn check_sink(sink: &Sink, shape: &[usize], reduced: &[bool]) -> Result<()> {
    let layout = &sink.to.layout;
    require(layout.is_one_to_one(shape), "a sink writes an element twice")?;
    for (axis, &size) in shape.iter().enumerate() {
        let stays = size > 1 && layout.strides[axis] == 0;
        let should_stay = sink.reduction.is_some() && reduced[axis];
        require(stays == should_stay, "a sink has a zero stride that the reduction does not")?;
    }
    let Some(reduction) = sink.reduction else { return Ok(()) };
    require(reduction.dtype == sink.to.dtype, "a reduction has the wrong type")?;
    // Partial results are laid out as the result is, in room for just its elements.
    let bytes = layout.distinct(shape) * sink.to.dtype.width();
    let is_compact = layout.offset == 0 && sink.to.check_within(shape, bytes).is_ok();
    require(is_compact, "a reduction's result has gaps")
}

pub(super) fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(format!("a loop cannot be run: {fault}"))) }
}
