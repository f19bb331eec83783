//! From a module to a [`Graph`], with calls inlined.
//!
//! A value becomes a strided [`View`] of a buffer. Under `plain` every op is one general kernel and
//! every view is dense. Under `fused` the ops that only rearrange elements cost nothing, and most
//! others become one-op loops or products.

mod byte_product;
mod call;
mod combining;
mod complex_product;
mod control;
mod convolution;
mod elementwise;
mod gather;
mod indexing;
mod movement;
mod needed;
mod phase;
mod product;
mod reduction;
mod results;
mod unroll;

use std::collections::HashMap;

use get_size2::GetSize;
use plimsoll_ir::op::Literal;
use plimsoll_ir::{Module, Node, NodeId, Op, RegionId, ValueId};
use plimsoll_kernels::{Isa, Layout};
use plimsoll_tensor::{Allowance, BlobId, DType, Error, Limits, Result, TensorType};
use smallvec::{SmallVec, smallvec};

use self::control::OpenLoop;
pub(crate) use self::needed::Needed;
use crate::budget::Budget;
use crate::graph::{BlockId, BufferId, Graph, Provenance, StorageClass, Task, View, Work};
use crate::{Backend, PlanOptions, Request};

type Views = SmallVec<[View; 2]>;

/// What lowering an op takes for each of its operands and results. A loop takes the most, with five
/// lists of its carries.
const OPERAND_BYTES: usize = 4 * size_of::<View>();

/// The graph, and for each of its buffers the op that it was made for. `requests` has one for each
/// result.
pub(crate) fn lower(
    module: &Module,
    slice_loops: &SliceLoops,
    options: &PlanOptions,
    requests: &[Request],
    isa: Isa,
    budget: &mut Budget<'_>,
) -> Result<(Graph, Vec<Option<NodeId>>)> {
    let graph = Graph::default();
    budget.begin(&graph)?;
    let ports = module.arguments().chain(module.results());
    budget.charge(ports.map(|(_, ty)| 2 * operand_bytes(ty)).sum())?;
    budget.charge(Needed::bytes(module) + module.value_count() * size_of::<Option<View>>())?;
    let mut lowering = Lowering {
        module,
        slice_loops,
        options,
        limits: if slice_loops.is_empty() {
            options.limits.clone()
        } else {
            relaxed(&options.limits)
        },
        made_by: Vec::new(),
        isa,
        budget,
        refusal: Ok(()),
        needed: Needed::new(module, requests),
        graph,
        current: BlockId::MAIN,
        loops: Vec::new(),
        values: vec![None; module.value_count()],
        constants: HashMap::new(),
        narrow_twins: HashMap::new(),
        finite_constants: HashMap::new(),
        provenance: Provenance::default(),
        ops: 0,
        depth: 0,
    };
    let arguments = lowering.arguments(requests)?;
    let results = lowering.region(module.function(module.entry()).body(), &arguments)?;
    lowering.deliver(&results, &arguments, requests)?;
    lowering.refusal?;
    lowering.budget.keep(lowering.made_by.capacity() * size_of::<Option<NodeId>>())?;
    Ok((lowering.graph, lowering.made_by))
}

fn operand_bytes(ty: &TensorType) -> usize {
    OPERAND_BYTES + 16 * ty.get_heap_size()
}

/// The bodies of the loops that slicing has made, in order, and how often each runs.
pub(crate) type SliceLoops = [(RegionId, usize)];

/// The limits on ops and nesting are for the program as it was written. Slicing adds a bounded
/// number of levels, and multiplies the ops by a bounded factor.
pub(crate) fn relaxed(limits: &Limits) -> Limits {
    let mut relaxed = limits.clone();
    (relaxed.ops, relaxed.nesting) = (usize::MAX, limits.nesting.saturating_add(16));
    relaxed
}

fn static_type(ty: &TensorType) -> Result<()> {
    if ty.is_static() {
        return Ok(());
    }
    Err(Error::invalid(format!("{ty} has a symbolic dimension, and must be specialised first")))
}

