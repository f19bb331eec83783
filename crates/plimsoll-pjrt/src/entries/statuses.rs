//! Errors, and events. An event is complete when it is made, so it is only a status.

use std::ffi::c_void;

use plimsoll::{Error, Result};

use crate::failure::{Failure, Status};
use crate::ffi::{Lent, Out, Owned, View, entries, hand_over};

/// `PJRT_Event`: how some work ended.
#[derive(Debug)]
pub(super) struct Event(Result<()>);

/// Every event of success is this one, which saves a short call two allocations.
static SUCCESS: Event = Event(Ok(()));

impl Event {
    pub(super) fn hand_over(outcome: Result<()>) -> *const Self {
        if outcome.is_ok() { &raw const SUCCESS } else { hand_over(Self(outcome)) }
    }
}

entries! {
    DestroyError = "Error_Destroy" (error: Status) {
        *error = None;
    }

    ErrorMessage = "Error_Message" (error: Lent<Failure>, message: Out<View<u8>>) {
        message.write(View::text(error.optional().map_or("", |error| &error.message)));
    }

    ErrorCode = "Error_GetCode" (error: Lent<Failure>, code: Out<u32>) {
        code.write(error.get()?.code);
    }

    /// An error has none.
    ErrorPayloads = "Error_ForEachPayload" () {}

    DestroyEvent = "Event_Destroy" (event: Owned<Event>) {
        if !event.is(&SUCCESS) {
            event.take();
        }
    }

    IsReady = "Event_IsReady" (event: Lent<Event>, is_ready: Out<bool>) {
        event.get()?;
        is_ready.write(true);
    }

    /// `Event_Error` too.
    Await = "Event_Await" (event: Lent<Event>) {
        event.get()?.0.clone()?;
    }

    OnReady = "Event_OnReady" (
        event: Lent<Event>,
        callback: Option<extern "C" fn(Status, *mut c_void)>,
        context: *mut c_void,
    ) {
        let callback = callback.ok_or_else(|| Error::invalid("an event's callback is null"))?;
        callback(event.get()?.0.as_ref().err().map(Failure::of), *context);
    }
}
