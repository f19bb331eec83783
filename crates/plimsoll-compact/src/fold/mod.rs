//! Computes ops on constants ahead of time.
//!
//! Values as small as a shape are folded as they are emitted, since types depend on them. Larger
//! ones wait for [`fold_cones`], which weighs what they would cost against what they would free.

mod cones;
mod cost;

pub(crate) use cones::fold_cones;
use get_size2::GetSize;
use hashbrown::HashMap;
use plimsoll_ir::op::{Behaviour, Elementwise, Literal};
use plimsoll_ir::{Builder, Module, Node, Op, RegionId, ValueId};
use plimsoll_tensor::{
    Allowance, Blob, BlobStore, Buffer, Limits, Owner, Result, Tensor, TensorType, Watch,
};

use crate::Ids;
use crate::region_key::RegionKey;

/// Runs a module that has no arguments, and returns its results: `plimsoll_exec::evaluate`, or a
/// function that calls it.
pub type Evaluator<'a> = dyn Fn(&Module, &BlobStore, &Limits) -> Result<Vec<Tensor>> + Sync + 'a;

/// A value of up to this many bytes is folded as it is emitted. It is a shape of 32 `i64` sizes.
const SMALL: usize = 256;
/// How many small results are memoised. A program with symbolic shapes repeats a few computations
/// on sizes many times over, and each would otherwise be planned and run afresh.
const MEMO_ENTRIES: usize = 128;
/// The elements in one piece of an elementwise op: enough to repay planning each piece, and at most
/// 1 MiB for each operand.
const PIECE_LEN: usize = 1 << 16;
/// Fuel counts arithmetic operations. This is the most that one compaction spends on large
/// constants: a few seconds' worth.
const MAX_FUEL: usize = 1 << 31;
/// The fuel for each byte of the fold limit: enough for about a thousand passes over an `f32`
/// tensor of that size.
const FUEL_PER_BYTE: usize = 256;

/// Computes ops on constants by wrapping each in a module of its own, for the evaluator to run.
pub(crate) struct ConstantFolder<'a> {
    store: &'a BlobStore,
    limits: &'a Limits,
    evaluator: &'a Evaluator<'a>,
    watch: &'a Watch,
    /// The bytes of the largest tensor that may be computed.
    limit: usize,
    fuel: usize,
    memo: HashMap<(Op, Vec<Literal>), Vec<Literal>>,
    /// For the memo's entries.
    memo_bytes: Allowance,
}

/// Whether `op` on `x` only rearranges, repeats or widens its elements, which an executor can do as
/// it reads them.
pub(crate) fn is_view(op: &Op, x: &TensorType) -> bool {
    match op {
        Op::Broadcast { .. } | Op::Reshape(_) | Op::Transpose(_) => true,
        Op::Elementwise(Elementwise::Convert(to)) => to.width() > x.dtype().width(),
        _ => false,
    }
}

fn is_computable(op: &Op) -> bool {
    op.behaviour() == Behaviour::Pure
}

impl<'a> ConstantFolder<'a> {
    pub(crate) fn new(
        store: &'a BlobStore,
        limits: &'a Limits,
        evaluator: &'a Evaluator<'a>,
        watch: &'a Watch,
        limit: usize,
    ) -> Self {
        let fuel = limit.saturating_mul(FUEL_PER_BYTE).min(MAX_FUEL);
        let (memo, memo_bytes) = (HashMap::new(), Allowance::new(store.ledger(), Owner::Programs));
        Self { store, limits, evaluator, watch, limit, fuel, memo, memo_bytes }
    }

