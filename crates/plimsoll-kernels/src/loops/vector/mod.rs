//! The vector instructions of fused loops.
//!
//! Each reads a whole chunk of lanes before it writes one, so its result may replace an operand. An
//! op that is not here is run by a general kernel instead, with the same result if the op is exact.
//!
//! A *partial* instruction may decline a lane whose operands are rare and hard, by giving it a
//! [`Declinable`] type's marker. The interpreter then has the general kernel compute that lane.

use std::cell::Cell;

use plimsoll_ir::op::{Elementwise, UnaryOp};
use plimsoll_tensor::{DType, Kind};

use super::LANES;
use crate::isa::{Compiled, Isa};

/// Where a value's tile is, as rows of chunks: in a register, or in a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TileView {
    /// The entry of the interpreter's table of addresses that it is counted from.
    pub(super) base: u16,
    /// The bytes from one chunk to the next, or 0 if a row repeats one chunk.
    pub(super) step: u16,
    /// The bytes from the base to the first element.
    pub(super) offset: u32,
    /// The bytes from one row to the next.
    pub(super) row: i32,
}

impl TileView {
    /// # Safety
    /// `bases` has this view's entry.
    #[inline(always)]
    pub(super) unsafe fn start(&self, bases: *const *mut u8) -> *mut u8 {
        bases.add(self.base.into()).read().wrapping_add(self.offset as usize)
    }
}

/// What one instruction reads and writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Views {
    /// One that has fewer than four repeats its last.
    pub(super) inputs: [TileView; 4],
    pub(super) output: TileView,
}

