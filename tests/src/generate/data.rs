//! The elements of constants and inputs.

use plimsoll_tensor::{DType, TensorType};

/// The largest magnitude of a whole number, in data that a sum must add exactly.
pub(super) const WHOLE_BOUND: i8 = 3;

const FLOAT_EDGES: &[f64] = &[
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    // Subnormal in `f32` and `bf16`.
    1e-40,
    65504.0,
    3e9,
    -1e30,
];
const INTEGER_EDGES: &[i64] =
    &[0, 1, -1, 7, 8, 32, 64, 127, -128, 255, i32::MAX as i64, i32::MIN as i64, i64::MAX, i64::MIN];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flavor {
    /// Whole numbers up to [`WHOLE_BOUND`].
    Whole,
    /// Numbers of ordinary size.
    Ordinary,
    /// Zeros, ones, infinities, NaN, and the ends of ranges.
    Edges,
    /// From just below zero to just past this size.
    Indices(usize),
}

/// The bytes of a tensor of type `ty`.
pub(super) fn elements(ty: &TensorType, flavor: Flavor, seed: u8) -> Vec<u8> {
    let dtype = ty.dtype().real_part();
    let mut state = u64::from(seed);
    let mut bytes = Vec::with_capacity(ty.bytes());
    while bytes.len() < ty.bytes() {
        let random = split_mix(&mut state) as usize;
        let around_zero = |bound: usize| (random % (2 * bound + 1)) as i64 - bound as i64;
        let integer = match flavor {
            _ if dtype == DType::Bool => (random & 1) as i64,
            Flavor::Whole if dtype.is_unsigned() => around_zero(WHOLE_BOUND as usize).abs(),
            Flavor::Whole => around_zero(WHOLE_BOUND as usize),
            Flavor::Ordinary => around_zero(1000),
            Flavor::Edges => INTEGER_EDGES[random % INTEGER_EDGES.len()],
            Flavor::Indices(size) => (random % (size + 2)) as i64 - 1,
        };
        let float = match flavor {
            Flavor::Ordinary => integer as f64 / 293.0,
            Flavor::Edges => FLOAT_EDGES[random % FLOAT_EDGES.len()],
            Flavor::Whole | Flavor::Indices(_) => integer as f64,
        };
        push(&mut bytes, dtype, integer, float);
    }
    bytes
}

/// The bytes of one element with a real `value`.
pub(super) fn element(dtype: DType, value: f64) -> Vec<u8> {
    let integer = if dtype == DType::Bool { (value != 0.0).into() } else { value as i64 };
    let mut bytes = Vec::new();
    push(&mut bytes, dtype.real_part(), integer, value);
    bytes.resize(dtype.width(), 0);
    bytes
}

fn push(bytes: &mut Vec<u8>, dtype: DType, integer: i64, float: f64) {
    let bits = if dtype.is_float() { dtype.float_bits(float) } else { integer as u64 };
    let bits = if dtype.is_sub_byte() { bits % (1 << dtype.bits()) } else { bits };
    bytes.extend(&bits.to_le_bytes()[..dtype.width()]);
}

pub(super) fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}
