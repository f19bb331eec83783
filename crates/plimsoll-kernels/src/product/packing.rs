//! How a frozen operand is rearranged once, for every run.

use plimsoll_sync::Subnormals;

use super::axes::{Group, Groups, RIGHT};
use super::pack::Packer;
use super::winograd::Filters;
use crate::bytes::{view, view_mut};
use crate::strided::threads::Poller;

/// How to pack a frozen operand once, for every run.
#[derive(Debug)]
pub struct Packing {
    /// Which of the contraction's operands.
    pub operand: usize,
    source_bytes: usize,
    form: Form,
}

#[derive(Debug)]
enum Form {
    Panels(Panels),
    Filters(Filters),
}

/// A whole right operand, as the micro-kernel reads it.
#[derive(Debug)]
struct Panels {
    offset: usize,
    /// The batch, the columns and the depth.
    groups: [Group; 3],
    packer: Packer,
}

impl Packing {
    /// For the right operand, unless a window or a broadcast would make its packed form far larger
    /// than its buffer of `source_bytes`.
    pub(super) fn new(groups: &Groups, source_bytes: usize, packer: Packer) -> Option<Self> {
        let (operand, offset) = (groups.operands[RIGHT], groups.offsets[RIGHT]);
        let groups = [&groups.batch, &groups.columns, &groups.depth].map(Clone::clone);
        let panels = Panels { offset, groups, packer };
        // `Blob::footprint` allows for a key of 16 numbers.
        let suits = panels.bytes() <= 2 * source_bytes + 4096 && panels.key().len() <= 16;
        suits.then_some(Self { operand, source_bytes, form: Form::Panels(panels) })
    }

    pub(super) fn of_filters(operand: usize, source_bytes: usize, filters: Filters) -> Self {
        Self { operand, source_bytes, form: Form::Filters(filters) }
    }

    /// The size of the packed operand.
    pub fn bytes(&self) -> usize {
        match &self.form {
            Form::Panels(panels) => panels.bytes(),
            Form::Filters(filters) => filters.bytes(),
        }
    }

    /// Equal for packings that make the same bytes of the same source, when they are done with this
    /// treatment of `subnormals`.
    pub fn key(&self, subnormals: Subnormals) -> Vec<usize> {
        match &self.form {
            Form::Panels(panels) => panels.key(),
            // No key of panels starts with 0.
            Form::Filters(filters) => {
                [0, subnormals as usize].into_iter().chain(filters.key()).collect()
            }
        }
    }

    /// Fills `packed`, of [`bytes`](Self::bytes), from the operand's whole buffer. It polls
    /// `is_stopped`, and returns whether it finished.
    pub fn pack_until(
        &self,
        source: &[u8],
        packed: &mut [u8],
        is_stopped: &dyn Fn() -> bool,
    ) -> bool {
        let mut poller = Poller::new(is_stopped);
        assert_eq!([source.len(), packed.len()], [self.source_bytes, self.bytes()]);
        match &self.form {
            // SAFETY: the product checked its strides against a source of this size, and `packed`
            // has room for every panel.
            Form::Panels(panels) => unsafe { panels.pack(source, packed, &mut poller) },
            Form::Filters(filters) => {
                let (from, to) =
                    (view::<f32>(source).as_ptr(), view_mut::<f32>(packed).as_mut_ptr());
                // SAFETY: as above.
                unsafe { filters.transform(from, to, 0..filters.panels(), &mut poller) }
            }
        }
    }
}

impl Panels {
    fn bytes(&self) -> usize {
        let [batch, columns, depth] = self.groups.each_ref().map(Group::size);
        let sizes = [batch, columns.next_multiple_of(self.packer.panel_width), depth];
        sizes.into_iter().fold(self.packer.widths[1], usize::saturating_mul)
    }

    fn key(&self) -> Vec<usize> {
        let counts =
            self.groups.iter().fold(self.packer.widths[1], |key, group| key << 8 | group.0.len());
        let axes = self.groups.iter().flat_map(|group| &group.0);
        let axes = axes.flat_map(|axis| [axis.size, axis.strides[RIGHT] as usize]);
        [counts, self.packer.panel_width, self.offset].into_iter().chain(axes).collect()
    }

    /// # Safety
    /// Every element of the groups is in `source`, and `packed` has [`bytes`](Self::bytes).
    unsafe fn pack(&self, source: &[u8], packed: &mut [u8], poller: &mut Poller<'_>) -> bool {
        /// The columns and the depth that are packed at once. It is a multiple of every panel's
        /// width.
        const BLOCK: usize = 256;
        let [batch, columns, depth] = &self.groups;
        let (panel_width, width) = (self.packer.panel_width, self.packer.widths[1]);
        let (mut across, mut down) = ([0; BLOCK], [0; BLOCK]);
        for (matrix, packed) in packed.chunks_mut(self.bytes() / batch.size()).enumerate() {
            let origin = self.offset as isize + batch.offset(RIGHT, matrix);
            for column in (0..columns.size()).step_by(BLOCK) {
                let across = &mut across[..BLOCK.min(columns.size() - column)];
                columns.tabulate(RIGHT, column, across);
                for step in (0..depth.size()).step_by(BLOCK) {
                    let down = &mut down[..BLOCK.min(depth.size() - step)];
                    depth.tabulate(RIGHT, step, down);
                    let to = &mut packed[(column * depth.size() + step * panel_width) * width..];
                    let from = source.as_ptr().offset(origin * width as isize);
                    self.packer.pack(
                        from,
                        down,
                        across,
                        to.as_mut_ptr(),
                        depth.size() * panel_width,
                    );
                    if poller.stops_after(4 * down.len() * across.len().max(panel_width) + 256) {
                        return false;
                    }
                }
            }
        }
        true
    }
}
