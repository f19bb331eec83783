//! Dynamic slices, and gathers and scatters in each of JAX's modes.

use plimsoll_ir::op::{BinaryOp, Gather, IndexMap, free_axes};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, Error, Kind, Result, TensorType};

use super::is_on_keys;
use crate::lower::attributes::index_map;
use crate::lower::emit::identity;
use crate::lower::{Ids, Lowering, exactly, one, result_type};
use crate::number::Number;
use crate::{Node, Parameter, require};

impl Lowering {
    pub(super) fn dynamic_slice(
        &mut self,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<ValueId> {
        let (op, arrays) = match node.op {
            "dynamic_slice" => (Op::DynamicSlice(result_type(node, 0)?.shape().into()), 1),
            _ => (Op::DynamicUpdateSlice, 2),
        };
        let mut operands = Ids::from_slice(operands);
        // An untyped literal may have been given another type than the starts beside it.
        let mut dtypes = operands.iter().skip(arrays).map(|&start| self.dtype(start));
        let first = dtypes.next().unwrap_or(DType::I32);
        let dtype = if dtypes.all(|dtype| dtype == first) { first } else { DType::I64 };
        for start in operands.iter_mut().skip(arrays) {
            require!(self.dtype(*start).is_integer(), "{} cannot be a start", self.ty(*start));
            *start = self.convert(*start, dtype)?;
        }
        if is_on_keys(node) {
            operands.push(self.scalar(dtype, 0)?);
        }
        self.apply(op, &operands)
    }

    pub(super) fn gather(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<ValueId> {
        let ([x, indices], result) = (exactly(operands)?, result_type(node, 0)?);
        let map = self.index_map(node, IndexMap::GATHER_NAMES, indices, result.rank())?;
        let mut slice_sizes: Dims = node.parameters.required("slice_sizes")?;
        slice_sizes.extend(result.shape().last().copied().filter(|_| is_on_keys(node)));
        let gather = Gather { map: map.clone(), slice_sizes: slice_sizes.clone() };
        let gathered = self.apply(Op::Gather(Box::new(gather)), &[x, indices])?;
        if !mode(node)?.ends_with("FILL_OR_DROP") {
            return Ok(gathered);
        }

        let [indices, last] = self.with_last_starts(x, indices, &map, &slice_sizes)?;
        let is_inside = self.formula([indices, last], |[i, last]| i.ge(0) & i.le(last))?;
        let is_inside = match self.shape(indices).split_last() {
            Some((1, batch)) => self.reshape(is_inside, batch)?,
            _ => self.reduce(BinaryOp::And, is_inside, &[map.index_vector_axis])?,
        };
        let batch_axes = free_axes(self.rank(gathered), &[&map.window_axes]);
        let is_inside = self.broadcast_like(is_inside, gathered, &batch_axes)?;
        let fill = self.fill_value(node, result.dtype())?;
        self.formula([is_inside, gathered, fill], |[is_inside, x, fill]| is_inside.select(x, fill))
    }

    fn fill_value(&mut self, node: &Node<'_>, dtype: DType) -> Result<ValueId> {
        let number = match node.parameters.get("fill_value") {
            Some(&Parameter::Bool(value)) => Number::Integer(value.into()),
            Some(&Parameter::Integer(value)) => Number::Integer(value),
            Some(&Parameter::Float(value)) if dtype.is_integer() => Number::Float(value.trunc()),
            Some(&Parameter::Float(value)) => Number::Float(value),
            Some(Parameter::List(_)) => {
                let [real, imaginary]: [f64; 2] = node.parameters.required("fill_value")?;
                let part = dtype.real_part();
                let parts = [self.scalar(part, real)?, self.scalar(part, imaginary)?];
                return self.apply(BinaryOp::Complex, &parts);
            }
            _ if is_on_keys(node) => Number::Integer(0),
            Some(Parameter::None) | None => match dtype.compute_type().kind() {
                Kind::Float(_) | Kind::Complex(_) => Number::Float(f64::NAN),
                // JAX fills with the most negative integer, or failing that the largest.
                Kind::Signed => identity(BinaryOp::Maximum, dtype),
                Kind::Bool | Kind::Unsigned | Kind::StorageOnly(_) => {
                    identity(BinaryOp::Minimum, dtype)
                }
            },
            Some(_) => return Err(Error::invalid("`fill_value` must be a number")),
        };
        self.scalar(dtype, number)
    }

    pub(super) fn scatter(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let [x, mut indices, updates] = exactly(operands)?;
        // JAX calls one of the lists as a gather does.
        let mut names = IndexMap::SCATTER_NAMES;
        names[2] = "operand_batching_dims";
        let map = self.index_map(node, names, indices, self.rank(updates))?;
        if mode(node)?.ends_with("CLIP") {
            let mut sizes = Dims::from_elem(1, self.rank(x));
            let axes = free_axes(sizes.len(), &[&map.collapsed_axes, &map.operand_batch_axes]);
            for (axis, &position) in axes.into_iter().zip(&map.window_axes) {
                sizes[axis] = self.size(updates, position)?;
            }
            let operands = self.with_last_starts(x, indices, &map, &sizes)?;
            indices =
                self.formula(operands, |[i, last]| i.max(0).binary(BinaryOp::Minimum, last))?;
        }

        let dtype = self.dtype(x);
        let combiner = match node.op.get("scatter-".len()..) {
            Some("add") => self.combiner(BinaryOp::Add, dtype),
            Some("sub") => self.combiner(BinaryOp::Subtract, dtype),
            Some("mul") => self.combiner(BinaryOp::Multiply, dtype),
            Some("min") => self.combiner(BinaryOp::Minimum, dtype),
            Some("max") => self.combiner(BinaryOp::Maximum, dtype),
            _ => match node.parameters.optional("update_jaxpr")?.filter(|_| !is_on_keys(node)) {
                Some(jaxpr) => self.combiner_of(jaxpr, &[x]),
                None => {
                    let scalars = [dtype; 2].map(TensorType::scalar);
                    self.region(&scalars, |_, pair| Ok(one(pair[1])))
                }
            },
        }?;
        self.push(Op::Scatter(Box::new(map)), &[x, indices, updates], &[combiner])
    }

    /// `windowed_rank` is that of the gather's result, or of the scatter's updates.
    fn index_map(
        &self,
        node: &Node<'_>,
        names: [&str; 5],
        indices: ValueId,
        windowed_rank: usize,
    ) -> Result<IndexMap> {
        let mut map = index_map(node.parameters.required("dimension_numbers")?, names)?;
        require!(self.rank(indices) > 0, "its indices must have an axis for their components");
        map.index_vector_axis = self.rank(indices) - 1;
        map.window_axes.extend(windowed_rank.checked_sub(1).filter(|_| is_on_keys(node)));
        Ok(map)
    }

    /// The indices, and the last start of a window along each axis that they index, in one type.
    fn with_last_starts(
        &mut self,
        x: ValueId,
        indices: ValueId,
        map: &IndexMap,
        window: &[usize],
    ) -> Result<[ValueId; 2]> {
        let last = |&axis: &usize| Ok(self.size(x, axis)? as i64 - window[axis] as i64);
        let last = map.indexed_axes.iter().map(last).collect::<Result<Vec<i64>>>()?;
        let narrow: Option<Vec<i32>> = last.iter().map(|&start| start.try_into().ok()).collect();
        let last = match narrow.filter(|_| self.dtype(indices) == DType::I32) {
            Some(last) => self.builder.constant_of(&[last.len()], &last)?,
            None => self.builder.constant_of(&[last.len()], &last)?,
        };
        Ok([self.convert(indices, self.dtype(last))?, last])
    }
}

fn mode<'a>(node: &Node<'a>) -> Result<&'a str> {
    let mode: &str = node.parameters.required("mode")?;
    let modes = ["CLIP", "FILL_OR_DROP", "PROMISE_IN_BOUNDS", "ONE_HOT"];
    require!(modes.iter().any(|name| mode.ends_with(name)), "`mode` cannot be {mode:?}");
    Ok(mode)
}
