//! The three transforms of F(2, 3). Each is applied down the columns and then along the rows:
//!
//! ```text
//! patch  d ─▶ d0 - d2,  d1 + d2,  d2 - d1,  d1 - d3
//! filter g ─▶ g0,  (g0 + g2 + g1) / 2,  (g0 + g2 - g1) / 2,  g2
//! sums   m ─▶ m0 + m1 + m2,  m1 - m2 - m3
//! ```
#![allow(clippy::needless_range_loop, reason = "these loops are unrolled into registers")]

use std::array::from_fn;
use std::cell::Cell;
use std::ops::{Add, Range, Sub};

use get_size2::GetSize;

use super::WEIGHTS;
use crate::isa::{Compiled, Isa, SimdFunction, Target, keep_as_written};
use crate::product::Axis;
use crate::strided::threads::Poller;

pub(super) const POINTS: usize = 16;
/// The channels, or the features, that are transformed side by side.
pub(super) const LANES: usize = 8;

/// One register of AVX2.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Lanes([f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn zip(mut self, other: Self, op: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = op(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn halved(self) -> Self {
        self.zip(self, |x, _| 0.5 * x)
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
}

/// One patch, of all the channels.
#[derive(Debug)]
pub(super) struct Patch {
    pub(super) from: *const f32,
    /// The offsets of its rows, and of its columns.
    pub(super) lines: [[isize; 4]; 2],
    pub(super) to: *mut f32,
    pub(super) point_stride: usize,
    pub(super) channels: usize,
}

pub(super) struct TransformPatch;

impl SimdFunction for TransformPatch {
    type Input = Patch;

    #[inline(always)]
    unsafe fn run<S: Target>(patch: &Patch) {
        #[inline(always)]
        fn line([d0, d1, d2, d3]: [Lanes; 4]) -> [Lanes; 4] {
            [d0 - d2, d1 + d2, d2 - d1, d1 - d3]
        }
        let Patch { from, lines: [rows, columns], to, point_stride, channels } = *patch;
        for channel in (0..channels).step_by(LANES) {
            keep_as_written();
            let mut half = [[Lanes([0.0; LANES]); 4]; 4];
            for column in 0..4 {
                let at = |row: usize| {
                    from.offset(rows[row] + columns[column]).add(channel).cast::<Lanes>().read()
                };
                half[column] = line([at(0), at(1), at(2), at(3)]);
            }
            for row in 0..4 {
                let points = line([half[0][row], half[1][row], half[2][row], half[3][row]]);
                for column in 0..4 {
                    to.add((4 * row + column) * point_stride + channel)
                        .cast::<Lanes>()
                        .write(points[column]);
                }
            }
        }
    }
}

/// One tile's sums, for the features of one panel.
#[derive(Debug)]
pub(super) struct Sums {
    pub(super) from: *const f32,
    pub(super) point_stride: usize,
    /// Those of its four outputs that exist, row by row.
    pub(super) to: [Option<*mut f32>; 4],
    pub(super) features: usize,
    /// Set to whether the outputs are.
    pub(super) are_finite: Cell<bool>,
}

pub(super) struct TransformSums;

impl SimdFunction for TransformSums {
    type Input = Sums;

    #[inline(always)]
    unsafe fn run<S: Target>(sums: &Sums) {
        #[inline(always)]
        fn line([m0, m1, m2, m3]: [Lanes; 4]) -> [Lanes; 2] {
            [m0 + (m1 + m2), (m1 - m2) - m3]
        }
        let Sums { from, point_stride, to, features, .. } = *sums;
        // `x - x` is 0 for a finite `x` and NaN for any other.
        let mut zeros = Lanes([0.0; LANES]);
        for feature in (0..features).step_by(LANES) {
            keep_as_written();
            let mut half = [[zeros; 2]; 4];
            for column in 0..4 {
                let at = |row: usize| {
                    from.add((4 * row + column) * point_stride + feature).cast::<Lanes>().read()
                };
                half[column] = line([at(0), at(1), at(2), at(3)]);
            }
            for row in 0..2 {
                let outputs = line([half[0][row], half[1][row], half[2][row], half[3][row]]);
                for column in 0..2 {
                    if let Some(to) = to[2 * row + column] {
                        to.add(feature).cast::<Lanes>().write(outputs[column]);
                    }
                }
                let both = outputs[0] + outputs[1];
                zeros = zeros + both.zip(both, |a, b| a - b);
            }
        }
        sums.are_finite.set(zeros.0.iter().fold(0, |bits, zero| bits | zero.to_bits()) == 0);
    }
}

