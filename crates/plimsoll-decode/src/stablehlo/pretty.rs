//! The pretty forms of ops, read into the attributes of their generic forms.
//!
//! Nearly all are a list of operands and `key = value` pairs, then attributes, then types.

use plimsoll_tensor::{Error, Result, TensorType};
use smol_str::SmolStr;

use super::Parser;
use super::ops::{Argument, ParsedOp};
use super::types::Types;
use crate::excerpt::Excerpt;
use crate::mlir::Type;
use crate::{Parameter, Parameters};

impl Parser<'_, '_> {
    pub(super) fn pretty_op(&mut self, op: &mut ParsedOp, excerpt: &Excerpt) -> Result<()> {
        let name = op.name.clone();
        let (dialect, short) = name.split_once('.').unwrap_or(("func", &name));
        match short {
            "constant" if dialect != "func" => self.constant(op),
            "while" if dialect.ends_with("hlo") => self.while_loop(op),
            "reduce" if dialect.ends_with("hlo") => self.reduce(op, excerpt),
            "manual_computation" => self.manual_computation(op),
            "return" => {
                self.optional_dictionary(&mut op.parameters)?;
                if self.scanner.sees("%") { self.plain_op(op, short) } else { Ok(()) }
            }
            _ => self.plain_op(op, short),
        }
        .or_else(|error| {
            // The syntax of another dialect cannot be guessed, so reading ends here.
            if !matches!(dialect, "stablehlo" | "chlo" | "mhlo" | "func") {
                self.problems.note(
                    Error::unsupported("it is not supported").at(&name),
                    excerpt,
                    None,
                )?;
            }
            Err(error)
        })
    }

    fn plain_op(&mut self, op: &mut ParsedOp, short: &str) -> Result<()> {
        let (mut parentheses, mut has_operand_list) = (0_usize, false);
        loop {
            match self.scanner.peek() {
                b'%' => self.operand(&mut op.operands)?,
                b',' => self.scanner.advance(1),
                b'(' if self.scanner.eat("(") => {
                    (parentheses, has_operand_list) = (parentheses + 1, true);
                }
                b')' if parentheses > 0 && self.scanner.eat(")") => parentheses -= 1,
                b':' if parentheses == 0 => break,
                // Most ops have their attributes last, but a few have them before the operands.
                b'{' if parentheses == 0 => self.dictionary(&mut op.parameters)?,
                b'<' => self.skip_angle_brackets()?,
                b'"' => op.parameters.push("name", Parameter::text(self.string()?)),
                b'@' => {
                    let key = if short == "custom_call" { "call_target_name" } else { "callee" };
                    op.parameters.push(key, Parameter::text(self.symbol()?));
                }
                b'[' if self.scanner.eat("[") => self.brackets(op, short)?,
                _ => self.keyword(op, short)?,
            }
            // With nothing to hold back, a barrier is `()` and has no types.
            if short == "optimization_barrier"
                && has_operand_list
                && parentheses == 0
                && op.operands.is_empty()
            {
                return Ok(());
            }
        }
        if short == "dot_general" {
            group_dot_dimensions(&mut op.parameters);
        }
        self.scanner.expect(":")?;
        match self.signature()? {
            (operands, Some(results)) => {
                (op.operand_types, op.result_types) = (Some(operands), results);
            }
            (operands, None) if op.is_terminator() => op.operand_types = Some(operands),
            // A bare list ends with the results' types, as in `select … : tensor<i1>, tensor<f32>`.
            (mut types, None) => {
                types.drain(..types.len().saturating_sub(op.result_count()));
                op.result_types = types;
            }
        }
        Ok(())
    }

    /// A slice's ranges or a tuple's index, after the `[`.
    fn brackets(&mut self, op: &mut ParsedOp, short: &str) -> Result<()> {
        let integer =
            |parser: &mut Self| parser.scanner.count().map(|n| Parameter::Integer(n as i128));
        if short != "slice" {
            op.parameters.push("index", integer(self)?);
            return self.scanner.expect("]");
        }
        let (mut starts, mut limits, mut strides) = (Vec::new(), Vec::new(), Vec::new());
        self.separated("]", |parser| {
            starts.push(integer(parser)?);
            parser.scanner.expect(":")?;
            limits.push(integer(parser)?);
            strides.push(if parser.scanner.eat(":") {
                integer(parser)?
            } else {
                Parameter::Integer(1)
            });
            Ok(())
        })?;
        op.parameters.push("start_indices", Parameter::List(starts));
        op.parameters.push("limit_indices", Parameter::List(limits));
        op.parameters.push("strides", Parameter::List(strides));
        Ok(())
    }

