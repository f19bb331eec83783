//! The numbers by which PJRT knows element types.

use plimsoll::{DType, Error, Result};

const CODES: [(u32, DType); 28] = [
    (1, DType::Bool),
    (2, DType::I8),
    (3, DType::I16),
    (4, DType::I32),
    (5, DType::I64),
    (6, DType::U8),
    (7, DType::U16),
    (8, DType::U32),
    (9, DType::U64),
    (10, DType::F16),
    (11, DType::F32),
    (12, DType::F64),
    (13, DType::BF16),
    (14, DType::C64),
    (15, DType::C128),
    (16, DType::F8E5M2),
    (17, DType::F8E4M3FN),
    (18, DType::F8E4M3B11FNUZ),
    (19, DType::F8E5M2FNUZ),
    (20, DType::F8E4M3FNUZ),
    (21, DType::I4),
    (22, DType::U4),
    (24, DType::I2),
    (25, DType::U2),
    (26, DType::F8E4M3),
    (27, DType::F8E3M4),
    (28, DType::F8E8M0FNU),
    (29, DType::F4E2M1FN),
];

/// A token has a number among the element types, and no elements.
const TOKEN: u32 = 23;

/// Nothing stands for a token, here and below.
pub(crate) fn from_code(code: u32) -> Result<Option<DType>> {
    if code == TOKEN {
        return Ok(None);
    }
    let found = CODES.iter().find(|&&(other, _)| other == code).map(|&(_, dtype)| Some(dtype));
    found.ok_or_else(|| Error::unsupported(format!("PJRT's element type {code} is not supported")))
}

pub(crate) fn to_code(dtype: Option<DType>) -> Result<u32> {
    let Some(dtype) = dtype else { return Ok(TOKEN) };
    let found = CODES.iter().find(|&&(_, other)| other == dtype).map(|&(code, _)| code);
    found.ok_or_else(|| Error::unsupported(format!("PJRT has no element type for {dtype}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_element_type_has_a_code_of_its_own() {
        for &dtype in DType::ALL {
            assert_eq!(to_code(Some(dtype)).and_then(from_code), Ok(Some(dtype)));
        }
    }
}
