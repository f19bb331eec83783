//! From a module to a [`Graph`], with calls inlined.
//!
//! A value becomes a strided [`View`] of a buffer. Under `plain` every op is one general kernel and
//! every view is dense. Under `fused` the ops that only rearrange elements cost nothing, and most
//! others become one-op loops or contractions.

mod call;
mod control;
mod convolution;
mod elementwise;
mod movement;
mod needed;
mod product;
mod reduction;
mod results;
mod view;

use std::collections::HashMap;

use plimsoll_ir::op::Literal;
use plimsoll_ir::{Module, Node, Op, RegionId};
use plimsoll_kernels::Layout;
use plimsoll_tensor::{BlobId, DType, Error, Result, TensorType};
use smallvec::{SmallVec, smallvec};

use self::needed::Needed;
use self::view::View;
use crate::graph::{BufferId, Graph, Home, IMMEDIATES, Label, Source, Task, Use, Work};
use crate::{Backend, PlanOptions, Request};

type Views = SmallVec<[View; 2]>;

/// `requests` has one for each result.
pub(crate) fn lower(module: &Module, options: &PlanOptions, requests: &[Request]) -> Result<Graph> {
    let mut lowering = Lowering {
        module,
        options,
        needed: Needed::new(module, requests),
        graph: Graph::default(),
        values: vec![None; module.value_count()],
        immediates: HashMap::new(),
        constants: HashMap::new(),
        narrow_twins: HashMap::new(),
        source: Source::default(),
        ops: 0,
        depth: 0,
    };
    lowering.graph.add_buffer(
        TensorType::new(DType::C128, [0]),
        Home::Immediates,
        Source::default(),
    );
    let mut arguments = Vec::new();
    for (index, (port, ty)) in module.arguments().enumerate() {
        static_type(ty).map_err(|error| error.at(format!("`{}`", port.name)))?;
        arguments.push(lowering.buffer(ty.clone(), Home::Argument(index)));
    }
    let entry = module.function(module.entry()).body();
    let results = lowering.region(entry, &arguments)?;
    lowering.deliver(&results, &arguments, requests)?;
    Ok(lowering.graph)
}

fn static_type(ty: &TensorType) -> Result<()> {
    if ty.is_static() {
        return Ok(());
    }
    Err(Error::invalid(format!("{ty} has a symbolic dimension, and must be specialised first")))
}

struct Lowering<'a> {
    module: &'a Module,
    options: &'a PlanOptions,
    needed: Needed,
    graph: Graph,
    /// A function's values are those of its latest call.
    values: Vec<Option<View>>,
    immediates: HashMap<u128, usize>,
    constants: HashMap<BlobId, BufferId>,
    /// For a widened weight, the halves that it was made from, in the same layout.
    narrow_twins: HashMap<BufferId, (BufferId, DType)>,
    source: Source,
    ops: usize,
    depth: usize,
}

