//! Builds each task's kernel, and gives it the scratch and the layouts that it asks for.

use std::collections::HashMap;

use plimsoll_ir::Op;
use plimsoll_kernels::{Access, Expr, Fused, Isa, Kernel, Layout, Loop, Packing, Product, Sink};
use plimsoll_tensor::{Allowance, DType, Dims, Result, TensorType};

use crate::budget::Budget;
use crate::graph::{
    BufferId, Call, Graph, Id, Origins, Prepared, ProductTask, Provenance, StorageClass, Task, Work,
};
use crate::{CustomCalls, Subnormals};

/// A strided operand whose elements are each read this many times is first copied into a better
/// order. The copy costs one strided pass, and saves the other seven.
const REUSE_WORTH_A_COPY: usize = 8;
/// In a loop with fewer elements, starting the copy's own loop costs more than it saves.
const FEWEST_ELEMENTS_FOR_A_COPY: usize = 1024;

/// An entry of [`Preparer::packed`], whose key has up to 16 numbers in a vector that may be half empty.
const PACKED_ENTRY_BYTES: usize =
    Allowance::hashed::<(BufferId, Vec<usize>, BufferId)>() + 32 * size_of::<usize>();

/// What the kernels are built for.
pub(crate) struct Target<'a> {
    pub(crate) isa: Isa,
    pub(crate) threads: usize,
    /// Only weights of fewer bytes than this are packed.
    pub(crate) pack_below: usize,
    /// A kernel that can do with less keeps its scratch within this.
    pub(crate) most_scratch: usize,
    pub(crate) custom_calls: &'a CustomCalls,
}

pub(crate) fn prepare(
    graph: &mut Graph,
    target: &Target<'_>,
    origins: &Origins,
    budget: &mut Budget<'_>,
) -> Result<()> {
    let mut counted_buffers = budget.begin(graph)?.buffers;
    let mut preparer = Preparer { graph, target, packed: HashMap::new() };
    for block in preparer.graph.blocks.ids() {
        let tasks = std::mem::take(&mut preparer.graph.blocks[block].tasks);
        let mut prepared = Vec::new();
        budget.allowance.make_room(&mut prepared, tasks.len())?;
        for mut task in tasks {
            budget.poll()?;
            let own_bytes = task.heap_bytes();
            let copies = preparer.reorder_reused_operands(&mut task).into_iter();
            for (mut task, counted) in copies.map(|copy| (copy, 0)).chain([(task, own_bytes)]) {
                let place = task.provenance[0];
                preparer.task(&mut task).map_err(|error| error.at(origins.describe(place)))?;
                if let Some(Prepared::Custom(call)) = &mut task.kernel {
                    call.locate(|| origins.describe(place));
                }
                budget.add_task(&task, counted)?;
                budget.allowance.make_room(&mut prepared, 1)?;
                prepared.push(task);
            }
            for buffer in preparer.graph.buffers.since(counted_buffers) {
                let is_packed = matches!(buffer.class, StorageClass::Packed(..));
                budget.charge(buffer.bytes() + usize::from(is_packed) * PACKED_ENTRY_BYTES)?;
                counted_buffers += 1;
            }
        }
        preparer.graph.blocks[block].tasks = prepared;
    }
    Ok(())
}

struct Preparer<'a> {
    graph: &'a mut Graph,
    target: &'a Target<'a>,
    /// The packed buffers so far, by their constant and their packing's key.
    packed: HashMap<(BufferId, Vec<usize>), BufferId>,
}

