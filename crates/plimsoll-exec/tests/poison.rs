//! Kernels that stray on purpose, which a poisoned arena must catch.
#![cfg(debug_assertions)]
#![allow(unsafe_code, reason = "safe code cannot overrun a buffer")]

mod support;

use plimsoll_exec::{Backend, CallSite, CustomCall};
use plimsoll_tensor::Result;
use support::{bind, decode, options};

/// Writes this many ones from the start of its result, which has room for three.
struct Ones(usize);

impl CustomCall for Ones {
    fn run(
        &self,
        _: &CallSite,
        _: &[&[u8]],
        results: &mut [&mut [u8]],
        _: &mut [u8],
    ) -> Result<()> {
        // SAFETY: none past the third byte, which is the mistake to be caught. It does no harm here,
        // since the result is in the arena, and a fourth byte is in the rest of its cache line.
        unsafe { results[0].as_mut_ptr().write_bytes(1, self.0) };
        Ok(())
    }
}

fn run(ones: usize) -> Vec<u16> {
    let module = decode(
        "func.func @main() -> tensor<3xui16> {
           %0 = stablehlo.custom_call @ones() : () -> tensor<3xui8>
           %1 = stablehlo.convert %0 : (tensor<3xui8>) -> tensor<3xui16>
           return %1 : tensor<3xui16>
         }",
    );
    let mut options = options(Backend::Plain, 1, None);
    options.custom_calls.register("ones", Ones(ones));
    let mut executor = bind(&module, &[], &options);
    executor.run().unwrap();
    bytemuck::cast_slice(executor.result(0)).to_vec()
}

#[test]
fn a_kernel_that_keeps_to_its_result_passes() {
    assert_eq!(run(3), [1, 1, 1]);
}

#[test]
#[should_panic(expected = "wrote outside its results")]
fn one_byte_too_many_is_caught() {
    run(4);
}

#[test]
fn a_byte_that_was_never_written_is_poison() {
    assert_eq!(run(2), [1, 1, 0xFF]);
}