    pub(crate) fn store(&self) -> &'a BlobStore {
        self.store
    }

    pub(crate) fn limits(&self) -> &'a Limits {
        self.limits
    }

    pub(crate) fn watch(&self) -> &'a Watch {
        self.watch
    }

    /// The results of an op with no region, if they and its operands are small constants.
    pub(crate) fn fold_small(
        &mut self,
        module: &Module,
        op: &Op,
        operands: &[ValueId],
        results: &[TensorType],
    ) -> Result<Option<Vec<Literal>>> {
        let is_small = |ty: &TensorType| ty.bytes() <= SMALL;
        let is_ready = |&value| module.literal(value).is_some_and(|literal| is_small(literal.ty()));
        if !(operands.iter().all(is_ready) && results.iter().all(is_small) && is_computable(op)) {
            return Ok(None);
        }
        let operands = operands.iter().filter_map(|&value| module.literal(value).cloned());
        let key = (op.clone(), operands.collect::<Vec<_>>());
        if let Some(results) = self.memo.get(&key) {
            return Ok(Some(results.clone()));
        }
        let results = self.run(module, op, &key.1, &[])?.into_iter().map(|x| self.literal_of(x));
        let results = results.collect::<Result<Vec<_>>>()?;
        if self.memo.len() == MEMO_ENTRIES {
            self.memo = HashMap::new();
            self.memo_bytes.set(0)?;
        }
        let entry = Allowance::hashed::<((Op, Vec<Literal>), Vec<Literal>)>();
        self.memo_bytes.charge(entry + key.get_heap_size() + results.get_heap_size())?;
        self.memo.insert(key, results.clone());
        Ok(Some(results))
    }

    /// Runs an elementwise op a piece at a time, so that a splat is never spelled out whole.
    fn evaluate_in_pieces(
        &self,
        module: &Module,
        op: &Op,
        operands: &[Literal],
        ty: &TensorType,
    ) -> Result<Literal> {
        let (ledger, width) = (self.store.ledger(), ty.dtype().width());
        let mut result = Tensor::zeroed(ty.clone(), ledger, Owner::Constants)?;
        for (index, piece) in result.bytes_mut().chunks_mut(PIECE_LEN * width).enumerate() {
            let cut = |operand: &Literal| {
                let ty = operand.ty().with_shape([piece.len() / width]);
                let Some(blob) = operand.blob() else {
                    return Literal::splat(ty, operand.element(0));
                };
                let bytes = &blob[index * PIECE_LEN * ty.dtype().width()..][..ty.bytes()];
                Literal::dense(ty, Blob::new(Buffer::copy_of(bytes, ledger, Owner::Constants)?))
            };
            let operands = operands.iter().map(cut).collect::<Result<Vec<_>>>()?;
            piece.copy_from_slice(self.run(module, op, &operands, &[])?[0].bytes());
        }
        self.literal_of(result)
    }

    /// The results of `node` on `operands`. Its regions capture nothing.
    fn evaluate(&self, module: &Module, node: &Node, operands: &[Literal]) -> Result<Vec<Literal>> {
        let is_large_splat = |c: &Literal| c.blob().is_none() && c.ty().elements() > PIECE_LEN;
        if matches!(node.op(), Op::Elementwise(_)) && operands.iter().any(is_large_splat) {
            let ty = module.ty(node.results().at(0));
            return Ok(vec![self.evaluate_in_pieces(module, node.op(), operands, ty)?]);
        }
        let results = self.run(module, node.op(), operands, node.regions())?;
        results.into_iter().map(|tensor| self.literal_of(tensor)).collect()
    }

    /// Runs one op. Its `regions` are in `module`, and capture nothing.
    fn run(
        &self,
        module: &Module,
        op: &Op,
        operands: &[Literal],
        regions: &[RegionId],
    ) -> Result<Vec<Tensor>> {
        self.watch.check()?;
        let copies = RegionKey::bytes(module, regions) + size_of_val(operands);
        let _copies = Allowance::of(self.store.ledger(), Owner::Programs, copies)?;
        let builder = Builder::new(self.store, self.limits)?;
        let mut copier = Copier { module, builder, copies: HashMap::new() };
        copier.builder.begin_region([])?;
        let operands = operands.iter().map(|literal| copier.builder.constant(literal.clone()));
        let operands = operands.collect::<Result<Ids>>()?;
        let results = copier.node(op, &operands, regions)?;
        let body = copier.builder.end_region(&results)?;
        (self.evaluator)(&copier.builder.finish_main(body)?, self.store, self.limits)
    }

    /// The tensor as a constant, which is a splat if all its elements are equal.
    fn literal_of(&self, tensor: Tensor) -> Result<Literal> {
        let (ty, bytes) = (tensor.ty().clone(), tensor.bytes());
        let width = ty.dtype().width();
        // Shifted by one element it equals itself exactly if each element equals the next.
        if bytes.len() >= width && bytes[width..] == bytes[..bytes.len() - width] {
            return Literal::splat(ty, &bytes[..width]);
        }
        let mut buffer = tensor.into_buffer();
        buffer.reassign(Owner::Constants);
        Literal::dense(ty, self.store.intern(buffer)?)
    }
}

/// Copies a node into a module of its own.
struct Copier<'a> {
    module: &'a Module,
    builder: Builder,
    copies: HashMap<ValueId, ValueId>,
}

impl Copier<'_> {
    fn node(&mut self, op: &Op, operands: &[ValueId], regions: &[RegionId]) -> Result<Ids> {
        let regions = regions.iter().map(|&id| self.region(id)).collect::<Result<Vec<_>>>()?;
        Ok(self.builder.push(op.clone(), operands, &regions)?.iter().collect())
    }

    fn region(&mut self, id: RegionId) -> Result<RegionId> {
        let module = self.module;
        let region = module.region(id);
        let originals = region.parameters().iter();
        let parameters = self.builder.begin_region(originals.clone().map(|v| module.ty(v)))?;
        self.copies.extend(originals.zip(parameters.iter()));
        for node in region.nodes().iter().map(|&node| module.node(node)) {
            let results = self.node(node.op(), &self.copies_of(node.operands()), node.regions())?;
            self.copies.extend(node.results().iter().zip(results));
        }
        self.builder.end_region(&self.copies_of(region.results()))
    }

    fn copies_of(&self, values: &[ValueId]) -> Ids {
        values.iter().map(|value| self.copies[value]).collect()
    }
}
