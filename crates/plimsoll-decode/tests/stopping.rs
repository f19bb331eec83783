//! Decoding and printing stop soon after they are asked to. The work that follows is counted.
#![cfg(not(plimsoll_loom))]

mod support;

use std::io::{self, Read, Write};
use std::time::Duration;

use plimsoll_decode::{Node, Visitor};
use plimsoll_ir::Constants;
use plimsoll_sync::{Canceller, Watch};
use plimsoll_tensor::{ErrorKind, Result};
use plimsoll_tests::bytecode;
use support::{decode, decoder};

/// A reader or writer that cancels once `after` bytes have passed, and counts them all.
struct Tripwire<'a> {
    text: &'a [u8],
    canceller: Canceller,
    after: usize,
    passed: usize,
}

impl<'a> Tripwire<'a> {
    fn new(text: &'a (impl AsRef<[u8]> + ?Sized), after: usize) -> (Self, Watch) {
        let canceller = Canceller::default();
        let watch = Watch::start(Some(&canceller), None);
        (Self { text: text.as_ref(), canceller, after, passed: 0 }, watch)
    }

    fn count(&mut self, bytes: usize) -> usize {
        self.passed += bytes;
        if self.passed >= self.after {
            self.canceller.cancel();
        }
        bytes
    }
}

impl Read for Tripwire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer).map(|bytes| self.count(bytes))
    }
}

impl Write for Tripwire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.count(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

const LONG: usize = 1 << 20;

fn function(ops: &str) -> String {
    format!("func.func @main(%x: tensor<f32>) {{\n{ops}\nreturn\n}}")
}

fn constant(data: &str, ty: &str) -> String {
    function(&format!("%c = stablehlo.constant dense<{data}> : tensor<{LONG}x{ty}>"))
}

fn hex() -> String {
    constant(&format!("\"0x{}\"", "0102".repeat(LONG / 2)), "i8")
}

fn truths() -> String {
    constant(&format!("[{}1]", "0,".repeat(LONG - 1)), "i1")
}

fn many_ops() -> String {
    function(&"stablehlo.sine %x : (tensor<f32>) -> tensor<f32>\n".repeat(LONG / 40))
}

fn many_equations() -> String {
    format!("{{ lambda ; a:f32[]. let {} in () }}", "_:f32[] = sin a\n".repeat(LONG / 16))
}

#[test]
fn no_more_than_a_chunk_is_read_after_a_request_to_stop() {
    let string = function(&format!("stablehlo.sine %x {{note = \"{}\"}}", "a".repeat(LONG)));
    let comment = format!("module {{ // {}", "a".repeat(LONG));
    let unsupported = many_ops().replacen("sine", "frobnicate", 1);
    let texts = [hex(), truths(), many_ops(), many_equations(), string, comment, unsupported];
    let binary = [bytecode::constants(1, LONG), bytecode::sines(LONG / 64)];
    for text in texts.map(String::into_bytes).into_iter().chain(binary) {
        let ((mut reader, watch), (decoder, ledger)) = (Tripwire::new(&text, LONG / 4), decoder());
        let error = decoder.watch(&watch).decode("program", &mut reader).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
        assert!(reader.passed <= LONG / 4 + (64 << 10), "{} bytes were read", reader.passed);
        assert_eq!(ledger.usage().total(), 0);
    }
}

/// Counts nodes, and cancels at the first if it has a canceller.
struct Counter(usize, Option<Canceller>);

impl Visitor for Counter {
    fn node(&mut self, _: &Node<'_>) -> Result<()> {
        self.0 += 1;
        self.1.iter().for_each(Canceller::cancel);
        Ok(())
    }
}

#[test]
fn text_that_has_already_been_read_is_not_worked_through() {
    // These are read whole before their first node is shown.
    for text in [many_equations().into_bytes(), bytecode::sines(100)] {
        let (mut reader, watch) = Tripwire::new(&text, usize::MAX);
        let mut counter = Counter(0, Some(reader.canceller.clone()));
        let error =
            decoder().0.watch(&watch).visit("program", &mut reader, &mut counter).unwrap_err();
        assert_eq!((error.kind(), counter.0), (ErrorKind::Cancelled, 1));
    }

    // A decimal constant is read twice. Only a second pass that ran to the end would find the 7.
    let text = truths().replace("1]", "7]");
    let (mut reader, watch) = Tripwire::new(&text, text.len());
    let error = decoder().0.watch(&watch).decode("program", &mut reader).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
}

#[test]
fn a_timeout_is_reported_as_one() {
    let watch = Watch::start(None, Some(Duration::ZERO));
    let error = decoder().0.watch(&watch).decode("program", &mut hex().as_bytes()).unwrap_err();
    assert!(error.is_timeout() && error.to_string().starts_with("program: "), "{error}");
}

#[test]
fn no_more_than_a_buffer_is_printed_after_a_request_to_stop() {
    for text in [hex(), truths(), many_ops()] {
        let (mut writer, watch) = Tripwire::new("", 1);
        let outcome = decode(text).unwrap().print_watched(&mut writer, Constants::Inline, &watch);
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
        assert!(writer.passed <= 128 << 10, "{} bytes were written", writer.passed);
    }
}