    /// `key = value`, or a bare enum case.
    fn keyword(&mut self, op: &mut ParsedOp, short: &str) -> Result<()> {
        let key = self.scanner.word("an operand, an attribute or `:`")?;
        let parameters = &mut op.parameters;
        if !self.scanner.eat("=") {
            if short != "compare" {
                return Err(self.scanner.expected(format_args!("`=` after `{key}`")));
            }
            let name = if key.len() == 2 { "comparison_direction" } else { "compare_type" };
            parameters.push(name, Parameter::text(key));
            return Ok(());
        }
        match &*key {
            "dim_numbers" => parameters.push("dimension_numbers", self.convolution_dimensions()?),
            "window" => {
                self.scanner.expect("{")?;
                self.nested(|parser| parser.separated("}", |parser| parser.keyword(op, short)))?;
            }
            "batching_dims" | "contracting_dims" => {
                let role = key.trim_end_matches("_dims");
                parameters.push(format!("lhs_{role}_dimensions"), self.bare_attribute()?);
                self.scanner.expect("x")?;
                parameters.push(format!("rhs_{role}_dimensions"), self.bare_attribute()?);
            }
            "format" => {
                let format = self.scanner.word("a format such as e5m10")?;
                let bits = format.strip_prefix('e').and_then(|rest| rest.split_once('m'));
                let (exponent, mantissa) = bits.unwrap_or_default();
                for (name, bits) in [("exponent_bits", exponent), ("mantissa_bits", mantissa)] {
                    let bits =
                        bits.parse().map_err(|_| self.scanner.expected("a format such as e5m10"));
                    parameters.push(name, Parameter::Integer(bits?));
                }
            }
            _ => parameters.push(generic_name(short, key), self.bare_attribute()?),
        }
        Ok(())
    }

    fn constant(&mut self, op: &mut ParsedOp) -> Result<()> {
        self.optional_dictionary(&mut op.parameters)?;
        let value = self.dense()?;
        op.result_types.extend(match &value {
            Parameter::Constant(literal) => Some(Type::Tensor(literal.ty().clone())),
            Parameter::Resource(_, ty) => Some(Type::Tensor((**ty).clone())),
            _ => None,
        });
        op.parameters.push("value", value);
        Ok(())
    }

    /// `(%carry = %initial, …) : types cond { … } do { … }`.
    fn while_loop(&mut self, op: &mut ParsedOp) -> Result<()> {
        self.scanner.expect("(")?;
        let names = self.list(")", |parser| {
            let name = parser.value_name()?;
            parser.scanner.expect("=")?;
            parser.operand(&mut op.operands).map(|()| name)
        })?;
        let types = if self.scanner.eat(":") { self.types()? } else { Types::new() };
        if types.len() != names.len() {
            return Err(self.scanner.expected("one type for each of the loop's values"));
        }
        if self.scanner.eat("attributes") {
            self.dictionary(&mut op.parameters)?;
        }
        for keyword in ["cond", "do"] {
            self.scanner.expect(keyword)?;
            let arguments = names.iter().zip(&types).map(|(name, ty)| argument(name, ty)).collect();
            op.regions.push(self.region(arguments)?.index);
        }
        (op.operand_types, op.result_types) = (Some(types.clone()), types);
        Ok(())
    }

    /// `(%x init: %zero), … applies op across dimensions = […] : signature`, or with a `reducer`.
    fn reduce(&mut self, op: &mut ParsedOp, excerpt: &Excerpt) -> Result<()> {
        let mut initial = Vec::new();
        while self.scanner.eat("(") {
            self.operand(&mut op.operands)?;
            self.scanner.expect("init:")?;
            self.operand(&mut initial)?;
            self.scanner.expect(")")?;
            self.scanner.eat(",");
        }
        op.operands.append(&mut initial);
        let applied =
            self.scanner.eat("applies").then(|| self.scanner.word("an op")).transpose()?;
        self.scanner.expect("across")?;
        self.plain_op(op, "reduce")?;
        if let Some(name) = applied {
            return self.implicit_reducer(op, name, excerpt);
        }
        self.scanner.expect("reducer")?;
        let (mut accumulators, mut elements) = (Vec::new(), Vec::new());
        while self.scanner.eat("(") {
            accumulators.push(self.argument()?);
            self.scanner.expect(",")?;
            elements.push(self.argument()?);
            self.scanner.expect(")")?;
        }
        accumulators.append(&mut elements);
        op.regions.push(self.region(accumulators)?.index);
        Ok(())
    }

