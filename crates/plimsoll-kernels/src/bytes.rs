//! Typed views of bytes, and moving elements of which only the width is known.

use bytemuck::Pod;

/// One element's little-endian bytes, zero-extended.
pub type Scalar = u128;

/// The elements in `bytes`. An empty slice need not be aligned.
///
/// Hundreds of loops start with a few of these. A call costs them a nanosecond, and inlining its
/// checks into each would cost seconds of compiling.
#[inline(never)]
pub(crate) fn view<T: Pod>(bytes: &[u8]) -> &[T] {
    if bytes.is_empty() { &[] } else { bytemuck::cast_slice(bytes) }
}

#[inline(never)]
pub(crate) fn view_mut<T: Pod>(bytes: &mut [u8]) -> &mut [T] {
    if bytes.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(bytes) }
}

/// Evaluates `$body` with `$T` as a byte array of `$width`, which is all that moving data needs.
macro_rules! by_width {
    ($width:expr, $T:ident => $body:expr) => {
        by_width!($width, $T => $body, 1 2 4 8 16)
    };
    ($width:expr, $T:ident => $body:expr, $($bytes:literal)*) => {
        match $width {
            $($bytes => {
                type $T = [u8; $bytes];
                $body
            })*
            other => unreachable!("no element has {other} bytes"),
        }
    };
}
pub(crate) use by_width;

/// Element `index` of a tensor whose elements have `width` bytes.
pub(crate) fn load(bytes: &[u8], width: usize, index: usize) -> Scalar {
    let mut scalar = [0; 16];
    by_width!(width, T => scalar[..size_of::<T>()].copy_from_slice(&view::<T>(bytes)[index]));
    Scalar::from_le_bytes(scalar)
}

pub(crate) fn store(bytes: &mut [u8], width: usize, index: usize, scalar: Scalar) {
    let scalar = scalar.to_le_bytes();
    by_width!(width, T => view_mut::<T>(bytes)[index].copy_from_slice(&scalar[..size_of::<T>()]));
}

/// Repeats `element` throughout `bytes`.
pub(crate) fn fill(bytes: &mut [u8], element: &[u8]) {
    by_width!(element.len(), T => view_mut::<T>(bytes).fill(view::<T>(element)[0]), 1 2 4 8 16 32);
}
