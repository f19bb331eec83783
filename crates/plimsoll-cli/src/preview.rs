//! The first few elements of a tensor, as text.

use bytemuck::pod_read_unaligned as get;
use plimsoll::{DType, bf16, f16};

const SHOWN: usize = 6;

pub(crate) fn preview(dtype: DType, bytes: &[u8]) -> String {
    let elements = bytes.chunks_exact(dtype.width());
    let more = (elements.len() > SHOWN).then(|| "…".to_owned());
    let shown = elements.take(SHOWN).map(|bytes| element(dtype, bytes));
    shown.chain(more).collect::<Vec<_>>().join(" ")
}

fn element(dtype: DType, bytes: &[u8]) -> String {
    match dtype {
        DType::Bool => (bytes[0] != 0).to_string(),
        DType::F16 => format!("{:?}", get::<f16>(bytes)),
        DType::BF16 => format!("{:?}", get::<bf16>(bytes)),
        DType::F32 => format!("{:?}", get::<f32>(bytes)),
        DType::F64 => format!("{:?}", get::<f64>(bytes)),
        _ if dtype.is_complex() => {
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            let [real, imaginary] = [real, imaginary].map(|part| element(dtype.real_part(), part));
            format!("{real}{}{imaginary}j", if imaginary.starts_with('-') { "" } else { "+" })
        }
        _ => dtype.read_integer(bytes).to_string(),
    }
}
