//! Slices, updates, gathers and scatters of a few elements, as loads and stores.
//!
//! All four move windows of a dense tensor. A window's start is clamped along each axis, and summed
//! into one index. Each of its elements is then a load or a store at that same index, in a table
//! that begins a little further on. Row `i` of an `f32[100,2]` is:
//!
//! ```text
//! at = 2 * min(max(i, 0), 99)
//! load x[0..199] at at -> y[0]
//! load x[1..200] at at -> y[1]
//! ```
//!
//! If the index folds to a constant, the elements are read and written as any others are.

use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, IndexMap, free_axes};
use plimsoll_ir::{Idiom, Op};
use plimsoll_kernels::Scalar;
use plimsoll_tensor::{DType, Dims, Result};
use smallvec::SmallVec;

use super::arithmetic::{element, indices};
use super::stream::Stream;
use crate::graph::{Call, Dense, View};

/// For each axis of a tensor, the value at which a window starts.
type Starts = SmallVec<[Dense; 4]>;

/// Where a window is in its tensor.
struct Window<'v> {
    tensor: &'v View,
    /// How many elements come before its first, as an `i32`, and the most that this can be.
    index: Dense,
    most: usize,
    /// Whether it fitted without being clamped.
    is_inside: Dense,
}

impl Stream<'_, '_> {
    /// Takes the calls that [`cost`](super::cost) has a figure for.
    pub(super) fn call(&mut self, call: &Call) -> Result<()> {
        let (inputs, result) = (&call.inputs[..], &call.outputs[0]);
        match &call.op {
            Op::Iota { axis, .. } => indices(result.shape()).try_for_each(|index| {
                let count = self.immediate(DType::I32, index[*axis] as Scalar)?;
                let count = self.convert(count, result.dtype())?;
                self.write(element(&result.access(), &index), count)
            }),
            Op::DynamicSlice(sizes) => {
                let starts = self.scalars(&inputs[1..])?;
                let window = self.window(&inputs[0], sizes, &starts)?;
                indices(sizes).try_for_each(|within| {
                    let value = self.get(&window, &within)?;
                    self.write(element(&result.access(), &within), value)
                })
            }
            Op::DynamicUpdateSlice => {
                let (update, starts) = (&inputs[0], self.scalars(&inputs[1..])?);
                let window = self.window(result, update.shape(), &starts)?;
                indices(update.shape()).try_for_each(|within| {
                    let value = self.read(element(&update.access(), &within))?;
                    self.set(&window, &within, value)
                })
            }
            Op::Gather(gather) => {
                let tensors = [&inputs[0], &inputs[1], result];
                self.each_element(&gather.map, tensors, &mut |this, window, within, place| {
                    let value = this.get(window, within)?;
                    this.write(place, value)
                })
            }
            Op::Scatter(map) => {
                let tensors = [result, &inputs[0], &inputs[1]];
                self.each_element(map, tensors, &mut |this, window, within, update| {
                    let (old, mut new) = (this.get(window, within)?, this.read(update)?);
                    if let Idiom::Binary(op) = call.idioms[0] {
                        new = this.apply(op, &[old, new])?;
                    }
                    // A window that is partly outside is dropped, by storing what was there.
                    let new = this.apply(Elementwise::Select, &[window.is_inside, new, old])?;
                    this.set(window, within, new)
                })
            }
            op => unreachable!("{} has no cost as instructions", op.name()),
        }
    }

    fn scalars(&mut self, views: &[View]) -> Result<Starts> {
        views.iter().map(|view| self.read(view.first_element())).collect()
    }

