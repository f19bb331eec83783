//! The ops that have regions.

use hashbrown::HashMap;
use plimsoll_ir::{Op, RegionId, ValueId};
use plimsoll_tensor::{DType, Error, Kind, Result, TensorType};

use super::attributes;
use crate::lower::attributes::{axis_from_start, window};
use crate::lower::{Ids, Lowering, MESH, exactly, result_types};
use crate::{Node, require};

impl Lowering {
    pub(super) fn region_op(
        &mut self,
        name: &str,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<Ids> {
        let given = node.parameters;
        let regions = node.regions.iter().map(|&region| Ok(self.lowered(region)?.id));
        let mut regions = regions.collect::<Result<Vec<_>>>()?;
        let mut operands = Ids::from_slice(operands);
        let rank = operands.first().map_or(0, |&x| self.rank(x));
        let window = || window(given, rank, ["base_dilations", "window_dilations"]);
        let count = node.results.len();
        let op = match name {
            "while" => Op::While,
            "case" => Op::Case,
            "if" => {
                let [predicate] = exactly(&operands)?;
                let is_valid = self.dtype(predicate) == DType::Bool && regions.len() == 2;
                require!(is_valid, "it takes a bool and two branches");
                operands[0] = self.convert(predicate, DType::I32)?;
                // False becomes index 0, so the branch for false comes first.
                regions.reverse();
                Op::Case
            }
            "sort" => {
                let axis = given.optional::<i64>("dimension")?.unwrap_or(-1);
                let missing = || Error::invalid(format!("there is no axis {axis}"));
                Op::Sort { axis: axis_from_start(axis, rank).ok_or_else(missing)? }
            }
            "reduce" | "reduce_window" => {
                self.promote(&mut operands, &regions, |position| position.checked_rem(count))?;
                match name {
                    "reduce" => Op::Reduce(given.required("dimensions")?),
                    _ => Op::ReduceWindow(window()?),
                }
            }
            "scatter" => {
                let input = |position| (position != count).then_some(position % (count + 1));
                self.promote(&mut operands, &regions, input)?;
                Op::Scatter(Box::new(attributes::scatter_map(given)?))
            }
            "select_and_scatter" => {
                self.promote_select_and_scatter(&mut operands, &mut regions)?;
                Op::SelectAndScatter(window()?)
            }
            _ => return self.map(&operands, &regions),
        };
        self.push(op, &operands, &regions)
    }

    /// Converts operands to the wider types that a combiner may work in. `input` says which of the
    /// combiner's parameters an operand goes with.
    fn promote(
        &mut self,
        operands: &mut [ValueId],
        regions: &[RegionId],
        input: impl Fn(usize) -> Option<usize>,
    ) -> Result<()> {
        let &[combiner] = regions else { return Ok(()) };
        let parameters = self.builder.module().region(combiner).parameters();
        for (position, operand) in operands.iter_mut().enumerate() {
            let Some(input) = input(position).filter(|&i| i < parameters.len()) else { continue };
            let (from, to) = (self.dtype(*operand), self.dtype(parameters.at(input)));
            if is_promotable(from, to) {
                *operand = self.convert(*operand, to)?;
            }
        }
        Ok(())
    }

    /// The scatter region may work in a wider type than the select region. The IR has one type for
    /// both, so the operands are widened, and a new select region narrows them again, exactly.
    fn promote_select_and_scatter(
        &mut self,
        operands: &mut [ValueId],
        regions: &mut [RegionId],
    ) -> Result<()> {
        let ([x, _, _], [select, scatter]) = (&*operands, regions) else { return Ok(()) };
        let narrow = self.dtype(*x);
        let Some(first) = self.builder.module().region(*scatter).parameters().iter().next() else {
            return Ok(());
        };
        let wide = self.dtype(first);
        if wide.bits() <= narrow.bits() || !is_promotable(narrow, wide) {
            return Ok(());
        }
        self.promote(operands, &[*scatter], |_| Some(0))?;
        *select = self.region(&[wide; 2].map(TensorType::scalar), |this, pair| {
            let pair = [this.convert(pair[0], narrow)?, this.convert(pair[1], narrow)?];
            this.map(&pair, &[*select])
        })?;
        Ok(())
    }

    /// Repeats a scalar computation on whole tensors.
    fn map(&mut self, operands: &[ValueId], regions: &[RegionId]) -> Result<Ids> {
        let (&[like, ..], &[region]) = (operands, regions) else {
            return Err(Error::invalid("it takes at least one operand, and one region"));
        };
        let region = self.builder.module().region(region);
        let (nodes, results) = (region.nodes().to_vec(), Ids::from_slice(region.results()));
        let parameters = region.parameters().iter();
        let scalars = operands.iter().map(|&x| TensorType::scalar(self.dtype(x)));
        let is_matched = parameters.clone().map(|x| self.ty(x)).eq(scalars);
        require!(is_matched, "its region must take one element of each operand");

        let mut tensors: HashMap<_, _> = parameters.zip(operands.iter().copied()).collect();
        let whole = |tensors: &HashMap<_, _>, scalars: &[ValueId]| -> Ids {
            scalars.iter().map(|x| *tensors.get(x).unwrap_or(x)).collect()
        };
        for id in nodes {
            let node = self.builder.module().node(id);
            let (results, operands) = (node.results(), whole(&tensors, node.operands()));
            let tensor = match node.op().clone() {
                Op::Elementwise(op) => self.elementwise(op, &operands)?,
                Op::Constant(literal) if literal.ty().rank() == 0 => {
                    self.builder.constant(*literal)?
                }
                _ => {
                    return Err(Error::unsupported(
                        "only elementwise ops are supported in its region",
                    ));
                }
            };
            tensors.insert(results.at(0), tensor);
        }
        let stretch = |x| if self.rank(x) == 0 { self.broadcast_like(x, like, &[]) } else { Ok(x) };
        whole(&tensors, &results).into_iter().map(stretch).collect()
    }

    /// What `shard_map` wraps, which on one device sees the whole of each operand.
    pub(super) fn manual_computation(
        &mut self,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<Ids> {
        let &[region] = node.regions else { return Err(Error::invalid("it takes one region")) };
        let body = self.lowered(region)?.id;
        let parameters = self.builder.module().region(body).parameters();
        let is_whole = |(x, &operand)| self.ty(x) == self.ty(operand);
        if !parameters.iter().zip(operands).all(is_whole) {
            return Err(Error::unsupported(MESH));
        }
        let callee = self.function_of(region, "shard_map")?;
        self.push(Op::Call { callee, results: result_types(node) }, operands, &[])
    }
}

/// The specification's `is_promotable`: the same sort of number, with at least as many bits.
fn is_promotable(from: DType, to: DType) -> bool {
    let is_same_sort = match from.kind() {
        Kind::Bool => to == DType::Bool,
        Kind::Signed | Kind::Unsigned => to.is_integer(),
        Kind::Float(_) => to.is_float(),
        Kind::Complex(_) => to.is_complex(),
        Kind::StorageOnly(_) => {
            (to.is_integer(), to.is_float()) == (from.is_integer(), from.is_float())
        }
    };
    is_same_sort && from.bits() <= to.bits()
}
