//! The first few elements of a tensor, as text.

use plimsoll::{DType, Kind};

const SHOWN: usize = 6;

pub(crate) fn preview(dtype: DType, bytes: &[u8]) -> String {
    let elements = bytes.chunks_exact(dtype.width());
    let more = (elements.len() > SHOWN).then(|| "…".to_owned());
    let shown = elements.take(SHOWN).map(|bytes| element(dtype, bytes));
    shown.chain(more).collect::<Vec<_>>().join(" ")
}

fn element(dtype: DType, bytes: &[u8]) -> String {
    match dtype.kind() {
        Kind::Bool => (bytes[0] != 0).to_string(),
        Kind::Signed | Kind::Unsigned => dtype.read_integer(bytes).to_string(),
        // An `f32` prints with the fewest digits that tell it from other `f32`s.
        Kind::StorageOnly(_) if dtype.is_integer() => dtype.read_integer(bytes).to_string(),
        Kind::StorageOnly(_) => format!("{:?}", dtype.read_float(bytes) as f32),
        Kind::Float(_) if dtype.bits() <= 32 => format!("{:?}", dtype.read_float(bytes) as f32),
        Kind::Float(_) => format!("{:?}", dtype.read_float(bytes)),
        Kind::Complex(_) => {
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            let [real, imaginary] = [real, imaginary].map(|part| element(dtype.real_part(), part));
            format!("{real}{}{imaginary}j", if imaginary.starts_with('-') { "" } else { "+" })
        }
    }
}
