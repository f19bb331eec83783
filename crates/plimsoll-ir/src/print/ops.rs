//! Each op's line: in the pretty form where that is a plain list, and otherwise in the generic one.

use std::io::Write;

use plimsoll_tensor::Result;

use super::syntax::{Quoted, Symbol, Type, array, commas, list};
use super::{Printer, attributes, lapack};
use crate::op::{CustomCall, DynamicKind, Elementwise, SliceAxis};
use crate::{Node, Op};

impl<'a> Printer<'a> {
    pub(super) fn node(&mut self, node: &'a Node) -> Result<()> {
        self.watch.check()?;
        self.indent()?;
        self.results(node.results())?;
        self.op(node)?;
        if let Some(origin) = node.location().origin {
            let number = self.origins.number(origin, self.module.origin(origin));
            write!(self.out, " loc(#loc{number})")?;
        }
        Ok(writeln!(self.out)?)
    }

    fn op(&mut self, node: &'a Node) -> Result<()> {
        match node.op() {
            Op::Constant(literal) => {
                write!(self.out, "stablehlo.constant ")?;
                self.literal(literal)
            }
            Op::Iota { ty, axis } => {
                Ok(write!(self.out, "stablehlo.iota dim = {axis} : {}", Type(ty))?)
            }
            Op::Elementwise(op) => self.elementwise(node, *op),
            Op::Bitcast(_) | Op::Reshape(_) | Op::DynamicUpdateSlice => self.pretty(node, ""),
            Op::Broadcast { axes, .. } => self.pretty(node, &format!(", dims = {}", list(axes))),
            Op::Transpose(axes) | Op::Reverse(axes) => {
                self.pretty(node, &format!(", dims = {}", list(axes)))
            }
            Op::Slice(axes) => self.pretty(node, &format!(" {}", list(axes.iter().map(range)))),
            Op::Pad(axes) => {
                let low = list(axes.iter().map(|axis| axis.low));
                let high = list(axes.iter().map(|axis| axis.high));
                let interior = list(axes.iter().map(|axis| axis.interior));
                self.pretty(node, &format!(", low = {low}, high = {high}, interior = {interior}"))
            }
            Op::Concatenate { axis } | Op::DimensionSize { axis } => {
                self.pretty(node, &format!(", dim = {axis}"))
            }
            Op::DynamicSlice(sizes) => self.pretty(node, &format!(", sizes = {}", list(sizes))),
            Op::Gather(gather) => {
                let (map, sizes) =
                    (attributes::gather_map(&gather.map), array(&gather.slice_sizes));
                self.generic(node, &format!("{map}, slice_sizes = {sizes}"))
            }
            Op::Scatter(map) => self.generic(node, &attributes::scatter_map(map)),
            Op::Reduce(axes) => self.generic(node, &format!("dimensions = {}", array(axes))),
            Op::ReduceWindow(window) | Op::SelectAndScatter(window) => {
                self.generic(node, &attributes::pooling_window(window))
            }
            Op::Sort { axis } => {
                self.generic(node, &format!("dimension = {axis} : i64, is_stable = true"))
            }
            Op::TopK { k } => self.generic_in("chlo", node, &format!("k = {k} : i64")),
            Op::DotGeneral(dot) => {
                self.pretty(node, &format!(", {}", attributes::dot_general(dot)))
            }
            Op::Convolution(conv) => self.generic(node, &attributes::convolution(conv)),
            Op::Fft(fft) => {
                let (kind, lengths) = (attributes::fft_kind(fft.kind), list(&fft.lengths));
                self.pretty(node, &format!(", type = {kind}, length = {lengths}"))
            }
            Op::Cholesky { lower } => self.pretty(node, &format!(", lower = {lower}")),
            Op::TriangularSolve(solve) => self.generic(node, &attributes::triangular_solve(solve)),
            Op::Lu => {
                let (target, attributes) = lapack::lu(self.module, node);
                self.custom_call(node, &target, &attributes)
            }
            Op::Routine(routine) => {
                let (target, attributes) = lapack::routine(*routine, self.module, node);
                self.custom_call(node, &target, &attributes)
            }
            Op::RandomBits { algorithm, .. } => {
                self.generic(node, &attributes::random_algorithm(*algorithm))
            }
            Op::While | Op::Case | Op::Barrier => self.generic(node, ""),
            Op::Call { callee, .. } => {
                write!(self.out, "func.call {}", Symbol(&self.symbols[callee.index()]))?;
                self.arguments(node)?;
                self.signature(node)
            }
            Op::CustomCall(call) => self.custom_call(node, &call.target, &call_attributes(call)),
            Op::Dynamic(op) => self.dynamic(node, &op.kind),
            Op::ShapeAssertion(message) => {
                let message = Quoted(message);
                let attributes = format!(
                    "api_version = 2 : i32, error_message = {message}, has_side_effect = true"
                );
                self.custom_call(node, "shape_assertion", &attributes)
            }
        }
    }

