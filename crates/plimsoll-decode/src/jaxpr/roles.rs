//! What a primitive expects of each operand. That gives an untyped literal its type, and chooses
//! among variables that were printed under one name.

use plimsoll_tensor::{DType, TensorType};

use super::syntax::{Atom, Equation, Scalar, Tree};
use crate::number::Number;
use crate::{Parameters, RegionIndex};

/// Whether the parameter `key` may name a shared definition.
pub(super) fn holds_jaxprs(key: &str) -> bool {
    key.ends_with("jaxpr") || matches!(key, "branches" | "call" | "callee" | "transpose")
}

/// The jaxpr that a primitive does no more than call with its operands.
pub(crate) fn callee(primitive: &str, parameters: &Parameters) -> Option<RegionIndex> {
    let keys: &[&str] = match primitive {
        "jit" | "pjit" | "remat2" | "checkpoint" | "composite" | "shard_map" | "call"
        | "core_call" | "compute_on" | "closed_call" | "eval_jaxpr" | "custom_jvp_call"
        | "custom_vjp_call" => &["jaxpr", "call_jaxpr"],
        "custom_vjp_call_jaxpr" => &["fun_jaxpr"],
        "custom_vmap_call" | "custom_partitioning" => &["call"],
        "linear_call" => &["callee"],
        "remat_opt" => &["fwd_jaxpr"],
        _ => &[],
    };
    keys.iter().find_map(|key| parameters.required(key).ok())
}

