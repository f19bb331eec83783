//! Packs an operand into panels: for each step of the depth, a few columns side by side.
//!
//! The micro-kernel then reads memory strictly in order. With panels 2 wide:
//!
//! ```text
//! a b c
//! d e f     ─▶     a b d e g h    c 0 f 0 i 0
//! g h i
//! ```

use std::marker::PhantomData;

use get_size2::GetSize;
use plimsoll_tensor::DType;

use super::axes::{Group, Groups, RIGHT};
use super::micro::Float;
use super::stored::{BF16, F16, Stored};
use crate::isa::{Compiled, Isa, SimdFunction, Target, prefetch};
use crate::strided::copy::{BlockCopy, Matrix, copier};
use crate::strided::threads::Poller;

/// Copies an operand's elements into panels, widening narrow ones on the way.
#[derive(Debug, GetSize)]
pub(super) struct Packer {
    copier: Compiled<BlockCopy>,
    /// For whole panels of an operand that is contiguous across them.
    whole_panels: Option<Compiled<PanelRows>>,
    /// The bytes of an element before, and after.
    widths: [usize; 2],
    /// The elements across a panel: MR for the left operand, and NR for the right.
    pub(super) panel_width: usize,
}

impl Packer {
    pub(super) fn new<T: Float>(isa: Isa, dtype: DType, panel_width: usize) -> Self {
        let copier = match dtype {
            DType::F16 => isa.compile_256::<Widen<F16>>(),
            DType::BF16 => isa.compile_256::<Widen<BF16>>(),
            DType::I8 => isa.compile_256::<Widen<i8>>(),
            DType::U8 => isa.compile_256::<Widen<u8>>(),
            _ => copier(isa, size_of::<T>()),
        };
        // MR elements of `f32` or of `f64`, or 1 to 4 vectors.
        let whole_panels = match panel_width * size_of::<T>() {
            _ if dtype.width() != size_of::<T>() => None,
            24 => Some(isa.compile_256::<CopyToPanels<24>>()),
            32 => Some(isa.compile_256::<CopyToPanels<32>>()),
            48 => Some(isa.compile_256::<CopyToPanels<48>>()),
            64 => Some(isa.compile_256::<CopyToPanels<64>>()),
            128 => Some(isa.compile::<CopyToPanels<128>>()),
            256 => Some(isa.compile::<CopyToPanels<256>>()),
            _ => None,
        };
        Self { copier, whole_panels, widths: [dtype.width(), size_of::<T>()], panel_width }
    }

    /// Packs the elements at `from + depth[k] + across[j]`. Panels are `panel_len` elements apart,
    /// and the last is padded with zeros.
    ///
    /// # Safety
    /// Those elements must be readable, and the panels writable.
    pub(super) unsafe fn pack(
        &self,
        from: *const u8,
        depth: &[isize],
        across: &[isize],
        to: *mut u8,
        panel_len: usize,
    ) {
        let ([narrow, wide], panel_width) = (self.widths, self.panel_width);
        if !across.len().is_multiple_of(panel_width) {
            let last = to.add(across.len() / panel_width * panel_len * wide);
            last.write_bytes(0, depth.len() * panel_width * wide);
        }
        let (even, across_step) = even_run(across);
        let mut copied = 0;
        if let Some(whole_panels) =
            self.whole_panels.as_ref().filter(|_| across_step == 1 && even >= panel_width)
        {
            copied = even / panel_width;
            let (from, panel_bytes) = (from.offset(across[0] * wide as isize), panel_len * wide);
            whole_panels.run(&PanelRows {
                from,
                depth,
                width: wide as isize,
                to,
                panels: copied,
                panel_bytes,
            });
        }
        if copied * panel_width == across.len() {
            return;
        }
        // Where the source runs across the panels, go through it 16 rows at a time, which stay
        // cached until every panel has had its share of them.
        let longest = if across_step == 1 && across.len() > (copied + 1) * panel_width {
            16
        } else {
            usize::MAX
        };
        let mut step = 0;
        while step < depth.len() {
            let (steps, depth_step) = even_run(&depth[step..][..longest.min(depth.len() - step)]);
            for (panel, offsets) in across.chunks(panel_width).enumerate().skip(copied) {
                let mut lane = 0;
                while lane < offsets.len() {
                    let (lanes, lane_step) = match even == across.len() {
                        true => (offsets.len(), across_step),
                        false => even_run(&offsets[lane..]),
                    };
                    let source = from.offset((depth[step] + offsets[lane]) * narrow as isize);
                    let target = to.add((panel * panel_len + step * panel_width + lane) * wide);
                    self.copier.run(&BlockCopy {
                        from: Matrix { start: source.cast_mut(), strides: [depth_step, lane_step] },
                        to: Matrix { start: target, strides: [panel_width as isize, 1] },
                        shape: [steps, lanes],
                    });
                    lane += lanes;
                }
            }
            step += steps;
        }
    }
}

/// How many of the first offsets are evenly spaced, and by how much.
#[inline]
pub(super) fn even_run(offsets: &[isize]) -> (usize, isize) {
    let [first, second, ..] = *offsets else { return (offsets.len(), 1) };
    let step = second - first;
    (1 + offsets.array_windows().take_while(|[a, b]| b - a == step).count(), step)
}

/// Contiguous rows, at `from + depth[k] · width`, to be cut among panels.
#[derive(Debug)]
struct PanelRows {
    from: *const u8,
    depth: *const [isize],
    width: isize,
    to: *mut u8,
    panels: usize,
    panel_bytes: usize,
}

