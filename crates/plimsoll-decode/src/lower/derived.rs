//! Elementwise ops that are written in terms of others. Both formats call them by these names.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_E, PI};

use plimsoll_ir::ValueId;
use plimsoll_ir::op::{BinaryOp, UnaryOp};
use plimsoll_tensor::{DType, Result};

use super::formula::Term;
use super::{Lowering, exactly, special};

impl Lowering {
    /// The op called `name`, if it is one of these.
    pub(super) fn derived_op(&mut self, name: &str, x: &[ValueId]) -> Result<Option<ValueId>> {
        use UnaryOp::{Acos, Asin, Atan, Expm1};
        let result = match name {
            "square" => self.formula(exactly(x)?, |[x]| x * x),
            "one_minus_square" => self.formula(exactly(x)?, |[x]| (1.0 - x) * (1.0 + x)),
            "fmuladd" => self.formula(exactly(x)?, |[a, b, c]| a * b + c),
            "mulhi" => self.formula(exactly(x)?, |[a, b]| high_product(a, b)),
            "fma" => self.widened(exactly(x)?, |[a, b, c]| a * b + c),
            "exp2" => self.widened(exactly(x)?, |[x]| (x * LN_2).exp()),
            "exp2m1" => self.widened(exactly(x)?, |[x]| (x * LN_2).unary(Expm1)),
            "log2" => self.widened(exactly(x)?, |[x]| x.ln() * LOG2_E),
            "log2p1" => self.widened(exactly(x)?, |[x]| x.ln_1p() * LOG2_E),
            "sinpi" => self.widened(exactly(x)?, |[x]| sin_pi(x)),
            "cospi" => self.widened(exactly(x)?, |[x]| cos_pi(x)),
            "tanpi" => self.widened(exactly(x)?, |[x]| sin_pi(x) / cos_pi(x)),
            "asinpi" => self.widened(exactly(x)?, |[x]| x.unary(Asin) * FRAC_1_PI),
            "acospi" => self.widened(exactly(x)?, |[x]| x.unary(Acos) * FRAC_1_PI),
            "atanpi" => self.widened(exactly(x)?, |[x]| x.unary(Atan) * FRAC_1_PI),
            "atan2pi" => {
                self.widened(exactly(x)?, |[y, x]| y.binary(BinaryOp::Atan2, x) * FRAC_1_PI)
            }
            "bessel_i0e" => self.widened(exactly(x)?, |[x]| special::bessel_i0e(x)),
            "igamma" => self.widened(exactly(x)?, |[a, x]| special::gamma_tails(a, x)[0]),
            "igammac" => self.widened(exactly(x)?, |[a, x]| special::gamma_tails(a, x)[1]),
            "igamma_grad_a" => self.widened(exactly(x)?, |[a, x]| special::gamma_slope(a, x)),
            "random_gamma_grad" => self.widened(exactly(x)?, |[a, x]| special::sample_slope(a, x)),
            "regularized_incomplete_beta" => {
                self.widened(exactly(x)?, |[a, b, x]| special::incomplete_beta(a, b, x))
            }
            _ => return Ok(None),
        };
        result.map(Some)
    }

    /// Evaluates `body` in 64 bits on operands of one shape, and rounds once.
    #[inline(never)]
    fn widened<const N: usize>(
        &mut self,
        mut operands: [ValueId; N],
        body: for<'f> fn([Term<'f>; N]) -> Term<'f>,
    ) -> Result<ValueId> {
        self.align(&mut operands)?;
        let dtype = self.dtype(operands[0]);
        crate::require!(dtype.real_part().is_float(), "it is not defined on {dtype}");
        let wide = if dtype.is_complex() { DType::C128 } else { DType::F64 };
        self.formula(operands, |terms| body(terms.map(|x| x.convert(wide))).convert(dtype))
    }
}

/// `x` less the nearest even integer, which is exact and between -1 and 1.
fn half_turns(x: Term<'_>) -> Term<'_> {
    x - 2.0 * (x * 0.5).unary(UnaryOp::RoundHalfEven)
}

/// `sin(πx)`. The argument is reduced before it is multiplied by π, so whole `x` give exactly 0.
fn sin_pi(x: Term<'_>) -> Term<'_> {
    let turns = half_turns(x);
    let mirrored = turns.unary(UnaryOp::Sign) - turns;
    (turns.abs().gt(0.5).select(mirrored, turns) * PI).unary(UnaryOp::Sin)
}

fn cos_pi(x: Term<'_>) -> Term<'_> {
    ((0.5 - half_turns(x).abs()) * PI).unary(UnaryOp::Sin)
}

/// The upper half of the product of two integers, by long multiplication of their halves.
fn high_product<'f>(a: Term<'f>, b: Term<'f>) -> Term<'f> {
    let half = a.dtype().bits() as usize / 2;
    let low = |x: Term<'f>| (x << half) >> half;
    let middle = (a >> half) * low(b) + ((low(a) * low(b)) >> half);
    let carry = (low(a) * (b >> half) + low(middle)) >> half;
    let unsigned = (a >> half) * (b >> half) + (middle >> half) + carry;
    // Read without its sign, a negative factor is too large by a whole word.
    let excess = |x: Term<'f>, other: Term<'f>| x.ge(0).select(0, other);
    if a.dtype().is_signed() { unsigned - excess(a, b) - excess(b, a) } else { unsigned }
}
