//! Keeps the listings of `docs/internals.md` true.
//!
//! There, a comment before a block of code says what the block is. `<!-- program -->` marks an
//! input, and `<!-- after STAGE -->` what that stage makes of the latest input. `UPDATE_EXPECT=1`
//! writes the listings again; the prose around them then needs rereading.

use std::{env, fs};

use plimsoll_compact::Compactor;
use plimsoll_decode::Decoder;
use plimsoll_exec::{Backend, Draft, Isa, evaluate};
use plimsoll_ir::Constants;
use plimsoll_tensor::{BlobStore, Ledger, Limits};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/internals.md");

fn listing(program: &str, stage: &str) -> String {
    let (store, limits) = (BlobStore::new(Ledger::unlimited()), Limits::default());
    let module = Decoder::new(&store, &limits).decode("example", program.as_bytes()).unwrap();
    let module = Compactor::new(&store, &limits, &evaluate).compact(&module).unwrap();
    if stage == "compact" {
        let mut text = Vec::new();
        module.print(&mut text, Constants::Inline).unwrap();
        return String::from_utf8(text).unwrap();
    }
    // The portable instruction set, so that scratch has the same size on every machine.
    let options = plimsoll_tests::options(Backend::Fused, 1, Isa::available().last());
    let mut listings = Draft::listings(&module, &options).unwrap().into_iter();
    listings.find(|&(name, _)| name == stage).expect("the name of a stage").1
}

#[test]
fn the_listings_are_what_the_stages_give() {
    let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (mut updated, mut program, mut listings) = (String::new(), "", 0);
    let mut rest = page.as_str();
    while let Some((before, marked)) = rest.split_once("<!-- ") {
        let (marker, fenced) =
            marked.split_once(" -->\n```text\n").expect("a block after a comment");
        let (block, after) = fenced.split_once("```").expect("the end of the block");
        let block = match marker.strip_prefix("after ") {
            Some(stage) => {
                listings += 1;
                listing(program, stage)
            }
            None => {
                program = block;
                block.to_owned()
            }
        };
        updated += &format!("{before}<!-- {marker} -->\n```text\n{block}```");
        rest = after;
    }
    updated += rest;
    assert!(listings > 0, "the page has listings");
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(PAGE, updated).unwrap();
    } else {
        page.lines().zip(updated.lines()).for_each(|(written, real)| assert_eq!(written, real));
        assert_eq!(page.len(), updated.len());
    }
}