/// Copies the next `BYTES` of each row to each panel.
struct CopyToPanels<const BYTES: usize>;

impl<const BYTES: usize> SimdFunction for CopyToPanels<BYTES> {
    type Input = PanelRows;

    #[inline(always)]
    unsafe fn run<S: Target>(rows: &PanelRows) {
        // Enough rows at a time to write whole cache lines.
        const ROWS: usize = 8;
        let PanelRows { from, depth, width, mut to, panels, panel_bytes } = *rows;
        let (groups, rest) = (*depth).as_chunks::<ROWS>();
        let piece = |offset: isize, panel: usize| from.offset(offset * width).add(panel * BYTES);
        for (index, group) in groups.iter().enumerate() {
            let next = groups.get(index + 1).unwrap_or(group);
            for panel in 0..panels {
                let to = to.add(panel * panel_bytes).cast::<[u8; BYTES]>();
                for row in 0..ROWS {
                    prefetch(piece(next[row], panel));
                    to.add(row).write(piece(group[row], panel).cast::<[u8; BYTES]>().read());
                }
            }
            to = to.add(ROWS * BYTES);
        }
        for (row, &offset) in rest.iter().enumerate() {
            for panel in 0..panels {
                let to = to.add(panel * panel_bytes + row * BYTES);
                to.copy_from_nonoverlapping(piece(offset, panel), BYTES);
            }
        }
    }
}

/// A copy from halves or bytes to contiguous rows of `f32`.
struct Widen<H>(PhantomData<H>);

impl<H: Stored<f32>> SimdFunction for Widen<H> {
    type Input = BlockCopy;

    #[inline(always)]
    unsafe fn run<S: Target>(block: &BlockCopy) {
        let BlockCopy { from, to, shape: [rows, columns] } = *block;
        for row in 0..rows as isize {
            let source = from.start.cast::<H::Bits>().offset(row * from.strides[0]);
            let target = to.start.cast::<f32>().offset(row * to.strides[0]);
            let whole = if from.strides[1] == 1 { columns / 16 * 16 } else { 0 };
            for column in (0..whole).step_by(16) {
                let narrow = source.add(column).cast::<[H::Bits; 16]>().read();
                let mut wide = [0.0; 16];
                for lane in 0..16 {
                    wide[lane] = H::widen(narrow[lane]);
                }
                target.add(column).cast::<[f32; 16]>().write(wide);
            }
            for column in whole..columns {
                let narrow = source.offset(column as isize * from.strides[1]).read();
                target.add(column).write(H::widen(narrow));
            }
        }
    }
}

/// How to pack a frozen operand once, for every run.
#[derive(Debug)]
pub struct Packing {
    /// Which of the contraction's operands.
    pub operand: usize,
    source_bytes: usize,
    offset: usize,
    groups: [Group; 3],
    packer: Packer,
}

impl Packing {
    /// For the right operand, unless a window or a broadcast would make its packed form far larger
    /// than its buffer of `source_bytes`.
    pub(super) fn new(groups: &Groups, source_bytes: usize, packer: Packer) -> Option<Self> {
        let (operand, offset) = (groups.operands[RIGHT], groups.offsets[RIGHT]);
        let groups = [&groups.batch, &groups.columns, &groups.depth].map(Clone::clone);
        let packing = Self { operand, source_bytes, offset, groups, packer };
        // `Blob::footprint` allows for a key of 16 numbers.
        (packing.bytes() <= 2 * source_bytes + 4096 && packing.key().len() <= 16).then_some(packing)
    }

    /// The size of the packed operand.
    pub fn bytes(&self) -> usize {
        let [batch, columns, depth] = self.groups.each_ref().map(Group::size);
        let sizes = [batch, columns.next_multiple_of(self.packer.panel_width), depth];
        sizes.into_iter().fold(self.packer.widths[1], usize::saturating_mul)
    }

    /// Equal for packings that make the same bytes of the same source.
    pub fn key(&self) -> Vec<usize> {
        let counts =
            self.groups.iter().fold(self.packer.widths[1], |key, group| key << 8 | group.0.len());
        let axes = self.groups.iter().flat_map(|group| &group.0);
        let axes = axes.flat_map(|axis| [axis.size, axis.strides[RIGHT] as usize]);
        [counts, self.packer.panel_width, self.offset].into_iter().chain(axes).collect()
    }

    /// Fills `packed`, of [`bytes`](Self::bytes), from the operand's whole buffer. It polls
    /// `is_stopped`, and returns whether it finished.
    pub fn pack_until(
        &self,
        source: &[u8],
        packed: &mut [u8],
        is_stopped: &dyn Fn() -> bool,
    ) -> bool {
        /// The columns and the depth that are packed at once. It is a multiple of every panel's
        /// width.
        const BLOCK: usize = 256;
        let mut poller = Poller::new(is_stopped);
        assert_eq!([source.len(), packed.len()], [self.source_bytes, self.bytes()]);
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
                    // SAFETY: `Product::new` checked these strides against a source of this size,
                    // and `bytes` has room for every panel.
                    unsafe {
                        let from = source.as_ptr().offset(origin * width as isize);
                        self.packer.pack(
                            from,
                            down,
                            across,
                            to.as_mut_ptr(),
                            depth.size() * panel_width,
                        );
                    }
                    if poller.stops_after(4 * down.len() * across.len().max(panel_width) + 256) {
                        return false;
                    }
                }
            }
        }
        true
    }
}