    /// Visits the region that `applies name` stands for.
    fn implicit_reducer(
        &mut self,
        op: &mut ParsedOp,
        name: SmolStr,
        excerpt: &Excerpt,
    ) -> Result<()> {
        let [Type::Tensor(result)] = &op.result_types[..] else {
            return Err(self.scanner.expected("one result for a reduction that `applies` an op"));
        };
        let scalar = Type::Tensor(TensorType::scalar(result.dtype()));
        let (outside, unnamed) = (self.symbols.mark(), SmolStr::default());
        let region = self.enter_region(&[argument(&unnamed, &scalar), argument(&unnamed, &scalar)]);
        op.regions.push(region.map_err(|error| self.scanner.locate(error))?);
        let (operands, inside) = (self.symbols.values_since(outside).to_vec(), self.symbols.mark());
        let result_types = [scalar].into_iter().collect();
        self.visit(&mut ParsedOp { name, operands, result_types, ..ParsedOp::default() }, excerpt)?;
        let exited = self.visitor.exit_region(self.symbols.values_since(inside));
        self.symbols.unwind(outside);
        exited.map_err(|error| self.scanner.locate(error))
    }

    /// `(operands) shardings… (arguments) { … } : signature`, which `shard_map` writes.
    fn manual_computation(&mut self, op: &mut ParsedOp) -> Result<()> {
        self.scanner.expect("(")?;
        self.separated(")", |parser| parser.operand(&mut op.operands))?;
        for key in ["in_shardings", "out_shardings", "manual_axes"] {
            self.scanner.expect(key)?;
            self.scanner.expect("=")?;
            self.bare_attribute()?;
        }
        self.scanner.expect("(")?;
        let arguments = self.list(")", Self::argument)?;
        op.regions.push(self.region(arguments)?.index);
        self.plain_op(op, "manual_computation")
    }
}

fn argument(name: &SmolStr, ty: &Type) -> Argument {
    Argument {
        name: name.clone(),
        ty: ty.clone(),
        attributes: Parameters::default(),
        location: None,
    }
}

/// What the generic form calls the attribute that the pretty form of `op` calls `key`.
fn generic_name(op: &str, key: SmolStr) -> SmolStr {
    SmolStr::new_static(match (op, &*key) {
        ("broadcast_in_dim" | "dynamic_broadcast_in_dim", "dims") => "broadcast_dimensions",
        ("transpose", "dims") => "permutation",
        (_, "dims") => "dimensions",
        ("iota" | "dynamic_iota", "dim") => "iota_dimension",
        (_, "dim") => "dimension",
        ("broadcast", "sizes") => "broadcast_sizes",
        (_, "sizes") => "slice_sizes",
        (_, "low") => "edge_padding_low",
        (_, "high") => "edge_padding_high",
        (_, "interior") => "interior_padding",
        (_, "type") => "fft_type",
        (_, "length") => "fft_length",
        ("rng_bit_generator", "algorithm") => "rng_algorithm",
        (_, "precision") => "precision_config",
        (_, "stride") => "window_strides",
        (_, "pad") => "padding",
        (_, "lhs_dilate") => "lhs_dilation",
        (_, "rhs_dilate") => "rhs_dilation",
        (_, "config") => "einsum_config",
        (_, "reverse") => "window_reversal",
        _ => return key,
    })
}

/// The generic form has a product's four lists of axes in one structure.
fn group_dot_dimensions(parameters: &mut Parameters) {
    let mut numbers = Parameters::default();
    for name in [
        "lhs_batching_dimensions",
        "rhs_batching_dimensions",
        "lhs_contracting_dimensions",
        "rhs_contracting_dimensions",
    ] {
        if let Some(axes) = parameters.remove(name) {
            numbers.push(name, axes);
        }
    }
    parameters.push("dot_dimension_numbers", Parameter::Record(numbers));
}