impl Lowering<'_> {
    /// The views of a region's results. One that is not needed is empty.
    fn region(&mut self, region: RegionId, arguments: &[View]) -> Result<Vec<View>> {
        let (module, limits) = (self.module, &self.options.limits);
        if self.depth > limits.nesting {
            let limit = limits.nesting;
            return Err(Error::over_limit(format!(
                "calls and regions nest past the limit of {limit}"
            )));
        }
        self.depth += 1;
        let (region, caller) = (module.region(region), self.source);
        for (parameter, view) in region.parameters().iter().zip(arguments) {
            self.values[parameter.index()] = Some(view.clone());
        }
        for &id in region.nodes() {
            if self.needed.node(id) {
                self.node(module.node(id))?;
            }
        }
        (self.depth, self.source) = (self.depth - 1, caller);
        let view = |value: &plimsoll_ir::ValueId| self.values[value.index()].clone();
        Ok(region.results().iter().map(|value| view(value).unwrap_or_default()).collect())
    }

    fn node(&mut self, node: &Node) -> Result<()> {
        self.ops += 1;
        if self.ops > self.options.limits.ops {
            let limit = self.options.limits.ops;
            return Err(Error::over_limit(format!(
                "the inlined program is over the limit of {limit} ops"
            )));
        }
        self.source = Source { op: node.op().name(), location: node.location() };
        let view = |value: &plimsoll_ir::ValueId| self.values[value.index()].clone();
        let operands: Vec<_> = node.operands().iter().filter_map(view).collect();
        let types: SmallVec<[_; 2]> = node.results().iter().map(|id| self.module.ty(id)).collect();
        let module = self.module;
        let place = |error: Error| error.at(module.describe(node));
        types.iter().copied().try_for_each(static_type).map_err(place)?;
        let results = match node.op() {
            Op::While => self.repeat(node, &operands)?,
            Op::Case => self.branch(node, &operands[0], &types)?,
            Op::Call { callee, .. } => {
                self.region(module.function(*callee).body(), &operands)?.into()
            }
            _ => self.leaf(node, &operands, &types).map_err(place)?,
        };
        for (value, view) in node.results().iter().zip(results) {
            self.values[value.index()] = Some(view);
        }
        Ok(())
    }

    fn leaf(&mut self, node: &Node, operands: &[View], types: &[&TensorType]) -> Result<Views> {
        Ok(match node.op() {
            Op::CustomCall(call) => self.custom_call(call, operands, types)?,
            Op::ShapeAssertion(message) => {
                let uses = operands.iter().map(|operand| operand.first_element()).collect();
                self.emit(Work::Assert(message.clone()), uses);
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
                if dtype.width() == operands[0].dtype().width() && !dtype.is_complex() =>
            {
                View { ty: ty.clone(), ..operands[0].clone() }
            }
            Op::Broadcast { shape, axes } => operands[0].broadcast(shape, axes),
            Op::Transpose(permutation) => operands[0].transpose(permutation),
            Op::Reverse(axes) => operands[0].reverse(axes),
            Op::Slice(axes) => operands[0].slice(axes),
            Op::Pad(axes) => self.pad(&operands[0], &operands[1], axes),
            Op::Concatenate { axis } => self.concatenate(operands, *axis, ty),
            Op::Reduce(axes) => return self.reduce(axes, idiom(), operands, ty),
            Op::ReduceWindow(window) => return self.reduce_window(window, idiom(), operands, ty),
            Op::DotGeneral(dot) => return self.dot(dot, operands, node.results().at(0)),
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
        let buffer = *self.constants.entry(blob.id()).or_insert_with(|| {
            self.graph.add_buffer(
                literal.ty().clone(),
                Home::Constant(blob.clone(), None),
                self.source,
            )
        });
        View { buffer, layout: Layout::dense(literal.ty().shape()), ty: literal.ty().clone() }
    }

    fn splat(&mut self, ty: &TensorType, element: &[u8]) -> View {
        let mut bytes = [0; size_of::<u128>()];
        bytes[..element.len()].copy_from_slice(element);
        let bits = u128::from_ne_bytes(bytes);
        let index = *self.immediates.entry(bits).or_insert_with(|| {
            self.graph.immediates.push(bits);
            self.graph.immediates.len() - 1
        });
        let layout = Layout::uniform(index * size_of::<u128>() / element.len(), ty.rank());
        self.graph.buffers[IMMEDIATES].ty =
            TensorType::new(DType::C128, [self.graph.immediates.len()]);
        View { buffer: IMMEDIATES, layout, ty: ty.clone() }
    }

    /// The element that `view` repeats, if it is known.
    fn known_element(&self, view: &View) -> Option<&[u8]> {
        let Use { offset, len, .. } = view.first_element();
        let bytes = bytemuck::cast_slice(&self.graph.immediates);
        (view.buffer == IMMEDIATES).then(|| &bytes[offset..][..len])
    }

    /// A new dense tensor.
    fn buffer(&mut self, ty: TensorType, home: Home) -> View {
        if ty.elements() == 0 {
            return View::empty(&ty);
        }
        let buffer = self.graph.add_buffer(ty.clone(), home, self.source);
        View { buffer, layout: Layout::dense(ty.shape()), ty }
    }

    /// A new tensor in the arena, with its axes nested as in `order`.
    fn ordered_buffer(&mut self, ty: TensorType, order: &[usize]) -> View {
        View { layout: Layout::ordered(ty.shape(), order), ..self.buffer(ty, Home::Arena) }
    }

    fn label(&mut self) -> Label {
        self.graph.labels += 1;
        self.graph.labels - 1
    }

    fn emit(&mut self, work: Work, uses: SmallVec<[Use; 3]>) {
        self.graph.tasks.push(Task { work, uses, sources: smallvec![self.source] });
    }
}
