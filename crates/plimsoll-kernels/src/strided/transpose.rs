//! Transposes a block with AVX, a few rows and columns at a time, by interleaving its columns.

use std::arch::x86_64::*;

/// Copies a block whose columns are contiguous to one whose rows are, and says whether it did. It
/// does not if the block is too small, or its elements are too wide.
///
/// # Safety
/// The CPU has AVX, and the elements of the block are readable and writable.
#[inline(always)]
pub(super) unsafe fn transpose<T>(
    from: *const T,
    from_column: isize,
    to: *mut T,
    to_row: isize,
    [rows, columns]: [usize; 2],
) -> bool {
    let [height, width] = match size_of::<T>() {
        1 | 2 => [8, 8],
        4 => [4, 8],
        8 => [2, 4],
        _ => return false,
    };
    if rows < height || columns < width {
        return false;
    }
    // The last piece each way overlaps the one before it.
    for column in (0..columns.div_ceil(width)).map(|at| (at * width).min(columns - width) as isize)
    {
        for row in (0..rows.div_ceil(height)).map(|at| (at * height).min(rows - height) as isize) {
            let from = from.offset(column * from_column + row);
            let to = to.offset(row * to_row + column);
            match size_of::<T>() {
                4 => singles(from.cast(), from_column, to.cast(), to_row),
                8 => doubles(from.cast(), from_column, to.cast(), to_row),
                _ => narrow(from, from_column, to, to_row),
            }
        }
    }
    true
}

/// Four rows of eight. Each half of a register holds a 4×4 block.
///
/// # Safety
/// As for [`transpose`].
#[inline(always)]
unsafe fn singles(from: *const f32, column: isize, to: *mut f32, row: isize) {
    macro_rules! pair {
        ($first:literal) => {
            _mm256_loadu2_m128(from.offset(($first + 4) * column), from.offset($first * column))
        };
    }
    let (a, b, c, d) = (pair!(0), pair!(1), pair!(2), pair!(3));
    let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
    let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
    _mm256_storeu_ps(to, _mm256_shuffle_ps::<0x44>(ab_low, cd_low));
    _mm256_storeu_ps(to.offset(row), _mm256_shuffle_ps::<0xEE>(ab_low, cd_low));
    _mm256_storeu_ps(to.offset(2 * row), _mm256_shuffle_ps::<0x44>(ab_high, cd_high));
    _mm256_storeu_ps(to.offset(3 * row), _mm256_shuffle_ps::<0xEE>(ab_high, cd_high));
}

/// Two rows of four. Each half of a register holds a 2×2 block.
///
/// # Safety
/// As for [`transpose`].
#[inline(always)]
unsafe fn doubles(from: *const f64, column: isize, to: *mut f64, row: isize) {
    let a = _mm256_loadu2_m128d(from.offset(2 * column), from);
    let b = _mm256_loadu2_m128d(from.offset(3 * column), from.offset(column));
    _mm256_storeu_pd(to, _mm256_unpacklo_pd(a, b));
    _mm256_storeu_pd(to.offset(row), _mm256_unpackhi_pd(a, b));
}

/// Eight rows of eight, in 16-bit lanes, to which bytes are widened. Interleaving each register
/// with the fourth after it turns an element's 6-bit index by one place, and three turns exchange
/// its row and its column.
///
/// # Safety
/// As for [`transpose`].
#[inline(always)]
unsafe fn narrow<T>(from: *const T, column: isize, to: *mut T, row: isize) {
    let mut lines = [_mm_setzero_si128(); 8];
    for (at, line) in lines.iter_mut().enumerate() {
        let from = from.offset(at as isize * column).cast();
        *line = match size_of::<T>() {
            1 => _mm_cvtepu8_epi16(_mm_loadl_epi64(from)),
            _ => _mm_loadu_si128(from),
        };
    }
    for _ in 0..3 {
        let before = lines;
        for at in 0..4 {
            lines[2 * at] = _mm_unpacklo_epi16(before[at], before[at + 4]);
            lines[2 * at + 1] = _mm_unpackhi_epi16(before[at], before[at + 4]);
        }
    }
    for (at, &line) in lines.iter().enumerate() {
        let to = to.offset(at as isize * row).cast();
        match size_of::<T>() {
            1 => _mm_storel_epi64(to, _mm_packus_epi16(line, line)),
            _ => _mm_storeu_si128(to, line),
        }
    }
}