/// One instruction's work on one tile.
#[derive(Debug)]
pub(super) struct VectorArgs {
    pub(super) bases: *const *mut u8,
    pub(super) views: *const Views,
    /// Neither is zero.
    pub(super) rows: usize,
    pub(super) chunks: usize,
    /// Set by a partial instruction, if it declines a lane.
    pub(super) has_declined: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct VectorOp {
    pub(super) function: unsafe fn(&VectorArgs),
    /// About how many it takes for a chunk.
    pub(super) cycles: u16,
    pub(super) is_partial: bool,
}

impl VectorOp {
    pub(super) fn compiled(self) -> Compiled<VectorArgs> {
        Compiled(self.function)
    }
}

/// A result with a value that stands for "declined". It may be the right answer too.
trait Declinable: Copy {
    fn is_declined(self) -> bool;
}

macro_rules! markers {
    ($($ty:ty: |$x:ident| $test:expr;)*) => {$(
        impl Declinable for $ty {
            #[inline(always)]
            fn is_declined(self) -> bool {
                let $x = self;
                $test
            }
        }
    )*};
}

markers! {
    f32: |x| x.is_nan();
    f64: |x| x.is_nan();
    [f64; 2]: |z| z[0].is_nan() | z[1].is_nan();
    i64: |x| x == i64::MIN;
}

/// Whether the `element` that a partial instruction gave, of type `dtype`, is a marker.
pub(super) fn is_declined(dtype: DType, element: &[u8]) -> bool {
    use bytemuck::pod_read_unaligned as read;
    match dtype {
        DType::F32 => read::<f32>(element).is_declined(),
        DType::F64 => read::<f64>(element).is_declined(),
        DType::C128 => read::<[f64; 2]>(element).is_declined(),
        _ => read::<i64>(element).is_declined(),
    }
}

/// A chunk at any address.
#[repr(C, packed)]
struct Unaligned<T>([T; LANES]);

/// An instruction from a function of chunks, if `$isa` has a copy of it.
///
/// `$compile` is the method of [`plimsoll_sync::simd`] that says which instruction sets do. AVX-512
/// has its own for the types that networks compute in. The portable set has only the commonest
/// functions, since for arithmetic the loops of the general kernels are as good. A `let` is run
/// once a tile, and may read the instruction's `$args`.
macro_rules! chunkwise {
    (
        $isa:ident.$compile:ident, $cycles:expr, $S:ident $(, $args:ident => let $name:ident = $value:expr)?;
        |$($x:ident: $ty:ty),*| $body:expr
    ) => {{
        use $crate::isa::{SimdFunction, Target, keep_as_written};
        use $crate::loops::vector::{Unaligned, VectorArgs, VectorOp, Views};
        struct Instruction;
        impl SimdFunction for Instruction {
            type Input = VectorArgs;

            #[inline(always)]
            unsafe fn run<$S: Target>(args: &VectorArgs) {
                let VectorArgs { bases, views, mut rows, chunks, .. } = *args;
                let Views { inputs: [$($x,)* ..], output } = &*views;
                $(let mut $x = ($x.start(bases), usize::from($x.step), $x);)*
                $(let $args = args; let $name = $value;)?
                let mut to = output.start(bases);
                loop {
                    let mut chunk = 0;
                    loop {
                        $(let $x = (*$x.0.add(chunk * $x.1).cast::<Unaligned<$ty>>()).0;)*
                        *to.cast::<Unaligned<_>>().add(chunk) = Unaligned($body);
                        chunk += 1;
                        keep_as_written();
                        if chunk == chunks {
                            break;
                        }
                    }
                    rows -= 1;
                    if rows == 0 {
                        return;
                    }
                    $($x.0 = $x.0.wrapping_offset($x.2.row as isize);)*
                    to = to.wrapping_offset(output.row as isize);
                }
            }
        }
        let entry: Option<unsafe fn(&VectorArgs)> = $isa.0.$compile::<Instruction>().into();
        VectorOp { function: entry?, cycles: $cycles, is_partial: false }
    }};
}

/// A chunk from a function of its lanes.
macro_rules! lanes {
    (|$($x:ident),*| $body:expr) => {{
        let mut result = [Default::default(); $crate::loops::LANES];
        let mut lane = 0;
        while lane < $crate::loops::LANES {
            $(let $x = $x[lane];)*
            result[lane] = $body;
            lane += 1;
        }
        result
    }};
}

/// An instruction from a function of elements. Most take about 3 cycles a chunk, for their loads
/// and their store.
macro_rules! lanewise {
    ($isa:ident.$compile:ident, |$($x:ident: $ty:ty),*| $body:expr) => {
        lanewise!($isa.$compile, 3, S; |$($x: $ty),*| $body)
    };
    ($isa:ident.$compile:ident, $cycles:expr, $S:ident, $flush:ident; $($function:tt)*) => {
        lanewise!(
            $isa.$compile, $cycles, $S, _args => let $flush = $crate::flush::Flush::new();
            $($function)*
        )
    };
    (
        $isa:ident.$compile:ident, $cycles:expr, $S:ident $(, $args:ident => let $name:ident = $value:expr)?;
        |$($x:ident: $ty:ty),*| $body:expr
    ) => {
        chunkwise!(
            $isa.$compile, $cycles, $S $(, $args => let $name = $value)?;
            |$($x: $ty),*| lanes!(|$($x),*| $body)
        )
    };
}

/// A partial instruction from a function of elements. It is never portable, and so may use FMA.
macro_rules! partial {
    ($isa:ident.$compile:ident, $cycles:expr, $S:ident; |$($x:ident: $ty:ty),*| $body:expr) => {{
        let whole = chunkwise!(
            $isa.$compile, $cycles, $S, args => let flag = &args.has_declined;
            |$($x: $ty),*| $crate::loops::vector::noting_markers(lanes!(|$($x),*| $body), flag)
        );
        $crate::loops::vector::VectorOp { is_partial: true, ..whole }
    }};
}

#[inline(always)]
fn noting_markers<T: Declinable>(chunk: [T; LANES], has_declined: &Cell<bool>) -> [T; LANES] {
    let (mut any, mut lane) = (false, 0);
    while lane < LANES {
        any |= chunk[lane].is_declined();
        lane += 1;
    }
    if any {
        has_declined.set(true);
    }
    chunk
}

/// Instruction selection turns `>` and `>=` round, so they need no code of their own.
macro_rules! comparisons {
    ($isa:ident.$compile:ident, $direction:expr, $ty:ty) => {
        match $direction {
            Direction::Eq => lanewise!($isa.$compile, |a: $ty, b: $ty| a == b),
            Direction::Ne => lanewise!($isa.$compile, |a: $ty, b: $ty| a != b),
            Direction::Lt => lanewise!($isa.$compile, |a: $ty, b: $ty| a < b),
            Direction::Le => lanewise!($isa.$compile, |a: $ty, b: $ty| a <= b),
            Direction::Gt | Direction::Ge => return None,
        }
    };
}

// These come after the macros, which they use.
pub(super) mod combined;
mod complex;
pub(super) mod conversion;
mod float;
pub(super) mod integer;

/// Whether `op` on halves is the same op on `f32`, rounded.
pub(super) fn widens(op: Elementwise) -> bool {
    match op {
        Elementwise::Unary(op) => op != UnaryOp::IsFinite,
        Elementwise::Binary(op) => op != plimsoll_ir::op::BinaryOp::NextAfter,
        Elementwise::Compare(comparison) => !comparison.total_order,
        Elementwise::Select
        | Elementwise::Clamp
        | Elementwise::Convert(_)
        | Elementwise::ReducePrecision { .. } => false,
    }
}

/// The instruction for `op` on `dtype`, if it has one.
pub(super) fn single(isa: Isa, op: Elementwise, dtype: DType) -> Option<VectorOp> {
    match (op, dtype.kind()) {
        (Elementwise::Select, _) => selection(isa, dtype.width()),
        (Elementwise::Convert(to), _) => conversion::single(isa, dtype, to),
        (_, Kind::Float(_)) => float::single(isa, op, dtype),
        (_, Kind::Signed | Kind::Unsigned) => integer::single(isa, op, dtype),
        (_, Kind::Bool) => integer::logic(isa, op),
        (_, Kind::Complex(_)) => complex::single(isa, op, dtype),
        (_, Kind::StorageOnly(_)) => None,
    }
}

fn selection(isa: Isa, width: usize) -> Option<VectorOp> {
    use std::hint::select_unpredictable as select;
    Some(match width {
        1 => lanewise!(isa.compile_256, |picks: u8, a: u8, b: u8| select(picks != 0, a, b)),
        2 => lanewise!(isa.compile_256, |picks: u8, a: u16, b: u16| select(picks != 0, a, b)),
        4 => lanewise!(isa.compile_vector, |picks: u8, a: u32, b: u32| select(picks != 0, a, b)),
        8 => lanewise!(isa.compile_256, |picks: u8, a: u64, b: u64| select(picks != 0, a, b)),
        _ => return None,
    })
}