    fn elementwise(&mut self, node: &Node, op: Elementwise) -> Result<()> {
        match op {
            Elementwise::Unary(op) if op.dialect() == "chlo" => self.generic_in("chlo", node, ""),
            Elementwise::Binary(op) if op.dialect() == "chlo" => self.generic_in("chlo", node, ""),
            Elementwise::Compare(comparison) => {
                let direction = attributes::direction(comparison.direction);
                write!(self.out, "stablehlo.compare {direction}, ")?;
                self.operands(node.operands())?;
                write!(self.out, "{}", if comparison.total_order { ", TOTALORDER" } else { "" })?;
                self.signature(node)
            }
            Elementwise::ReducePrecision { exponent_bits, mantissa_bits } => {
                self.pretty(node, &format!(", format = e{exponent_bits}m{mantissa_bits}"))
            }
            Elementwise::Select | Elementwise::Clamp | Elementwise::Convert(_) => {
                self.pretty(node, "")
            }
            Elementwise::Unary(_) | Elementwise::Binary(_) => {
                let result = self.module.ty(node.results().at(0));
                if node.operands().iter().any(|&operand| self.module.ty(operand) != result) {
                    return self.pretty(node, "");
                }
                write!(self.out, "stablehlo.{} ", op.name())?;
                self.operands(node.operands())?;
                Ok(write!(self.out, " : {}", Type(result))?)
            }
        }
    }

    fn dynamic(&mut self, node: &Node, kind: &DynamicKind) -> Result<()> {
        let attributes = match kind {
            DynamicKind::Iota { axis } => format!("iota_dimension = {axis} : i64"),
            DynamicKind::Broadcast { axes } => format!("broadcast_dimensions = {}", array(axes)),
            DynamicKind::Gather(map) => attributes::gather_map(map),
            DynamicKind::Convolution(conv) => attributes::convolution(conv),
            DynamicKind::Reshape | DynamicKind::Slice | DynamicKind::Pad | DynamicKind::TopK => {
                String::new()
            }
            DynamicKind::RandomBits(algorithm) => attributes::random_algorithm(*algorithm),
            DynamicKind::Fft(kind) => {
                format!("fft_type = #stablehlo<fft_type {}>", attributes::fft_kind(*kind))
            }
            DynamicKind::ReduceWindow => {
                let symbol = self.fresh_symbol("window_reducer");
                let attribute = format!("called_computations = [{}]", Symbol(&symbol));
                self.outlined.push_back((symbol, node.regions()[0]));
                attribute
            }
        };
        match kind {
            // StableHLO has no op for these, so JAX writes them as custom calls.
            DynamicKind::ReduceWindow
            | DynamicKind::TopK
            | DynamicKind::RandomBits(_)
            | DynamicKind::Fft(_) => {
                let given = ["api_version = 2 : i32", &attributes];
                let given = commas(given.iter().filter(|text| !text.is_empty())).to_string();
                self.custom_call(node, &format!("stablehlo.{}", kind.name()), &given)
            }
            DynamicKind::Iota { .. }
            | DynamicKind::Broadcast { .. }
            | DynamicKind::Reshape
            | DynamicKind::Slice
            | DynamicKind::Pad
            | DynamicKind::Gather(_)
            | DynamicKind::Convolution(_) => self.generic(node, &attributes),
        }
    }

    fn pretty(&mut self, node: &Node, attributes: &str) -> Result<()> {
        write!(self.out, "stablehlo.{} ", node.op().name())?;
        self.operands(node.operands())?;
        write!(self.out, "{attributes}")?;
        self.signature(node)
    }

    fn generic(&mut self, node: &Node, properties: &str) -> Result<()> {
        self.generic_in("stablehlo", node, properties)
    }

    fn generic_in(&mut self, dialect: &str, node: &Node, properties: &str) -> Result<()> {
        write!(self.out, "\"{dialect}.{}\"", node.op().name())?;
        self.arguments(node)?;
        if !properties.is_empty() {
            write!(self.out, " <{{{properties}}}>")?;
        }
        for (index, &region) in node.regions().iter().enumerate() {
            write!(self.out, "{}", if index == 0 { " (" } else { ", " })?;
            self.region(region)?;
        }
        write!(self.out, "{}", if node.regions().is_empty() { "" } else { ")" })?;
        self.signature(node)
    }

    fn custom_call(&mut self, node: &Node, target: &str, attributes: &str) -> Result<()> {
        write!(self.out, "stablehlo.custom_call {}", Symbol(target))?;
        self.arguments(node)?;
        write!(self.out, " {{{attributes}}}")?;
        self.signature(node)
    }

    fn arguments(&mut self, node: &Node) -> Result<()> {
        write!(self.out, "(")?;
        self.operands(node.operands())?;
        Ok(write!(self.out, ")")?)
    }

    fn signature(&mut self, node: &Node) -> Result<()> {
        let ty = |value| Type(self.module.ty(value));
        let operands = commas(node.operands().iter().copied().map(ty));
        let results = commas(node.results().iter().map(ty));
        Ok(match node.results().len() {
            1 => write!(self.out, " : ({operands}) -> {results}"),
            _ => write!(self.out, " : ({operands}) -> ({results})"),
        }?)
    }
}

fn range(&SliceAxis { start, limit, stride }: &SliceAxis) -> String {
    if stride == 1 { format!("{start}:{limit}") } else { format!("{start}:{limit}:{stride}") }
}

fn call_attributes(CustomCall { config, has_side_effect, .. }: &CustomCall) -> String {
    let config = match config.bytes().next() {
        None => String::new(),
        Some(b'{') => format!(", mhlo.backend_config = {config}"),
        Some(_) => format!(", backend_config = {config}"),
    };
    format!("has_side_effect = {has_side_effect}{config}")
}