struct Lowering<'a, 'w> {
    module: &'a Module,
    slice_loops: &'a SliceLoops,
    options: &'a PlanOptions,
    limits: Limits,
    /// By buffer.
    made_by: Vec<Option<NodeId>>,
    isa: Isa,
    budget: &'a mut Budget<'w>,
    /// Why the graph could not grow. It is reported when the op that met it ends, and no task is
    /// added meanwhile.
    refusal: Result<()>,
    needed: Needed,
    graph: Graph,
    /// The block that new tasks go to.
    current: BlockId,
    /// The loops around it, the outermost first.
    loops: Vec<OpenLoop>,
    /// By value. A function's values are those of its latest call.
    values: Vec<Option<View>>,
    constants: HashMap<BlobId, BufferId>,
    /// For a weight that was widened to `f32`, the narrow one that it came from, in the same layout.
    narrow_twins: HashMap<BufferId, (BufferId, DType)>,
    /// For the constants that have been scanned, whether all their elements are finite.
    finite_constants: HashMap<(BufferId, DType), bool>,
    /// The op being lowered.
    provenance: Provenance,
    /// How many ops there have been, counting a function's once for each call.
    ops: usize,
    depth: usize,
}

impl Lowering<'_, '_> {
    /// The views of a region's results. One that is not needed is empty.
    fn region(&mut self, region: RegionId, arguments: &[View]) -> Result<Vec<View>> {
        let (module, limit) = (self.module, self.limits.nesting);
        if self.depth > limit {
            let message = format!("calls and regions nest past the limit of {limit}");
            return Err(Error::over_limit(message));
        }
        self.depth += 1;
        let (region, caller) = (module.region(region), self.provenance);
        for (parameter, view) in region.parameters().iter().zip(arguments) {
            self.define(parameter, view.clone())?;
        }
        for &id in region.nodes() {
            if self.needed.node(id) {
                let before = (self.graph.buffers.ids().len(), self.graph.blocks.ids().len());
                self.node(module.node(id))?;
                self.attribute(id, before)?;
            }
        }
        (self.depth, self.provenance) = (self.depth - 1, caller);
        let view = |value: &ValueId| self.values[value.index()].clone();
        Ok(region.results().iter().map(|value| view(value).unwrap_or_default()).collect())
    }

    /// Notes that the buffers from `first` on were made for the node `id`. If it has added blocks to
    /// the `blocks` that there were, the ops in those keep their own buffers.
    fn attribute(&mut self, id: NodeId, (first, blocks): (usize, usize)) -> Result<()> {
        self.budget.allowance.lengthen(&mut self.made_by, self.graph.buffers.ids().len(), None)?;
        let has_blocks = self.graph.blocks.ids().len() > blocks;
        let own = self.made_by[first..].iter_mut().filter(|maker| !has_blocks || maker.is_none());
        own.for_each(|maker| *maker = Some(id));
        Ok(())
    }

    /// The IR has checked each op against the declared types of its operands, and a symbolic size
    /// passes those checks whatever it meets. They hold of the views only if every view has exactly
    /// the type that was declared for it, a parameter's as much as a result's.
    fn define(&mut self, value: ValueId, view: View) -> Result<()> {
        let declared = self.module.ty(value);
        if view.ty != *declared {
            let Provenance { op, location } = self.provenance;
            let wrong = || Error::invalid(format!("{} is given for {declared}", view.ty));
            let error = static_type(declared).err().unwrap_or_else(wrong);
            return Err(error.at(location.describe(op, |origin| self.module.origin(origin))));
        }
        self.budget.charge(view.get_heap_size())?;
        let earlier = self.values[value.index()].replace(view);
        self.budget.allowance.refund(earlier.get_heap_size());
        Ok(())
    }

