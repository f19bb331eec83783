//! The binary, as a user calls it.

mod bad_input;
mod compact;
mod inspect;
mod manual;
mod run;
mod sandbox;
mod stepping;
mod stopping;
mod train;
