//! Reads the text form back, so that a test can give a pass any graph, right or wrong.
//!
//! It knows the calls that tests need: custom calls, `sort` and `dynamic_update_slice`. Text that
//! it cannot read is a mistake in a test, and so a panic.

use std::collections::VecDeque;

use plimsoll_ir::Op;
use plimsoll_ir::op::{BinaryOp, CustomCall, Direction, Elementwise, UnaryOp};
use plimsoll_kernels::{Expr, Layout, Loop, Reduction, Sink};
use plimsoll_tensor::{DType, Dims, TensorType};
use smallvec::SmallVec;

use super::print::{index_name, op_name};
use super::{
    Address, Block, BlockId, BufferId, Call, Dense, Graph, Id, IndexedTask, ProductTask,
    Provenance, ScalarTask, StorageClass, Task, View, Work,
};

/// The arena is as large as the temporaries need, unless a line `arena BYTES` says otherwise.
pub(crate) fn parse(text: &str) -> Graph {
    let lines = text.lines().map(|line| line.split("//").next().unwrap().trim());
    let mut parser =
        Parser { lines: lines.filter(|line| !line.is_empty()).collect(), graph: Graph::default() };
    parser.graph.buffers[BufferId::IMMEDIATES].address =
        Some(Address::External(BufferId::IMMEDIATES));
    while let Some(line) = parser.lines.pop_front_if(|line| line.starts_with('%')) {
        parser.declaration(line);
    }
    if let Some(line) = parser.lines.pop_front_if(|line| line.starts_with("arena ")) {
        parser.graph.arena_bytes = number(&line["arena ".len()..]);
    }
    parser.graph.blocks[BlockId::MAIN] = parser.block("");
    parser.graph
}

struct Parser<'a> {
    lines: VecDeque<&'a str>,
    graph: Graph,
}

fn number(text: &str) -> usize {
    text.parse().unwrap_or_else(|_| panic!("`{text}` is not a number"))
}

