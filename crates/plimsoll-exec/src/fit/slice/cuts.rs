//! The ways in which one op can be computed a slice at a time, read off its index map.
//!
//! Each op runs over some indices. One that moves along an axis of some operands is a *cut* if a
//! slice of those operands gives the same slice of the result, or else a part of every sum in it.
//! `c[i, j] = Σ a[i, k] · b[k, j]` has three:
//!
//! | Index | Axis of `a` | Axis of `b` | Axis of `c` |
//! |---|---|---|---|
//! | `i` | 0 | whole | 0 |
//! | `j` | whole | 1 | 1 |
//! | `k` | 1 | 0 | summed |
//!
//! An op that mixes the elements along an axis in any other way, as a sort does, has no cut there.

use plimsoll_ir::op::{
    BinaryOp, Convolution, DotGeneral, IndexMap, PadAxis, WindowAxis, free_axes,
};
use plimsoll_ir::{Idiom, Module, Node, Op, ValueId};
use plimsoll_tensor::{DType, TensorType};
use smallvec::SmallVec;

/// An op with more operands has no cuts, so that looking at one takes a bounded time.
const MOST_OPERANDS: usize = 32;
/// Likewise for the ops in a loop.
const MOST_LOOP_OPS: usize = 400;

/// One index of an op.
#[derive(Clone, Debug)]
pub(super) struct Cut {
    /// The axis of each operand that the index moves along, or `None` for one that is needed whole.
    operands: SmallVec<[Option<u8>; 8]>,
    /// That of the results, or `None` if the op reduces along the index.
    pub(super) result: Option<usize>,
}

pub(super) type Cuts = SmallVec<[Cut; 4]>;

impl Cut {
    fn new(operands: impl IntoIterator<Item = Option<usize>>, result: Option<usize>) -> Self {
        let axes = operands.into_iter().map(|axis| axis.and_then(|axis| axis.try_into().ok()));
        Self { operands: axes.collect(), result }
    }

    pub(super) fn operand(&self, position: usize) -> Option<usize> {
        self.operands.get(position).copied().flatten().map(usize::from)
    }

    /// The operands of `node` that are sliced, with their axes.
    pub(super) fn sliced<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = (ValueId, usize)> {
        let operands = node.operands().iter().enumerate();
        operands.filter_map(|(position, &operand)| Some((operand, self.operand(position)?)))
    }
}

/// All the cuts of `node` along which there is more than one element.
pub(super) fn cuts(module: &Module, node: &Node) -> Cuts {
    let values = || node.operands().iter().copied().chain(node.results().iter());
    let is_odd = |ty: &TensorType| ty.elements() == 0 || ty.rank() > u8::MAX.into();
    if node.results().is_empty()
        || node.operands().len() > MOST_OPERANDS
        || values().any(|value| is_odd(module.ty(value)))
    {
        return Cuts::new();
    }
    let mut cuts = Indices { module, node }.all();
    // The loop over the slices counts in `i32`.
    let is_long =
        |(value, axis)| (2..=i32::MAX as usize / 2).contains(&module.ty(value).shape()[axis]);
    cuts.retain(|cut| {
        let result = cut.result.filter(|_| *node.op() != Op::While);
        cut.sliced(node).chain(result.map(|axis| (node.results().at(0), axis))).all(is_long)
    });
    cuts
}

struct Indices<'a> {
    module: &'a Module,
    node: &'a Node,
}

