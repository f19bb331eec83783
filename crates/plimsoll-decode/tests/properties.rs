//! What holds of every program, and of every text.
#![cfg(not(plimsoll_loom))]

mod support;

use std::collections::HashSet;
use std::fmt::Write;
use std::io::{self, Read};

use plimsoll_decode::{Node, ValueIndex, Visitor};
use plimsoll_ir::{Constants, Module, Op, RegionId};
use plimsoll_tensor::{BlobStore, Ledger, Limits, Result};
use plimsoll_tests::mutate;
use plimsoll_tests::recipes;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use support::{JAXPRS, check_outcome, decode, decoder, stablehlo};

/// Compares two regions op by op, without the printer. `pairs` maps values of `a` to those of `b`.
fn assert_same(a: (&Module, RegionId), b: (&Module, RegionId), pairs: &mut [Option<usize>]) {
    let (left, right) = (a.0.region(a.1), b.0.region(b.1));
    let pair = |pairs: &mut [_], x: plimsoll_ir::Values, y: plimsoll_ir::Values| {
        assert!(x.iter().map(|x| a.0.ty(x)).eq(y.iter().map(|y| b.0.ty(y))));
        x.iter().zip(y.iter()).for_each(|(x, y)| pairs[x.index()] = Some(y.index()));
    };
    let assert_paired = |pairs: &[_], x: &[plimsoll_ir::ValueId], y: &[plimsoll_ir::ValueId]| {
        assert!(x.iter().map(|x| pairs[x.index()]).eq(y.iter().map(|y| Some(y.index()))));
    };
    pair(pairs, left.parameters(), right.parameters());
    assert_eq!(left.nodes().len(), right.nodes().len());
    for (x, y) in left.nodes().iter().zip(right.nodes()) {
        let (x, y) = (a.0.node(*x), b.0.node(*y));
        match (x.op(), y.op()) {
            (Op::Call { callee: f, .. }, Op::Call { callee: g, .. }) => {
                assert_same((a.0, a.0.function(*f).body()), (b.0, b.0.function(*g).body()), pairs);
            }
            (Op::Constant(x), Op::Constant(y)) => {
                assert!(
                    (0..x.ty().elements()).all(|i| x.element(i) == y.element(i)),
                    "{x:?} {y:?}"
                );
            }
            // A convolution ignores the sizes in its window.
            (Op::Convolution(x), Op::Convolution(y)) => {
                let mut x = x.clone();
                x.window.iter_mut().for_each(|axis| axis.size = 1);
                assert_eq!(&x, y);
            }
            (x, y) => assert_eq!(x, y),
        }
        assert_paired(pairs, x.operands(), y.operands());
        assert_eq!(x.regions().len(), y.regions().len());
        for (&r, &s) in x.regions().iter().zip(y.regions()) {
            assert_same((a.0, r), (b.0, s), pairs);
        }
        pair(pairs, x.results(), y.results());
    }
    assert_paired(pairs, left.results(), right.results());
}

/// Hands over its text a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

fn programs() -> impl Strategy<Value = String> {
    prop_oneof![recipes().prop_map(|recipe| stablehlo(&recipe)), select(JAXPRS).prop_map_into()]
}

