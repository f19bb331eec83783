//! Compares the results of two runs.

use plimsoll_tensor::{DType, Tensor};

/// Panics at the first element that differs in any bit, unless it is NaN in both.
#[track_caller]
pub fn assert_same_bits(found: &[Tensor], expected: &[Tensor]) {
    assert_eq!(found.len(), expected.len(), "the number of results");
    for (result, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(found.ty(), expected.ty(), "the type of result {result}");
        let dtype = found.ty().dtype().real_part();
        let pairs = found.bytes().chunks(dtype.width()).zip(expected.bytes().chunks(dtype.width()));
        for (index, (a, b)) in pairs.enumerate() {
            let [x, y] = [a, b].map(|bytes| real_value(dtype, bytes));
            let are_nan = x.is_some_and(f64::is_nan) && y.is_some_and(f64::is_nan);
            assert!(
                a == b || are_nan,
                "number {index} of result {result}, {}, is {a:02x?} ({x:?}), not {b:02x?} ({y:?})",
                found.ty()
            );
        }
    }
}

/// The value of one element, if `dtype` is a real floating-point type.
pub fn real_value(dtype: DType, bytes: &[u8]) -> Option<f64> {
    dtype.is_float().then(|| dtype.read_float(bytes))
}
