//! Conversion between any two element types.
//!
//! A loop for each of the pairs would be much to compile. So only five types, the hubs, convert
//! to every real type. Any other goes to a hub first, a tile at a time, by a step that loses
//! nothing:
//!
//! ```text
//! bool i8 i16 u8 u16 ─▶ i32      f16 bf16 c64 ─▶ f32      f32 ─▶ c64
//!                u32 ─▶ i64              c128 ─▶ f64      f64 ─▶ c128      u64 is a hub too
//! ```
//!
//! A storage-only type widens to `i32` or `f32`, and is made from `i32`, `f32` or `f64`.

use plimsoll_tensor::{Bool, Complex32, Complex64, DType, Tag, bf16, f16};

use crate::bytes::{view, view_mut};
use crate::number::{Number, by_dtype};
use crate::storage_only;

/// Fills `output` with as many of the first elements of `input` as it holds.
pub(crate) fn convert(from: DType, input: &[u8], to: DType, output: &mut [u8]) {
    // A boolean may be any byte, and comes out as 0 or 1.
    if from == to && from != DType::Bool {
        return output.copy_from_slice(&input[..output.len()]);
    }
    // The type after the first step, and a loop for that step unless `storage_only` has it.
    let (step, next) = if from.is_storage_only() {
        (None, storage_only::widened(from))
    } else if !to.is_storage_only() {
        let (step, next) = first_step(from, to);
        (Some(step), next)
    } else if let Some(hub) = storage_only::hub(from, to) {
        let (step, next) = first_step(from, hub);
        (Some(step), next)
    } else {
        return storage_only::narrow(from, input, to, output);
    };
    let step = |input: &[u8], output: &mut [u8]| match step {
        Some(step) => step(input, output),
        None => storage_only::widen(from, input, output),
    };
    if next == to {
        return step(input, output);
    }
    const TILE: usize = 128;
    let mut tile = [0_u64; TILE];
    for (index, output) in output.chunks_mut(TILE * to.width()).enumerate() {
        let len = output.len() / to.width();
        let tile = &mut bytemuck::bytes_of_mut(&mut tile)[..len * next.width()];
        step(&input[index * TILE * from.width()..], tile);
        convert(next, tile, to, output);
    }
}

type Step = fn(&[u8], &mut [u8]);

/// The first loop on the way from one type to another, and the type that it gives.
fn first_step(from: DType, to: DType) -> (Step, DType) {
    let real = to.real_part();
    match from.tag() {
        Tag::Code => unreachable!("`storage_only` widens {from}"),
        Tag::Bool => (each::<Bool, i32>, DType::I32),
        Tag::I8 => (each::<i8, i32>, DType::I32),
        Tag::I16 => (each::<i16, i32>, DType::I32),
        Tag::U8 => (each::<u8, i32>, DType::I32),
        Tag::U16 => (each::<u16, i32>, DType::I32),
        // The one shortcut, since this is how random bits become floats.
        Tag::U32 if to == DType::F32 => (each::<u32, f32>, to),
        Tag::U32 => (each::<u32, i64>, DType::I64),
        Tag::F16 => (each::<f16, f32>, DType::F32),
        Tag::BF16 => (each::<bf16, f32>, DType::F32),
        Tag::C64 if to == DType::C128 => (each::<Complex32, Complex64>, to),
        Tag::C128 if to == DType::C64 => (each::<Complex64, Complex32>, to),
        Tag::C64 => (real_parts::<f32>, DType::F32),
        Tag::C128 => (real_parts::<f64>, DType::F64),
        Tag::F32 if to == DType::C64 => (each::<f32, Complex32>, to),
        Tag::F64 if to == DType::C128 => (each::<f64, Complex64>, to),
        Tag::I32 => (from_integer::<i32>(real), real),
        Tag::I64 => (from_integer::<i64>(real), real),
        Tag::U64 => (from_integer::<u64>(real), real),
        Tag::F32 => (by_dtype!(real, [bool integer half float], T => each::<f32, T>), real),
        Tag::F64 => (by_dtype!(real, [bool integer half float], T => each::<f64, T>), real),
    }
}

/// Between integers the low bits are kept, so the sign of the target makes no difference.
fn from_integer<A: Number>(to: DType) -> Step {
    match to.width() {
        _ if !to.is_integer() => by_dtype!(to, [bool half float], T => each::<A, T>),
        1 => each::<A, u8>,
        2 => each::<A, u16>,
        4 => each::<A, u32>,
        _ => each::<A, u64>,
    }
}

fn each<A: Number, B: Number>(input: &[u8], output: &mut [u8]) {
    for (out, &a) in view_mut::<B>(output).iter_mut().zip(view::<A>(input)) {
        *out = a.to();
    }
}

fn real_parts<T: Number>(input: &[u8], output: &mut [u8]) {
    for (out, &[re, _]) in view_mut::<T>(output).iter_mut().zip(view::<[T; 2]>(input)) {
        *out = re;
    }
}
