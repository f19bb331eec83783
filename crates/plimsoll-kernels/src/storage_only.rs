//! Conversions of the types that are only stored.

use plimsoll_tensor::{DType, Encoding, Kind};

use crate::bytes::{view, view_mut};
use crate::flush::Flush;
use crate::number::Number;

/// The table of types ends with the small floats.
const FIRST_FLOAT: usize = DType::F4E2M1FN as usize;

/// The number that each code of each small float stands for. It is made when compiling, so the one
/// that is subnormal in `f32` is right whether or not the thread flushes.
static VALUES: [[f32; 256]; DType::ALL.len() - FIRST_FLOAT] = {
    let (mut values, mut at) = ([[0.0; 256]; DType::ALL.len() - FIRST_FLOAT], 0);
    while at < 256 * values.len() {
        if let Kind::StorageOnly(Encoding::Float(format)) =
            DType::ALL[FIRST_FLOAT + at / 256].kind()
        {
            values[at / 256][at % 256] = format.value(at as u8) as f32;
        }
        at += 1;
    }
    values
};

/// The type that [`widen`] gives.
pub(crate) fn widened(from: DType) -> DType {
    if from.is_float() { DType::F32 } else { DType::I32 }
}

pub(crate) fn widen(from: DType, input: &[u8], output: &mut [u8]) {
    if from.is_float() {
        let values = &VALUES[from as usize - FIRST_FLOAT];
        let pairs = view_mut::<f32>(output).iter_mut().zip(input);
        return pairs.for_each(|(out, &code)| *out = values[usize::from(code)]);
    }
    // Flipping the sign bit and taking it away again extends it.
    let (mask, sign) = ((1 << from.bits()) - 1, i32::from(from.is_signed()) << (from.bits() - 1));
    let pairs = view_mut::<i32>(output).iter_mut().zip(input);
    pairs.for_each(|(out, &code)| *out = (i32::from(code) & mask ^ sign) - sign);
}

/// The type that `from` must become before [`narrow`] can make a `to` of it, unless it is that one.
pub(crate) fn hub(from: DType, to: DType) -> Option<DType> {
    let is_whole = from.is_integer() || from == DType::Bool;
    let hub = match is_whole {
        true if to.is_integer() => DType::I32,
        false if from.real_part().bits() <= 32 => DType::F32,
        _ => DType::F64,
    };
    (hub != from).then_some(hub)
}

/// Integers wrap, and floats saturate or round.
pub(crate) fn narrow(from: DType, input: &[u8], to: DType, output: &mut [u8]) {
    let Kind::StorageOnly(encoding) = to.kind() else { unreachable!("{to} has arithmetic") };
    let (mask, [lowest, highest]) = (u8::MAX >> (8 - to.bits()), encoding.range());
    if from == DType::I32 {
        let pairs = output.iter_mut().zip(view::<i32>(input));
        return pairs.for_each(|(out, &x)| *out = x as u8 & mask);
    }
    for (out, bytes) in output.iter_mut().zip(input.chunks_exact(from.width())) {
        let x = if from == DType::F32 {
            exactly(view::<f32>(bytes)[0])
        } else {
            view::<f64>(bytes)[0].flushed(Flush::new())
        };
        *out = match encoding {
            Encoding::Float(format) => format.nearest(x),
            Encoding::Signed(_) | Encoding::Unsigned(_) => {
                x.clamp(lowest, highest) as i32 as u8 & mask
            }
        };
    }
}

/// `x` as an `f64`, even if it is subnormal and the thread flushes: the bits of such a number count
/// its steps from zero.
#[inline]
fn exactly(x: f32) -> f64 {
    const STEP: f64 = f32::from_bits(1) as f64;
    let magnitude = x.to_bits() & !(1 << 31);
    match magnitude < f32::MIN_POSITIVE.to_bits() {
        true => f64::from(magnitude) * if x.is_sign_negative() { -STEP } else { STEP },
        false => x.into(),
    }
}
