//! Recognises a part of a recipe as a bit field with a scale:
//!
//! ```text
//! (f32(code) - zero) * scale + offset      or      f32(code - zero) * scale
//! ```
//!
//! Any of `zero`, `scale` and `offset` may be missing. There are many ways to write `code`: with
//! masks, shifts, division, or a comparison that extends the sign. None is matched. Its expression
//! is evaluated for every byte instead, and the outcome says which bits it is.

use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_tensor::DType;

use crate::bytes::view;
use crate::elementwise::ElementKernel;
use crate::loops::{Expr, Loop};
use crate::strided::Access;

/// The tensors that a [`Decoding`] reads, as indices into [`Decoding::loads`].
pub(super) const WORDS: usize = 0;
pub(super) const SCALE: usize = 1;
pub(super) const ZERO: usize = 2;
pub(super) const OFFSET: usize = 3;
pub(super) const TENSORS: usize = 4;

/// The bytes of the one element that a load reads, if they are known.
pub(in crate::product) type Known<'a> = &'a dyn Fn(&Access) -> Option<&'a [u8]>;

/// `code = ((word >> shift) & mask ^ flip) - bias`. Flipping the top bit and taking it away again
/// is what extends a sign.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    pub(super) shift: u32,
    pub(super) mask: u32,
    pub(super) flip: u32,
    pub(super) bias: i32,
}

pub(super) struct Decoding {
    pub(super) field: Field,
    /// The index among the part's expressions of each tensor's load.
    pub(super) loads: [Option<usize>; TENSORS],
    /// Whether the zero is an `i32`.
    pub(super) has_whole_zero: bool,
}

impl Decoding {
    pub(super) fn of(part: &Loop, known: Known<'_>) -> Option<Self> {
        let reader = Reader { exprs: &part.exprs, known };
        let (mut code, mut loads) = (part.exprs.len() - 1, [None; TENSORS]);
        for (tensor, op) in
            [(OFFSET, BinaryOp::Add), (SCALE, BinaryOp::Multiply), (ZERO, BinaryOp::Subtract)]
        {
            // A whole number that is known belongs to the code, as its bias.
            let is_bias = |load| tensor != SCALE && loads[SCALE].is_some() && reader.is_whole(load);
            if let Some((rest, load)) = reader.with_load(code, op, DType::F32)
                && !is_bias(load)
            {
                (code, loads[tensor]) = (rest, Some(load));
            }
        }
        let mut has_whole_zero = false;
        if loads[ZERO].is_none()
            && loads[OFFSET].is_none()
            && let Expr::Apply { op: Elementwise::Convert(DType::F32), operands, .. } =
                &part.exprs[code]
            && let Some((rest, load)) =
                reader.with_load(operands[0], BinaryOp::Subtract, DType::I32)
            && reader.integer(load).is_none()
        {
            (code, loads[ZERO], has_whole_zero) = (rest, Some(load), true);
        }

        let (words, base, shift, count) = (0..=code).find_map(|at| reader.base(at))?;
        loads[WORDS] = Some(words);
        let field = fit(&reader.table(code, base, count, has_whole_zero)?)?;
        Some(Self { field: Field { shift: shift + field.shift, ..field }, loads, has_whole_zero })
    }
}

/// The field that has the value `table[word]` for every word.
fn fit(table: &[f32]) -> Option<Field> {
    let width = table.len().ilog2();
    let places = (1..=width).flat_map(|bits| (0..=width - bits).map(move |shift| (bits, shift)));
    let mut fields = places.flat_map(|(bits, shift)| {
        [0, 1 << (bits - 1)].map(|flip: u32| {
            let bias = (flip as i32).wrapping_sub(table[0] as i32);
            Field { shift, mask: (1 << bits) - 1, flip, bias }
        })
    });
    fields.find(|&Field { shift, mask, flip, bias }| {
        let code = |word: u32| (((word >> shift) & mask) ^ flip) as i32 - bias;
        // The kernel could not take a much larger bias away exactly.
        bias.unsigned_abs() < 1 << 15
            && table.iter().zip(0..).all(|(&value, word)| value == code(word) as f32)
    })
}

struct Reader<'a, 'k> {
    exprs: &'a [Expr],
    known: Known<'k>,
}

impl Reader<'_, '_> {
    fn load(&self, at: usize) -> Option<&Access> {
        if let Expr::Load(load) = &self.exprs[at] { Some(load) } else { None }
    }

    /// If `at` is `rest op load`, then those two. Only a subtraction minds their order.
    fn with_load(&self, at: usize, op: BinaryOp, of: DType) -> Option<(usize, usize)> {
        let Expr::Apply { op: found, dtype, operands } = &self.exprs[at] else { return None };
        let (&[a, b], true) = (&operands[..], (*found, *dtype) == (op.into(), of)) else {
            return None;
        };
        let commutes = matches!(op, BinaryOp::Add | BinaryOp::Multiply | BinaryOp::And);
        let is_operand = |at| self.load(at).is_some_and(|load| load.dtype == of);
        let is_swapped = commutes && is_operand(a) && (!is_operand(b) || self.integer(a).is_some());
        if is_swapped { Some((b, a)) } else { is_operand(b).then_some((a, b)) }
    }