    fn node(&mut self, node: &Node) -> Result<()> {
        self.budget.poll()?;
        self.ops += 1;
        let (module, limit) = (self.module, self.limits.ops);
        if self.ops > limit {
            let message = format!("the inlined program is over the limit of {limit} ops");
            return Err(Error::over_limit(message));
        }
        self.provenance = Provenance { op: node.op().name(), location: node.location() };
        let values = node.operands().iter().copied().chain(node.results().iter());
        let working: usize = values.map(|value| operand_bytes(module.ty(value))).sum();
        let working = working + 2 * node.op().get_heap_size();
        self.budget.charge(working)?;
        let view = |value: &ValueId| self.values[value.index()].clone();
        let operands: Vec<_> = node.operands().iter().filter_map(view).collect();
        let types: SmallVec<[_; 2]> = node.results().iter().map(|id| module.ty(id)).collect();
        let place = |error: Error| error.at(module.describe(node));
        types.iter().copied().try_for_each(static_type).map_err(place)?;
        let results = match node.op() {
            Op::While => self.while_loop(node, &operands)?,
            Op::Case => self.case(node, &operands[0], &types)?,
            // It has done its work, since the planner merges no tasks that compute the same.
            Op::Barrier => operands.into(),
            Op::Call { callee, .. } => {
                self.region(module.function(*callee).body(), &operands)?.into()
            }
            _ => self.leaf(node, &operands, &types).map_err(place)?,
        };
        self.refusal.clone().map_err(place)?;
        node.results()
            .iter()
            .zip(results)
            .try_for_each(|(value, view)| self.define(value, view))?;
        self.budget.allowance.refund(working);
        Ok(())
    }

    /// An op that is not control flow.
    fn leaf(&mut self, node: &Node, operands: &[View], types: &[&TensorType]) -> Result<Views> {
        Ok(match node.op() {
            Op::CustomCall(call) if self.options.custom_calls.skips(call) => smallvec![],
            Op::CustomCall(_) => self.custom_call(node.op(), operands, types)?,
            Op::ShapeAssertion(message) => {
                let operands = operands.iter().map(View::first_element).collect();
                self.emit(Work::Assert { operands, message: message.clone() });
                smallvec![]
            }
            _ if types.iter().all(|ty| ty.elements() == 0) => {
                types.iter().map(|ty| View::empty(ty)).collect()
            }
            Op::Constant(literal) => smallvec![self.constant(literal)],
            Op::DimensionSize { axis } => {
                let size = operands[0].shape()[*axis] as i32;
                smallvec![self.splat(types[0], &size.to_le_bytes())]
            }
            Op::Reshape(shape) => smallvec![self.reshape(&operands[0], shape)?],
            Op::Reduce(axes) if self.is_search(node, operands) => {
                match self.search(axes, self.module.idiom(node.regions()[0]), operands, types)? {
                    Some(found) => found.into(),
                    None => self.general(node.op(), node.regions(), operands, types)?,
                }
            }
            Op::Reduce(_) | Op::ReduceWindow(_)
                if let Some(results) = self.combine_slices(node, operands, types)? =>
            {
                results
            }
            _ => match self.tuned(node, operands, types)? {
                Some(view) => smallvec![view],
                None => self.general(node.op(), node.regions(), operands, types)?,
            },
        })
    }

    /// The op's one result, if the backend has something better for it than a general kernel.
    fn tuned(
        &mut self,
        node: &Node,
        operands: &[View],
        types: &[&TensorType],
    ) -> Result<Option<View>> {
        let &[ty] = types else { return Ok(None) };
        if !self.is_fused() || operands.iter().any(View::is_empty) {
            return Ok(None);
        }
        let idiom = || self.module.idiom(node.regions()[0]);
        Ok(Some(match node.op() {
            Op::Elementwise(op) => self.elementwise(*op, operands, ty)?,
            Op::Iota { axis, .. } => self.iota(ty, *axis)?,
            Op::Bitcast(dtype)
                if dtype.bits() == operands[0].dtype().bits() && !dtype.is_complex() =>
            {
                View { ty: ty.clone(), ..operands[0].clone() }
            }
            Op::Bitcast(to)
                if to.is_sub_byte() && to.is_integer() && operands[0].dtype().bits() == 8 =>
            {
                self.bit_fields(&operands[0], ty)?
            }
            Op::Broadcast { shape, axes } => operands[0].broadcast(shape, axes),
            Op::Transpose(permutation) => operands[0].transpose(permutation),
            Op::Reverse(axes) => operands[0].reverse(axes),
            Op::Slice(axes) => operands[0].slice(axes),
            Op::Pad(axes) => self.pad(&operands[0], &operands[1], axes),
            Op::Concatenate { axis } => self.concatenate(operands, *axis, ty),
            Op::DynamicSlice(_) => return self.dynamic_slice(operands, ty),
            Op::Gather(gather) => self.gather(gather, operands, ty)?,
            Op::Scatter(map) => return self.scatter(node, map, operands),
            Op::Reduce(axes) => return self.reduce(axes, idiom(), operands, ty),
            Op::ReduceWindow(window) => return self.reduce_window(window, idiom(), operands, ty),
            Op::DotGeneral(dot) => return self.dot(node, dot, operands),
            Op::Convolution(convolution) => return self.convolution(convolution, operands, ty),
            _ => return Ok(None),
        }))
    }