impl Indices<'_> {
    fn shape(&self, operand: usize) -> &[usize] {
        self.module.ty(self.node.operands()[operand]).shape()
    }

    fn result(&self) -> &TensorType {
        self.module.ty(self.node.results().at(0))
    }

    fn all(&self) -> Cuts {
        let rank = self.result().rank();
        let is_whole = |axis: usize| self.result().shape()[axis] == self.shape(0)[axis];
        match self.node.op() {
            Op::Elementwise(_) => self.alike(rank, |_| true),
            Op::Bitcast(_) => self.alike(rank.min(self.shape(0).len()), |_| true),
            Op::Reverse(axes) => self.alike(rank, |axis| !axes.contains(&axis)),
            Op::Slice(_) | Op::DynamicSlice(_) => self.alike(rank, is_whole),
            Op::DynamicUpdateSlice => {
                self.alike(rank, |axis| self.shape(1)[axis] == self.shape(0)[axis])
            }
            Op::Pad(axes) => self.alike(rank, |axis| axes[axis] == PadAxis::default()),
            Op::Concatenate { axis } | Op::Sort { axis } => {
                self.alike(rank, |other| other != *axis)
            }
            Op::ReduceWindow(window) | Op::SelectAndScatter(window) => {
                self.alike(rank, |axis| window[axis] == WindowAxis::default())
            }
            Op::TopK { .. } => self.alike(rank - 1, |_| true),
            Op::Fft(fft) => self.alike(rank - fft.lengths.len(), |_| true),
            Op::Cholesky { .. } | Op::TriangularSolve(_) | Op::Lu => self.alike(rank - 2, |_| true),
            Op::Transpose(order) => {
                (0..rank).map(|axis| Cut::new([Some(order[axis])], Some(axis))).collect()
            }
            Op::Broadcast { shape, axes } => {
                let from = |axis| {
                    let from = axes.iter().position(|&to| to == axis);
                    from.filter(|&from| self.shape(0)[from] == shape[axis])
                };
                (0..rank).map(|axis| Cut::new([from(axis)], Some(axis))).collect()
            }
            Op::Reshape(shape) => reshape(self.shape(0), shape),
            Op::Reduce(axes) => self.reduce(axes),
            Op::DotGeneral(dot) => self.dot(dot),
            Op::Convolution(convolution) => self.convolution(convolution),
            Op::Gather(gather) => self.gather(&gather.map),
            Op::Scatter(map) => self.scatter(map),
            Op::While => self.elementwise_loop(),
            // The first two are sliced where they are read. A generator's bits depend on its shape.
            Op::Constant(_) | Op::Iota { .. } | Op::RandomBits { .. } => Cuts::new(),
            Op::Routine(_) | Op::Case | Op::Barrier | Op::Call { .. } | Op::CustomCall(_) => {
                Cuts::new()
            }
            Op::DimensionSize { .. } | Op::Dynamic(_) | Op::ShapeAssertion(_) => Cuts::new(),
        }
    }

    /// Those of the first `rank` axes that are `kept`, and are in the same place in the results
    /// and in every operand but the scalars.
    fn alike(&self, rank: usize, kept: impl Fn(usize) -> bool) -> Cuts {
        let operands = || (0..self.node.operands().len()).map(|at| self.shape(at));
        let cut =
            |axis| Cut::new(operands().map(|it| (!it.is_empty()).then_some(axis)), Some(axis));
        (0..rank).filter(|&axis| kept(axis)).map(cut).collect()
    }

    fn reduce(&self, axes: &[usize]) -> Cuts {
        let inputs = self.node.results().len();
        let cut = |axis, result| Cut::new((0..inputs).map(|_| Some(axis)), result);
        let kept = free_axes(self.shape(0).len(), &[axes]).into_iter().enumerate();
        let mut cuts: Cuts = kept.map(|(result, axis)| cut(axis, Some(result))).collect();
        // Every slice starts from the initial value, so that must do no harm twice.
        let initial = self.module.literal(self.node.operands()[inputs]);
        let is_zero = initial.is_some_and(|it| it.element(0).iter().all(|&byte| byte == 0));
        let splits = match self.module.idiom(self.node.regions()[0]) {
            Idiom::Binary(BinaryOp::Add | BinaryOp::Xor) => is_zero,
            Idiom::Binary(op) => is_idempotent(op),
            _ => false,
        };
        let dtype = self.module.ty(self.node.operands()[0]).dtype();
        if splits && dtype == self.result().dtype() && !dtype.is_storage_only() {
            cuts.extend(axes.iter().map(|&axis| cut(axis, None)));
        }
        cuts
    }

    /// Whether a product's partial sums can be added up in its result's type, or a wider one.
    fn has_plain_sums(&self) -> bool {
        let kind = |dtype: DType| (dtype.is_integer(), dtype.is_float(), dtype.is_complex());
        let result = self.result().dtype();
        result != DType::Bool
            && kind(self.module.ty(self.node.operands()[0]).dtype()) == kind(result)
    }

    fn dot(&self, DotGeneral { batch, contracting, .. }: &DotGeneral) -> Cuts {
        let pairs = |[left, right]: &[plimsoll_tensor::Dims; 2]| {
            left.clone()
                .into_iter()
                .zip(right.clone())
                .map(|(left, right)| [Some(left), Some(right)])
        };
        let free =
            |side: usize| free_axes(self.shape(side).len(), &[&batch[side], &contracting[side]]);
        let kept = pairs(batch)
            .chain(free(0).into_iter().map(|axis| [Some(axis), None]))
            .chain(free(1).into_iter().map(|axis| [None, Some(axis)]));
        let summed = pairs(contracting).filter(|_| self.has_plain_sums());
        let kept = kept.enumerate().map(|(result, axes)| Cut::new(axes, Some(result)));
        kept.chain(summed.map(|axes| Cut::new(axes, None))).collect()
    }

    fn convolution(&self, conv: &Convolution) -> Cuts {
        let Convolution { input, kernel, output, .. } = conv;
        let [one_batch_group, one_feature_group] =
            [conv.batch_groups == 1, conv.feature_groups == 1];
        let all = [
            (one_batch_group, [Some(input.batch), None], Some(output.batch)),
            (
                one_batch_group && one_feature_group,
                [None, Some(kernel.batch)],
                Some(output.feature),
            ),
            // In the gradient of the weights, the examples are the input features.
            (
                one_feature_group && self.has_plain_sums(),
                [Some(input.feature), Some(kernel.feature)],
                None,
            ),
        ];
        all.into_iter().filter(|it| it.0).map(|(_, axes, result)| Cut::new(axes, result)).collect()
    }

    /// The indices of a gather or a scatter: an axis of the table, of the indices and of the
    /// `dense` tensor, which is the result or the updates.
    fn windows(&self, map: &IndexMap, indices: usize, dense: &[usize]) -> Vec<[Option<usize>; 3]> {
        let counting = free_axes(self.shape(indices).len(), &[&[map.index_vector_axis]]);
        let counting = counting.into_iter().zip(free_axes(dense.len(), &[&map.window_axes]));
        let counting = counting.map(|(axis, at)| {
            let paired = map.indices_batch_axes.iter().position(|&batched| batched == axis);
            [paired.map(|pair| map.operand_batch_axes[pair]), Some(axis), Some(at)]
        });
        let table = self.shape(0);
        let within = free_axes(table.len(), &[&map.collapsed_axes, &map.operand_batch_axes]);
        let within = within.into_iter().zip(map.window_axes.iter().copied());
        let whole = within
            .filter(|&(axis, at)| table[axis] == dense[at] && !map.indexed_axes.contains(&axis));
        counting.chain(whole.map(|(axis, at)| [Some(axis), None, Some(at)])).collect()
    }

    fn gather(&self, map: &IndexMap) -> Cuts {
        let windows = self.windows(map, 1, self.result().shape()).into_iter();
        windows.map(|[table, indices, result]| Cut::new([table, indices], result)).collect()
    }

    fn scatter(&self, map: &IndexMap) -> Cuts {
        if self.node.results().len() != 1 {
            return Cuts::new();
        }
        // Slices of the updates go into one table in turn, which may change their order.
        let idiom = self.module.idiom(self.node.regions()[0]);
        let commutes =
            matches!(idiom, Idiom::Binary(op) if op == BinaryOp::Add || is_idempotent(op));
        let windows = self.windows(map, 1, self.shape(2)).into_iter();
        let windows = windows.filter(|axes| axes[0].is_some() || commutes);
        windows.map(|axes| Cut::new(axes, axes[0])).collect()
    }

    /// A loop that works element by element on carries of one shape, for a number of iterations that
    /// does not depend on them. JAX writes its random numbers so. Only its [large](largest_shape)
    /// carries are sliced.
    fn elementwise_loop(&self) -> Cuts {
        let (module, shape) = (self.module, largest_shape(self.module, self.node));
        let is_large = |value: &ValueId| module.ty(*value).shape() == shape;
        let [condition, body] = [0, 1].map(|at| module.region(self.node.regions()[at]));
        let is_inside = |value: &ValueId| match module.producer_id(*value) {
            Some(id) => body.nodes().binary_search(&id).is_ok(),
            None => body.parameters().position(*value).is_some(),
        };
        let keeps_apart = |node: &Node| match node.op() {
            Op::Elementwise(_) => node.operands().iter().all(|it| !is_large(it) || is_inside(it)),
            Op::Broadcast { axes, .. } if axes.is_empty() => true,
            Op::Constant(literal) if literal.blob().is_none() => true,
            _ => is_apart_from(node, &is_large),
        };
        let is_elementwise = !shape.is_empty()
            && condition.nodes().len() + body.nodes().len() <= MOST_LOOP_OPS
            && condition.nodes().iter().all(|&id| is_apart_from(module.node(id), &is_large))
            && body.nodes().iter().all(|&id| keeps_apart(module.node(id)))
            && body.results().iter().all(|it| !is_large(it) || is_inside(it));
        let operands = || self.node.operands().iter();
        let cut = |axis| Cut::new(operands().map(|it| is_large(it).then_some(axis)), Some(axis));
        (0..shape.len()).filter(|_| is_elementwise).map(cut).collect()
    }
}

