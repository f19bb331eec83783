//! Primitives that make or rearrange elements. Shapes are taken from the declared results.

use plimsoll_ir::op::{PadAxis, SliceAxis};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{Dims, Error, Result};

use super::is_on_keys;
use crate::lower::{Ids, Lowering, attributes, exactly, result_type};
use crate::{Node, require};

impl Lowering {
    pub(super) fn layout_primitive(
        &mut self,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<ValueId> {
        let (given, result) = (node.parameters, result_type(node, 0)?);
        let shape = result.shape();
        // The words of a key stay together on the last axis.
        let with_words = |mut axes: Dims, rank: usize| {
            axes.extend(rank.checked_sub(1).filter(|_| is_on_keys(node)));
            axes
        };
        match (node.op, operands) {
            ("iota", []) => self.iota(result.dtype(), shape, given.required("dimension")?),
            ("empty" | "empty2" | "zeros_like", _) => self.full(result, 0),
            ("broadcast_in_dim", &[x]) => {
                let axes = with_words(given.or_default("broadcast_dimensions")?, shape.len());
                self.broadcast(x, shape, &axes)
            }
            ("reshape", &[mut x]) => {
                if let Some(order) = given.optional("dimensions")? {
                    x = self.transpose(x, &with_words(order, self.rank(x)))?;
                }
                self.reshape(x, shape)
            }
            ("squeeze", &[x]) => self.reshape(x, shape),
            ("transpose", &[x]) => {
                self.transpose(x, &with_words(given.required("permutation")?, shape.len()))
            }
            ("rev", _) => self.apply(Op::Reverse(given.required("dimensions")?), operands),
            ("slice", _) => {
                let words = shape.last().filter(|_| is_on_keys(node));
                let words = words.map(|&limit| SliceAxis { start: 0, limit, stride: 1 });
                let axes = attributes::slice(given)?.into_iter().chain(words);
                self.apply(Op::Slice(axes.collect()), operands)
            }
            ("pad", _) => {
                let axis = |[low, high, interior]: [i64; 3]| {
                    let negative = |_| Error::invalid("interior padding cannot be negative");
                    Ok(PadAxis { low, high, interior: interior.try_into().map_err(negative)? })
                };
                let axes: Vec<_> = given.required("padding_config")?;
                self.apply(Op::Pad(axes.into_iter().map(axis).collect::<Result<_>>()?), operands)
            }
            ("concatenate", _) => self.concatenate(operands, given.required("dimension")?),
            ("stack", _) => self.stack(operands, given.required("axis")?),
            ("tile", &[x]) => self.tile(x, shape),
            _ => Err(Error::invalid(format!("it cannot take {} operands", operands.len()))),
        }
    }

    /// Joins `parts` along a new axis.
    pub(super) fn stack(&mut self, parts: &[ValueId], axis: usize) -> Result<ValueId> {
        let widen = |&part: &ValueId| {
            let mut shape = self.shape(part);
            require!(axis <= shape.len(), "{} cannot be stacked along axis {axis}", self.ty(part));
            shape.insert(axis, 1);
            self.reshape(part, &shape)
        };
        let parts = parts.iter().map(widen).collect::<Result<Ids>>()?;
        self.concatenate(&parts, axis)
    }

    fn tile(&mut self, x: ValueId, shape: &[usize]) -> Result<ValueId> {
        let sizes = self.shape(x);
        let pairs = sizes.iter().zip(shape).flat_map(|(&size, full)| [full / size.max(1), size]);
        let axes: Dims = (0..sizes.len()).map(|axis| 2 * axis + 1).collect();
        let repeated = self.broadcast(x, &pairs.collect::<Dims>(), &axes)?;
        self.reshape(repeated, shape)
    }

    /// `split`, or `unstack`, which drops the axis too.
    pub(super) fn split(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let ([x], axis) = (exactly(operands)?, node.parameters.required("axis")?);
        let sizes: Vec<usize> = match node.op {
            "split" => node.parameters.required("sizes")?,
            _ => vec![1; node.results.len()],
        };
        let (mut start, mut parts) = (0_usize, Ids::new());
        for size in sizes {
            let limit = start.saturating_add(size);
            let part = self.narrow(x, axis, std::mem::replace(&mut start, limit), limit)?;
            let mut shape = self.shape(part);
            if node.op == "unstack" {
                shape.remove(axis);
            }
            parts.push(self.reshape(part, &shape)?);
        }
        require!(start == self.size(x, axis)?, "its parts do not add up to {}", self.ty(x));
        Ok(parts)
    }
}
