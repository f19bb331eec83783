//! 3 × 3 convolutions by Winograd's F(2 × 2, 3 × 3), which takes 16 multiplications for four
//! outputs where the definition takes 36. See Lavin and Gray, "Fast Algorithms for Convolutional
//! Neural Networks".
//!
//! The result is cut into *tiles* of 2 × 2, each of which reads a patch of 4 × 4. A patch and a
//! filter are each [transformed](transforms) to 16 *points*. At each point the sum over the channels
//! is an ordinary product, of tiles × channels by channels × features, which the
//! [micro-kernel](super::micro) does. A last transform turns a tile's 16 sums into its outputs.
//!
//! The transforms only add, subtract and halve, so the error is about that of the plain sum. Larger
//! tiles would save more, but lose a digit. An infinity may be subtracted from itself, though, so an
//! output that is not finite is computed again by the definition.

mod transforms;

use std::ops::Range;

use get_size2::GetSize;
use plimsoll_tensor::DType;

pub(super) use self::transforms::Filters;
use self::transforms::{LANES, POINTS, Patch, Sums, TransformPatch, TransformSums};
use super::axes::RESULT;
use super::micro::{MR, MicroTile, micro};
use super::{Axis, Contraction};
use crate::isa::{CACHE_LINE, Compiled, Isa};
use crate::strided::threads::{Poller, task_count};
use crate::strided::{RunContext, Span};

/// With fewer channels or features, the transforms cost about what they save. With more channels, a
/// sum would be too long for one chain.
const CHANNELS: std::ops::RangeInclusive<usize> = 32..=1024;
const FEWEST_FEATURES: usize = 32;
/// The transformed filters are 16/9 of the weights. With fewer tiles than this, reading them takes
/// longer than the multiplications that they save, or making them does if they are not frozen.
const FEWEST_TILES_IF_FROZEN: usize = 16;
const FEWEST_TILES: usize = 96;
/// The most tiles of a block. They pass over each panel of the filters in turn, and their points
/// should stay in the second cache meanwhile.
const MOST_TILES: usize = 6 * MR;

/// The tensors, as indices into [`Axis::strides`] here, where the image always comes first.
const IMAGE: usize = 0;
const WEIGHTS: usize = 1;

#[derive(Debug, GetSize)]
pub(super) struct Winograd {
    /// The examples, and the result's rows and columns.
    places: [Axis; 3],
    filters: Filters,
    /// Of the image, the weights and the result: the span, and the first element there.
    origins: [(usize, usize); 3],
    is_frozen: bool,
    is_prepacked: bool,
    #[get_size(ignore)]
    micro: [Compiled<MicroTile<f32>>; MR],
    transform_patch: Compiled<Patch>,
    transform_sums: Compiled<Sums>,
    /// The tiles and the features of a block. Neither changes a bit of the result.
    block: [usize; 2],
    tasks: usize,
    workers: usize,
}

