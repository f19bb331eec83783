//! Ops that the specification defines in terms of others, or has deprecated.

use plimsoll_ir::op::{BinaryOp, DotGeneral, Gather, IndexMap, UnaryOp, free_axes};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{Dims, Error, Result};
use smallvec::smallvec;

use crate::lower::attributes::axis_from_start;
use crate::lower::{Ids, Lowering, exactly, one, result_type};
use crate::{Node, require};

impl Lowering {
    pub(super) fn legacy_op(
        &mut self,
        name: &str,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<Ids> {
        match name {
            "dot" => {
                let [lhs, rhs] = exactly(operands)?;
                let contracting = [smallvec![self.rank(lhs).saturating_sub(1)], smallvec![0]];
                let dtype = result_type(node, 0)?.dtype();
                let dot = DotGeneral { batch: Default::default(), contracting, dtype };
                self.dot(dot, [lhs, rhs]).map(one)
            }
            "broadcast" => {
                let [x] = exactly(operands)?;
                let mut shape: Dims = node.parameters.required("broadcast_sizes")?;
                let axes: Dims = (shape.len()..shape.len() + self.rank(x)).collect();
                shape.extend(self.shape(x));
                self.broadcast(x, &shape, &axes).map(one)
            }
            "torch_index_select" => self.index_select(node, exactly(operands)?).map(one),
            "einsum" | "unary_einsum" => self.einsum(node, operands).map(one),
            "batch_norm_inference" | "batch_norm_training" | "batch_norm_grad" => {
                self.batch_norm(name, node, operands)
            }
            _ => {
                let derived = self.derived_op(name, operands)?;
                derived.map(one).ok_or_else(|| Error::unsupported("it is not supported"))
            }
        }
    }

    fn index_select(&mut self, node: &Node<'_>, [x, indices]: [ValueId; 2]) -> Result<ValueId> {
        let from_start = |name, rank: usize| -> Result<usize> {
            Ok(axis_from_start(node.parameters.required(name)?, rank).unwrap_or(rank + 1))
        };
        let (rank, index_rank) = (self.rank(x), self.rank(indices));
        let (axis, batch) = (from_start("dim", rank)?, from_start("batch_dims", index_rank)?);
        require!(batch <= axis.min(index_rank) && axis < rank, "its axes are out of range");
        let mut slice_sizes = self.shape(x);
        (0..batch).chain([axis]).for_each(|axis| slice_sizes[axis] = slice_sizes[axis].min(1));
        let picked = index_rank - batch;
        let map = IndexMap {
            window_axes: (batch..axis).chain(axis + picked..rank - 1 + picked).collect(),
            collapsed_axes: smallvec![axis],
            operand_batch_axes: (0..batch).collect(),
            indices_batch_axes: (0..batch).collect(),
            indexed_axes: smallvec![axis],
            index_vector_axis: index_rank,
        };
        self.apply(Op::Gather(Box::new(Gather { map, slice_sizes })), &[x, indices])
    }

    /// A product in which a label that both operands have is a batch axis if the output has it too,
    /// and is otherwise contracted. Then come a sum over the labels that are left, and a transpose.
    fn einsum(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<ValueId> {
        let config: &str = node.parameters.required("einsum_config")?;
        let (inputs, output) = config.split_once("->").unwrap_or((config, ""));
        let (left, right) = inputs.split_once(',').unwrap_or(("", inputs));
        let [left, right, output] = [left, right, output].map(|labels| labels.trim().as_bytes());
        let dtype = result_type(node, 0)?.dtype();
        let find = |labels: &[u8], label: u8| labels.iter().position(|&other| other == label);
        let is_plain = |labels: &[u8]| {
            let is_first = |(i, &label): (usize, &u8)| find(labels, label) == Some(i);
            labels.iter().all(u8::is_ascii_alphabetic) && labels.iter().enumerate().all(is_first)
        };
        if ![left, right, output].into_iter().all(is_plain) {
            return Err(Error::unsupported("repeated labels and ellipses are not supported"));
        }
        let mut dot =
            DotGeneral { batch: Default::default(), contracting: Default::default(), dtype };
        let mut labels = Vec::new();
        for (i, j) in (0..left.len()).filter_map(|i| Some((i, find(right, left[i])?))) {
            let is_kept = output.contains(&left[i]);
            labels.extend(is_kept.then_some(left[i]));
            let pairs = if is_kept { &mut dot.batch } else { &mut dot.contracting };
            pairs[0].push(i);
            pairs[1].push(j);
        }
        labels.extend(left.iter().filter(|label| !right.contains(label)));
        labels.extend(right.iter().filter(|label| !left.contains(label)));
        let product = match *operands {
            [x] if left.is_empty() => self.convert(x, dtype)?,
            _ => self.dot(dot, exactly(operands)?)?,
        };
        let summed: Dims = (0..labels.len()).filter(|&i| !output.contains(&labels[i])).collect();
        let total =
            if summed.is_empty() { product } else { self.reduce(BinaryOp::Add, product, &summed)? };
        labels.retain(|label| output.contains(label));
        let order: Dims = output.iter().filter_map(|&label| find(&labels, label)).collect();
        self.transpose(total, &order)
    }

    fn batch_norm(&mut self, name: &str, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let feature: usize = node.parameters.required("feature_index")?;
        let epsilon: f64 = node.parameters.required("epsilon")?;
        let count = if name == "batch_norm_training" { 3 } else { 5 };
        require!(operands.len() == count, "it takes {count} operands, not {}", operands.len());
        let (x, scale) = (operands[0], operands[1]);
        let (features, others) = (self.size(x, feature)?, free_axes(self.rank(x), &[&[feature]]));
        let spread = |this: &mut Self, per_feature| this.broadcast_like(per_feature, x, &[feature]);
        let sum = |this: &mut Self, values| this.reduce(BinaryOp::Add, values, &others);
        let average = |this: &mut Self, total| {
            this.require_static(&[x])?;
            this.div(total, this.ty(x).elements() / features.max(1))
        };

        let (mean, variance) = match name {
            "batch_norm_inference" => (operands[3], Some(operands[4])),
            "batch_norm_grad" => (operands[2], Some(operands[3])),
            _ => (sum(self, x).and_then(|total| average(self, total))?, None),
        };
        let centred = spread(self, mean).and_then(|mean| self.sub(x, mean))?;
        let variance = match variance {
            Some(variance) => variance,
            None => {
                let squares = self.mul(centred, centred)?;
                sum(self, squares).and_then(|total| average(self, total))?
            }
        };
        let padded = self.add(variance, f64::from(epsilon as f32))?;
        let deviation = self.unary(UnaryOp::Sqrt, padded)?;
        let normalised = spread(self, deviation).and_then(|spread| self.div(centred, spread))?;

        if name != "batch_norm_grad" {
            let scaled = spread(self, scale).and_then(|scale| self.mul(normalised, scale))?;
            let output = spread(self, operands[2]).and_then(|offset| self.add(scaled, offset))?;
            return Ok(if count == 3 { smallvec![output, mean, variance] } else { one(output) });
        }
        // With g the gradient and n the normalised input, the gradient of the input is
        // (g - mean(g) - n mean(g n)) scale / deviation.
        let gradient = operands[4];
        let offset_gradient = sum(self, gradient)?;
        let scale_gradient = self.mul(gradient, normalised).and_then(|terms| sum(self, terms))?;
        let shift = average(self, offset_gradient).and_then(|mean| spread(self, mean))?;
        let slope = average(self, scale_gradient).and_then(|mean| spread(self, mean))?;
        let explained = self.mul(normalised, slope).and_then(|along| self.add(along, shift))?;
        let residual = self.sub(gradient, explained)?;
        let gain = self.div(scale, deviation).and_then(|gain| spread(self, gain))?;
        Ok(smallvec![self.mul(residual, gain)?, scale_gradient, offset_gradient])
    }
}
