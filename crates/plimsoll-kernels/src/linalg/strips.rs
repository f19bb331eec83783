//! Matrices cut into strips, and the arithmetic on them.
//!
//! A *line* is the `W` numbers of a row that fill a cache line, a *strip* has one line for each row,
//! and a *tile* is up to `W` lines of a strip. A strip is read from top to bottom in memory order,
//! whatever strides the matrix had, so transposed and reversed problems need no code of their own.

use std::ops::Range;

use plimsoll_tensor::Result;

use super::field::Field;
use crate::bytes::view_mut;
use crate::dense::call::{Meter, Scratch};
use crate::dense::share::{Part, Split};
use crate::isa::{Isa, keep_as_written, vectorized};

/// The lines of a tile whose sums stay in registers. Their 8 vectors keep two FMA units busy.
const ROWS_IN_REGISTERS: usize = 4;
/// The lines of each factor that are multiplied at a time. Both fit half of the first cache, where
/// the rest of the tile finds them.
const DEPTH: usize = 128;

/// A matrix of which the rows or the columns are contiguous, forwards or backwards.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a, T> {
    elements: &'a [T],
    first: usize,
    /// To the next row, and to the next column.
    steps: [isize; 2],
}

impl<'a, T: Field> Matrix<'a, T> {
    pub(super) fn row_major(elements: &'a [T], columns: usize) -> Self {
        Self { elements, first: 0, steps: [columns.cast_signed(), 1] }
    }

    pub(super) fn transposed_if(self, condition: bool) -> Self {
        if condition { Self { steps: [self.steps[1], self.steps[0]], ..self } } else { self }
    }

    /// With its `len` rows, or columns if `axis` is 1, in reverse.
    pub(super) fn reversed_if(mut self, condition: bool, axis: usize, len: usize) -> Self {
        if condition {
            self.first = self.first.wrapping_add_signed(self.steps[axis] * (len - 1) as isize);
            self.steps[axis] *= -1;
        }
        self
    }

    #[inline(always)]
    pub(super) fn offset(self, row: usize, column: usize) -> usize {
        let [down, across] = self.steps;
        self.first.wrapping_add_signed(row as isize * down + column as isize * across)
    }

    /// Copies at most `W` columns of the first rows into a strip. Its spare lanes become zero.
    #[inline(never)]
    pub(super) fn pack<const W: usize>(
        self,
        columns: Range<usize>,
        strip: &mut [[T; W]],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        for (top, lines) in (0..).step_by(DEPTH).zip(strip.chunks_mut(DEPTH)) {
            meter.spend(2 * W * lines.len())?;
            if self.steps[1] == 1 && columns.len() == W {
                for (row, line) in (top..).zip(lines) {
                    line.copy_from_slice(&self.elements[self.offset(row, columns.start)..][..W]);
                }
                continue;
            }
            if columns.len() < W {
                lines.fill([T::default(); W]);
            }
            for (lane, column) in (0..W).zip(columns.clone()) {
                let start = self.offset(top, column);
                if self.steps[0] == 1 {
                    let pairs = lines.iter_mut().zip(&self.elements[start..]);
                    pairs.for_each(|(line, &element)| line[lane] = element);
                    continue;
                }
                for (row, line) in lines.iter_mut().enumerate() {
                    line[lane] =
                        self.elements[start.wrapping_add_signed(row as isize * self.steps[0])];
                    keep_as_written();
                }
            }
        }
        Ok(())
    }
}

/// The columns of strip `strip`, in a matrix that has `columns`.
pub(super) fn columns_of<const W: usize>(strip: usize, columns: usize) -> Range<usize> {
    strip * W..columns.min((strip + 1) * W)
}

/// Copies the first lanes of `line` to `row`, which has at most `W` elements.
#[inline(always)]
pub(super) fn unpack_line<T: Copy, const W: usize>(line: &[T; W], row: &mut [T]) {
    match row.first_chunk_mut() {
        Some(whole) => *whole = *line,
        None => row.copy_from_slice(&line[..row.len()]),
    }
}

/// Copies the columns of a strip to the starts of `rows`, which are at most `W` of `len` elements.
#[inline(never)]
pub(super) fn unpack_transposed<T: Copy, const W: usize>(
    strip: &[[T; W]],
    rows: &mut [T],
    len: usize,
    meter: &mut Meter<'_>,
) -> Result<()> {
    for (top, lines) in (0..).step_by(DEPTH).zip(strip.chunks(DEPTH)) {
        for (lane, row) in (0..W).zip(rows.chunks_mut(len)) {
            for (element, line) in row[top..].iter_mut().zip(lines) {
                *element = line[lane];
            }
        }
        meter.spend(2 * W * lines.len())?;
    }
    Ok(())
}

