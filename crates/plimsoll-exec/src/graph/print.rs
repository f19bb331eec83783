//! The text form of a graph, for tests and for the manual.
//!
//! The buffers that are used come first, with their addresses once they have any. Then come the
//! tasks, where `->` points to what is written:
//!
//! ```text
//! %1 = f32[8,4] argument 0
//! %2 = f32[8] result 0
//! %3 = f32[8] temporary in %2       // or `at 64`, in the arena
//! loop i<8 j<4 {
//!   v0 = %1[4*i + j]
//!   v1 = multiply v0, v0
//!   %3[i] = reduce add v1
//! }
//! copy %3 -> %2                     // idle
//! ```
//!
//! `%3[2..4]` is a part of a buffer, `%3:u32` a buffer that is read as another type, and `i32(1)`
//! an immediate. A call shows its op's name, and not the attributes, which planning never reads.

use std::fmt::{self, Display, Formatter};

use plimsoll_ir::Op;
use plimsoll_ir::op::Elementwise;
use plimsoll_kernels::{Access, Expr, Loop};
use plimsoll_tensor::{DType, Kind};

use super::{Address, BlockId, BufferId, Call, Dense, Graph, Id, Point, StorageClass, Task, Work};

/// The name of the index along `axis`.
pub(super) fn index_name(axis: usize) -> String {
    "ijklmnpqrstu".get(axis..=axis).map_or_else(|| format!("i{axis}"), str::to_owned)
}

pub(super) fn op_name(op: Elementwise) -> String {
    match op {
        Elementwise::Compare(comparison) => format!("{:?}", comparison.direction).to_lowercase(),
        Elementwise::Convert(dtype) => format!("to_{dtype}"),
        _ => op.name().to_owned(),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Display for BufferId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.index())
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let points = self.points();
        let mut is_used = self.buffers.map(|_, _| false);
        for used in points.iter().flat_map(|&point| self.uses_at(point)) {
            is_used[used.buffer] = used.buffer != BufferId::IMMEDIATES;
        }
        for buffer in self.buffers.ids().filter(|&buffer| is_used[buffer]) {
            writeln!(f, "{}", self.declaration(buffer))?;
        }
        self.print_block(f, BlockId::MAIN, "")
    }
}

impl Graph {
    /// The first line of a task's text, to name it in a message.
    pub(crate) fn heading(&self, task: &Task) -> String {
        let dense = |elements: &Dense| self.dense(elements);
        let mut text = match &task.work {
            Work::Loop(nest) => format!("loop{}", index_space(&nest.shape)),
            Work::Product(product) => format!("product{}", index_space(product.result.shape())),
            Work::Scalar(scalar) => {
                let operands = list(scalar.operands.iter().map(dense));
                format!("scalar {} {operands} -> {}", op_name(scalar.op), dense(&scalar.result))
            }
            Work::Indexed(indexed) => {
                let (element, table) = (dense(&indexed.element), dense(&indexed.table));
                match (indexed.is_store, dense(&indexed.index)) {
                    (false, index) => format!("load {table} at {index} -> {element}"),
                    (true, index) => format!("store {element} -> {table} at {index}"),
                }
            }
            Work::Call(call) => self.call(call),
            Work::Copy { from, to } => format!("copy {} -> {}", dense(from), dense(to)),
            Work::Assert { operands, .. } => format!("assert {}", list(operands.iter().map(dense))),
            Work::While { .. } => "while".to_owned(),
            Work::Case { index, .. } => format!("case {}", dense(index)),
        };
        text.extend(task.scratch.iter().map(|scratch| format!(" scratch {}", dense(scratch))));
        text
    }

