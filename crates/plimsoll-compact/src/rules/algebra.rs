//! Identities of elementwise ops.
//!
//! Where subnormal numbers are flushed, `x * 1` is 0 for a subnormal `x`, so dropping the product
//! lets that `x` through. XLA drops each of these identities on floats too, and so gives `x`.

use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, UnaryOp};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Kind};

use super::{Replacement, Site};

pub(super) fn simplify(op: Elementwise, site: &Site<'_>) -> Option<Replacement> {
    equal_operand(op, site).map(Replacement::Value).or_else(|| before_broadcast(op, site))
}

/// A value that the op would only repeat.
fn equal_operand(op: Elementwise, site: &Site<'_>) -> Option<ValueId> {
    let dtype = site.ty.dtype();
    match (op, site.operands) {
        (Elementwise::Convert(_), &[x]) if site.module.ty(x).dtype() == dtype => Some(x),
        (Elementwise::Convert(_), &[wide]) => {
            let (Op::Elementwise(Elementwise::Convert(via)), x) = site.unary_producer(wide)? else {
                return None;
            };
            (site.module.ty(x).dtype() == dtype && survives(dtype, *via)).then_some(x)
        }
        (Elementwise::Unary(UnaryOp::Negate | UnaryOp::Not), &[inner]) => {
            site.unary_producer(inner).filter(|(first, _)| **first == op.into()).map(|(_, x)| x)
        }
        (Elementwise::Select, &[_, a, b]) if a == b => Some(a),
        (Elementwise::Select, &[predicate, a, b]) => {
            site.splat(predicate).map(|choice| if choice == [0] { b } else { a })
        }
        // JAX's `%` compares two signs, and a constant divisor leaves this of it.
        (Elementwise::Compare(Comparison { direction: Direction::Ne, .. }), &[a, b])
            if site.module.ty(a).dtype() == DType::Bool && !site.is_scalar_region =>
        {
            binary(BinaryOp::Xor, [a, b], site)
        }
        // Not in a combiner. If `(a + b) * 1` became `a + b`, a kernel would recognise the sum and
        // accumulate it in a wider type or in another order, which changes its bits.
        (Elementwise::Binary(op), &[a, b]) if !site.is_scalar_region => binary(op, [a, b], site),
        _ => None,
    }
}

/// Whether every value of `dtype` comes back from a conversion to `via`.
fn survives(dtype: DType, via: DType) -> bool {
    match (dtype.kind(), via.kind()) {
        (Kind::Bool, _) => true,
        (Kind::Signed | Kind::Unsigned, _) => via.is_integer() && via.bits() > dtype.bits(),
        (Kind::Float(narrow), Kind::Float(wide)) => {
            wide.exponent_bits >= narrow.exponent_bits && wide.mantissa_bits >= narrow.mantissa_bits
        }
        (Kind::Float(_) | Kind::Complex(_) | Kind::StorageOnly(_), _) => false,
    }
}

fn binary(op: BinaryOp, [a, b]: [ValueId; 2], site: &Site<'_>) -> Option<ValueId> {
    use BinaryOp::{Add, And, Maximum, Minimum, Multiply, Or, Xor};
    let dtype = site.module.ty(a).dtype();
    if a == b && matches!(op, And | Or | Maximum | Minimum) {
        return Some(a);
    }
    let commutes = matches!(op, Add | Multiply | And | Or | Xor | Maximum | Minimum);
    let orders = [[a, b], [b, a]];
    orders[..1 + usize::from(commutes)].iter().find_map(|&[x, constant]| {
        let bits = Some(site.module.literal(constant)?.splat_bits()?);
        if bits == identity(op, dtype) {
            return Some(x);
        }
        (bits == absorber(op, dtype)).then_some(constant)
    })
}

/// The bits of an `e` for which `op(x, e)` is `x`. An op that is not listed is just not rewritten.
fn identity(op: BinaryOp, dtype: DType) -> Option<u64> {
    use BinaryOp::{
        Add, And, Divide, Maximum, Minimum, Multiply, Or, ShiftLeft, ShiftRightArithmetic,
        ShiftRightLogical, Subtract, Xor,
    };
    match dtype.kind() {
        Kind::Bool | Kind::Signed | Kind::Unsigned => match op {
            Add | Subtract | Or | Xor => Some(0),
            ShiftLeft | ShiftRightArithmetic | ShiftRightLogical => Some(0),
            Multiply | Divide => Some(1),
            And => Some(all_ones(dtype)),
            _ => None,
        },
        Kind::Float(format) => match op {
            // This is −0. Adding +0 would turn −0 into +0.
            Add => Some(format.sign_bit()),
            Subtract => Some(0),
            Multiply | Divide => Some(format.one()),
            Maximum => Some(format.sign_bit() | format.infinity()),
            Minimum => Some(format.infinity()),
            _ => None,
        },
        // Even a product with 1 multiplies each part by 0, which makes NaN of an infinite one.
        Kind::Complex(_) | Kind::StorageOnly(_) => None,
    }
}

/// The bits of a `z` for which `op(x, z)` is `z`.
fn absorber(op: BinaryOp, dtype: DType) -> Option<u64> {
    match dtype.kind() {
        Kind::Bool | Kind::Signed | Kind::Unsigned => match op {
            BinaryOp::And | BinaryOp::Multiply => Some(0),
            BinaryOp::Or => Some(all_ones(dtype)),
            _ => None,
        },
        // Zero times NaN or infinity is NaN.
        Kind::Float(_) | Kind::Complex(_) | Kind::StorageOnly(_) => None,
    }
}

fn all_ones(dtype: DType) -> u64 {
    u64::MAX >> (u64::BITS - dtype.bits())
}

/// If every operand repeats its elements in the same way, computes each element once:
/// `exp(broadcast(x))` becomes `broadcast(exp(x))`.
fn before_broadcast(op: Elementwise, site: &Site<'_>) -> Option<Replacement> {
    let is_scalar = |operand| site.module.ty(operand).rank() == 0;
    let mut spread = None;
    for &operand in site.operands.iter().filter(|&&x| !is_scalar(x) && site.splat(x).is_none()) {
        let (Op::Broadcast { axes, .. }, x) = site.unary_producer(operand)? else { return None };
        let this = (site.module.ty(x).shape(), &axes[..]);
        if *spread.get_or_insert(this) != this {
            return None;
        }
    }
    let (shape, axes) = spread.unwrap_or_default();
    let is_smaller = shape.iter().product::<usize>() < site.ty.elements();
    if !is_smaller {
        return None;
    }
    let narrow = |&operand: &ValueId| match site.splat(operand) {
        _ if is_scalar(operand) => Some(Replacement::Value(operand)),
        Some(element) => Replacement::splat(site.module.ty(operand).with_shape(shape), element),
        None => site.unary_producer(operand).map(|(_, x)| Replacement::Value(x)),
    };
    let once =
        Replacement::Apply(op.into(), site.operands.iter().map(narrow).collect::<Option<_>>()?);
    Some(Replacement::Apply(
        Op::Broadcast { shape: site.ty.shape().into(), axes: axes.into() },
        vec![once],
    ))
}
