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
use std::mem::MaybeUninit;

use get_size2::GetSize;
use plimsoll_tensor::DType;

use super::stored::{BF16, F16, Stored};
use crate::isa::{Compiled, Isa, SimdFunction, Target, prefetch};
use crate::strided::copy::{BlockCopy, Matrix, copier};

/// Copies an operand's elements into panels, widening narrow ones on the way.
#[derive(Debug, GetSize)]
pub(super) struct Packer {
    copier: Compiled<BlockCopy>,
    /// For what a narrow operand was widened to, if it is contiguous along the depth.
    transposer: Option<Compiled<BlockCopy>>,
    /// For whole panels of an operand that is contiguous across them.
    whole_panels: Option<Compiled<PanelRows>>,
    /// The bytes of an element before, and after.
    pub(super) widths: [usize; 2],
    /// The elements across a panel: MR for the left operand, and NR for the right.
    pub(super) panel_width: usize,
}

impl Packer {
    pub(super) fn new<T>(isa: Isa, dtype: DType, panel_width: usize) -> Self {
        let transposer = (dtype.width() < size_of::<T>()).then(|| copier(isa, size_of::<T>()));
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
        Self {
            copier,
            transposer,
            whole_panels,
            widths: [dtype.width(), size_of::<T>()],
            panel_width,
        }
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
                    self.copy(BlockCopy {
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

    /// # Safety
    /// As for [`Compiled::run`].
    #[inline]
    unsafe fn copy(&self, block: BlockCopy) {
        match &self.transposer {
            Some(transposer)
                if block.from.strides[0] == 1
                    && block.from.strides[1] != 1
                    && block.shape[0] >= 16 =>
            {
                self.widen_and_transpose(&block, transposer);
            }
            _ => self.copier.run(&block),
        }
    }

    /// Widening takes vectors only along the source, so this widens a few lanes at a time onto the
    /// stack, and transposes them from there.
    ///
    /// # Safety
    /// As for [`Compiled::run`], with a source that is contiguous along the depth.
    #[inline(never)]
    unsafe fn widen_and_transpose(&self, block: &BlockCopy, transposer: &Compiled<BlockCopy>) {
        const STEPS: usize = 128;
        const LANES: usize = 16;
        let mut room = MaybeUninit::<[[f32; STEPS]; LANES]>::uninit();
        let start = room.as_mut_ptr().cast();
        let (BlockCopy { from, to, shape }, [narrow, wide]) =
            (block, self.widths.map(|it| it as isize));
        for lane in (0..shape[1]).step_by(LANES) {
            for step in (0..shape[0]).step_by(STEPS) {
                let (steps, lanes) = (STEPS.min(shape[0] - step), LANES.min(shape[1] - lane));
                let at = |matrix: &Matrix, width: isize| {
                    let offset =
                        step as isize * matrix.strides[0] + lane as isize * matrix.strides[1];
                    matrix.start.offset(offset * width)
                };
                self.copier.run(&BlockCopy {
                    from: Matrix { start: at(from, narrow), strides: [from.strides[1], 1] },
                    to: Matrix { start, strides: [STEPS as isize, 1] },
                    shape: [lanes, steps],
                });
                transposer.run(&BlockCopy {
                    from: Matrix { start, strides: [1, STEPS as isize] },
                    to: Matrix { start: at(to, wide), ..*to },
                    shape: [steps, lanes],
                });
            }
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