impl Winograd {
    /// If `source`, which has been checked, is such a convolution and gains by it. `frozen(buffer)`
    /// has the bytes of a buffer that never changes. If filters are returned, they must be packed.
    pub(super) fn new<'a>(
        source: &Contraction,
        bytes_of: &dyn Fn(usize) -> usize,
        frozen: &dyn Fn(usize) -> Option<&'a [u8]>,
        pack_below: usize,
        isa: Isa,
        threads: usize,
    ) -> Option<(Self, Option<(usize, Filters)>)> {
        let (operand, Shape { places, taps, channels, features }) =
            (0..2).find_map(|weights| Some((weights, Shape::of(source, weights)?)))?;
        let frozen = frozen(source.buffers[operand]);
        let tiles = tile_counts(&places).iter().product::<usize>();
        let outputs = places.iter().map(|axis| axis.size).product::<usize>();
        let is_worth_it = source.dtypes == [DType::F32; 3]
            && CHANNELS.contains(&channels.size)
            && channels.size.is_multiple_of(LANES)
            && features.size >= FEWEST_FEATURES
            && features.size.is_multiple_of(2 * LANES)
            && tiles >= if frozen.is_some() { FEWEST_TILES_IF_FROZEN } else { FEWEST_TILES }
            // Tiles that hang over the edges are partly wasted.
            && 3 * tiles <= outputs
            // Weights that are mostly repeats would grow out of all proportion.
            && features.size <= (bytes_of(source.buffers[operand]) / (9 * 4 * channels.size)).max(64);
        // A filter cannot be recovered from points that are not finite.
        if !is_worth_it || frozen.is_some_and(|bytes| !cannot_overflow(bytes)) {
            return None;
        }

        let lanes = isa.0.vector_bytes() / size_of::<f32>();
        let vectors = (isa.0.registers() / 8).min(1 << (features.size / lanes).trailing_zeros());
        let (offset, nr) = (source.offsets[operand], vectors * lanes);
        let filters = Filters::new(offset, taps, [channels, features], nr, frozen.is_some(), isa);
        let is_prepacked = frozen.is_some_and(|bytes| bytes.len() < pack_below);
        let down = tiles.div_ceil(MOST_TILES);
        let height = tiles.div_ceil(down);
        let height = if down > 2 { height.next_multiple_of(MR) } else { height };
        // A cut through the features transforms the patches again, which costs little.
        let across = (2 * threads).div_ceil(tiles.div_ceil(height)).min(threads);
        let width = features.size.div_ceil(across).next_multiple_of(nr);
        let cycles = (tiles * features.size).saturating_mul(POINTS * channels.size / (2 * lanes));
        let tasks =
            task_count(cycles, tiles.div_ceil(height) * features.size.div_ceil(width), threads);
        let winograd = Self {
            places,
            origins: [1 - operand, operand, RESULT].map(|span| (span, source.offsets[span])),
            is_frozen: frozen.is_some(),
            is_prepacked,
            micro: std::array::from_fn(|index| micro(isa, index + 1, vectors)),
            transform_patch: isa.compile_256::<TransformPatch>(),
            transform_sums: isa.compile_256::<TransformSums>(),
            block: [height, width],
            tasks,
            workers: if tasks == 1 { 1 } else { threads },
            filters: filters.clone(),
        };
        Some((winograd, is_prepacked.then_some((operand, filters))))
    }

    pub(super) fn scratch_bytes(&self) -> usize {
        self.filter_bytes() + self.workers * self.worker_bytes().iter().sum::<usize>()
    }

    /// Takes fewer tiles at a time, until the scratch is within `most_bytes`.
    pub(super) fn shrink_scratch(&mut self, most_bytes: usize) {
        while self.scratch_bytes() > most_bytes && self.block[0] > 2 * MR {
            self.block[0] = (self.block[0] / 2).next_multiple_of(MR);
        }
    }

    /// For the filters, if they are transformed on each run.
    fn filter_bytes(&self) -> usize {
        if self.is_prepacked { 0 } else { self.filters.bytes() }
    }

    /// The elements from one point to the next, in a block's patches and in its sums. The extra line
    /// keeps a tile's 16 points out of one set of the cache.
    fn point_strides(&self) -> [usize; 2] {
        [self.filters.channels.size, self.filters.panel_width].map(|width| {
            (self.block[0] * width).next_multiple_of(32) + CACHE_LINE / size_of::<f32>()
        })
    }

    /// Of a worker's patches, its sums, and the micro-kernel's table of offsets.
    fn worker_bytes(&self) -> [usize; 3] {
        let [patches, sums] = self.point_strides().map(|stride| POINTS * stride * size_of::<f32>());
        [
            patches,
            sums,
            (self.filters.channels.size * size_of::<isize>()).next_multiple_of(CACHE_LINE),
        ]
    }

    /// # Safety
    /// As for [`Product::run`](super::Product::run).
    pub(super) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let (filters, is_stopped) = (&self.filters, context.is_stopped);
        let weights = spans[self.origins[WEIGHTS].0];
        let points =
            if self.is_prepacked { weights } else { spans[3].part(0, self.filter_bytes()) };
        if !self.is_prepacked {
            context.share(filters.panels(), self.tasks.min(filters.panels()), &|_, panels| {
                let mut poller = Poller::new(is_stopped);
                filters.transform(
                    weights.start().cast(),
                    points.start().cast(),
                    panels,
                    &mut poller,
                );
            });
            if is_stopped() {
                return;
            }
        }
        let (tiles, [height, width]) =
            (tile_counts(&self.places).iter().product::<usize>(), self.block);
        let (features, down) = (filters.features.size, tiles.div_ceil(height));
        let sizes @ [patch_bytes, sum_bytes, _] = self.worker_bytes();
        let bytes: usize = sizes.iter().sum();
        context.share(down * features.div_ceil(width), self.tasks, &|worker, blocks| {
            let start = spans[3].part(self.filter_bytes() + worker * bytes, bytes).start();
            let offsets = start.add(patch_bytes + sum_bytes).cast::<isize>();
            (0..filters.channels.size).for_each(|step| offsets.add(step).write(step as isize));
            let mut worker = Worker {
                method: self,
                tensors: self
                    .origins
                    .map(|(span, offset)| spans[span].start().cast::<f32>().wrapping_add(offset)),
                points: points.start().cast(),
                patches: start.cast(),
                sums: start.add(patch_bytes).cast(),
                offsets: std::ptr::slice_from_raw_parts(offsets, filters.channels.size),
                poller: Poller::new(is_stopped),
            };
            for (tile, feature) in blocks.map(|block| (block % down * height, block / down * width))
            {
                if !worker
                    .finish(tile..tiles.min(tile + height), feature..features.min(feature + width))
                {
                    return;
                }
            }
        });
    }
}

