//! Products, convolutions, transforms and factorisations.

use plimsoll_ir::op::{
    BinaryOp, ConvAxes, Convolution, DotGeneral, Fft, FftKind, Transposition, TriangularSolve,
};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, Error, Result};
use smallvec::smallvec;

use crate::lower::attributes::{FFT_KINDS, window};
use crate::lower::formula::{Term, repeat};
use crate::lower::{Ids, Lowering, exactly, result_type};
use crate::{Node, Parameter, Parameters, require};

impl Lowering {
    pub(super) fn linear_primitive(
        &mut self,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<ValueId> {
        let (given, dtype) = (node.parameters, result_type(node, 0)?.dtype());
        match node.op {
            "dot_general" => {
                let [contracting, batch] = given.required("dimension_numbers")?;
                self.product(node, DotGeneral { batch, contracting, dtype }, exactly(operands)?)
            }
            "conv_general_dilated" => {
                let operands = self.unify(exactly(operands)?, dtype)?;
                self.apply(Op::Convolution(Box::new(convolution(given, dtype)?)), &operands)
            }
            "fft" => {
                let fft = Fft { kind: fft_kind(given)?, lengths: given.required("fft_lengths")? };
                self.apply(Op::Fft(Box::new(fft)), operands)
            }
            "cholesky" => self.apply(Op::Cholesky { lower: true }, operands),
            "cholesky_update" => self.cholesky_update(exactly(operands)?),
            "symmetric_product" => self.symmetric_product(given, exactly(operands)?),
            "triangular_solve" => {
                let [mut a, b] = exactly(operands)?;
                if given.required("conjugate_a")? {
                    a = self.conjugate(a)?;
                }
                let solve = TriangularSolve {
                    left_side: given.required("left_side")?,
                    lower: given.required("lower")?,
                    unit_diagonal: given.required("unit_diagonal")?,
                    transposition: match given.required("transpose_a")? {
                        true => Transposition::Transpose,
                        false => Transposition::None,
                    },
                };
                self.apply(Op::TriangularSolve(solve), &[a, b])
            }
            "lu_pivots_to_permutation" => {
                self.permutation(exactly(operands)?, given.required("permutation_size")?)
            }
            _ => self.ragged_dot(node, exactly(operands)?),
        }
    }

    /// A product under the node's `precision`. JAX honours a named algorithm by converting the
    /// operands and the result. XLA on a CPU then computes in those types and ignores the
    /// algorithm, as it ignores `Precision.HIGH` and its like.
    fn product(
        &mut self,
        node: &Node<'_>,
        dot: DotGeneral,
        operands: [ValueId; 2],
    ) -> Result<ValueId> {
        use DType::{BF16, F16, F32, F64};
        let ([lhs, rhs], result) = (operands.map(|x| self.dtype(x)), dot.dtype);
        let algorithm = match node.parameters.get("precision") {
            Some(Parameter::Text(name)) => name.rsplit('.').next().unwrap_or_default(),
            Some(Parameter::Record(_) | Parameter::Opaque) => {
                let cause = "a custom DotAlgorithm is not supported, as in JAX on a CPU";
                return Err(Error::unsupported(format!("{cause}: use a DotAlgorithmPreset")));
            }
            _ => "DEFAULT",
        };
        // The types that operands and result may keep. Any other is converted to the first.
        let (inputs, outputs): (&[DType], &[DType]) = match algorithm {
            "DEFAULT" | "HIGH" | "HIGHEST" if lhs == rhs => return self.dot(dot, operands),
            "DEFAULT" | "HIGH" | "HIGHEST" => (&[result], &[result]),
            "F16_F16_F16" => (&[F16], &[F16]),
            "F16_F16_F32" => (&[F16], &[F32, F16]),
            "BF16_BF16_BF16" => (&[BF16, F32], &[BF16]),
            "BF16_BF16_F32" if lhs != F32 && rhs != F32 => (&[BF16], &[F32, BF16]),
            "BF16_BF16_F32" => (&[BF16, F32], &[F32]),
            "BF16_BF16_F32_X3" | "BF16_BF16_F32_X6" | "BF16_BF16_F32_X9" | "TF32_TF32_F32"
            | "TF32_TF32_F32_X3" | "F32_F32_F32" => (&[F32], &[F32]),
            "F64_F64_F64" => (&[F64], &[F64]),
            _ => {
                return Err(Error::unsupported(format!(
                    "the precision {algorithm} is not supported"
                )));
            }
        };
        let among = |types: &[DType], dtype| if types.contains(&dtype) { dtype } else { types[0] };
        let lhs = self.convert(operands[0], among(inputs, lhs))?;
        let rhs = self.convert(operands[1], among(inputs, rhs))?;
        let product = self.dot(DotGeneral { dtype: among(outputs, result), ..dot }, [lhs, rhs])?;
        self.convert(product, result)
    }

    /// The upper Cholesky factor of `rᵀr + zzᵀ`. For each `k` in turn, a Givens rotation of row `k`
    /// of `r` with `z` makes `z[k]` zero.
    fn cholesky_update(&mut self, [r, z]: [ValueId; 2]) -> Result<ValueId> {
        let size = self.size(z, 0)?;
        if self.rank(z) > 1 {
            return Err(Error::unsupported("it is not supported on a batch of matrices"));
        }
        require!(*self.shape(r) == [size; 2], "{} cannot be updated by {}", self.ty(r), self.ty(z));
        if size == 0 {
            return Ok(r);
        }
        let zero = self.scalar(DType::I32, 0)?;
        self.formula([zero, r, z], |state| {
            let [_, r, _] = repeat(state, |[k, ..]| k.lt(size), rotate_row);
            r
        })
    }

    /// `alpha a aᵀ + beta c`.
    fn symmetric_product(&mut self, given: &Parameters, [a, c]: [ValueId; 2]) -> Result<ValueId> {
        let (alpha, beta): (f64, f64) = (given.required("alpha")?, given.required("beta")?);
        require!(self.rank(a) >= 2, "{} does not hold matrices", self.ty(a));
        let last = self.rank(a) - 1;
        let dot = DotGeneral {
            batch: [(0..last - 1).collect(), (0..last - 1).collect()],
            contracting: [smallvec![last], smallvec![last]],
            dtype: self.dtype(a),
        };
        let product = self.dot(dot, [a, a])?;
        self.formula([product, c], |[product, c]| alpha * product + beta * c)
    }

    /// The factors, the pivots from 0, and the permutation that they amount to.
    pub(super) fn lu(&mut self, operands: &[ValueId]) -> Result<Ids> {
        let results = self.push(Op::Lu, operands, &[])?;
        let rows = self.size(results[0], self.rank(results[0]) - 2)?;
        let pivots = self.sub(results[1], 1)?;
        Ok(smallvec![results[0], pivots, self.permutation([pivots], rows)?])
    }

    /// Starts from `0..size`, and swaps each place in turn with its pivot.
    fn permutation(&mut self, [pivots]: [ValueId; 1], size: usize) -> Result<ValueId> {
        let last = self.rank(pivots).saturating_sub(1);
        let (count, mut shape) = (self.size(pivots, last)?, self.shape(pivots));
        shape[last] = size;
        let places = self.iota(DType::I32, &shape, last)?;
        let steps = self.iota(DType::I32, &self.shape(pivots), last)?;
        let zero = self.scalar(DType::I32, 0)?;
        self.formula([pivots, steps, places, zero], |[pivots, steps, places, zero]| {
            let [_, order] = repeat(
                [zero, places],
                |[step, _]| step.lt(count),
                |[step, order]| {
                    let (is_here, is_there) =
                        (places.eq(step), places.eq(pick(pivots, steps.eq(step))));
                    let (here, there) = (pick(order, is_here), pick(order, is_there));
                    [step + 1, is_here.select(there, is_there.select(here, order))]
                },
            );
            order
        })
    }

    /// A product in which each group of consecutive rows has its own matrix, or its own sum.
    fn ragged_dot(&mut self, node: &Node<'_>, [lhs, rhs, sizes]: [ValueId; 3]) -> Result<ValueId> {
        let dtype = result_type(node, 0)?.dtype();
        let numbers = node.parameters.optional::<&Parameters>("ragged_dot_dimension_numbers")?;
        let ([mut contracting, mut batch], [ragged], groups): ([[Dims; 2]; 2], [usize; 1], Dims) =
            match numbers {
                Some(numbers) => (
                    numbers.required("dot_dimension_numbers")?,
                    numbers.required("lhs_ragged_dimensions")?,
                    numbers.required("rhs_group_dimensions")?,
                ),
                None => ([[smallvec![1], smallvec![1]], Default::default()], [0], smallvec![0]),
            };
        if batch[0].contains(&ragged) {
            return self.product(node, DotGeneral { batch, contracting, dtype }, [lhs, rhs]);
        }
        if self.rank(sizes) != 1 || node.parameters.get("group_offset") != Some(&Parameter::None) {
            return Err(Error::unsupported(
                "batched group sizes and group offsets are not supported",
            ));
        }

        // One copy of the left operand for each group, with the rows of the others zeroed.
        let shape = [&self.shape(sizes)[..], &self.shape(lhs)].concat();
        let ends = self.running_total(sizes, 0)?;
        let starts = self.sub(ends, sizes)?;
        let bounds = [self.broadcast(starts, &shape, &[0])?, self.broadcast(ends, &shape, &[0])?];
        let rows = self.iota(self.dtype(sizes), &shape, ragged + 1)?;
        let lhs = self.formula([lhs, rows, bounds[0], bounds[1]], |[lhs, row, start, end]| {
            (row.lt(start) | row.ge(end)).select(0, lhs)
        })?;
        contracting[0].iter_mut().chain(&mut batch[0]).for_each(|axis| *axis += 1);
        if let [group] = groups[..] {
            contracting[0].push(0);
            contracting[1].push(group);
            return self.product(node, DotGeneral { batch, contracting, dtype }, [lhs, rhs]);
        }
        let group = batch[0].len();
        let sums = self.product(node, DotGeneral { batch, contracting, dtype }, [lhs, rhs])?;
        let others = (0..self.rank(sums)).filter(|&axis| axis != group);
        self.transpose(sums, &[group].into_iter().chain(others).collect::<Dims>())
    }
}

/// One step of `cholesky_update`.
fn rotate_row([k, r, z]: [Term<'_>; 3]) -> [Term<'_>; 3] {
    let row = r.then(|this, r| this.row(r, k.value()));
    let [x, y] = [row, z].map(|vector| vector.then(|this, vector| this.row(vector, k.value())));
    // Scaled by the larger, their squares cannot overflow.
    let (is_done, scale) = (y.eq(0), x.abs().max(y.abs()));
    let (x, y) = (x / scale, y / scale);
    let norm = (x * x + y * y).sqrt();
    let (cos, sin) = (is_done.select(1, x / norm), is_done.select(0, y / norm));
    let rotated = cos * row + sin * z;
    [k + 1, r.then(|this, r| this.with_row(r, k.value(), rotated.value())), cos * z - sin * row]
}

/// The one element of each row for which `is_wanted` holds, as a column.
fn pick<'f>(rows: Term<'f>, is_wanted: Term<'f>) -> Term<'f> {
    (!is_wanted).select(0, rows).then(|this, rows| {
        let mut shape = this.shape(rows);
        let last = shape.len() - 1;
        shape[last] = 1;
        let sums = this.reduce(BinaryOp::Add, rows, &[last])?;
        this.reshape(sums, &shape)
    })
}

fn convolution(given: &Parameters, dtype: DType) -> Result<Convolution> {
    let numbers: &Parameters = given.required("dimension_numbers")?;
    let axes = |name| {
        let axes: Dims = numbers.required(name)?;
        require!(axes.len() >= 2, "`{name}` must name a batch and a feature axis");
        Ok(ConvAxes { batch: axes[0], feature: axes[1], spatial: axes[2..].into() })
    };
    let input = axes("lhs_spec")?;
    Ok(Convolution {
        window: window(given, input.spatial.len(), ["lhs_dilation", "rhs_dilation"])?,
        input,
        kernel: axes("rhs_spec")?,
        output: axes("out_spec")?,
        feature_groups: given.required("feature_group_count")?,
        batch_groups: given.required("batch_group_count")?,
        dtype,
    })
}

fn fft_kind(given: &Parameters) -> Result<FftKind> {
    let found = match given.get("fft_type") {
        Some(&Parameter::Integer(number)) => {
            number.try_into().ok().and_then(|i: usize| FFT_KINDS.get(i))
        }
        Some(Parameter::Text(text)) => {
            FFT_KINDS.iter().find(|(name, _)| text.rsplit('.').next() == Some(name))
        }
        _ => None,
    };
    found.map(|&(_, kind)| kind).ok_or_else(|| Error::invalid("`fft_type` must be from 0 to 3"))
}