/// A convolution's weights. Transformed, they are stored by panel, point, channel, and feature of
/// the panel, which is the order in which they are read. If they keep their signs, a word for each
/// filter follows, in which each tap has a bit for positive and one for negative.
#[derive(Clone, Debug, GetSize)]
pub(in crate::product) struct Filters {
    offset: usize,
    taps: [Axis; 2],
    pub(super) channels: Axis,
    pub(super) features: Axis,
    /// It divides the features.
    pub(super) panel_width: usize,
    keeps_signs: bool,
    isa: Isa,
}

impl Filters {
    pub(super) fn new(
        offset: usize,
        taps: [Axis; 2],
        [channels, features]: [Axis; 2],
        panel_width: usize,
        keeps_signs: bool,
        isa: Isa,
    ) -> Self {
        Self { offset, taps, channels, features, panel_width, keeps_signs, isa }
    }

    /// Once transformed.
    pub(in crate::product) fn bytes(&self) -> usize {
        (POINTS + usize::from(self.keeps_signs)) * self.count() * size_of::<f32>()
    }

    fn count(&self) -> usize {
        self.channels.size * self.features.size
    }

    /// All that decides the transformed bytes, given the weights' buffer.
    pub(in crate::product) fn key(&self) -> impl Iterator<Item = usize> {
        let axes = [self.taps[0], self.taps[1], self.channels, self.features];
        let axes = axes.into_iter().flat_map(|axis| [axis.size, axis.strides[WEIGHTS] as usize]);
        [self.panel_width, self.offset].into_iter().chain(axes)
    }

    pub(in crate::product) fn panels(&self) -> usize {
        self.features.size / self.panel_width
    }

    /// Of one weight, from the first.
    pub(super) fn place(&self, tap: [usize; 2], channel: usize, feature: usize) -> isize {
        let steps = [
            (self.taps[0], tap[0]),
            (self.taps[1], tap[1]),
            (self.channels, channel),
            (self.features, feature),
        ];
        steps.iter().map(|(axis, steps)| *steps as isize * axis.strides[WEIGHTS]).sum()
    }

    /// Transforms some panels, unless it is told to stop, and says whether it did.
    ///
    /// # Safety
    /// `buffer` is the start of the weights' buffer, and `to` has [`bytes`](Self::bytes), of which no
    /// other thread has these panels.
    pub(in crate::product) unsafe fn transform(
        &self,
        buffer: *const f32,
        to: *mut f32,
        panels: Range<usize>,
        poller: &mut Poller<'_>,
    ) -> bool {
        let function: Compiled<Panel> = self.isa.compile_256::<TransformFilters>();
        let (channels, width) = (self.channels.size, self.panel_width);
        for first in panels.map(|panel| panel * width) {
            function.run(&Panel {
                from: buffer.add(self.offset).offset(self.place([0; 2], 0, first)),
                taps: from_fn(|row| from_fn(|column| self.place([row, column], 0, 0))),
                strides: [self.channels, self.features].map(|axis| axis.strides[WEIGHTS]),
                shape: [channels, width],
                to: to.add(first * POINTS * channels),
                signs: self
                    .keeps_signs
                    .then(|| to.add(POINTS * self.count() + first * channels).cast()),
            });
            if poller.stops_after(32 * channels * width) {
                return false;
            }
        }
        true
    }