    /// Visits each element of `windows`, which is a gather's result or a scatter's updates, with
    /// the window of `tensor` that it belongs to, and its offsets in that.
    fn each_element(
        &mut self,
        map: &IndexMap,
        [tensor, index_array, windows]: [&View; 3],
        visit: &mut Visit<'_, Self>,
    ) -> Result<()> {
        let batch_axes = free_axes(windows.ty.rank(), &[&map.window_axes]);
        let index_axes = free_axes(index_array.ty.rank(), &[&[map.index_vector_axis]]);
        let open_axes =
            free_axes(tensor.ty.rank(), &[&map.collapsed_axes, &map.operand_batch_axes]);
        let mut sizes = Dims::from_elem(1, tensor.ty.rank());
        copy_axes(windows.shape(), &map.window_axes, &mut sizes, &open_axes);
        let (batches, in_windows) = (windows.transpose(&batch_axes), windows.access());

        let mut at = Dims::from_elem(0, windows.ty.rank());
        // One more axis than the array has, since `index_vector_axis` may be past its last.
        let mut at_index = Dims::from_elem(0, index_array.ty.rank() + 1);
        let in_order: Dims = (0..batch_axes.len()).collect();
        for batch in indices(batches.shape()) {
            copy_axes(&batch, &in_order, &mut at, &batch_axes);
            copy_axes(&batch, &in_order, &mut at_index, &index_axes);
            let mut starts = Starts::from_elem(self.immediate(DType::I32, 0)?, sizes.len());
            for (&axis, &paired) in map.operand_batch_axes.iter().zip(&map.indices_batch_axes) {
                starts[axis] = self.immediate(DType::I32, at_index[paired] as Scalar)?;
            }
            for (component, &axis) in map.indexed_axes.iter().enumerate() {
                at_index[map.index_vector_axis] = component;
                starts[axis] = self.read(element(&index_array.access(), &at_index))?;
            }
            let window = self.window(tensor, &sizes, &starts)?;
            for within in indices(&sizes) {
                copy_axes(&within, &open_axes, &mut at, &map.window_axes);
                visit(self, &window, &within, element(&in_windows, &at))?;
            }
        }
        Ok(())
    }

    fn window<'v>(
        &mut self,
        tensor: &'v View,
        sizes: &[usize],
        starts: &[Dense],
    ) -> Result<Window<'v>> {
        let (index, is_inside) = (self.immediate(DType::I32, 0)?, self.immediate(DType::Bool, 1)?);
        let mut window = Window { tensor, index, most: 0, is_inside };
        for (axis, &start) in starts.iter().enumerate() {
            // A narrower type might not hold the last start that fits.
            let start =
                if start.dtype.width() < 4 { self.convert(start, DType::I32)? } else { start };
            let (room, stride) = (tensor.shape()[axis] - sizes[axis], tensor.stride(axis) as usize);
            let mut clamped = self.immediate(start.dtype, 0)?;
            if room > 0 {
                let last = self.immediate(start.dtype, room as Scalar)?;
                clamped = self.apply(BinaryOp::Maximum, &[start, clamped])?;
                clamped = self.apply(BinaryOp::Minimum, &[clamped, last])?;
            }
            let equal = Comparison { direction: Direction::Eq, total_order: false };
            let fits = self.apply(Elementwise::Compare(equal), &[clamped, start])?;
            let no = self.immediate(DType::Bool, 0)?;
            window.is_inside = match self.known(fits) {
                Some(1) => window.is_inside,
                _ => self.apply(Elementwise::Select, &[window.is_inside, fits, no])?,
            };

            let steps = self.convert(clamped, DType::I32)?;
            let step = self.immediate(DType::I32, stride as Scalar)?;
            let offset = self.apply(BinaryOp::Multiply, &[steps, step])?;
            window.index = self.apply(BinaryOp::Add, &[window.index, offset])?;
            window.most += room * stride;
        }
        Ok(window)
    }

    fn get(&mut self, window: &Window<'_>, within: &[usize]) -> Result<Dense> {
        let table = window.table(within);
        let Some(index) = self.known(window.index) else { return self.load(table, window.index) };
        // A scatter may write this element next, so what is in memory is taken out now.
        let place = table.element(index as usize);
        let value = self.read(place)?;
        if value == place { self.moved(place) } else { Ok(value) }
    }

    fn set(&mut self, window: &Window<'_>, within: &[usize], value: Dense) -> Result<()> {
        let table = window.table(within);
        match self.known(window.index) {
            Some(index) => self.write(table.element(index as usize), value),
            None => self.store(table, window.index, value),
        }
    }
}

/// Takes a window, offsets in it, and the element that goes with them.
type Visit<'a, Stream> = dyn FnMut(&mut Stream, &Window<'_>, &[usize], Dense) -> Result<()> + 'a;

impl Window<'_> {
    /// All the places where the element at these offsets may be.
    fn table(&self, within: &[usize]) -> Dense {
        Dense { len: self.most + 1, ..element(&self.tensor.access(), within) }
    }
}

fn copy_axes(from: &[usize], from_axes: &[usize], to: &mut [usize], to_axes: &[usize]) {
    from_axes.iter().zip(to_axes).for_each(|(&source, &target)| to[target] = from[source]);
}
