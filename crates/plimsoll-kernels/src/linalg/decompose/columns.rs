//! The working copy of a matrix, and the arithmetic on its columns.
//!
//! It is stored by columns, as LAPACK's are. Each column is padded with zeros to whole *lines* of
//! [`LANES`] numbers, so that a loop down a column is all vectors, with no remainder.

use std::ops::{Index, IndexMut};

use plimsoll_tensor::{Complex64, DType, Result};

use crate::dense::call::{Meter, Scratch};
use crate::isa::{Isa, keep_as_written};
use crate::linalg::field::Field;
use crate::number::Number;

pub(super) const LANES: usize = 8;
pub(super) type Line<T> = [T; LANES];

/// The rows that are transposed at a time, so that those of the other layout stay in cache.
const ROWS_AT_A_TIME: usize = 64;
/// The lines that a dot product sums before it starts afresh, so that its error stays small.
const LINES_IN_A_SUM: usize = 512;

pub(super) struct Columns<'a, T> {
    pub(super) elements: &'a mut [T],
    /// From one column to the next.
    pub(super) pitch: usize,
    pub(super) rows: usize,
    pub(super) count: usize,
}

/// A pitch with a large power of two in it would put a row's elements in few sets of the cache.
fn pitch(rows: usize) -> usize {
    let lines = rows.div_ceil(LANES);
    LANES * if lines.is_multiple_of(16) { lines + 2 } else { lines }
}

/// The scratch that [`Columns::zeros`] takes. A vector is a matrix with one column.
pub(super) fn room(dtype: DType, rows: usize, count: usize) -> usize {
    Scratch::room::<u8>(pitch(rows) * count * dtype.width())
}

impl<'a, T: Field> Columns<'a, T> {
    pub(super) fn zeros(
        [rows, count]: [usize; 2],
        scratch: &mut Scratch<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let elements = scratch.take(pitch(rows) * count);
        meter.fill(bytemuck::cast_slice_mut(elements), &[0])?;
        Ok(Self { elements, pitch: pitch(rows), rows, count })
    }

    /// The first columns of the identity.
    pub(super) fn identity(
        shape: [usize; 2],
        scratch: &mut Scratch<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let mut matrix = Self::zeros(shape, scratch, meter)?;
        (0..shape[0].min(shape[1])).for_each(|k| matrix[(k, k)] = 1.0.to());
        Ok(matrix)
    }

    /// A copy of the row-major matrix `from`, or of its adjoint. `shape` is that of the copy.
    #[inline(never)]
    pub(super) fn load(
        from: &[T],
        shape: [usize; 2],
        is_adjoint: bool,
        scratch: &mut Scratch<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let mut matrix = Self::zeros(shape, scratch, meter)?;
        let [rows, count] = shape;
        let [down, across] = if is_adjoint { [1, rows] } else { [count, 1] };
        for top in (0..rows).step_by(ROWS_AT_A_TIME) {
            for j in 0..count {
                let part = &mut matrix.column_mut(j)[top..rows.min(top + ROWS_AT_A_TIME)];
                for (i, element) in (top..).zip(part) {
                    let found = from[i * down + j * across];
                    *element = if is_adjoint { found.conjugate() } else { found };
                    keep_as_written();
                }
                meter.spend(2 * ROWS_AT_A_TIME.min(rows))?;
            }
        }
        Ok(matrix)
    }

    /// Writes this matrix, or its adjoint, in row-major order.
    #[inline(never)]
    pub(super) fn store(
        &self,
        to: &mut [T],
        is_adjoint: bool,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let [down, across] = if is_adjoint { [1, self.rows] } else { [self.count, 1] };
        for top in (0..self.rows).step_by(ROWS_AT_A_TIME) {
            for j in 0..self.count {
                let part = &self.column(j)[top..self.rows.min(top + ROWS_AT_A_TIME)];
                for (i, &element) in (top..).zip(part) {
                    to[i * down + j * across] =
                        if is_adjoint { element.conjugate() } else { element };
                    keep_as_written();
                }
                meter.spend(2 * part.len())?;
            }
        }
        Ok(())
    }

