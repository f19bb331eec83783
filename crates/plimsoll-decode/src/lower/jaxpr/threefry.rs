//! Threefry-2×32 (Salmon et al., 2011), and the two ways in which JAX has laid out its counters.

use plimsoll_ir::op::SliceAxis;
use plimsoll_tensor::{DType, Error};

use crate::lower::formula::Term;

/// The paper's rotation amounts, and the constant of its key schedule.
const ROTATIONS: [[i32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
const PARITY: i32 = 0x1BD1_1BDA;

/// The two words of each of any number of keys, counters or outputs.
pub(super) type Words<'f> = [Term<'f>; 2];

/// Twenty rounds, with the key added in after every four.
#[inline(never)]
pub(super) fn hash<'f>([k0, k1]: Words<'f>, counter: Words<'f>) -> Words<'f> {
    let schedule = [k0, k1, k0 ^ k1 ^ PARITY];
    let [mut a, mut b] = [counter[0] + k0, counter[1] + k1];
    for group in 1..=5 {
        for rotation in ROTATIONS[(group - 1) % 2] {
            a = a + b;
            b = a ^ ((b << rotation) | (b >> (32 - rotation)));
        }
        a = a + schedule[group % 3];
        b = b + (schedule[(group + 1) % 3] + group);
    }
    [a, b]
}

/// One key or a column of them. What a key yields lies along its row.
#[derive(Clone, Copy)]
pub(super) struct Keys<'f> {
    pub(super) words: Words<'f>,
    /// Whether each output has a counter of its own, as it has since JAX 0.5.0.
    pub(super) is_partitionable: bool,
}

impl<'f> Keys<'f> {
    /// The keys whose words are along the last axis of `data`.
    pub(super) fn new(data: Term<'f>, is_partitionable: bool) -> Self {
        let column = [data.shape().iter().product::<usize>() / 2, 1];
        let shape: &[usize] = if column[0] == 1 { &[] } else { &column };
        Self { words: unpack(data).map(|word| word.reshape(shape)), is_partitionable }
    }

    pub(super) fn with(self, words: Words<'f>) -> Self {
        Self { words, ..self }
    }

    /// Both words of the hash of each number below `count`.
    pub(super) fn hashes(self, count: usize) -> Words<'f> {
        let low = self.counters(count);
        hash(self.words, [low.filled(0), low])
    }

    /// The words of `count` new keys.
    pub(super) fn split(self, count: usize) -> Words<'f> {
        if self.is_partitionable {
            return self.hashes(count);
        }
        let (limit, stream) = (2 * count, self.stream(2 * count));
        [0, 1].map(|start| columns(stream, SliceAxis { start: start.min(limit), limit, stride: 2 }))
    }

    /// `N` new keys in place of each of these.
    pub(super) fn fork<const N: usize>(self) -> [Self; N] {
        let words = self.split(N);
        std::array::from_fn(|index| self.nth(words, index))
    }

    /// One of the keys that [`split`](Self::split) made.
    pub(super) fn nth(self, words: Words<'f>, index: usize) -> Self {
        let shape = self.words[0].shape();
        self.with(words.map(|word| range(word, index, index + 1).reshape(&shape)))
    }

    /// `count` random unsigned integers.
    pub(super) fn bits(self, dtype: DType, count: usize) -> Term<'f> {
        let width = dtype.width();
        if self.is_partitionable {
            let [high, low] = self.hashes(count);
            return if width == 8 { join([high, low]) } else { (high ^ low).convert(dtype) };
        }
        let words = (count * width).div_ceil(4);
        let stream = self.stream(words);
        match width {
            8 => join([range(stream, 0, count), range(stream, count, words)]),
            4 => stream,
            _ => {
                let mut shape = stream.shape();
                shape.last_mut().into_iter().for_each(|size| *size *= 4 / width);
                range(stream.bitcast(dtype).reshape(&shape), 0, count)
            }
        }
    }

    /// The old layout: the first half of the counters is hashed with the second.
    fn stream(self, count: usize) -> Term<'f> {
        let first = self.counters(count.div_ceil(2));
        let second = first + count.div_ceil(2);
        let [a, b] = hash(self.words, [first, second.ge(count).select(0, second)]);
        let both = a.then(|this, a| this.concatenate(&[a, b.value()], this.rank(a) - 1));
        range(both, 0, count)
    }

    fn counters(self, count: usize) -> Term<'f> {
        self.words[0].then(|this, _| match i32::try_from(count) {
            Ok(_) => this.iota(DType::U32, &[count], 0),
            Err(_) => Err(Error::unsupported("2³¹ or more numbers from one key are not supported")),
        })
    }
}

/// The 64-bit integers with these upper and lower words.
pub(super) fn join([high, low]: Words<'_>) -> Term<'_> {
    (high.convert(DType::U64) << 32) | low.convert(DType::U64)
}

/// The two words along the last axis, which is dropped.
pub(super) fn unpack(data: Term<'_>) -> Words<'_> {
    let mut shape = data.shape();
    shape.pop();
    [0, 1].map(|word| range(data, word, word + 1).reshape(&shape))
}

/// Two words along a new last axis.
pub(super) fn pack([first, second]: Words<'_>) -> Term<'_> {
    first.then(|this, first| this.stack(&[first, second.value()], this.rank(first)))
}

/// `x[..., start:limit]`.
fn range(x: Term<'_>, start: usize, limit: usize) -> Term<'_> {
    columns(x, SliceAxis { start, limit, stride: 1 })
}

fn columns(x: Term<'_>, range: SliceAxis) -> Term<'_> {
    x.then(|this, x| this.slice_axis(x, this.rank(x).saturating_sub(1), range))
}
