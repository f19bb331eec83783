//! Texts of both formats, whole and damaged, through the decoder and the compactor.

use std::hint::black_box;

use plimsoll_decode::{Decoder, Node, Parameter, Visitor};
use plimsoll_exec::Backend;
use plimsoll_ir::Constants;
use plimsoll_tensor::{Limits, Result};
use plimsoll_tests::{Recipe, attempt, equations, mutate, noise};

use super::{conformance_cases, listed, store, sweep, text};

fn decoder() -> Decoder {
    Decoder::new(&store(), &Limits::default())
}

/// Looks at all that a node shows, and counts the nodes.
#[derive(Default)]
struct Reader(usize);

impl Visitor for Reader {
    fn node(&mut self, node: &Node<'_>) -> Result<()> {
        self.0 += 1;
        for value in node.results {
            black_box((value.index().get(), value.name(), value.ty(), value.key()));
        }
        for (name, parameter) in node.parameters.iter() {
            assert!(node.parameters.get(name).is_some());
            if let Parameter::Text(text) = parameter {
                black_box(text.len());
            }
        }
        Ok(())
    }
}

/// Visits, fingerprints, prints and reads back.
fn read_and_reprint(decoder: &Decoder, mut text: &[u8], constants: Constants) {
    let mut reader = Reader::default();
    decoder.visit("case", text, &mut reader).unwrap();
    assert!(reader.0 > 0);
    let (module, _) = decoder.decode_with_fingerprint("case", &mut text).unwrap();
    module.verify().unwrap();
    // A jaxpr prints as the thousands of plain ops that it was lowered to.
    if module.op_count() < 1000 {
        let mut printed = Vec::new();
        module.print(&mut printed, constants).unwrap();
        decoder.decode_with_fingerprint("printed", &mut &printed[..]).unwrap();
    }
}

pub(crate) fn decoding_every_case() {
    let constants = [Constants::Inline, Constants::Resources].into_iter().cycle();
    for (case, constants) in conformance_cases().iter().zip(constants) {
        let name = format!("decoding {}", case.name);
        sweep(&name, decoder, |decoder| read_and_reprint(decoder, &case.bytes, constants));
    }
}

pub(crate) fn rare_texts() {
    for (name, text) in listed(include_str!("rare_texts.txt")) {
        sweep(name, decoder, |decoder| {
            let Some(refused) = text.strip_prefix("// fails: ") else {
                read_and_reprint(decoder, text.as_bytes(), Constants::Inline);
                attempt(&decoder.decode("case", text.as_bytes()).unwrap(), Backend::Fused);
                return;
            };
            let (phrase, text) = refused.split_once('\n').unwrap();
            let error = decoder.decode("case", text.as_bytes()).unwrap_err();
            assert!(error.to_string().contains(phrase), "{error}");
        });
    }
}

/// The programs that test each rule of compaction.
pub(crate) fn rewriting_every_case() {
    let weight = format!("{:?}", Vec::from_iter((0..8000).map(|index| index * 37 % 113)));
    for file in ["algebra", "control", "folding", "symbolic"] {
        let cases = text(&format!("crates/plimsoll-compact/tests/cases/{file}.mlir"));
        let cases = cases.replace("WEIGHT", &weight);
        sweep(&format!("rewriting {file}"), decoder, |decoder| {
            let modules =
                listed(&cases).map(|(_, text)| decoder.decode("case", text.as_bytes()).unwrap());
            assert!(modules.map(|module| attempt(&module, Backend::Fused)).sum::<usize>() > 0);
        });
    }
}

/// Decodes each text after a few edits, and cut short. A mutant that is accepted is run.
fn damage(name: &str, texts: &[String], mutants: u64) {
    sweep(name, decoder, |decoder| {
        let mut refused = 0;
        for (text, first) in texts.iter().zip((0..).step_by(mutants as usize)) {
            let half = &text.as_bytes()[..text.len() / 2];
            decoder.decode("cut short", half).unwrap_err();
            for seed in first..first + mutants {
                let mutant = mutate(text, noise(seed, 5).as_chunks().0);
                match decoder.decode_with_fingerprint("mutant", &mut mutant.as_bytes()) {
                    Ok((module, _)) if seed == first => drop(attempt(&module, Backend::Fused)),
                    Ok(_) => {}
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused > 0);
    });
}

pub(crate) fn damaged_jaxprs() {
    let mut texts = Vec::new();
    for case in conformance_cases().iter().filter(|case| case.name.ends_with(".jaxpr")) {
        texts.extend(equations(str::from_utf8(&case.bytes).unwrap()));
    }
    // One equation of each primitive.
    let primitive = |text: &String| {
        let (_, equation) = text.rsplit_once("\n{ lambda").unwrap_or(("", text));
        let (_, call) = equation.split_once(" = ").unwrap_or_default();
        call.split(['[', ' ']).next().map(str::to_owned)
    };
    texts.sort_by_key(primitive);
    texts.dedup_by_key(|text| primitive(text));
    assert!(texts.len() > 100, "only {} primitives", texts.len());
    damage("damaged jaxprs", &texts, 4);
}

pub(crate) fn damaged_stablehlo() {
    let program = |seed| Recipe::new(&noise(seed, 60)).max_elements(24).cook(&store()).module;
    damage("damaged StableHLO", &Vec::from_iter((0..60).map(|seed| program(seed).to_string())), 6);
}
