//! Lending an executor buffers for one run.

use plimsoll_exec::Request;
use plimsoll_tensor::{Element, Error, Result};

use crate::arena::Arena;
use crate::binder::Binder;
use crate::executor::{Executor, typed};
use crate::prepared::Prepared;
use crate::signature::Key;
use crate::state::State;

/// One run that borrows the caller's buffers, from [`Executor::lend`].
///
/// Nothing is copied, and only an error allocates. Whatever is not lent is the executor's own, and
/// its own buffers for the rest are left as they are. The first mistake is reported by
/// [`run`](Self::run).
///
/// ```
/// let text = r#"func.func @main(%x: tensor<2xi32> loc("x")) -> tensor<2xi32> {
///     %y = stablehlo.add %x, %x : tensor<2xi32>
///     return %y : tensor<2xi32>
/// }"#;
/// let program = plimsoll::Runtime::new()?.load_from("twice", text.as_bytes())?;
/// let mut executor = program.binder().without_buffers().bind()?;
/// for request in [[1, 2], [3, 4]] {
///     let mut response = [0; 2];
///     executor.lend().argument("x", &request).result(0, &mut response).run()?;
///     assert_eq!(response, request.map(|x| 2 * x));
/// }
/// # Ok::<(), plimsoll::Error>(())
/// ```
///
/// A buffer stays borrowed until the run ends:
///
/// ```compile_fail,E0505
/// fn run(executor: &mut plimsoll::Executor<'_>, x: Vec<i32>) -> plimsoll::Result<()> {
///     let loan = executor.lend().argument("x", &x);
///     drop(x);
///     loan.run()
/// }
/// ```
#[derive(Debug)]
#[must_use = "nothing runs until `run` is called"]
pub struct Loan<'r, 'a> {
    inner: plimsoll_exec::Loan<'r, 'a>,
    prepared: &'r Prepared,
    /// Which of the executor's own arguments have had no value yet.
    unset: &'r [bool],
    has_state: bool,
    mistake: Option<Error>,
}

impl<'a> Executor<'a> {
    /// Starts a run that borrows buffers, a [`State`] or an [`Arena`] until it ends.
    pub fn lend(&mut self) -> Loan<'_, 'a> {
        let Self { inner, prepared, unset, .. } = self;
        Loan { inner: inner.lend(), prepared, unset, has_state: false, mistake: None }
    }

    /// Runs in the start of each buffer of `host`, an executor of the same program for larger
    /// shapes, and in its arena.
    #[doc(hidden)]
    pub fn run_within(&mut self, host: &mut Executor<'_>) -> Result<()> {
        self.inner.run_within(&mut host.inner)
    }
}

impl<'a> Binder<'a> {
    /// Makes an executor that holds no memory of its own, and [runs within](Executor::run_within)
    /// `host`.
    #[doc(hidden)]
    pub fn bind_within(self, host: &mut Executor<'_>) -> Result<Executor<'a>> {
        let guest = self.without_buffers().without_arena().bind()?;
        host.inner.make_room_for(&guest.prepared.plan)?;
        Ok(guest)
    }
}

impl<'r> Loan<'r, '_> {
    /// Has the run read an argument from `elements`.
    pub fn argument<T: Element>(self, argument: impl Key, elements: &'r [T]) -> Self {
        self.attempt(|this| {
            let index = typed::<T>(&this.prepared.signatures.arguments, argument)?;
            this.inner.argument(index, bytemuck::cast_slice(elements))
        })
    }

    /// As [`argument`](Self::argument), for one that a result [replaces](crate::Binder::replace).
    pub fn argument_mut<T: Element>(self, argument: impl Key, elements: &'r mut [T]) -> Self {
        self.attempt(|this| {
            let index = typed::<T>(&this.prepared.signatures.arguments, argument)?;
            this.inner.argument_mut(index, bytemuck::cast_slice_mut(elements))
        })
    }