impl Preparer<'_> {
    fn task(&mut self, task: &mut Task) -> Result<()> {
        let Target { isa, threads, .. } = *self.target;
        let kernel = match &mut task.work {
            Work::Loop(body) => {
                let bytes_of = |buffer| self.graph.bytes(BufferId::new(buffer));
                Prepared::Loop(Box::new(Fused::new(body, bytes_of, isa, threads)?))
            }
            Work::Product(product) => {
                let mut kernel = self.product(product)?;
                kernel.shrink_scratch(self.target.most_scratch);
                Prepared::Product(Box::new(kernel))
            }
            Work::Call(call) => self.call(call)?,
            Work::Scalar(_) | Work::Copy { .. } | Work::Assert { .. } => return Ok(()),
            Work::Indexed(_) | Work::While { .. } | Work::Case { .. } => return Ok(()),
        };
        task.scratch = self.graph.add_scratch(kernel.scratch_bytes(), task.provenance[0]);
        task.kernel = Some(kernel);
        Ok(())
    }

    /// Has a loop read copies of the small operands that it would otherwise gather from scattered
    /// places again and again, such as a column of `x` in `x[:, None] - x[None, :]`. Returns the
    /// tasks that make the copies.
    fn reorder_reused_operands(&mut self, task: &mut Task) -> Vec<Task> {
        let Work::Loop(body) = &mut task.work else { return Vec::new() };
        let (shape, most) = (body.shape.clone(), body.elements() / REUSE_WORTH_A_COPY);
        let is_reused = |load: &Access| (2..=most).contains(&load.layout.distinct(&shape));
        if body.elements() < FEWEST_ELEMENTS_FOR_A_COPY || !body.loads().any(is_reused) {
            return Vec::new();
        }
        let Some(vector_axis) = body.vector_axis(is_reused) else { return Vec::new() };
        let mut copies = Vec::new();
        for expr in &mut body.exprs {
            if let Expr::Load(load) = expr
                && !matches!(load.layout.strides[vector_axis], 0 | 1)
                && is_reused(load)
            {
                copies.push(self.copy_along(load, &shape, vector_axis, task.provenance[0]));
            }
        }
        copies
    }

    /// A task that copies what `load` reads, with `innermost` innermost. `load` then reads the copy.
    fn copy_along(
        &mut self,
        load: &mut Access,
        shape: &[usize],
        innermost: usize,
        provenance: Provenance,
    ) -> Task {
        let sizes = shape.iter().zip(&load.layout.strides);
        let shape: Dims =
            sizes.map(|(&size, &stride)| if stride == 0 { 1 } else { size }).collect();
        let mut order = load.layout.order();
        order.sort_by_key(|&axis| axis == innermost);
        let ty = TensorType::new(load.dtype, &shape);
        let buffer = self.graph.add_buffer(ty, StorageClass::Temporary, provenance).index();
        let to = Access { buffer, dtype: load.dtype, layout: Layout::ordered(&shape, &order) };
        let exprs = vec![Expr::Load(std::mem::replace(load, to.clone()))];
        let copy = Loop { shape, exprs, sinks: vec![Sink { value: 0, to, reduction: None }] };
        Task::new(Work::Loop(Box::new(copy)), provenance)
    }

    fn product(&mut self, task: &mut ProductTask) -> Result<Product> {
        let buffer = |index| &self.graph.buffers[BufferId::new(index)];
        let Target { isa, threads, pack_below, .. } = *self.target;
        let source = task.contraction();
        let bytes_of = |index| buffer(index).ty.bytes();
        if task.adds {
            return Ok(Product::adding(&source, &bytes_of, isa, threads));
        }
        if let Some(recipe) = &task.recipe {
            let known = |load: &Access| self.known(load);
            return Product::with_recipe(&source, recipe, &bytes_of, &known, isa, threads);
        }
        let frozen = |index| match &buffer(index).class {
            StorageClass::Constant(blob) => Some(&blob[..]),
            _ => None,
        };
        let is_frozen = |index| frozen(index).is_some();
        let (product, packing) =
            Product::winograd(&source, &bytes_of, &frozen, pack_below, isa, threads)
                .unwrap_or_else(|| {
                    Product::new(&source, &bytes_of, &is_frozen, pack_below, isa, threads)
                });
        task.packed = packing.map(|packing| {
            let factor = packing.operand;
            let packed = self.packed(task.factors[factor].buffer, packing);
            (factor, self.graph.whole(packed))
        });
        Ok(product)
    }

    /// The element of a constant that `load` repeats.
    fn known(&self, load: &Access) -> Option<&[u8]> {
        let bytes = match &self.graph.buffers[BufferId::new(load.buffer)].class {
            _ if load.layout.strides.iter().any(|&stride| stride != 0) => return None,
            StorageClass::Constant(blob) => blob,
            StorageClass::Immediates => self.graph.immediates.bytes(),
            _ => return None,
        };
        bytes.chunks(load.dtype.width()).nth(load.layout.offset)
    }

    /// A buffer for `constant` in another layout. It is filled only when the plan is finished.
    fn packed(&mut self, constant: BufferId, packing: Packing) -> BufferId {
        // One plan treats all its subnormal numbers alike.
        *self.packed.entry((constant, packing.key(Subnormals::default()))).or_insert_with(|| {
            let original = &self.graph.buffers[constant];
            let StorageClass::Constant(blob) = &original.class else {
                unreachable!("a product packs only what it was told is frozen")
            };
            let (ty, provenance) =
                (TensorType::new(DType::U8, [packing.bytes()]), original.provenance);
            let class = StorageClass::Packed(blob.clone(), Box::new(packing));
            self.graph.add_buffer(ty, class, provenance)
        })
    }

    fn call(&self, call: &Call) -> Result<Prepared> {
        let operands = call.outputs[..call.updated].iter().chain(&call.inputs);
        let operands: Vec<_> = operands.map(|view| &view.ty).collect();
        let results: Vec<_> = call.outputs.iter().map(|view| &view.ty).collect();
        Ok(match &call.op {
            Op::CustomCall(op) => {
                Prepared::Custom(Box::new(self.target.custom_calls.resolve(op, &operands)?))
            }
            op => {
                let kernel =
                    Kernel::prepare(op, &operands, &results, &call.idioms, self.target.isa)?;
                Prepared::General(Box::new(kernel.for_threads(self.target.threads)))
            }
        })
    }
}