    pub(super) fn column(&self, j: usize) -> &[T] {
        &self.elements[j * self.pitch..][..self.rows]
    }

    pub(super) fn column_mut(&mut self, j: usize) -> &mut [T] {
        &mut self.elements[j * self.pitch..][..self.rows]
    }

    /// A column with its padding.
    pub(super) fn lines(&self, j: usize) -> &[Line<T>] {
        &self.elements[j * self.pitch..].as_chunks().0[..self.rows.div_ceil(LANES)]
    }

    /// The columns before `j`, and the rest.
    pub(super) fn split(&mut self, j: usize) -> (Columns<'_, T>, Columns<'_, T>) {
        let Self { pitch, rows, count, .. } = *self;
        let (before, after) = self.elements.split_at_mut(j * pitch);
        let part = |elements, count| Columns { elements, pitch, rows, count };
        (part(before, j), part(after, count - j))
    }

    /// The columns from `j` on.
    pub(super) fn from(&mut self, j: usize) -> Columns<'_, T> {
        self.split(j).1
    }

    pub(super) fn swap_columns(&mut self, a: usize, b: usize) {
        (0..self.rows).for_each(|i| self.elements.swap(a * self.pitch + i, b * self.pitch + i));
    }

    /// Sets the vector `sum` to the sum of the first columns, each times its weight. Only the rows
    /// from `top` on are asked for.
    #[inline(never)]
    pub(super) fn combine(
        &self,
        weights: &[T],
        top: usize,
        sum: &mut Columns<'_, T>,
        isa: Isa,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let sum = &mut sum.elements.as_chunks_mut().0[top / LANES..self.rows.div_ceil(LANES)];
        sum.fill([T::default(); LANES]);
        isa.0.vectorize(
            #[inline(always)]
            |has_fma| {
                for (column, &weight) in self.elements.chunks_exact(self.pitch).zip(weights) {
                    add_multiple(sum, weight, &column.as_chunks().0[top / LANES..], has_fma);
                    meter.spend(2 * sum.len())?;
                }
                Ok(())
            },
        )
    }

    /// `self -= x weightsᴴ`, in the rows from `top` on. The others of that line change too.
    #[inline(never)]
    pub(super) fn subtract_outer(
        &mut self,
        x: &Columns<'_, T>,
        weights: &[T],
        top: usize,
        isa: Isa,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let x = &x.lines(0)[top / LANES..];
        isa.0.vectorize(
            #[inline(always)]
            |has_fma| {
                for (column, weight) in self.elements.chunks_exact_mut(self.pitch).zip(weights) {
                    let lines = &mut column.as_chunks_mut().0[top / LANES..];
                    add_multiple(lines, T::default() - weight.conjugate(), x, has_fma);
                    meter.spend(2 * x.len())?;
                }
                Ok(())
            },
        )
    }

    /// Scales the matrix by a power of two, which is exact, so that its largest element is near 1
    /// and no square overflows. Returns the factor, or `None` if an element is not finite.
    pub(super) fn normalise(&mut self, meter: &mut Meter<'_>) -> Result<Option<f64>> {
        let mut largest = 0.0_f64;
        for column in self.elements.chunks_exact(self.pitch) {
            let Some(size) = largest_part(column) else { return Ok(None) };
            largest = largest.max(size);
            meter.spend(column.len())?;
        }
        if (1e-3..1e3).contains(&largest) {
            return Ok(Some(1.0));
        }
        let factor = factor_towards_one(largest);
        for column in self.elements.chunks_exact_mut(self.pitch) {
            scale(column, factor);
            meter.spend(column.len())?;
        }
        Ok(Some(factor))
    }
}

impl<T> Index<(usize, usize)> for Columns<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.elements[column * self.pitch + row]
    }
}

impl<T> IndexMut<(usize, usize)> for Columns<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        &mut self.elements[column * self.pitch + row]
    }
}