    /// What happens at `point`, likewise.
    pub(crate) fn describe(&self, point: Point<'_>) -> String {
        match point {
            Point::Start(task) | Point::Finish(task) => format!("`{}`", self.heading(task)),
            Point::Enter(Some(task), _) => {
                format!("the start of a block of `{}`", self.heading(task))
            }
            Point::Leave(Some(task), _) => {
                format!("the end of a block of `{}`", self.heading(task))
            }
            Point::Enter(None, _) => "the start of the program".to_owned(),
            Point::Leave(None, _) => "the end of the program".to_owned(),
        }
    }

    fn declaration(&self, id: BufferId) -> String {
        let buffer = &self.buffers[id];
        let class = match buffer.class {
            StorageClass::Temporary => "temporary".to_owned(),
            StorageClass::Scratch => "scratch".to_owned(),
            StorageClass::Immediates => "immediates".to_owned(),
            StorageClass::Constant(_) => "constant".to_owned(),
            StorageClass::Packed(..) => "packed".to_owned(),
            StorageClass::Argument { index, is_replaced } => {
                format!("argument {index}{}", if is_replaced { " replaced" } else { "" })
            }
            StorageClass::Result { index, is_accumulated } => {
                format!("result {index}{}", if is_accumulated { " accumulated" } else { "" })
            }
        };
        let address = match buffer.address {
            Some(Address::Arena(offset)) => format!(" at {offset}"),
            Some(Address::External(host)) if host != id => format!(" in {host}"),
            Some(Address::External(_)) | None => String::new(),
        };
        format!("{id} = {} {class}{address}", buffer.ty)
    }

    fn print_block(&self, f: &mut Formatter<'_>, block: BlockId, indent: &str) -> fmt::Result {
        let (block, deeper) = (&self.blocks[block], format!("{indent}  "));
        for task in &block.tasks {
            write!(f, "{indent}{}", self.heading(task))?;
            let statements = self.statements(&task.work);
            if !statements.is_empty() {
                writeln!(f, " {{")?;
                statements.iter().try_for_each(|statement| writeln!(f, "{deeper}{statement}"))?;
                write!(f, "{indent}}}")?;
            }
            for (position, inner) in task.blocks().into_iter().enumerate() {
                let parameters = self.blocks[inner].parameters.iter().map(|one| self.dense(one));
                match (&task.work, position) {
                    (Work::Call(_), _) => write!(f, " with {}", list(parameters))?,
                    (_, 0) => {}
                    (Work::While { .. }, _) => write!(f, " do")?,
                    _ => write!(f, " or")?,
                }
                writeln!(f, " {{")?;
                self.print_block(f, inner, &deeper)?;
                write!(f, "{indent}}}")?;
            }
            writeln!(f, "{}", if self.is_idle_copy(task) { " // idle" } else { "" })?;
        }
        if !block.yields.is_empty() {
            writeln!(f, "{indent}yield {}", list(block.yields.iter().map(|one| self.dense(one))))?;
        }
        Ok(())
    }

    /// The lines between the braces of a loop or a product.
    fn statements(&self, work: &Work) -> Vec<String> {
        match work {
            Work::Loop(nest) => self.loop_statements(nest),
            Work::Product(product) => {
                let mut factors =
                    product.factors.each_ref().map(|view| self.access(&view.access()));
                if let Some((factor, packed)) = &product.packed {
                    factors[*factor] = self.dense(packed);
                }
                let mut lines = Vec::new();
                if let Some(recipe) = &product.recipe {
                    factors[recipe.operand] = "recipe".to_owned();
                    for (number, part) in recipe.parts.iter().enumerate() {
                        lines.push(format!(
                            "part {number}: {}",
                            self.loop_statements(part).join("; ")
                        ));
                    }
                }
                let ([left, right], result) = (factors, self.access(&product.result.access()));
                let start = if product.adds { ", from what it holds" } else { "" };
                lines.push(format!("{result} += {left} * {right}{start}"));
                lines
            }
            _ => Vec::new(),
        }
    }

