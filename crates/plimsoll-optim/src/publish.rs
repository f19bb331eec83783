//! Showing parameters to threads that serve, while training goes on.
//!
//! Every buffer is behind an `Arc`. The publisher fills only one that it alone holds, and then
//! swaps it in whole, so no reader can see a mix of two steps or make it wait.

use plimsoll_sync::primitives::{Arc, Mutex, lock};
use plimsoll_tensor::{Buffer, Element, Error, Ledger, Owner, Reservation, Result, Tensor};

use crate::Layout;
use crate::layout::shape_bytes;

/// What a shared allocation and a ledger take, beyond their contents.
const HANDLE_BYTES: usize = 256;

/// Copies parameters into a fixed number of buffers, from which [`Subscriber`]s read.
///
/// ```
/// use plimsoll_optim::{Layout, Publisher};
///
/// let mut publisher = Publisher::new(&Layout::flat::<f32>(2), 3)?;
/// let subscriber = publisher.subscriber();
/// publisher.publish(1, |_index, tensor| Ok(tensor.as_mut_slice()?.fill(0.5_f32)))?;
///
/// let reader = std::thread::spawn(move || subscriber.latest());
/// let snapshot = reader.join().unwrap().expect("a step has been published");
/// assert_eq!((snapshot.step(), snapshot.get::<f32>("params")?), (1, &[0.5, 0.5][..]));
/// # Ok::<(), plimsoll_optim::Error>(())
/// ```
#[derive(Debug)]
pub struct Publisher {
    /// All but the latest.
    spares: Vec<Arc<Frame>>,
    latest: Subscriber,
    bytes: usize,
}

/// Hands out the latest [`Snapshot`]. Clone it for each thread.
#[derive(Clone, Debug)]
pub struct Subscriber(Arc<Mutex<Option<Arc<Frame>>>>);

/// All tensors as they were after one step. It keeps one of the publisher's buffers from reuse.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<Frame>);

#[derive(Debug)]
struct Frame {
    step: u64,
    tensors: Box<[(Box<str>, Tensor)]>,
    /// Indices into `tensors`, in the order of their names.
    by_name: Box<[usize]>,
    _reservation: Reservation,
}

impl Publisher {
    /// Allocates `buffers` copies of the layout, at least two. With two more than the snapshots
    /// that are held at once, publishing always succeeds.
    pub fn new(layout: &Layout, buffers: usize) -> Result<Self> {
        Self::new_in(layout, buffers, &Ledger::unlimited())
    }

    /// The [`bytes`](Self::bytes) of one that has this many buffers.
    #[doc(hidden)]
    pub fn bytes_for(layout: &Layout, buffers: usize) -> usize {
        let footprints = layout.iter().map(|(_, ty)| Buffer::footprint(ty.bytes()));
        footprints.fold(Self::table_bytes(layout), usize::saturating_add).saturating_mul(buffers)
    }

    /// What a buffer takes beside its tensors' elements.
    fn table_bytes(layout: &Layout) -> usize {
        let entries = layout.iter().map(|(name, ty)| {
            size_of::<(Box<str>, Tensor, usize)>() + name.len() + shape_bytes(ty)
        });
        HANDLE_BYTES + size_of::<Frame>() + entries.sum::<usize>()
    }

    /// As [`new`](Self::new), within the memory limit of a plimsoll runtime.
    #[doc(hidden)]
    pub fn new_in(layout: &Layout, buffers: usize, ledger: &Ledger) -> Result<Self> {
        if buffers < 2 {
            return Err(Error::invalid(format!(
                "publishing needs 2 buffers or more, not {buffers}"
            )));
        }
        let (tables, bytes) = (Self::table_bytes(layout), Self::bytes_for(layout, buffers));
        let mut room = ledger.reserve(Owner::Optimizer, bytes)?;
        let frame = |_| {
            let tensors = layout.iter().map(|(name, ty)| {
                let part = room.split(Owner::Optimizer, Buffer::footprint(ty.bytes()));
                Ok((name.into(), Tensor::new(ty.clone(), Buffer::zeroed_in(ty.bytes(), part)?)?))
            });
            let tensors: Box<[(Box<str>, _)]> = tensors.collect::<Result<_>>()?;
            let mut by_name: Box<[usize]> = (0..tensors.len()).collect();
            by_name.sort_unstable_by_key(|&index| (&tensors[index].0, index));
            Ok(Arc::new(Frame {
                step: 0,
                tensors,
                by_name,
                _reservation: room.split(Owner::Optimizer, tables),
            }))
        };
        let spares = (0..buffers).map(frame).collect::<Result<_>>()?;
        Ok(Self { spares, latest: Subscriber(Arc::new(Mutex::new(None))), bytes })
    }

    /// A handle for a reading thread.
    pub fn subscriber(&self) -> Subscriber {
        self.latest.clone()
    }

    /// The most heap that all its buffers take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Has `fill` write each tensor of the layout, by index, and makes them the latest snapshot.
    ///
    /// If readers hold every spare buffer, it does nothing and returns false. It never allocates,
    /// and never waits for a snapshot to be dropped.
    pub fn publish(
        &mut self,
        step: u64,
        mut fill: impl FnMut(usize, &mut Tensor) -> Result<()>,
    ) -> Result<bool> {
        let mut spares = self.spares.iter_mut().enumerate();
        let free = spares.find_map(|(place, spare)| Some((place, Arc::get_mut(spare)?)));
        let Some((place, frame)) = free else { return Ok(false) };
        frame.step = step;
        for (index, (_, tensor)) in frame.tensors.iter_mut().enumerate() {
            fill(index, tensor)?;
        }
        let earlier = lock(&self.latest.0).replace(self.spares.swap_remove(place));
        self.spares.extend(earlier);
        Ok(true)
    }
}

impl Subscriber {
    /// The last snapshot that was published, if there has been one. It allocates nothing.
    pub fn latest(&self) -> Option<Snapshot> {
        lock(&self.0).clone().map(Snapshot)
    }
}

impl Snapshot {
    /// The step that it was published with.
    pub fn step(&self) -> u64 {
        self.0.step
    }

    /// Each tensor with its name, in the order of the layout.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Tensor)> {
        self.0.tensors.iter().map(|(name, tensor)| (&**name, tensor))
    }

    /// The elements of the tensor with exactly this name.
    pub fn get<T: Element>(&self, name: &str) -> Result<&[T]> {
        let Frame { tensors, by_name, .. } = &*self.0;
        let place = by_name.partition_point(|&index| &*tensors[index].0 < name);
        let found =
            by_name.get(place).map(|&index| &tensors[index]).filter(|(other, _)| &**other == name);
        found.ok_or_else(|| Error::invalid(format!("there is no tensor `{name}`")))?.1.as_slice()
    }
}
