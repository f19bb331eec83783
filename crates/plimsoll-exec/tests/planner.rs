//! What the planner must fuse, drop and share.

mod support;

use std::time::Duration;

use plimsoll_exec::{Backend, Draft, Request};
use plimsoll_tensor::Watch;
use support::{LAYER, bind, decode, floats, options};

fn draft(text: &str, requests: &[Request]) -> Draft {
    let mut options = options(Backend::Fused, 1, None);
    options.requests = requests.into();
    Draft::new(&decode(text), &options).unwrap()
}

/// The kernel and the ops of each part that computes.
fn partition(draft: Draft) -> Vec<String> {
    let parts = draft
        .into_report(0)
        .unwrap()
        .parts
        .into_iter()
        .filter(|part| !["control", "scalar"].contains(&part.kernel));
    parts.map(|part| format!("{} {}", part.kernel, part.ops.join("+"))).collect()
}

#[test]
fn a_softmax_is_two_loops_and_a_loop_updates_its_carry_in_place() {
    let expected = [
        "product dot_general",
        "loop tanh+exponential+reduce",
        "loop divide",
        "copy while", // the counter
        "general dynamic_slice",
        "loop negate",
        "general dynamic_update_slice",
        "general sort",
        "copy case",
    ];
    assert_eq!(partition(draft(LAYER, &[])), expected);
}

#[test]
fn a_discarded_result_drops_the_work_that_only_it_needs() {
    let expected =
        ["product dot_general", "loop tanh+exponential+reduce", "general sort", "copy case"];
    assert_eq!(partition(draft(LAYER, &[Request::Discard, Request::Write])), expected);
}

#[test]
fn a_replaced_cache_is_updated_where_it_is() {
    let text = "
    func.func @main(%cache: tensor<4096xf32>, %new: tensor<8xf32>, %at: tensor<i32>) -> tensor<4096xf32> {
      %0 = stablehlo.dynamic_update_slice %cache, %new, %at : (tensor<4096xf32>, tensor<8xf32>, tensor<i32>) -> tensor<4096xf32>
      return %0 : tensor<4096xf32>
    }";
    assert_eq!(partition(draft(text, &[Request::Replace(0)])), ["general dynamic_update_slice"]);
    assert_eq!(
        partition(draft(text, &[])),
        ["copy dynamic_update_slice", "general dynamic_update_slice"]
    );
}

#[test]
fn so_is_one_that_only_one_branch_updates() {
    let update = "{ %1 = stablehlo.dynamic_update_slice %cache, %new, %at : ($, tensor<8xf32>, tensor<i32>) -> $
                    stablehlo.return %1 : $ }";
    let keep = "{ stablehlo.return %cache : $ }";
    for branches in [[update, keep, keep], [keep, update, keep], [keep, keep, update]] {
        let text = format!(
            "func.func @main(%cache: $, %new: tensor<8xf32>, %at: tensor<i32>) -> $ {{
               %0 = \"stablehlo.case\"(%at) ({}) : (tensor<i32>) -> $
               return %0 : $
             }}",
            branches.join(", ")
        );
        let draft = draft(&text.replace('$', "tensor<4096xf32>"), &[Request::Replace(0)]);
        assert_eq!(partition(draft), ["general dynamic_update_slice"]);
    }
}

#[test]
fn exclusive_branches_overlap() {
    let branch = |op: &str| {
        format!(
            "{{ %a = stablehlo.{op} %x : tensor<256x256xf32>
                %b = stablehlo.dot_general %a, %v, contracting_dims = [1] x [0] : (tensor<256x256xf32>, tensor<256xf32>) -> tensor<256xf32>
                stablehlo.return %b : tensor<256xf32> }}"
        )
    };
    let text = format!(
        "func.func @main(%i: tensor<i32>, %x: tensor<256x256xf32>, %v: tensor<256xf32>) -> tensor<256xf32> {{
           %0 = \"stablehlo.case\"(%i) ({}, {}) : (tensor<i32>) -> tensor<256xf32>
           return %0 : tensor<256xf32>
         }}",
        branch("tanh"),
        branch("sine")
    );
    let one = 256 * 256 * 4;
    assert!((one..one + one / 8).contains(&draft(&text, &[]).summary().arena_bytes));
}