/// `y += factor x`, as far as both go.
#[inline(always)]
pub(super) fn add_multiple<T: Field>(y: &mut [Line<T>], factor: T, x: &[Line<T>], has_fma: bool) {
    for (y, &x) in y.iter_mut().zip(x) {
        let mut line = *y;
        for lane in 0..LANES {
            line[lane] = line[lane].plus_product(factor, x[lane], has_fma);
        }
        *y = line;
        keep_as_written();
    }
}

/// `xᴴ y` plus the lanes of `sums`. `y` may be the longer.
#[inline(always)]
pub(super) fn dot<T: Field>(mut sums: Line<T>, x: &[Line<T>], y: &[Line<T>], has_fma: bool) -> T {
    let add = |sums: &mut Line<T>, x: &Line<T>, y: &Line<T>| {
        for lane in 0..LANES {
            sums[lane] = sums[lane].plus_product(x[lane].conjugate(), y[lane], has_fma);
        }
    };
    for (x, y) in x.chunks(LINES_IN_A_SUM).zip(y[..x.len()].chunks(LINES_IN_A_SUM)) {
        // Two sums, since each addition waits for the one before it.
        let (mut even, mut odd) = ([T::default(); LANES], [T::default(); LANES]);
        let ((x_pairs, x_last), (y_pairs, y_last)) = (x.as_chunks::<2>(), y.as_chunks::<2>());
        for (x, y) in x_pairs.iter().zip(y_pairs) {
            add(&mut even, &x[0], &y[0]);
            add(&mut odd, &x[1], &y[1]);
            keep_as_written();
        }
        if let ([x], [y]) = (x_last, y_last) {
            add(&mut even, x, y);
        }
        for lane in 0..LANES {
            sums[lane] = sums[lane] + (even[lane] + odd[lane]);
        }
    }
    // Hidden from the compiler, which would shape the loops above to suit this sum.
    let [a, b, c, d, e, f, g, h] = std::hint::black_box(sums);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// Any element, in the widest type.
#[inline(always)]
pub(super) fn wide<T: Field>(x: T) -> Complex64 {
    x.to()
}

/// `|re| + |im|`, which is within a factor of √2 of the absolute value, and needs no root.
#[inline(always)]
pub(super) fn size<T: Field>(x: T) -> f64 {
    wide(x).l1_norm()
}

/// The sum of the squared absolute values.
#[inline(never)]
pub(super) fn squares<T: Field>(x: &[T]) -> f64 {
    let (fours, rest) = x.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for four in fours {
        (0..4).for_each(|lane| sums[lane] += wide(four[lane]).norm_sqr());
    }
    rest.iter().fold(sums.iter().sum(), |sum, &x| sum + wide(x).norm_sqr())
}

/// The Euclidean length, even where its square is out of range.
pub(super) fn length<T: Field>(x: &[T]) -> f64 {
    match squares(x) {
        sum @ 1e-280..1e280 => sum.sqrt(),
        _ => x.iter().fold(0.0, |length, &x| length.hypot(wide(x).norm())),
    }
}

/// The largest real or imaginary part, or `None` if one is not finite.
#[inline(never)]
pub(super) fn largest_part<T: Field>(x: &[T]) -> Option<f64> {
    // As integers, positive floats keep their order, and NaN is above them all.
    let bits = |x: &T| wide(*x).re.abs().to_bits().max(wide(*x).im.abs().to_bits());
    Some(f64::from_bits(x.iter().map(bits).fold(0, u64::max))).filter(|it| it.is_finite())
}

/// The power of two that takes `size` nearest to 1. Its inverse is a normal number too.
pub(super) fn factor_towards_one(size: f64) -> f64 {
    if size == 0.0 { 1.0 } else { libm::scalbn(1.0, -libm::ilogb(size).clamp(-1000, 1000)) }
}

#[inline(never)]
pub(super) fn scale<T: Field>(x: &mut [T], factor: f64) {
    x.iter_mut().for_each(|x| *x = (wide(*x) * factor).to());
}

#[inline(never)]
pub(super) fn multiply<T: Field>(x: &mut [T], factor: T) {
    x.iter_mut().for_each(|x| *x = *x * factor);
}