    /// Has the run write a result into `elements`.
    pub fn result<T: Element>(self, result: impl Key, elements: &'r mut [T]) -> Self {
        self.attempt(|this| {
            let index = typed::<T>(&this.prepared.signatures.results, result)?;
            this.inner.result(index, bytemuck::cast_slice_mut(elements))
        })
    }

    /// As [`argument`](Self::argument), as bytes that are aligned for the element type.
    pub fn argument_bytes(self, argument: impl Key, bytes: &'r [u8]) -> Self {
        self.attempt(|this| {
            this.inner.argument(this.prepared.signatures.arguments.index_of(argument)?, bytes)
        })
    }

    /// As [`argument_mut`](Self::argument_mut), as bytes that are aligned for the element type.
    pub fn argument_bytes_mut(self, argument: impl Key, bytes: &'r mut [u8]) -> Self {
        self.attempt(|this| {
            this.inner.argument_mut(this.prepared.signatures.arguments.index_of(argument)?, bytes)
        })
    }

    /// As [`result`](Self::result), as bytes that are aligned for the element type.
    pub fn result_bytes(self, result: impl Key, bytes: &'r mut [u8]) -> Self {
        self.attempt(|this| {
            this.inner.result(this.prepared.signatures.results.index_of(result)?, bytes)
        })
    }

    /// Lends each tensor of `state` as the argument that has its path. If there is none, it is
    /// lent as the result that its name finds, so a program can start a state that it does not take.
    ///
    /// A tensor that finds neither is passed over, but it is a mistake if they all are, or if the
    /// run would replace an argument that is not lent.
    pub fn state(self, state: &'r mut State) -> Self {
        self.attempt(|this| {
            let signatures = &this.prepared.signatures;
            let mut is_used = state.tensors().is_empty();
            for (port, bytes) in state.split() {
                if let Some(index) = signatures.arguments.find_path(port.name()) {
                    port.check_lent_as(&signatures.arguments[index])?;
                    this.inner.argument_mut(index, bytes)?;
                } else if let Some(index) = signatures.results.find(port.name())? {
                    port.check_lent_as(&signatures.results[index])?;
                    this.inner.result(index, bytes)?;
                } else {
                    continue;
                }
                is_used = true;
            }
            this.has_state = true;
            let unused = "no tensor of the state has the name of an argument or a result";
            is_used.then_some(()).ok_or_else(|| Error::invalid(unused))
        })
    }

    /// Has the run work in an arena that has been [fitted](Arena::fit) to the executor.
    pub fn arena(mut self, arena: &'r mut Arena) -> Self {
        self.inner.arena(&mut arena.0);
        self
    }

    /// Runs the program once, and gives everything back.
    ///
    /// # Errors
    /// For the first key that found nothing, or buffer of the wrong type, length or alignment; if
    /// an argument or a result has no buffer; and as [`Executor::run`] does.
    pub fn run(self) -> Result<()> {
        let Self { inner, prepared, unset, has_state, mistake } = self;
        mistake.map_or(Ok(()), Err)?;
        let arguments = &prepared.signatures.arguments;
        if let Some(index) = (0..unset.len()).find(|&at| unset[at] && !inner.has_argument(at)) {
            let name = arguments[index].name();
            return Err(Error::invalid(format!("the argument `{name}` was never given a value")));
        }
        // Otherwise a part of one conversation would stay in the executor, for the next to find.
        let is_left_out = |request: &Request| match *request {
            Request::Replace(index) if !inner.has_argument(index) => Some(index),
            _ => None,
        };
        if has_state
            && let Some(index) = prepared.plan.summary().requests().iter().find_map(is_left_out)
        {
            let name = arguments[index].name();
            return Err(Error::invalid(format!(
                "the run replaces `{name}`, which the state lacks"
            )));
        }
        inner.run()
    }

    /// Lends something, unless an earlier attempt has failed.
    fn attempt(mut self, lend: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        if self.mistake.is_none() {
            self.mistake = lend(&mut self).err();
        }
        self
    }
}