#[test]
fn a_task_that_frees_memory_runs_early() {
    let text = "
    func.func @main(%x: tensor<256x256xf32>, %v: tensor<256xf32>) -> (tensor<256xf32>, tensor<256xf32>) {
      %a = stablehlo.tanh %x : tensor<256x256xf32>
      %b = stablehlo.sine %x : tensor<256x256xf32>
      %0 = stablehlo.dot_general %a, %v, contracting_dims = [1] x [0] : (tensor<256x256xf32>, tensor<256xf32>) -> tensor<256xf32>
      %1 = stablehlo.dot_general %b, %v, contracting_dims = [1] x [0] : (tensor<256x256xf32>, tensor<256xf32>) -> tensor<256xf32>
      return %0, %1 : tensor<256xf32>, tensor<256xf32>
    }";
    let expected = ["loop tanh", "product dot_general", "loop sine", "product dot_general"];
    assert_eq!(partition(draft(text, &[])), expected);
}

#[test]
fn all_the_differences_of_two_vectors_are_never_stored() {
    let text = "
    func.func @main(%x: tensor<1024xf32>) -> tensor<1024xf32> {
      %zero = stablehlo.constant dense<0.0> : tensor<f32>
      %0 = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<1024xf32>) -> tensor<1024x1024xf32>
      %1 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<1024xf32>) -> tensor<1024x1024xf32>
      %2 = stablehlo.subtract %0, %1 : tensor<1024x1024xf32>
      %3 = stablehlo.reduce(%2 init: %zero) applies stablehlo.maximum across dimensions = [1] : (tensor<1024x1024xf32>, tensor<f32>) -> tensor<1024xf32>
      %4 = stablehlo.broadcast_in_dim %3, dims = [1] : (tensor<1024xf32>) -> tensor<1024x1024xf32>
      %5 = stablehlo.multiply %2, %4 : tensor<1024x1024xf32>
      %6 = stablehlo.reduce(%5 init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<1024x1024xf32>, tensor<f32>) -> tensor<1024xf32>
      return %6 : tensor<1024xf32>
    }";
    assert!(draft(text, &[]).summary().arena_bytes < 64 << 10);
}

/// A pass that compared each part with each reader would take minutes over this.
#[test]
fn a_concatenation_may_have_tens_of_thousands_of_parts_and_readers() {
    let (count, part) = (20_000, "tensor<2xf32>");
    let whole = format!("tensor<{}xf32>", 2 * count);
    let join = |name: &str| {
        let parts = Vec::from_iter((0..count).map(|at| format!("%{name}{at}")));
        let types = vec![part; count].join(", ");
        format!("stablehlo.concatenate {}, dim = 0 : ({types}) -> {whole}\n", parts.join(", "))
    };
    let mut text = format!("func.func @main(%x: {whole}) -> {whole} {{\n");
    for (from, name, to) in [("x", "a", "middle"), ("middle", "b", "y")] {
        for at in 0..count {
            let (start, end) = (2 * at, 2 * at + 2);
            text += &format!(
                "%{name}_{at} = stablehlo.slice %{from} [{start}:{end}] : ({whole}) -> {part}\n"
            );
            text += &format!("%{name}{at} = stablehlo.negate %{name}_{at} : {part}\n");
        }
        text += &format!("%{to} = {}", join(name));
    }
    let module = decode(&format!("{text} return %y : {whole} }}"));
    let x = Vec::from_iter((0..2 * count).map(|at| at as f32));
    let mut executor =
        bind(&module, &[floats(&[2 * count], &x)], &options(Backend::Fused, 1, None));
    executor.run().unwrap();
    assert_eq!(bytemuck::cast_slice::<_, f32>(executor.result(0)), x);
    assert!(executor.plan().summary().arena_bytes < 8 * count + 4096);
}

#[test]
fn a_deep_product_of_bytes_keeps_one_piece_at_a_time() {
    let text = "func.func @main(%a: tensor<512x8192xi8>) -> tensor<512x512xi32> {
      %0 = stablehlo.dot_general %a, %a, contracting_dims = [1] x [1] : (tensor<512x8192xi8>, tensor<512x8192xi8>) -> tensor<512x512xi32>
      return %0 : tensor<512x512xi32>
    }";
    let (draft, piece) = (draft(text, &[]), 512 * 512 * 4);
    // One piece, the total so far, and a kernel's scratch. There are eight pieces.
    assert!(draft.summary().arena_bytes < 3 * piece, "{}", draft.summary().arena_bytes);
    assert_eq!(partition(draft).iter().filter(|part| part.starts_with("product")).count(), 8);
}

#[test]
fn planning_stops_when_it_is_told_to() {
    let watch = Watch::start(None, Some(Duration::ZERO));
    let stopped = Draft::watched(&decode(LAYER), &options(Backend::Fused, 1, None), &watch);
    assert!(stopped.unwrap_err().is_timeout());
}