/// What is known of an operand before it is read.
pub(super) enum Role<'a> {
    /// It is passed to a parameter of this type.
    Argument(&'a TensorType),
    /// It is passed to a parameter of this type, whole or a row at a time.
    Scanned(&'a TensorType),
    /// It has this element type, and is of this extent.
    Elementwise(Option<DType>, Extent<'a>),
    /// It has this element type, if that is known.
    Other(Option<DType>),
    /// A literal is best taken to have this element type, but a variable may have any.
    Likely(Option<DType>),
}

/// How an operand's shape relates to an elementwise result's.
#[derive(Clone, Copy)]
pub(super) enum Extent<'a> {
    /// The other operands are scalars.
    Equal(&'a [usize]),
    Broadcast(&'a [usize]),
}

impl Role<'_> {
    pub(super) fn dtype(&self) -> Option<DType> {
        match self {
            Self::Argument(ty) | Self::Scanned(ty) => Some(ty.dtype()),
            Self::Elementwise(dtype, _) | Self::Other(dtype) | Self::Likely(dtype) => *dtype,
        }
    }

    pub(super) fn admits(&self, ty: &TensorType) -> bool {
        let stretches = |shape: &[usize]| {
            let fits = |(&size, &full): (&usize, &usize)| size == 1 || size == full;
            [0, shape.len()].contains(&ty.rank()) && ty.shape().iter().zip(shape).all(fits)
        };
        (matches!(self, Self::Likely(_)) || self.dtype().is_none_or(|dtype| dtype == ty.dtype()))
            && match self {
                Self::Argument(expected) => *expected == ty,
                Self::Elementwise(_, Extent::Equal(shape)) => *shape == ty.shape(),
                Self::Elementwise(_, Extent::Broadcast(shape)) => stretches(shape),
                Self::Scanned(row) => {
                    ty.shape() == row.shape() || ty.shape().get(1..) == Some(row.shape())
                }
                Self::Other(_) | Self::Likely(_) => true,
            }
    }
}

impl Tree {
    /// The role of the operand at `position`. `known` gives the types that the text does.
    pub(super) fn role<'a>(
        &'a self,
        equation: &'a Equation,
        position: usize,
        known: impl Fn(usize) -> Option<&'a TensorType>,
    ) -> Role<'a> {
        if let Some((region, position)) = receiver(equation, position) {
            let parameter = self.jaxprs[region.0].parameters.get(position);
            return match parameter.map(|binder| &binder.ty) {
                Some(ty) if equation.primitive == "scan" => Role::Scanned(ty),
                ty => ty.map_or(Role::Other(None), Role::Argument),
            };
        }
        let Some(first) = equation.binders.first() else { return Role::Other(None) };
        let is_scalar = |other: usize| match known(other) {
            Some(ty) => ty.rank() == 0,
            None => matches!(equation.operands[other], Atom::Literal(..)),
        };
        let count = equation.operands.len();
        // An elementwise primitive has at most three operands, so longer lists need not be
        // searched.
        let is_alone = count <= 3 && (0..count).all(|other| other == position || is_scalar(other));
        let (result, shape) = (first.ty.dtype(), first.ty.shape());
        let shape = if is_alone { Extent::Equal(shape) } else { Extent::Broadcast(shape) };
        let own_result = equation.binders[position % equation.binders.len()].ty.dtype();
        let other = known(1 - position.min(1)).map(TensorType::dtype);
        match (&*equation.primitive, position) {
            ("eq" | "ne" | "lt" | "le" | "gt" | "ge" | "eq_to" | "lt_to" | "le_to", _) => {
                Role::Elementwise(other, shape)
            }
            ("complex", _) => Role::Elementwise(Some(result.real_part()), shape),
            ("convert_element_type" | "is_finite" | "abs" | "real" | "imag" | "conj", _)
            | ("select_n", 0)
            | ("pow", 1) => Role::Elementwise(None, shape),
            (
                "add" | "add_any" | "sub" | "mul" | "div" | "rem" | "pow" | "max" | "min" | "neg"
                | "and" | "or" | "xor" | "not" | "select_n" | "clamp" | "exp" | "log" | "log1p"
                | "sqrt" | "rsqrt" | "square" | "integer_pow" | "sin" | "cos" | "tanh" | "logistic"
                | "stop_gradient" | "copy" | "sign" | "floor" | "ceil" | "round" | "expm1" | "erf"
                | "erfc" | "erf_inv" | "tan" | "sinh" | "cosh" | "atan2" | "cumsum" | "rev",
                _,
            ) => Role::Elementwise(Some(result), shape),
            ("dot_general", _) => Role::Likely(other),
            ("ffi_call" | "SearchSorted" | "Nonzero" | "Ldexp", _) => {
                Role::Likely(Some(own_result))
            }
            ("cond", _) => Role::Other(Some(DType::I32)),
            ("dynamic_slice" | "gather", 1..) | ("dynamic_update_slice", 2..) => Role::Other(None),
            (name, 1) if name.starts_with("scatter") => Role::Other(None),
            (
                "random_seed"
                | "random_poisson"
                | "bitcast_convert_type"
                | "argmax"
                | "argmin"
                | "fft"
                | "conv_general_dilated"
                | "ragged_dot"
                | "ragged_dot_general",
                _,
            )
            | ("random_bits" | "random_gamma" | "rng_bit_generator", 0) => Role::Other(None),
            _ => Role::Other(Some(own_result)),
        }
    }

    /// The element type that JAX gives a Python scalar on its own.
    pub(super) fn default_dtype(&self, scalar: Scalar) -> DType {
        let by_width = |narrow, wide| if self.is_x64 { wide } else { narrow };
        match scalar {
            Scalar::Bool(_) => DType::Bool,
            Scalar::Complex(..) => by_width(DType::C64, DType::C128),
            Scalar::Real(Number::Integer(value)) => match value {
                _ if !self.is_x64 && i32::try_from(value).is_ok() => DType::I32,
                _ if !self.is_x64 && u32::try_from(value).is_ok() => DType::U32,
                _ if i64::try_from(value).is_ok() => DType::I64,
                _ => DType::U64,
            },
            Scalar::Real(_) => by_width(DType::F32, DType::F64),
        }
    }
}

/// The nested jaxpr that is handed the operand at `position`, and as which of its parameters.
fn receiver(equation: &Equation, position: usize) -> Option<(RegionIndex, usize)> {
    let given = &equation.parameters;
    match &*equation.primitive {
        "scan" => Some((given.required("jaxpr").ok()?, position)),
        "cond" => {
            let branches: &[_] = given.required("branches").ok()?;
            let crate::Parameter::Region(first) = branches.first()? else { return None };
            Some((*first, position.checked_sub(1)?))
        }
        "while" => match position.checked_sub(given.required("cond_nconsts").ok()?) {
            Some(position) => Some((given.required("body_jaxpr").ok()?, position)),
            None => Some((given.required("cond_jaxpr").ok()?, position)),
        },
        "custom_linear_solve" => {
            let lengths: &Parameters = given.required("const_lengths").ok()?;
            let jaxprs: &Parameters = given.required("jaxprs").ok()?;
            let mut position = position;
            for name in ["matvec", "vecmat", "solve", "transpose_solve"] {
                match position.checked_sub(lengths.required(name).ok()?) {
                    Some(rest) => position = rest,
                    None => return Some((jaxprs.required(name).ok()?, position)),
                }
            }
            let constants: usize = lengths.required("solve").ok()?;
            Some((jaxprs.required("solve").ok()?, constants.checked_add(position)?))
        }
        primitive => Some((callee(primitive, given)?, position)),
    }
}
