//! Plans that trade time for memory give the right results, and a bind gets the one that it should.

mod binds;
mod models;
mod plans;
