//! Turns the ops of symbolic shapes into static ones, once their sizes have become constants.

use plimsoll_ir::op::{
    BinaryOp, Dynamic, DynamicKind, Fft, Gather, PadAxis, SliceAxis, WindowAxis,
};
use plimsoll_ir::{Module, Op, ValueId, compatible};
use plimsoll_tensor::{Dims, Error, Result, TensorType};

use crate::rules::Replacement;

/// The longest list of sizes that is read. A splat takes no memory however long its type says that
/// it is, so without a bound a short text could have a huge list spelled out here.
const MAX_ENTRIES: usize = 1 << 12;

/// Whether a shape assertion is known to hold. One that is known to fail gives its message.
pub(crate) fn is_upheld(module: &Module, message: &str, operands: &[ValueId]) -> Result<bool> {
    let mut numbers = operands.iter().map(|&value| module.literal(value)?.integer(0));
    match numbers.next().flatten() {
        Some(0) => {}
        verdict => return Ok(verdict.is_some()),
    }
    let Some(inputs) = numbers.collect::<Option<Vec<_>>>() else { return Ok(false) };
    let fill = |text: String, (i, input): (usize, &i128)| {
        text.replace(&format!("{{{i}}}"), &input.to_string())
    };
    Err(Error::invalid(inputs.iter().enumerate().fold(message.to_owned(), fill)))
}

/// The static op that `op` stands for, with its operands, if its sizes are known.
pub(crate) fn resolve(
    module: &Module,
    op: &Dynamic,
    operands: &[ValueId],
) -> Result<Option<(Op, Vec<Replacement>)>> {
    let (data, attributes) = operands.split_at(operands.len() - op.kind.attribute_operands());
    let lists: Option<Vec<_>> = attributes.iter().map(|&value| integers(module, value)).collect();
    let resolved = match (lists, &op.kind) {
        (Some(lists), _) => with_attributes(op, &lists)?,
        (None, DynamicKind::Slice) => return slice_at_unknown_starts(module, op, data, attributes),
        (None, _) => match declared_shape(op) {
            Some(shape) => with_attributes(op, &[shape])?,
            None => return Ok(None),
        },
    };
    Ok(Some((resolved, data.iter().copied().map(Replacement::Value).collect())))
}

/// Checks the results of a resolved op against what the program declared.
pub(crate) fn check_declared(module: &Module, op: &Dynamic, results: &[ValueId]) -> Result<()> {
    let (name, found) = (op.kind.name(), results.iter().map(|&value| module.ty(value)));
    if found.len() != op.results.len() {
        return Err(Error::invalid(format!("{name}: it has {} results", found.len())));
    }
    match found.zip(&op.results).find(|(found, declared)| !compatible(found, declared)) {
        Some((found, declared)) => {
            Err(Error::invalid(format!("{name}: it gives {found}, not {declared}")))
        }
        None => Ok(()),
    }
}

/// Refuses a size that is still unknown though those of all the arguments are known.
pub(crate) fn check_resolved(module: &Module) -> Result<()> {
    if !module.arguments().all(|(_, ty)| ty.is_static()) {
        return Ok(());
    }
    match module.nodes().find(|(_, node)| matches!(node.op(), Op::Dynamic(_))) {
        Some((_, node)) => {
            let cause = "its sizes depend on data, so its memory cannot be known in advance";
            Err(Error::unsupported(cause).at(module.describe(node)))
        }
        None => Ok(()),
    }
}

fn integers(module: &Module, value: ValueId) -> Option<Vec<i128>> {
    let literal = module.literal(value).filter(|literal| literal.ty().elements() <= MAX_ENTRIES)?;
    (0..literal.ty().elements()).map(|index| literal.integer(index)).collect()
}

/// The shape operand's value, if the declared result leaves it no choice.
fn declared_shape(op: &Dynamic) -> Option<Vec<i128>> {
    use DynamicKind::{Broadcast, Iota, RandomBits, Reshape};
    let takes_shape = matches!(op.kind, Iota { .. } | Broadcast { .. } | Reshape | RandomBits(_));
    let ty = op.results.last().filter(|ty| takes_shape && ty.is_static())?;
    Some(ty.shape().iter().map(|&size| size as i128).collect())
}