/// The text before `separator` and after it. Without one, all of it comes before.
fn cut<'a>(text: &'a str, separator: &str) -> (&'a str, &'a str) {
    let (before, after) = text.split_once(separator).unwrap_or((text, ""));
    (before.trim(), after.trim())
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn dtype(name: &str) -> DType {
    *DType::ALL.iter().find(|dtype| dtype.name() == name).expect("a type's name")
}

fn elementwise(name: &str) -> Elementwise {
    let unary = UnaryOp::ALL.iter().map(|&op| op.into());
    let binary = BinaryOp::ALL.iter().map(|&op| op.into());
    let conversions = DType::ALL.iter().map(|&dtype| Elementwise::Convert(dtype));
    let others = [Direction::Lt.into(), Direction::Eq.into(), Elementwise::Select];
    let mut all = unary.chain(binary).chain(conversions).chain(others);
    all.find(|&op| op_name(op) == name).unwrap_or_else(|| panic!("`{name}` is not an op"))
}

fn index_space(text: &str) -> Dims {
    text.split_whitespace().map(|axis| number(cut(axis, "<").1)).collect()
}

impl Parser<'_> {
    fn declaration(&mut self, line: &str) {
        let words: Vec<_> = line.split_whitespace().collect();
        let (id, (element, shape)) = (BufferId::new(number(&words[0][1..])), cut(words[2], "["));
        let shape: Dims = items(shape.trim_end_matches(']')).map(number).collect();
        let ty = TensorType::new(dtype(element), shape);
        let class = match words[3] {
            "temporary" => StorageClass::Temporary,
            "scratch" => StorageClass::Scratch,
            "argument" => StorageClass::Argument {
                index: number(words[4]),
                is_replaced: words.contains(&"replaced"),
            },
            "result" => StorageClass::Result {
                index: number(words[4]),
                is_accumulated: words.contains(&"accumulated"),
            },
            other => panic!("`{other}` is not a storage class that a test can write"),
        };
        let address = match words[words.len() - 2..] {
            ["at", offset] => {
                self.graph.arena_bytes = self.graph.arena_bytes.max(number(offset) + ty.bytes());
                Some(Address::Arena(number(offset)))
            }
            ["in", host] => Some(Address::External(BufferId::new(number(&host[1..])))),
            _ => class.is_external().then_some(Address::External(id)),
        };
        while self.graph.buffers.ids().count() <= id.index() {
            self.graph.add_buffer(ty.clone(), StorageClass::Temporary, Provenance::default());
        }
        let buffer = &mut self.graph.buffers[id];
        (buffer.ty, buffer.class, buffer.address) = (ty, class, address);
    }

    /// Reads up to a closing brace, which it leaves.
    fn block(&mut self, parameters: &str) -> Block {
        let mut block = Block { parameters: self.dense_list(parameters), ..Block::default() };
        while let Some(line) = self.lines.pop_front_if(|line| !line.starts_with('}')) {
            match line.strip_prefix("yield ") {
                Some(yields) => block.yields = self.dense_list(yields),
                None => block.tasks.push(self.task(line)),
            }
        }
        block
    }

    /// The blocks of a task whose first line is `line`.
    fn blocks(&mut self, line: &str) -> Vec<BlockId> {
        let (mut blocks, mut line) = (Vec::new(), line.to_owned());
        while let Some(opening) = line.strip_suffix('{') {
            let block = self.block(cut(opening, " with ").1);
            blocks.push(self.graph.blocks.push(block));
            line = self.lines.pop_front().expect("a closing brace").to_owned();
        }
        blocks
    }

    fn task(&mut self, line: &str) -> Task {
        let (heading, scratch) = cut(cut(line.trim_end_matches('{'), " with ").0, " scratch ");
        let (keyword, rest) = cut(heading, " ");
        let (before, after) = cut(rest, "->");
        let work = match keyword {
            "copy" => Work::Copy { from: self.dense(before), to: self.dense(after) },
            "scalar" => {
                let (op, operands) = cut(before, " ");
                let (op, operands) = (elementwise(op), self.dense_list(operands).into());
                Work::Scalar(Box::new(ScalarTask { op, operands, result: self.dense(after) }))
            }
            "load" | "store" => {
                let is_store = keyword == "store";
                let (entry, element) = if is_store { (after, before) } else { (before, after) };
                let (table, index) = cut(entry, " at ");
                let [table, index, element] = [table, index, element].map(|it| self.dense(it));
                Work::Indexed(Box::new(IndexedTask { table, index, element, is_store }))
            }
            "assert" => Work::Assert { operands: self.dense_list(rest).into(), message: "".into() },
            "loop" => Work::Loop(Box::new(self.loop_nest(index_space(rest)))),
            "product" => Work::Product(Box::new(self.product(&index_space(rest)))),
            "call" => Work::Call(Box::new(self.call(before, after, line))),
            "case" => Work::Case { index: self.dense(rest), branches: self.blocks(line).into() },
            "while" => {
                let [condition, body] = self.blocks(line).try_into().expect("two blocks");
                Work::While { condition, body }
            }
            _ => panic!("`{line}` is not a task"),
        };
        let task = Task::new(work, Provenance { op: "test", ..Provenance::default() });
        Task { scratch: self.dense_list(scratch).pop(), ..task }
    }

    fn call(&mut self, before_arrow: &str, outputs: &str, line: &str) -> Call {
        let (name, inputs) = cut(before_arrow, " ");
        let op = match name {
            "sort" => Op::Sort { axis: 0 },
            "dynamic_update_slice" => Op::DynamicUpdateSlice,
            _ => Op::CustomCall(Box::new(CustomCall {
                target: name.strip_prefix('@').expect("a call that a test can write").into(),
                config: "".into(),
                results: [].into(),
                has_side_effect: name == "@effect",
            })),
        };
        let mut views = |list: &str| -> Vec<_> {
            let vector = |Dense { buffer, dtype, start, len }| {
                let layout = Layout { offset: start, ..Layout::dense(&[len]) };
                View { buffer, layout, ty: TensorType::new(dtype, [len]) }
            };
            self.dense_list(&list.replace("updated ", "")).into_iter().map(vector).collect()
        };
        let (inputs, updated, outputs) =
            (views(inputs), outputs.matches("updated").count(), views(outputs));
        let regions = self.blocks(line).into_iter().map(Some).collect();
        Call { op, inputs, outputs, updated, idioms: SmallVec::new(), regions }
    }

    fn loop_nest(&mut self, shape: Dims) -> Loop {
        let (mut nest, mut dtypes) = (Loop { shape, ..Loop::default() }, Vec::<DType>::new());
        while let Some(line) = self.lines.pop_front().filter(|&line| line != "}") {
            let (target, source) = cut(line, " = ");
            let (op, operands) = cut(source, " ");
            if target.starts_with('%') {
                let to = self.view(target, &nest.shape).access();
                let (combiner, _) = cut(operands, " ");
                let reduction = (op == "reduce").then(|| {
                    let Elementwise::Binary(op) = elementwise(combiner) else { panic!("{line}") };
                    Reduction::new(op, to.dtype, &[0; 8][..to.dtype.width()]).expect("a reduction")
                });
                let value = number(source.rsplit_once('v').expect("a value").1);
                nest.sinks.push(Sink { value, to, reduction });
            } else if source.ends_with([']', ')']) {
                let load = self.view(source, &nest.shape).access();
                dtypes.push(load.dtype);
                nest.exprs.push(Expr::Load(load));
            } else {
                let operands: SmallVec<_> =
                    items(operands).map(|value| number(&value[1..])).collect();
                let (op, dtype) = (elementwise(op), dtypes[operands[operands.len() - 1]]);
                dtypes.push(op.result_dtype(dtype).unwrap_or(dtype));
                nest.exprs.push(Expr::Apply { op, dtype, operands });
            }
        }
        nest
    }

    fn product(&mut self, shape: &[usize]) -> ProductTask {
        let (result, factors) = cut(self.lines.pop_front().expect("a sum"), " += ");
        let (left, right) = cut(factors, " * ");
        assert_eq!(self.lines.pop_front(), Some("}"));
        let factors = [left, right].map(|factor| self.view(factor, shape));
        ProductTask::new(factors, self.view(result, shape))
    }

    fn view(&mut self, text: &str, shape: &[usize]) -> View {
        let (name, sum) = cut(text.trim_end_matches(']'), "[");
        let Dense { buffer, dtype, start, .. } = self.dense(name);
        let mut layout = Layout::uniform(start, shape.len());
        for term in sum.replace(" - ", " + -").split(" + ").filter(|term| !term.is_empty()) {
            let (sign, term) = term.strip_prefix('-').map_or((1, term), |term| (-1, term));
            let (factor, index) = term.split_once('*').unwrap_or(("1", term));
            match (0..shape.len()).find(|&axis| index_name(axis) == index) {
                Some(axis) => layout.strides[axis] = sign * number(factor) as isize,
                None => layout.offset = number(term),
            }
        }
        View { buffer, layout, ty: TensorType::new(dtype, shape) }
    }

    fn dense_list(&mut self, text: &str) -> Vec<Dense> {
        items(text).map(|item| self.dense(item)).collect()
    }

    fn dense(&mut self, text: &str) -> Dense {
        if let Some((name, value)) = text.trim_end_matches(')').split_once('(') {
            let (dtype, value) = (dtype(name), value.parse::<f64>().expect("a number"));
            let bits = if dtype.is_float() { dtype.float_bits(value) } else { value as i64 as u64 };
            let element = &bits.to_le_bytes()[..dtype.width()];
            return self.graph.splat(&TensorType::scalar(dtype), element).first_element();
        }
        let (name, range) = cut(text.trim_end_matches(']'), "[");
        let (id, other_type) = cut(&name[1..], ":");
        let mut dense = self.graph.whole(BufferId::new(number(id)));
        if !other_type.is_empty() {
            dense.dtype = dtype(other_type);
            dense.len = self.graph.bytes(dense.buffer) / dense.dtype.width();
        }
        if let Some((start, end)) = range.split_once("..") {
            (dense.start, dense.len) = (number(start), number(end) - number(start));
        }
        dense
    }
}