/// `tile -= aᴴ b`, for strips of one height. Nearly all the work on a large matrix is here.
#[inline(never)]
pub(super) fn subtract_product<T: Field, const W: usize>(
    tile: &mut [[T; W]],
    [a, b]: [&[[T; W]]; 2],
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    for (a, b) in a.chunks(DEPTH).zip(b.chunks(DEPTH)) {
        isa.0.vectorize(
            #[inline(always)]
            |has_fma| {
                let groups = tile.chunks_mut(ROWS_IN_REGISTERS);
                for (group, lines) in (0..W / ROWS_IN_REGISTERS).zip(groups) {
                    let mut sums = [[T::default(); W]; ROWS_IN_REGISTERS];
                    for (a, b) in a.iter().zip(b) {
                        for row in 0..ROWS_IN_REGISTERS {
                            let factor = a[group * ROWS_IN_REGISTERS + row].conjugate();
                            for lane in 0..W {
                                sums[row][lane] =
                                    sums[row][lane].plus_product(factor, b[lane], has_fma);
                            }
                        }
                    }
                    for (line, sums) in lines.iter_mut().zip(sums) {
                        *line = lanewise(*line, sums, |x, sum| x - sum);
                        keep_as_written();
                    }
                }
            },
        );
        meter.spend(tile.len() * a.len() * W / 8)?;
    }
    Ok(())
}

/// Solves `aᴴ x = tile` in place, where `a` is the upper triangle of another tile.
#[inline(never)]
pub(super) fn substitute<T: Field, const W: usize>(
    tile: &mut [[T; W]],
    a: &[[T; W]],
    has_unit_diagonal: bool,
    isa: Isa,
) {
    vectorized!(isa, {
        for k in 0..tile.len().min(W) {
            let (factors, mut solved) = (&a[k], tile[k]);
            if !has_unit_diagonal {
                solved = lanewise(solved, [factors[k].conjugate(); W], T::over);
                tile[k] = solved;
            }
            eliminate(&mut tile[k + 1..], &factors[k + 1..], solved);
        }
    });
}

/// Takes `solved`, times the conjugate of a factor each, from `lines`.
#[inline(always)]
pub(super) fn eliminate<T: Field, const W: usize>(
    lines: &mut [[T; W]],
    factors: &[T],
    solved: [T; W],
) {
    for (line, factor) in lines.iter_mut().zip(factors) {
        *line = lanewise(*line, solved, |x, solved| x - factor.conjugate() * solved);
        keep_as_written();
    }
}

#[inline(always)]
pub(super) fn lanewise<T: Copy, const W: usize>(
    mut a: [T; W],
    b: [T; W],
    op: impl Fn(T, T) -> T,
) -> [T; W] {
    for lane in 0..W {
        a[lane] = op(a[lane], b[lane]);
    }
    a
}

/// Work on one of several pieces of a matrix, which is told the piece's number.
type Numbered<'a, T> = dyn Fn(usize, &mut [T], &mut Meter<'_>) -> Result<()> + Sync + 'a;

/// Calls `work` on the number and the lines of each of `strips`, which are `height` lines high and
/// take `cycles` each, on any thread.
pub(super) fn for_each_strip<T: Field, const W: usize>(
    strips: &mut [[T; W]],
    height: usize,
    cycles: usize,
    meter: &mut Meter<'_>,
    work: &Numbered<'_, [T; W]>,
) -> Result<()> {
    if strips.len() <= height {
        return if strips.is_empty() { Ok(()) } else { work(0, strips, meter) };
    }
    let split = Split::stretches(strips.len() / height, cycles, 0);
    let outputs = &mut [bytemuck::cast_slice_mut(strips)];
    split.run(outputs, Scratch(&mut []), meter, &|Part { mut outputs, .. }, meter| {
        let (numbers, [strips]) = (outputs.columns(), outputs.stretches());
        let mut strips = numbers.zip(view_mut(strips).chunks_exact_mut(height));
        strips.try_for_each(|(number, strip)| work(number, strip, meter))
    })
}

/// Calls `work` on the number and the elements of each `W` rows of `matrix`, on any thread.
pub(super) fn for_each_band<T: Field, const W: usize>(
    matrix: &mut [T],
    columns: usize,
    meter: &mut Meter<'_>,
    work: &Numbered<'_, T>,
) -> Result<()> {
    if matrix.len() <= W * columns {
        return work(0, matrix, meter);
    }
    let split = Split { granule: W, ..Split::stretches(matrix.len() / columns, columns, 0) };
    let outputs = &mut [bytemuck::cast_slice_mut(matrix)];
    split.run(outputs, Scratch(&mut []), meter, &|Part { mut outputs, .. }, meter| {
        let (first, [rows]) = (outputs.columns().start / W, outputs.stretches());
        let mut bands = (first..).zip(view_mut(rows).chunks_mut(W * columns));
        bands.try_for_each(|(number, rows)| work(number, rows, meter))
    })
}

/// Copies the rows from `top` on of a matrix in strips to `rows`, which have `columns` each.
pub(super) fn unpack_rows<T: Field, const W: usize>(
    strips: &[[T; W]],
    top: usize,
    (rows, columns): (&mut [T], usize),
    skipped_strips: usize,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let height = strips.len() / columns.div_ceil(W);
    for (number, strip) in strips.chunks_exact(height).enumerate().skip(skipped_strips) {
        for (row, line) in rows.chunks_mut(columns).zip(&strip[top..]) {
            unpack_line(line, &mut row[columns_of::<W>(number, columns)]);
        }
        meter.spend(W * W)?;
    }
    Ok(())
}
