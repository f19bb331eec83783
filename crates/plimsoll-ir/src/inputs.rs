//! A node's operands and regions, in 16 bytes. A large module's time goes with its nodes' size.

use get_size2::GetSize;

use crate::{RegionId, ValueId};

const INLINE: usize = 3;

#[derive(Debug, GetSize)]
pub(crate) enum Inputs {
    Few { len: u8, operands: [ValueId; INLINE] },
    Many(Box<Spilled>),
}

#[derive(Debug, GetSize)]
pub(crate) struct Spilled {
    operands: Box<[ValueId]>,
    regions: Box<[RegionId]>,
}

impl Inputs {
    pub(crate) fn new(operands: &[ValueId], regions: &[RegionId]) -> Self {
        if operands.len() > INLINE || !regions.is_empty() {
            let spilled = Spilled { operands: operands.into(), regions: regions.into() };
            return Self::Many(Box::new(spilled));
        }
        let padded = std::array::from_fn(|i| operands.get(i).copied().unwrap_or(ValueId::new(0)));
        Self::Few { len: operands.len() as u8, operands: padded }
    }

    #[inline]
    pub(crate) fn operands(&self) -> &[ValueId] {
        match self {
            Self::Few { len, operands } => &operands[..usize::from(*len)],
            Self::Many(spilled) => &spilled.operands,
        }
    }

    #[inline]
    pub(crate) fn regions(&self) -> &[RegionId] {
        match self {
            Self::Few { .. } => &[],
            Self::Many(spilled) => &spilled.regions,
        }
    }
}