    /// The bits of a known element of 4 bytes.
    fn integer(&self, at: usize) -> Option<u32> {
        Some(u32::from_le_bytes((self.known)(self.load(at)?)?.try_into().ok()?))
    }

    fn is_whole(&self, at: usize) -> bool {
        self.integer(at).is_some_and(|bits| f32::from_bits(bits).fract() == 0.0)
    }

    /// If `at` is a byte, or at most a byte's worth of a wider word: the load of the words, `at`,
    /// how far the word was shifted, and how many values there are.
    fn base(&self, at: usize) -> Option<(usize, usize, u32, usize)> {
        if let Some(load) = self.load(at) {
            let is_byte = matches!(load.dtype, DType::I8 | DType::U8);
            return (is_byte && (self.known)(load).is_none()).then_some((at, at, 0, 256));
        }
        [DType::I32, DType::U32].into_iter().find_map(|dtype| {
            let (shifted, mask) = self.with_load(at, BinaryOp::And, dtype)?;
            let count = self.integer(mask)?.checked_add(1)?;
            let shifts = [BinaryOp::ShiftRightLogical, BinaryOp::ShiftRightArithmetic];
            let (words, shift) =
                match shifts.iter().find_map(|&op| self.with_load(shifted, op, dtype)) {
                    Some((words, shift)) => (words, self.integer(shift)?),
                    None => (shifted, 0),
                };
            let fits = count.is_power_of_two() && count <= 256 && shift <= 32 - count.ilog2();
            (fits && self.load(words)?.dtype == dtype).then_some((words, at, shift, count as usize))
        })
    }

    /// The value of `root` when `base` is 0, 1, 2 and so on, if it depends on nothing else. It must
    /// be an `i32` if it `is_whole`, and otherwise an `f32`.
    fn table(&self, root: usize, base: usize, count: usize, is_whole: bool) -> Option<Vec<f32>> {
        let values = self.evaluate(root, base, count, &mut MOST_EVALUATIONS.clone())?;
        match (values.dtype, is_whole) {
            (DType::F32, false) => Some(view(values.bytes()).to_vec()),
            (DType::I32, true) => {
                Some(view(values.bytes()).iter().map(|&it: &i32| it as f32).collect())
            }
            _ => None,
        }
    }

    fn evaluate(&self, at: usize, base: usize, count: usize, fuel: &mut usize) -> Option<Column> {
        *fuel = fuel.checked_sub(1)?;
        let (dtype, element) = match &self.exprs[at] {
            Expr::Load(Access { dtype, .. }) | Expr::Apply { dtype, .. } if at == base => {
                (*dtype, None)
            }
            Expr::Load(load) => (load.dtype, Some((self.known)(load)?)),
            Expr::Apply { op, dtype, operands } => {
                let is_typed = |(position, column): (usize, &Column)| {
                    let is_predicate = *op == Elementwise::Select && position == 0;
                    column.dtype == if is_predicate { DType::Bool } else { *dtype }
                };
                let operands = operands.iter().map(|&it| self.evaluate(it, base, count, fuel));
                let operands = operands.collect::<Option<Vec<_>>>()?;
                (operands.len() == op.arity() && operands.iter().enumerate().all(is_typed))
                    .then_some(())?;
                let mut result = Column::new(op.result_dtype(*dtype).ok()?, count)?;
                let inputs: Vec<_> = operands.iter().map(Column::bytes).collect();
                ElementKernel::new(*op, *dtype).ok()?.run(&inputs, result.bytes_mut());
                return Some(result);
            }
        };
        let mut column = Column::new(dtype, count)?;
        for (place, index) in column.bytes_mut().chunks_mut(dtype.width()).zip(0_u32..) {
            place.copy_from_slice(element.unwrap_or(&index.to_le_bytes()).get(..dtype.width())?);
        }
        Some(column)
    }
}

/// An expression that is used twice is evaluated twice, so this bounds the work.
const MOST_EVALUATIONS: usize = 128;

/// One expression's value for each word.
struct Column {
    dtype: DType,
    /// Of a type that is aligned for any element here.
    cells: Vec<u32>,
    count: usize,
}

impl Column {
    fn new(dtype: DType, count: usize) -> Option<Self> {
        (dtype.width() <= 4).then(|| Self {
            dtype,
            cells: vec![0; (count * dtype.width()).div_ceil(4)],
            count,
        })
    }

    fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.cells)[..self.count * self.dtype.width()]
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.cells)[..self.count * self.dtype.width()]
    }
}
