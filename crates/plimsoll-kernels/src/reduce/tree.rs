//! A long reduction whose region has to be run.
//!
//! The region may well be a sum, and fixes the type of the running result, so a wider one cannot be
//! used. Instead the elements are combined in groups of 32, those results in groups of 32, and so
//! on, as XLA does. No result then passes through more than 32 roundings on each level.
//!
//! StableHLO allows any such grouping. The elements keep their order, so the region must be
//! associative, but need not be commutative.

use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::free_axes;
use plimsoll_tensor::{Result, TensorType};

use crate::bytes::Scalar;
use crate::bytes::{load, store};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, Scratch};
use crate::dense::walk::{Level, Walk, stride};

const GROUP: usize = 32;

#[derive(Debug, GetSize)]
pub(crate) struct TreeReduce {
    /// Of each input's elements.
    widths: Box<[usize]>,
    /// Over the first element of each reduction, in the order of the results.
    results: Walk<2>,
    /// Over the elements of one reduction.
    terms: Walk<2>,
    levels: usize,
}

impl TreeReduce {
    pub(crate) fn new(axes: &[usize], inputs: &[&TensorType], idiom: &Idiom) -> Option<Self> {
        let shape = inputs[0].shape();
        let kept = free_axes(shape.len(), &[axes]);
        let walk = |axes: &[usize]| {
            Walk::new(axes.iter().map(|&axis| Level::new(shape[axis], [0, stride(shape, axis)])))
        };
        let terms = walk(&free_axes(shape.len(), &[&kept]));
        (*idiom == Idiom::Opaque && terms.len() > GROUP).then(|| Self {
            widths: inputs.iter().map(|ty| ty.dtype().width()).collect(),
            results: walk(&kept),
            levels: terms.len().ilog(GROUP) as usize + 1,
            terms,
        })
    }
}

/// One reduction under way. It counts in base 32: after 70 elements, level 1 has the result of the
/// first two groups, and level 0 that of the last 6 elements.
struct Partials<'a> {
    /// For each level, a scalar for each input.
    levels: &'a mut [Scalar],
    /// The region's arguments, which are two such rows.
    arguments: &'a mut [Scalar],
    /// The row that is on its way up.
    carry: &'a mut [Scalar],
}

impl Partials<'_> {
    /// Takes in the carry as the element that follows `count` others.
    fn push(&mut self, mut count: usize, meter: &mut Meter<'_>) -> Result<()> {
        for level in 0.. {
            if !count.is_multiple_of(GROUP) {
                self.prepend(level, meter)?;
            }
            if !(count + 1).is_multiple_of(GROUP) {
                let inputs = self.carry.len();
                self.levels[level * inputs..][..inputs].copy_from_slice(self.carry);
                break;
            }
            count /= GROUP;
        }
        Ok(())
    }

    /// Leaves the result of all `count` elements in the carry.
    fn total(&mut self, mut count: usize, meter: &mut Meter<'_>) -> Result<()> {
        let (inputs, mut level, mut is_first) = (self.carry.len(), 0, true);
        while count > 0 {
            match count.is_multiple_of(GROUP) {
                true => {}
                false if is_first => {
                    self.carry.copy_from_slice(&self.levels[level * inputs..][..inputs]);
                    is_first = false;
                }
                false => self.prepend(level, meter)?,
            }
            (count, level) = (count / GROUP, level + 1);
        }
        Ok(())
    }

    /// `carry = region(level, carry)`.
    fn prepend(&mut self, level: usize, meter: &mut Meter<'_>) -> Result<()> {
        let inputs = self.carry.len();
        self.arguments[..inputs].copy_from_slice(&self.levels[level * inputs..][..inputs]);
        self.arguments[inputs..].copy_from_slice(self.carry);
        meter.call(0, self.arguments, self.carry)
    }
}

impl OpKernel for TreeReduce {
    /// The levels, the initial values as one level more, two rows of arguments, and the carry.
    fn scratch_bytes(&self) -> usize {
        Scratch::room::<Scalar>((self.levels + 4) * self.widths.len())
    }

    fn calls_region(&self, _: usize) -> bool {
        true
    }

    fn run(&self, Call { inputs, outputs, mut scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        let count = self.widths.len();
        let (levels, rest) =
            scratch.take((self.levels + 4) * count).split_at_mut((self.levels + 1) * count);
        for (input, &width) in self.widths.iter().enumerate() {
            levels[self.levels * count + input] = load(inputs[count + input], width, 0);
        }
        let (arguments, carry) = rest.split_at_mut(2 * count);
        let (mut partials, mut result) = (Partials { levels, arguments, carry }, 0);
        self.results.runs([0; 2], &mut meter, &mut |run, meter| {
            for first in run.indices() {
                let mut seen = 0;
                self.terms.runs(first, meter, &mut |run, meter| {
                    for [_, at] in run.indices() {
                        for (input, &width) in self.widths.iter().enumerate() {
                            partials.carry[input] = load(inputs[input], width, at);
                        }
                        partials.push(seen, meter)?;
                        seen += 1;
                    }
                    Ok(())
                })?;
                partials.total(seen, meter)?;
                partials.prepend(self.levels, meter)?;
                for (output, &width) in self.widths.iter().enumerate() {
                    store(outputs[output], width, result, partials.carry[output]);
                }
                result += 1;
            }
            Ok(())
        })
    }
}