fn tile_counts([examples, rows, columns]: &[Axis; 3]) -> [usize; 3] {
    [examples.size, rows.size.div_ceil(2), columns.size.div_ceil(2)]
}

/// Whether any sum of nine of these `f32` is finite.
fn cannot_overflow(bytes: &[u8]) -> bool {
    let is_modest = |bytes: &[u8; 4]| f32::from_le_bytes(*bytes).abs() < f32::MAX / 16.0;
    // With no early exit, it is vectorised.
    bytes.as_chunks().0.iter().fold(true, |all, element| all & is_modest(element))
}

/// A convolution's axes, with their strides in the image, the weights and the result.
struct Shape {
    places: [Axis; 3],
    /// Along the rows and along the columns.
    taps: [Axis; 2],
    channels: Axis,
    features: Axis,
}

impl Shape {
    fn of(source: &Contraction, weights: usize) -> Option<Self> {
        let order = [1 - weights, weights, RESULT];
        let axes = source.axes.iter().filter(|axis| axis.size > 1);
        let mut axes: smallvec::SmallVec<[_; 8]> = axes
            .map(|axis| Axis { strides: order.map(|tensor| axis.strides[tensor]), ..*axis })
            .collect();
        let mut take = |is_wanted: &dyn Fn(usize, [isize; 3]) -> bool| {
            let at = axes.iter().position(|axis| is_wanted(axis.size, axis.strides))?;
            Some(axes.remove(at))
        };
        let channels = take(&|_, strides| matches!(strides, [1, _, 0]))?;
        let features = take(&|_, strides| matches!(strides, [0, _, 1]))?;
        // The window slides by one where a tap and a place have the same stride in the image.
        let mut window = || {
            let tap = take(&|size, strides| size == 3 && strides[RESULT] == 0)?;
            let slides = |_, [image, weights, result]: [isize; 3]| {
                image == tap.strides[IMAGE] && weights == 0 && result != 0
            };
            Some((tap, take(&slides)?))
        };
        let [(down, rows), (across, columns)] = [window()?, window()?];
        let examples = take(&|_, [_, weights, result]| weights == 0 && result != 0);
        let places = [examples.unwrap_or(Axis { size: 1, strides: [0; 3] }), rows, columns];
        axes.is_empty().then_some(Self { places, taps: [down, across], channels, features })
    }
}

/// One thread's state.
struct Worker<'a> {
    method: &'a Winograd,
    /// The first element of each. That of the weights is only good if they are not prepacked.
    tensors: [*mut f32; 3],
    /// The transformed filters.
    points: *const f32,
    /// By point, tile and channel.
    patches: *mut f32,
    /// By point, tile, and feature of one panel.
    sums: *mut f32,
    offsets: *const [isize],
    poller: Poller<'a>,
}

/// Where a tile is.
#[derive(Clone, Copy, Default)]
struct Tile {
    /// Of its first element, in the image and in the result.
    offsets: [isize; 2],
    /// Whether it has a second row, and a second column.
    has_second: [bool; 2],
}