proptest! {
    #[test]
    fn printing_then_decoding_is_the_identity(recipe in recipes(), dead: Vec<u8>, apart: bool) {
        let store = BlobStore::new(Ledger::unlimited());
        let module = recipe.with_dead_material(&dead).cook(&store).module;
        let mut text = Vec::new();
        module.print(&mut text, if apart { Constants::Resources } else { Constants::Inline })?;
        let decoded = plimsoll_decode::Decoder::new(&store, &Limits::default()).decode("", &text[..])?;

        let [a, b] = [&module, &decoded].map(|m| (m, m.function(m.entry()).body()));
        assert_same(a, b, &mut vec![None; module.value_count()]);
        prop_assert!(module.arguments().eq(decoded.arguments()));
        prop_assert!(module.results().eq(decoded.results()));
        prop_assert_eq!(module.to_string(), decoded.to_string());
    }

    #[test]
    fn a_damaged_program_is_refused_or_valid(
        text in programs(),
        edits in prop::collection::vec(any::<[u8; 5]>(), 1..4),
    ) {
        let (decoder, ledger) = decoder();
        check_outcome(&decoder, mutate(&text, &edits).as_bytes());
        prop_assert_eq!(ledger.usage().total(), 0);
    }

    #[test]
    fn a_program_that_is_cut_short_is_refused(text in programs(), cut: Index) {
        let end = text.rfind('}').unwrap();
        prop_assert!(decode(&text.as_bytes()[..cut.index(end)]).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn encodings_colours_line_ends_and_reads_change_nothing(text in programs(), step in 1..99_usize) {
        let coloured = text.replace(':', "\x1b[35m:").replace(' ', "\x1b[39;22m ");
        let dressed = format!("\u{FEFF}{}", coloured.replace('\n', "\r\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| dressed.encode_utf16().flat_map(bytes).collect();
        let plain = decode(text)?.to_string();
        for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), dressed.clone().into_bytes()] {
            let module = decoder().0.decode("program", Trickle(&bytes, step))?;
            prop_assert_eq!(&module.to_string(), &plain);
        }
    }
}

/// Records each definition, and fails on a second of one value or on a use of none.
#[derive(Default)]
struct Definitions {
    order: Vec<ValueIndex>,
    seen: HashSet<ValueIndex>,
}

impl Visitor for Definitions {
    fn enter_region(&mut self, region: &plimsoll_decode::Region<'_>) -> Result<()> {
        self.seen.extend(region.parameters.iter().map(|value| value.index()));
        Ok(())
    }

    fn node(&mut self, node: &Node<'_>) -> Result<()> {
        assert!(node.operands.iter().all(|value| self.seen.contains(&value.index())));
        for value in node.results {
            assert!(self.seen.insert(value.index()), "{:?} has two producers", value.index());
            self.order.push(value.index());
        }
        Ok(())
    }
}

/// The name that JAX gives its `n`th variable.
fn variable(n: usize) -> String {
    let last = char::from(b'a' + (n % 26) as u8);
    if n < 26 { last.into() } else { format!("{}{last}", variable(n / 26)) }
}

/// A decoder that tells values apart by address has to keep every literal alive, or ids are reused.
/// A program this long also has variables called `in`, `let`, `inf` and `nan`.
#[test]
fn ten_thousand_literals_keep_distinct_ids() {
    const EQUATIONS: usize = 10_000;
    for literal_type in ["", ":f32[]"] {
        let mut text = "{ lambda ; a:f32[2]. let\n".to_owned();
        for n in 1..=EQUATIONS {
            let (result, operand) = (variable(n), variable(n - 1));
            writeln!(text, "    {result}:f32[2] = add {n}.0{literal_type} {operand}").unwrap();
        }
        write!(text, "  in ({},) }}", variable(EQUATIONS)).unwrap();

        let (decoder, _) = decoder();
        let [first, second] = [(); 2].map(|()| {
            let mut definitions = Definitions::default();
            decoder.visit("long", text.as_bytes(), &mut definitions).unwrap();
            definitions.order
        });
        assert_eq!(first.len(), 2 * EQUATIONS);
        assert!(first == second, "ids differ between visits");

        // Each sum reads the one before it, and its own literal.
        let module = decoder.decode("long", text.as_bytes()).unwrap();
        let mut value = module.main().results()[0];
        for n in (1..=EQUATIONS).rev() {
            let &[spread, previous] = module.producer(value).unwrap().operands() else { panic!() };
            let literal = module.literal(module.producer(spread).unwrap().operands()[0]).unwrap();
            assert_eq!(literal.element(0), (n as f32).to_le_bytes());
            value = previous;
        }
        assert_eq!(value, module.main().parameters().at(0));
    }
}
