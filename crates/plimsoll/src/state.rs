//! State that outlives any one executor.

use plimsoll_exec::Request;
use plimsoll_tensor::{Buffer, Element, Error, Owner, Reservation, Result};

use crate::binder::Binder;
use crate::executor::{Executor, typed, view, view_mut};
use crate::signature::{Key, Port, Side, Signature};

/// The tensors that runs [replace](Binder::replace), such as a KV cache, apart from any executor.
///
/// Executors of any shapes or programs take turns to [borrow](crate::Loan::state) it, with no copy,
/// and one executor can serve any number of states. Bind them [without](Binder::without_state) any
/// of their own. It keeps no program, plan or weight alive, and the memory limit counts it.
///
/// ```
/// let text = r#"func.func @main(%count: tensor<i32> loc("count"), %by: tensor<i32> loc("by")) -> tensor<i32> {
///     %next = stablehlo.add %count, %by : tensor<i32>
///     return %next : tensor<i32>
/// }"#;
/// let program = plimsoll::Runtime::new()?.load_from("counter", text.as_bytes())?;
/// let mut counter = program.binder().replace("count", 0).without_state().bind()?;
/// let (mut ours, mut theirs) = (counter.new_state()?, counter.new_state()?);
/// counter.lend().state(&mut ours).argument("by", &[2]).run()?;
/// counter.lend().state(&mut theirs).argument("by", &[7]).run()?;
/// counter.lend().state(&mut ours).argument("by", &[3]).run()?;
/// assert_eq!(ours.get::<i32>("count")?, [5]);
/// # Ok::<(), plimsoll::Error>(())
/// ```
#[derive(Debug)]
pub struct State {
    tensors: Signature,
    /// One for each tensor.
    buffers: Box<[Buffer]>,
    reservation: Reservation,
}

impl<'a> Executor<'a> {
    /// A state of zeros, with a tensor for each argument that this executor replaces.
    ///
    /// # Errors
    /// If it replaces none, or the memory limit has no room.
    pub fn new_state(&self) -> Result<State> {
        let arguments = self.prepared.plan.summary().arguments();
        if self.replaced().next().is_none() {
            return Err(Error::invalid(
                "the executor has no state: no result replaces an argument",
            ));
        }
        let ports = || self.replaced().map(|index| (&arguments[index].0, &arguments[index].1));
        let each = ports().map(|(port, ty)| {
            Signature::most_bytes(&port.name, ty)
                + size_of::<Buffer>()
                + Buffer::footprint(ty.bytes())
        });
        // All is reserved at once, so that a refusal says what the whole state needs.
        let most = each.fold(0, usize::saturating_add);
        let mut reservation = self.reservation.ledger().reserve(Owner::Executors, most)?;
        let tensors = Signature::new(Side::Arguments, &mut ports());
        let mut buffers = Vec::with_capacity(tensors.len());
        for len in tensors.iter().map(|port| port.ty().bytes()) {
            let own = reservation.split(Owner::Executors, Buffer::footprint(len));
            buffers.push(Buffer::zeroed_in(len, own)?);
        }
        reservation.resize(tensors.heap_bytes() + size_of_val(&*buffers))?;
        Ok(State { tensors, buffers: buffers.into(), reservation })
    }

    /// As [`rebind`](Self::rebind), but each argument that it replaces keeps its buffer and its
    /// value, with no copy.
    ///
    /// # Errors
    /// Also unless `binder` replaces an argument of the same path and type for each of them, and
    /// gives it no value of its own.
    pub fn rebind_keeping_state(&mut self, binder: Binder<'a>) -> Result<()> {
        let (binder, names) = binder.keeping_state_of(self)?;
        let (prepared, placement) = binder.prepare()?;
        let arguments = &prepared.signatures.arguments;
        let kept = names.into_iter().map(|(old, name)| Ok((old, arguments.index_of(&name)?)));
        let kept = kept.collect::<Result<Vec<_>>>()?;
        self.replace(prepared, placement, &kept)
    }

    /// The indices of the arguments that results replace, in the order of the results.
    pub(crate) fn replaced(&self) -> impl Iterator<Item = usize> {
        self.prepared.plan.summary().requests().iter().filter_map(|request| match request {
            Request::Replace(index) => Some(*index),
            _ => None,
        })
    }
}

impl State {
    /// The names and types of its tensors, which are those of the arguments that it was made for.
    pub fn tensors(&self) -> &Signature {
        &self.tensors
    }

    /// A tensor's elements, in row-major order.
    ///
    /// # Errors
    /// If the key finds nothing, or `T` is not the element type.
    pub fn get<T: Element>(&self, tensor: impl Key) -> Result<&[T]> {
        self.get_bytes(typed::<T>(&self.tensors, tensor)?).map(view)
    }

    /// As [`get`](Self::get), to change.
    pub fn get_mut<T: Element>(&mut self, tensor: impl Key) -> Result<&mut [T]> {
        self.get_bytes_mut(typed::<T>(&self.tensors, tensor)?).map(view_mut)
    }

    /// As [`get`](Self::get), as bytes of any element type.
    pub fn get_bytes(&self, tensor: impl Key) -> Result<&[u8]> {
        Ok(&self.buffers[self.tensors.index_of(tensor)?])
    }

    /// As [`get_mut`](Self::get_mut), as bytes of any element type.
    pub fn get_bytes_mut(&mut self, tensor: impl Key) -> Result<&mut [u8]> {
        Ok(&mut self.buffers[self.tensors.index_of(tensor)?])
    }

    /// Sets every tensor back to zeros.
    pub fn clear(&mut self) {
        self.buffers.iter_mut().for_each(|buffer| buffer.fill(0));
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> usize {
        let buffers = self.buffers.iter().map(|buffer| buffer.reservation().bytes());
        self.reservation.bytes() + buffers.sum::<usize>()
    }

    /// Each tensor with its bytes, all borrowed at once.
    pub(crate) fn split(&mut self) -> impl Iterator<Item = (&Port, &mut [u8])> {
        self.tensors.iter().zip(self.buffers.iter_mut().map(|buffer| &mut **buffer))
    }
}