impl Worker<'_> {
    /// Computes a block, unless it is told to stop, and says whether it did.
    ///
    /// # Safety
    /// The block is one that `Winograd::block` cuts, and no other thread has it.
    unsafe fn finish(&mut self, tiles: Range<usize>, features: Range<usize>) -> bool {
        let Winograd { places, filters, .. } = self.method;
        let (channels, nr) = (filters.channels.size, filters.panel_width);
        let ([_, down, across], [patch_stride, sum_stride]) =
            (tile_counts(places), self.method.point_strides());
        let mut table = [Tile::default(); MOST_TILES];
        let table = &mut table[..tiles.len()];
        for (slot, index) in tiles.enumerate() {
            let at = [index / across / down, index / across % down * 2, index % across * 2];
            let (tile, mut lines) = (&mut table[slot], [[0; 4]; 2]);
            for (axis, &Axis { size, strides }) in places.iter().enumerate() {
                tile.offsets[0] += at[axis] as isize * strides[IMAGE];
                tile.offsets[1] += at[axis] as isize * strides[RESULT];
                let Some(side) = axis.checked_sub(1) else { continue };
                tile.has_second[side] = at[axis] + 1 < size;
                // Only a second output needs a patch's last line. Without one, any line will do.
                let (step, last) = (strides[IMAGE], 2 + isize::from(tile.has_second[side]));
                lines[side] = [0, step, 2 * step, last * step];
            }
            self.method.transform_patch.run(&Patch {
                from: self.tensors[IMAGE].offset(table[slot].offsets[0]),
                lines,
                to: self.patches.add(slot * channels),
                point_stride: patch_stride,
                channels,
            });
        }

        for feature in features.step_by(nr) {
            for point in 0..POINTS {
                let panel = self.points.add((feature * POINTS + point * nr) * channels);
                self.multiply(
                    self.patches.add(point * patch_stride),
                    panel,
                    self.sums.add(point * sum_stride),
                    table.len(),
                );
            }
            for (slot, tile) in table.iter().enumerate() {
                let first = self.tensors[RESULT].offset(tile.offsets[1]).add(feature);
                let output =
                    |at, exists: bool| exists.then(|| first.offset(self.offset(at, RESULT)));
                let [below, beside] = tile.has_second;
                let to = [
                    Some(first),
                    output([0, 1], beside),
                    output([1, 0], below),
                    output([1, 1], below && beside),
                ];
                let sums = Sums {
                    from: self.sums.add(slot * nr),
                    point_stride: sum_stride,
                    to,
                    features: nr,
                    are_finite: true.into(),
                };
                self.method.transform_sums.run(&sums);
                if !sums.are_finite.get() && !self.mend(tile, feature, to) {
                    return false;
                }
            }
            if self.poller.stops_after(table.len() * nr * channels * POINTS / 8) {
                return false;
            }
        }
        true
    }

    /// From a tile's first element to the one `at` a row and a column.
    fn offset(&self, at: [usize; 2], tensor: usize) -> isize {
        let [_, rows, columns] = &self.method.places;
        at[0] as isize * rows.strides[tensor] + at[1] as isize * columns.strides[tensor]
    }

    /// The product at one point, for one panel.
    ///
    /// # Safety
    /// `patches` and `sums` have a row for each tile.
    #[inline]
    unsafe fn multiply(
        &self,
        patches: *const f32,
        panel: *const f32,
        sums: *mut f32,
        tiles: usize,
    ) {
        let (channels, nr) = (self.offsets.len(), self.method.filters.panel_width);
        // The panels come from memory, one after another, so each call fetches a share of the next.
        let calls = tiles.div_ceil(MR);
        let share = (nr * size_of::<f32>()).div_ceil(calls).min(CACHE_LINE);
        let mut tile = MicroTile {
            left: [patches; MR],
            offsets: self.offsets,
            panel,
            panel_stride: nr as isize,
            result: [sums; MR],
            accumulates: false,
            ahead: (panel.wrapping_add(nr * channels).cast(), share),
        };
        let (mut row, least, longer) = (0, tiles / calls, tiles % calls);
        for call in 0..calls {
            let count = least + usize::from(call < longer);
            for index in 0..count {
                tile.left[index] = patches.add((row + index) * channels);
                tile.result[index] = sums.add((row + index) * nr);
            }
            self.method.micro[count - 1].run(&tile);
            tile.ahead.0 = tile.ahead.0.wrapping_add(share * channels);
            row += count;
        }
    }

    /// Computes by the definition those of a tile's outputs in one panel that are not finite, unless
    /// it is told to stop, and says whether it did.
    ///
    /// # Safety
    /// `outputs` are the tile's, from feature `first` on.
    #[cold]
    unsafe fn mend(&mut self, tile: &Tile, first: usize, outputs: [Option<*mut f32>; 4]) -> bool {
        let filters = &self.method.filters;
        let outputs =
            outputs.into_iter().enumerate().filter_map(|(at, output)| Some((at, output?)));
        for (at, output) in outputs {
            for lane in
                (0..filters.panel_width).filter(|&lane| !output.add(lane).read().is_finite())
            {
                let mut sum = 0.0_f32;
                for term in 0..9 * filters.channels.size {
                    let (channel, tap) = (term / 9, [term % 9 / 3, term % 3]);
                    let place =
                        tile.offsets[0] + self.offset([at / 2 + tap[0], at % 2 + tap[1]], IMAGE);
                    let pixel = self.tensors[IMAGE].offset(place).add(channel).read();
                    let feature = first + lane;
                    // Frozen weights give the same bits whether or not they were packed. An infinity
                    // minds only a weight's sign, but that must be exact: times zero it is NaN.
                    let weight = match (self.method.is_frozen, pixel.is_finite()) {
                        (true, true) => filters.recover(self.points, tap, channel, feature),
                        (true, false) => filters.sign(self.points, tap, channel, feature),
                        (false, _) => {
                            *self.tensors[WEIGHTS].offset(filters.place(tap, channel, feature))
                        }
                    };
                    sum += pixel * weight;
                    if self.poller.stops_after(16) {
                        return false;
                    }
                    if sum.is_nan() {
                        break;
                    }
                }
                output.add(lane).write(sum);
            }
        }
        true
    }
}