    /// -1, 0 or 1, as one weight is.
    ///
    /// # Safety
    /// The filters keep their signs, and [`transform`](Self::transform) has filled `points`.
    pub(super) unsafe fn sign(
        &self,
        points: *const f32,
        tap: [usize; 2],
        channel: usize,
        feature: usize,
    ) -> f32 {
        let width = self.panel_width;
        let filter = (feature / width * self.channels.size + channel) * width + feature % width;
        let word = points.add(POINTS * self.count() + filter).cast::<u32>().read();
        let bits = word >> (2 * (3 * tap[0] + tap[1]));
        (bits & 1) as f32 - (bits >> 1 & 1) as f32
    }

    /// One weight, to within rounding, from the transformed `points`.
    ///
    /// # Safety
    /// [`transform`](Self::transform) has filled them.
    pub(super) unsafe fn recover(
        &self,
        points: *const f32,
        tap: [usize; 2],
        channel: usize,
        feature: usize,
    ) -> f32 {
        let (channels, width) = (self.channels.size, self.panel_width);
        let first =
            points.add((feature / width * POINTS * channels + channel) * width + feature % width);
        let undo = |tap: usize, point: &dyn Fn(usize) -> f32| match tap {
            0 => point(0),
            1 => point(1) - point(2),
            _ => point(3),
        };
        undo(tap[0], &|row| {
            undo(tap[1], &|column| first.add((4 * row + column) * channels * width).read())
        })
    }
}

/// The filters of one panel.
#[derive(Debug)]
struct Panel {
    from: *const f32,
    taps: [[isize; 3]; 3],
    /// Of the channels and the features.
    strides: [isize; 2],
    shape: [usize; 2],
    to: *mut f32,
    signs: Option<*mut [u32; LANES]>,
}

struct TransformFilters;

impl SimdFunction for TransformFilters {
    type Input = Panel;

    #[inline(always)]
    unsafe fn run<S: Target>(panel: &Panel) {
        #[inline(always)]
        fn line([g0, g1, g2]: [Lanes; 3]) -> [Lanes; 4] {
            [g0, ((g0 + g2) + g1).halved(), ((g0 + g2) - g1).halved(), g2]
        }
        let Panel { from, taps, strides, shape: [channels, width], to, signs } = *panel;
        // A point's lines are far apart, and would evict each other if each were written in pieces.
        const BURST: usize = 8;
        let mut burst = [[Lanes([0.0; LANES]); BURST]; POINTS];
        let per_channel = width / LANES;
        for start in (0..channels * per_channel).step_by(BURST) {
            for slot in 0..BURST {
                keep_as_written();
                let (channel, vector) =
                    ((start + slot) / per_channel, (start + slot) % per_channel);
                let from = from
                    .offset(channel as isize * strides[0] + (vector * LANES) as isize * strides[1]);
                let mut filter = [[Lanes([0.0; LANES]); 3]; 3];
                for (weights, &tap) in filter.as_flattened_mut().iter_mut().zip(taps.as_flattened())
                {
                    *weights = match strides[1] {
                        1 => from.offset(tap).cast::<Lanes>().read(),
                        stride => {
                            Lanes(from_fn(|lane| from.offset(tap + lane as isize * stride).read()))
                        }
                    };
                }
                if let Some(signs) = signs {
                    let mut words = [0; LANES];
                    for Lanes(weights) in filter.as_flattened().iter().rev() {
                        for lane in 0..LANES {
                            let (above, below) = (weights[lane] > 0.0, weights[lane] < 0.0);
                            words[lane] =
                                words[lane] << 2 | u32::from(below) << 1 | u32::from(above);
                        }
                    }
                    signs.add(start + slot).write(words);
                }
                let half = [line(filter[0]), line(filter[1]), line(filter[2])];
                for column in 0..4 {
                    let points = line([half[0][column], half[1][column], half[2][column]]);
                    for row in 0..4 {
                        burst[4 * row + column][slot] = points[row];
                    }
                }
            }
            for point in 0..POINTS {
                to.add(point * channels * width + start * LANES)
                    .cast::<[Lanes; BURST]>()
                    .write(burst[point]);
            }
        }
    }
}