/// The shape of the largest result of `node`.
pub(super) fn largest_shape<'a>(module: &'a Module, node: &Node) -> &'a [usize] {
    let types = node.results().iter().map(|value| module.ty(value));
    types.max_by_key(|ty| ty.elements()).map_or(&[], TensorType::shape)
}

/// Whether `node` is a plain op that neither reads nor makes a large value.
fn is_apart_from(node: &Node, is_large: &dyn Fn(&ValueId) -> bool) -> bool {
    node.regions().is_empty()
        && node.op().behaviour() == plimsoll_ir::op::Behaviour::Pure
        && !node.operands().iter().copied().chain(node.results().iter()).any(|it| is_large(&it))
}

fn is_idempotent(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Maximum | BinaryOp::Minimum | BinaryOp::And | BinaryOp::Or)
}

/// Two axes correspond if as many elements come before each. The first half of the one is then the
/// first half of the other, even if a reshape joins it to the next axes, or splits it.
fn reshape(from: &[usize], to: &[usize]) -> Cuts {
    let before = |shape: &[usize], axis: usize| shape[..axis].iter().product::<usize>();
    let cut = |axis: usize| {
        let own =
            (0..from.len()).find(|&own| from[own] > 1 && before(from, own) == before(to, axis))?;
        Some(Cut::new([Some(own)], Some(axis)))
    };
    (0..to.len()).filter_map(cut).collect()
}
