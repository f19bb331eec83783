//! Runs the commands that the manual shows, on the models of the library's examples.
#![cfg(unix)]

use crate::sandbox::{Sandbox, stderr};

const PAGES: [&str; 5] = [
    include_str!("../../../../docs/command-line.md"),
    include_str!("../../../../docs/library.md"),
    include_str!("../../../../docs/memory.md"),
    include_str!("../../../../docs/stepping-and-scoring.md"),
    include_str!("../../../../docs/training.md"),
];

#[test]
fn every_command_in_a_shell_block_succeeds() {
    let sandbox = Sandbox::new();
    sandbox.save("tokens.npy", &[1, 4], &[3, 1, 4, 1]);
    for page in PAGES {
        let blocks: Vec<_> = page.split("```sh\n").skip(1).collect();
        assert!(!blocks.is_empty());
        for block in blocks {
            let script = block.split_once("```").unwrap().0;
            let output = sandbox.shell(script);
            assert!(output.status.success(), "{script}\n{}", stderr(&output));
        }
    }
}