    fn is_fused(&self) -> bool {
        self.options.backend == Backend::Fused
    }

    fn constant(&mut self, literal: &Literal) -> View {
        let Some(blob) = literal.blob() else {
            return self.splat(literal.ty(), literal.element(0));
        };
        let buffer = self.constants.get(&blob.id()).copied().unwrap_or_else(|| {
            self.spend(Allowance::hashed::<(BlobId, BufferId)>());
            let buffer =
                self.add_buffer(literal.ty().clone(), StorageClass::Constant(blob.clone()));
            self.constants.insert(blob.id(), buffer);
            buffer
        });
        View::row_major(buffer, literal.ty().clone())
    }

    fn splat(&mut self, ty: &TensorType, element: &[u8]) -> View {
        let before = self.graph.immediates.cells().len();
        let view = self.graph.splat(ty, element);
        self.spend((self.graph.immediates.cells().len() - before) * Graph::IMMEDIATE_BYTES);
        view
    }

    /// A scalar zero.
    fn zero(&mut self, dtype: DType) -> View {
        self.splat(&TensorType::scalar(dtype), &[0; 16][..dtype.width()])
    }

    /// The element that `view` repeats, if it is known.
    fn known_element(&self, view: &View) -> Option<&[u8]> {
        let is_known = view.buffer == BufferId::IMMEDIATES;
        is_known.then(|| &self.graph.immediates.bytes()[view.first_element().bytes()])
    }

    /// A new dense tensor.
    fn buffer(&mut self, ty: TensorType, class: StorageClass) -> View {
        if ty.elements() == 0 {
            return View::empty(&ty);
        }
        View::row_major(self.add_buffer(ty.clone(), class), ty)
    }

    fn add_buffer(&mut self, ty: TensorType, class: StorageClass) -> BufferId {
        let buffer = self.graph.add_buffer(ty, class, self.provenance);
        self.spend(self.graph.buffers[buffer].bytes());
        buffer
    }

    fn temporary(&mut self, ty: TensorType) -> View {
        self.buffer(ty, StorageClass::Temporary)
    }

    /// A temporary with its axes nested as in `order`, outermost first.
    fn ordered_temporary(&mut self, ty: TensorType, order: &[usize]) -> View {
        View { layout: Layout::ordered(ty.shape(), order), ..self.temporary(ty) }
    }

    fn emit(&mut self, mut work: Work) {
        if let Work::Loop(body) = &mut work {
            body.shrink_to_fit();
        }
        let (task, tasks) =
            (Task::new(work, self.provenance), &mut self.graph.blocks[self.current].tasks);
        self.refusal = self.refusal.clone().and_then(|()| {
            self.budget.add_task(&task, 0)?;
            self.budget.allowance.make_room(tasks, 1)?;
            tasks.push(task);
            Ok(())
        });
    }

    /// Counts a few bytes that the graph or a table has grown by.
    fn spend(&mut self, bytes: usize) {
        self.refusal = self.refusal.clone().and_then(|()| self.budget.charge(bytes));
    }
}
