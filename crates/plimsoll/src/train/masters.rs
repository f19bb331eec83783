//! Master copies, in `f32`, of `bf16` and `f16` parameters.
//!
//! An update is often below half of a narrow number's last place, and would be rounded away. So the
//! optimizer works on the master copy, and the program reads that, rounded.

use half::slice::HalfFloatSliceExt;
use plimsoll_tensor::{DType, TensorType, bf16, f16};

use crate::executor::{view, view_mut};

/// The type in which a parameter of type `ty` is optimized.
pub(super) fn optimized_type(ty: &TensorType) -> TensorType {
    ty.with_dtype(ty.dtype().compute_type())
}

/// `narrow` has elements of `dtype`, which is `bf16` or `f16`.
pub(super) fn widen(dtype: DType, narrow: &[u8], wide: &mut [f32]) {
    match dtype {
        DType::F16 => view::<f16>(narrow).convert_to_f32_slice(wide),
        _ => view::<bf16>(narrow).convert_to_f32_slice(wide),
    }
}

/// A master that is out of the narrow type's range becomes its largest number, and not infinity.
pub(super) fn round(dtype: DType, wide: &mut [f32], narrow: &mut [u8]) {
    let largest = if dtype == DType::F16 { f16::MAX.to_f32() } else { bf16::MAX.to_f32() };
    wide.iter_mut().for_each(|x| *x = x.clamp(-largest, largest));
    match dtype {
        DType::F16 => view_mut::<f16>(narrow).convert_from_f32_slice(wide),
        _ => view_mut::<bf16>(narrow).convert_from_f32_slice(wide),
    }
}
