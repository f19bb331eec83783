//! Each kind of wrong plan, beside the right one that it differs from.

use super::*;
use crate::graph::Mode::{Read, Update, Write};
use crate::memory::sketch::{Step, call, copy, graph, mark};

/// Judges `graph` with its three arena buffers at `offsets`.
fn judge(graph: &Graph, offsets: [usize; 3]) -> Result<(), String> {
    let addresses = [0, 1].map(Address::Outside).into_iter().chain(offsets.map(Address::Arena));
    check(graph, &addresses.map(Some).collect::<Vec<_>>(), 48)
}

fn verdict(steps: Vec<Step>, offsets: [usize; 3]) -> Result<(), String> {
    judge(&graph(steps), offsets)
}

#[test]
fn a_value_that_is_overwritten_before_its_read_is_caught() {
    let steps = || vec![copy(0, 2), copy(0, 3), copy(2, 1)];
    assert_eq!(verdict(steps(), [0, 16, 32]), Ok(()));
    assert_eq!(verdict(steps(), [16, 0, 32]), Ok(()));
    for offsets in [[0, 12, 32], [12, 0, 32]] {
        let fault = verdict(steps(), offsets).unwrap_err();
        assert_eq!(fault, "task 2 (test) reads buffer 2, which is not intact");
    }
}

#[test]
fn so_is_one_that_only_the_next_iteration_misses() {
    let steps = || {
        let (start, test) = (mark(Work::Label(0)), mark(Work::JumpUnless(1)));
        let (repeat, end) = (mark(Work::Repeat(0)), mark(Work::Label(1)));
        vec![copy(0, 2), start, test, copy(2, 3), copy(0, 4), repeat, end]
    };
    assert_eq!(verdict(steps(), [0, 16, 16]), Ok(()));
    assert!(verdict(steps(), [0, 16, 0]).unwrap_err().contains("task 3"));
}

#[test]
fn so_is_one_that_a_branch_does_not_write() {
    let (switch, label) = (mark(Work::Switch([0, 1, 2].into())), |at| mark(Work::Label(at)));
    let steps = vec![switch, label(0), copy(0, 2), label(1), copy(2, 1)];
    assert!(verdict(steps, [0, 16, 32]).unwrap_err().contains("task 4"));
}

#[test]
fn but_not_one_that_every_branch_writes() {
    let (switch, label) = (mark(Work::Switch([0, 1, 2].into())), |at| mark(Work::Label(at)));
    let first = [switch, label(0), copy(0, 2), mark(Work::Jump(2))];
    let steps = first.into_iter().chain([label(1), copy(0, 2), label(2), copy(2, 1)]);
    assert_eq!(verdict(steps.collect(), [0, 16, 32]), Ok(()));
}

#[test]
fn a_region_that_spoils_what_its_next_call_reads_is_caught() {
    let steps = || {
        let (start, end) = (mark(Work::Label(0)), mark(Work::Label(1)));
        let region = [start, copy(2, 3), copy(0, 4), mark(Work::Return), end];
        [copy(0, 2), call(&[], Some([0, 1]))].into_iter().chain(region).collect()
    };
    assert_eq!(verdict(steps(), [0, 16, 32]), Ok(()));
    assert!(verdict(steps(), [0, 16, 0]).unwrap_err().contains("task 3"));
}

#[test]
fn a_region_returns_to_its_own_caller_after_it_has_called_another() {
    let steps = || {
        let (label, leave) = (|label| mark(Work::Label(label)), || mark(Work::Return));
        let inner = [call(&[], Some([2, 3])), label(2), leave(), label(3)];
        let before = [copy(0, 2), call(&[], Some([0, 1])), label(0)];
        before.into_iter().chain(inner).chain([copy(0, 4), leave(), label(1), copy(2, 1)]).collect()
    };
    assert_eq!(verdict(steps(), [0, 16, 32]), Ok(()));
    assert!(verdict(steps(), [0, 16, 0]).unwrap_err().contains("task 10"));
}

#[test]
fn what_follows_a_call_is_judged_too() {
    let steps = vec![call(&[(0, Read), (2, Write)], None), copy(3, 1)];
    assert!(verdict(steps, [0, 16, 32]).unwrap_err().contains("task 1"));
}

#[test]
fn a_copy_may_write_over_its_operand_only_exactly() {
    let steps = || vec![copy(0, 2), copy(2, 3), copy(2, 1), copy(3, 1)];
    assert_eq!(verdict(steps(), [0, 0, 32]), Ok(()));
    assert!(verdict(steps(), [0, 4, 32]).unwrap_err().contains("over its own buffer 2"));
}

#[test]
fn a_kernel_may_not_write_over_its_operands_or_its_other_results() {
    for modes in [[Read, Write], [Read, Update], [Write, Write]] {
        let kernel = || call(&[(2, modes[0]), (3, modes[1])], None);
        let steps = || vec![copy(0, 2), copy(0, 3), kernel()];
        assert_eq!(verdict(steps(), [0, 16, 32]), Ok(()));
        assert!(verdict(steps(), [0, 0, 32]).unwrap_err().contains("over its own buffer"));
    }
    let steps = vec![copy(0, 2), call(&[(2, Read), (2, Write)], None)];
    assert!(verdict(steps, [0, 16, 32]).unwrap_err().contains("over its own buffer 2"));
}

#[test]
fn a_buffer_must_be_in_the_arena_and_aligned_and_a_use_in_its_buffer() {
    let mut graph = graph(vec![copy(0, 2)]);
    assert_eq!(judge(&graph, [32, 0, 0]), Ok(()));
    for offset in [36, 18] {
        assert!(
            judge(&graph, [offset, 0, 0]).unwrap_err().contains("out of bounds or out of line")
        );
    }
    assert!(check(&graph, &[None; 5], 48).is_err());
    (graph.tasks[0].uses[0].offset, graph.tasks[0].uses[0].len) = (8, 8);
    assert_eq!(judge(&graph, [0; 3]), Ok(()));
    graph.tasks[0].uses[0].len = 9;
    assert!(judge(&graph, [0; 3]).unwrap_err().contains("buffer 0 out of bounds"));
}

#[test]
fn a_constant_may_be_shared_but_never_written() {
    let in_the_constant = |steps| {
        let mut graph = graph(steps);
        graph.buffers[0].home = Home::Immediates;
        check(&graph, &[0, 1, 0, 0, 0].map(|home| Some(Address::Outside(home))), 0)
    };
    assert_eq!(in_the_constant(vec![copy(0, 2), copy(2, 1)]), Ok(()));
    assert!(in_the_constant(vec![copy(1, 2)]).unwrap_err().contains("buffer 2 out of bounds"));
}

#[test]
fn an_argument_that_is_borrowed_for_something_else_is_missed_at_the_end() {
    let addresses = [0, 1, 0, 0, 0].map(|home| Some(Address::Outside(home)));
    let fault = check(&graph(vec![copy(1, 2)]), &addresses, 0).unwrap_err();
    assert_eq!(fault, "buffer 0 is the caller's, and is not intact at the end");
}