    fn loop_statements(&self, nest: &Loop) -> Vec<String> {
        let values = nest.exprs.iter().enumerate().map(|(number, expr)| match expr {
            Expr::Load(access) => format!("v{number} = {}", self.access(access)),
            Expr::Apply { op, operands, .. } => {
                let operands = list(operands.iter().map(|operand| format!("v{operand}")));
                format!("v{number} = {} {operands}", op_name(*op))
            }
        });
        let stores = nest.sinks.iter().map(|sink| {
            let reduce =
                sink.reduction.map(|reduction| format!("reduce {} ", reduction.op().name()));
            format!("{} = {}v{}", self.access(&sink.to), reduce.unwrap_or_default(), sink.value)
        });
        values.chain(stores).collect()
    }

    fn call(&self, call: &Call) -> String {
        let mut text = match &call.op {
            Op::CustomCall(custom) => format!("call @{}", custom.target),
            op => format!("call {}", op.name()),
        };
        if !call.inputs.is_empty() {
            text +=
                &format!(" {}", list(call.inputs.iter().map(|one| self.dense(&one.elements()))));
        }
        let outputs = call.outputs.iter().enumerate().map(|(position, output)| {
            let verb = if position < call.updated { "updated " } else { "" };
            format!("{verb}{}", self.dense(&output.elements()))
        });
        if call.outputs.is_empty() { text } else { format!("{text} -> {}", list(outputs)) }
    }

    fn dense(&self, elements: &Dense) -> String {
        let Dense { buffer, dtype, start, len } = *elements;
        match len {
            0 => "empty".to_owned(),
            1 if buffer == BufferId::IMMEDIATES => self.immediate(dtype, start),
            _ if self.is_whole(elements) => self.typed(buffer, dtype),
            _ => format!("{}[{start}..{}]", self.typed(buffer, dtype), start + len),
        }
    }

    /// Such as `%3[8 + 4*i - j]`.
    fn access(&self, Access { buffer, dtype, layout }: &Access) -> String {
        let buffer = BufferId::new(*buffer);
        if buffer == BufferId::IMMEDIATES {
            return self.immediate(*dtype, layout.offset);
        }
        let mut sum = layout.offset.to_string();
        for (axis, &stride) in layout.strides.iter().enumerate().filter(|&(_, &stride)| stride != 0)
        {
            let (sign, size) = (if stride < 0 { '-' } else { '+' }, stride.unsigned_abs());
            let factor = if size == 1 { String::new() } else { format!("{size}*") };
            sum += &format!(" {sign} {factor}{}", index_name(axis));
        }
        format!("{}[{}]", self.typed(buffer, *dtype), sum.strip_prefix("0 + ").unwrap_or(&sum))
    }

    fn typed(&self, buffer: BufferId, dtype: DType) -> String {
        let is_own_type = self.buffers[buffer].ty.dtype() == dtype;
        if is_own_type { buffer.to_string() } else { format!("{buffer}:{dtype}") }
    }

    fn immediate(&self, dtype: DType, index: usize) -> String {
        let bytes = &self.immediates.bytes()[index * dtype.width()..][..dtype.width()];
        match dtype.kind() {
            Kind::StorageOnly(_) => format!("{dtype}({:#X})", bytes[0]),
            Kind::Float(_) => format!("{dtype}({})", dtype.read_float(bytes)),
            Kind::Bool | Kind::Signed | Kind::Unsigned => {
                format!("{dtype}({})", dtype.read_integer(bytes))
            }
            Kind::Complex(_) => {
                let (re, im) = bytes.split_at(bytes.len() / 2);
                let [re, im] = [re, im].map(|part| dtype.real_part().read_float(part));
                format!("{dtype}({re}{im:+}j)")
            }
        }
    }
}

/// Such as ` i<8 j<4`.
fn index_space(shape: &[usize]) -> String {
    shape.iter().enumerate().map(|(axis, size)| format!(" {}<{size}", index_name(axis))).collect()
}
