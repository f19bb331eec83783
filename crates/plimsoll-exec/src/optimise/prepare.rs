//! Turns loops and contractions into kernels, with the scratch and the layouts that they want.

use std::collections::HashMap;

use plimsoll_kernels::{
    Access, Contraction, Expr, Fused, Isa, Layout, Loop, Packing, Product, Sink,
};
use plimsoll_tensor::{DType, Dims, Result, TensorType};
use smallvec::{SmallVec, smallvec};

use crate::graph::{BufferId, Graph, Home, Mode, Source, Task, Work};

/// A strided operand that is read this many times over is first copied into a better order.
const REUSE_WORTH_A_COPY: usize = 8;

pub(super) fn prepare(graph: &mut Graph, isa: Isa, threads: usize) -> Result<()> {
    let tasks = std::mem::take(&mut graph.tasks);
    let mut preparer = Preparer { graph, isa, threads, packed: HashMap::new() };
    for task in tasks {
        match task.work {
            Work::Loop(mut body) => {
                for copy in preparer.reorder_tables(&mut body, task.sources[0]) {
                    preparer.fused(Box::new(copy), smallvec![task.sources[0]])?;
                }
                preparer.fused(body, task.sources)?;
            }
            Work::Contraction(contraction) => preparer.product(&contraction, task.sources),
            _ => preparer.graph.tasks.push(task),
        }
    }
    Ok(())
}

struct Preparer<'a> {
    graph: &'a mut Graph,
    isa: Isa,
    threads: usize,
    /// By the constant and the packing's key.
    packed: HashMap<(BufferId, Vec<usize>), BufferId>,
}

impl Preparer<'_> {
    fn fused(&mut self, body: Box<Loop>, sources: SmallVec<[Source; 1]>) -> Result<()> {
        let fused = Fused::new(&body, |buffer| self.graph.bytes(buffer), self.isa, self.threads)?;
        let mut task = self.graph.loop_task(body, sources);
        task.uses.push(self.graph.scratch(fused.scratch_bytes(), task.sources[0]));
        self.graph.tasks.push(Task { work: Work::Fused(Box::new(fused)), ..task });
        Ok(())
    }

    /// Has `body` read copies of the operands that it would gather again and again, and returns
    /// the loops that make them.
    fn reorder_tables(&mut self, body: &mut Loop, source: Source) -> Vec<Loop> {
        let (mut copies, most) = (Vec::new(), body.elements() / REUSE_WORTH_A_COPY);
        let is_table = |load: &Access| (2..=most).contains(&load.layout.distinct(&body.shape));
        if body.elements() < 1024 || !body.loads().any(is_table) {
            return copies;
        }
        let Some(vector_axis) = body.vector_axis(is_table) else { return copies };
        for expr in &mut body.exprs {
            let Expr::Load(load) = expr else { continue };
            if matches!(load.layout.strides[vector_axis], 0 | 1) || !is_table(load) {
                continue;
            }
            let sizes = body.shape.iter().zip(&load.layout.strides);
            let shape: Dims =
                sizes.map(|(&size, &stride)| if stride == 0 { 1 } else { size }).collect();
            let mut order = load.layout.order();
            order.sort_by_key(|&axis| axis == vector_axis);
            let buffer =
                self.graph.add_buffer(TensorType::new(load.dtype, &shape), Home::Arena, source);
            let to = Access { buffer, dtype: load.dtype, layout: Layout::ordered(&shape, &order) };
            let exprs = vec![Expr::Load(std::mem::replace(load, to.clone()))];
            copies.push(Loop { shape, exprs, sinks: vec![Sink { value: 0, to, reduction: None }] });
        }
        copies
    }

    fn product(&mut self, contraction: &Contraction, sources: SmallVec<[Source; 1]>) {
        let graph = &*self.graph;
        let is_frozen = |buffer: BufferId| matches!(graph.buffers[buffer].home, Home::Constant(..));
        let (product, packing) = Product::new(
            contraction,
            |buffer| graph.bytes(buffer),
            is_frozen,
            self.isa,
            self.threads,
        );
        let mut buffers = contraction.buffers;
        if let Some(packing) = packing {
            let operand = &mut buffers[packing.operand];
            *operand = self.pack(*operand, packing);
        }
        let scratch = self.graph.scratch(product.scratch_bytes(), sources[0]);
        let modes = [Mode::Read, Mode::Read, Mode::Write];
        let uses =
            buffers.into_iter().zip(modes).map(|(buffer, mode)| self.graph.whole(buffer, mode));
        let uses = uses.chain([scratch]).collect();
        self.graph.tasks.push(Task { work: Work::Product(Box::new(product)), uses, sources });
    }

    fn pack(&mut self, constant: BufferId, packing: Packing) -> BufferId {
        *self.packed.entry((constant, packing.key())).or_insert_with(|| {
            let original = &self.graph.buffers[constant];
            let Home::Constant(blob, _) = &original.home else { unreachable!("it is frozen") };
            let (ty, source) = (TensorType::new(DType::U8, [packing.bytes()]), original.source);
            self.graph.add_buffer(ty, Home::Constant(blob.clone(), Some(Box::new(packing))), source)
        })
    }
}