fn with_attributes(op: &Dynamic, lists: &[Vec<i128>]) -> Result<Op> {
    let first = &lists[0];
    let made = || {
        let dtype = op.results[op.results.len() - 1].dtype();
        sizes(first).map(|shape| Box::new(TensorType::new(dtype, shape)))
    };
    Ok(match &op.kind {
        DynamicKind::Iota { axis } => Op::Iota { ty: made()?, axis: *axis },
        DynamicKind::Broadcast { axes } => {
            Op::Broadcast { shape: sizes(first)?[..].into(), axes: axes[..].into() }
        }
        DynamicKind::Reshape => Op::Reshape(sizes(first)?),
        DynamicKind::Slice => Op::Slice(per_axis(lists, |[start, limit, stride]| {
            Ok(SliceAxis { start: size(start)?, limit: size(limit)?, stride: size(stride)? })
        })?),
        DynamicKind::Pad => Op::Pad(per_axis(lists, |[low, high, interior]| {
            Ok(PadAxis { low: amount(low)?, high: amount(high)?, interior: size(interior)? })
        })?),
        DynamicKind::Gather(map) => {
            Op::Gather(Box::new(Gather { map: map.clone(), slice_sizes: sizes(first)? }))
        }
        DynamicKind::Convolution(convolution) => {
            let mut convolution = Box::new(convolution.clone());
            pad(&mut convolution.window, first)?;
            Op::Convolution(convolution)
        }
        DynamicKind::ReduceWindow => {
            let mut window = per_axis(&lists[..4], |[extent, stride, base, dilation]| {
                Ok(WindowAxis {
                    size: size(extent)?,
                    stride: size(stride)?,
                    base_dilation: size(base)?,
                    window_dilation: size(dilation)?,
                    ..WindowAxis::default()
                })
            })?;
            pad(&mut window, &lists[4])?;
            Op::ReduceWindow(window)
        }
        DynamicKind::TopK => match first[..] {
            [k] => Op::TopK { k: size(k)? },
            _ => return Err(Error::invalid("k must be one number")),
        },
        DynamicKind::RandomBits(algorithm) => Op::RandomBits { algorithm: *algorithm, ty: made()? },
        DynamicKind::Fft(kind) => Op::Fft(Box::new(Fft { kind: *kind, lengths: sizes(first)? })),
    })
}

/// JAX writes a `dynamic_slice` of symbolic size as the range from `starts` to `starts + sizes`.
fn slice_at_unknown_starts(
    module: &Module,
    op: &Dynamic,
    data: &[ValueId],
    attributes: &[ValueId],
) -> Result<Option<(Op, Vec<Replacement>)>> {
    let (&[x], &[starts, limits, strides]) = (data, attributes) else { return Ok(None) };
    if !integers(module, strides).is_some_and(|strides| strides.iter().all(|&step| step == 1)) {
        return Ok(None);
    }
    let sum = module.producer(limits).filter(|node| *node.op() == BinaryOp::Add.into());
    let added = sum.and_then(|sum| match *sum.operands() {
        [a, b] | [b, a] if a == starts => integers(module, b),
        _ => None,
    });
    let sizes = match added {
        Some(added) => sizes(&added)?,
        None if limits == starts => Dims::from_elem(0, module.ty(x).rank()),
        None if op.results[0].is_static() => op.results[0].shape().into(),
        None => return Ok(None),
    };
    let start = |axis: usize| {
        let entry = Op::Slice([SliceAxis { start: axis, limit: axis + 1, stride: 1 }].into());
        Replacement::Apply(Op::Reshape(Dims::new()), vec![Replacement::apply(entry, &[starts])])
    };
    let operands = [Replacement::Value(x)].into_iter().chain((0..sizes.len()).map(start)).collect();
    Ok(Some((Op::DynamicSlice(sizes), operands)))
}

/// Makes one attribute from the entries that `N` lists have for each axis.
fn per_axis<const N: usize, T>(
    lists: &[Vec<i128>],
    make: impl Fn([i128; N]) -> Result<T>,
) -> Result<Box<[T]>> {
    let rank = lists[0].len();
    if lists.iter().any(|list| list.len() != rank) {
        return Err(Error::invalid("its lists of sizes differ in length"));
    }
    (0..rank).map(|axis| make(std::array::from_fn(|list| lists[list][axis]))).collect()
}

fn pad(window: &mut [WindowAxis], padding: &[i128]) -> Result<()> {
    if padding.len() != 2 * window.len() {
        return Err(Error::invalid("its padding needs two entries for each axis of the window"));
    }
    for (axis, pair) in window.iter_mut().zip(padding.chunks(2)) {
        (axis.pad_low, axis.pad_high) = (amount(pair[0])?, amount(pair[1])?);
    }
    Ok(())
}

fn sizes(numbers: &[i128]) -> Result<Dims> {
    numbers.iter().map(|&number| size(number)).collect()
}

fn size(number: i128) -> Result<usize> {
    let size = isize::try_from(number).ok().and_then(|size| usize::try_from(size).ok());
    size.ok_or_else(|| Error::invalid(format!("{number} cannot be a size")))
}

fn amount(number: i128) -> Result<i64> {
    i64::try_from(number).map_err(|_| Error::invalid(format!("{number} cannot be a padding")))
}
