//! A node's operands and regions, packed into 16 bytes.
//!
//! A pass over a large module spends its time on cache misses, so smaller nodes make it faster.
//! Nearly every node has at most three operands and no region, and keeps them inline. The others
//! keep a pointer to the heap.

use get_size2::GetSize;

use crate::{RegionId, ValueId};

/// Three ids of four bytes fit beside the length and the tag.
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
