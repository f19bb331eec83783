//! An iteration costs what it touches: the bytes that a loop's body moves do not depend on the
//! length of the tensors that it indexes. Counting them needs no clock.

use plimsoll_decode::Decoder;
use plimsoll_ir::Op;
use plimsoll_tensor::{BlobStore, Ledger, Limits};

use crate::graph::{BlockId, Graph, Task, Work};
use crate::{Backend, Draft, PlanOptions, evaluate};

fn bytes_moved_by(task: &Task) -> usize {
    let uses = task.uses();
    let sizes = uses.iter().map(|used| {
        used.moving_axes().map(|(size, _)| size).product::<usize>() * used.dtype.width()
    });
    match &task.work {
        // These are handed a whole tensor, and touch no more of it than their other operands have.
        Work::Call(call) if matches!(call.op, Op::DynamicSlice(_) | Op::Gather(_)) => {
            2 * sizes.skip(1).sum::<usize>()
        }
        Work::Call(call) if call.updated > 0 => 2 * sizes.take(call.inputs.len()).sum::<usize>(),
        Work::Indexed(_) => 2 * sizes.skip(1).sum::<usize>(),
        _ => sizes.sum(),
    }
}

fn bytes_moved_in_loops(graph: &Graph, block: BlockId, is_in_loop: bool) -> usize {
    let of_task = |task: &Task| {
        let repeats = is_in_loop || matches!(task.work, Work::While { .. });
        let inner: usize =
            task.blocks().iter().map(|&it| bytes_moved_in_loops(graph, it, repeats)).sum();
        inner + if is_in_loop && !graph.is_idle_copy(task) { bytes_moved_by(task) } else { 0 }
    };
    graph.blocks[block].tasks.iter().map(of_task).sum()
}

/// A program of no arguments whose loop runs `body` for each `%i`. It has `%table` of `N` by 4, and
/// carries `%sum`, which starts as zeros of the type `sum`. `body` makes `%next`.
fn program(length: usize, before: &str, sum: &str, body: &str) -> String {
    let text = format!(
        "func.func @main() -> {sum} {{
           %count = stablehlo.iota dim = 0 : tensor<Mxf32>
           %waves = stablehlo.sine %count : tensor<Mxf32>
           %table = stablehlo.reshape %waves : (tensor<Mxf32>) -> tensor<Nx4xf32>
           %0 = stablehlo.constant dense<0> : tensor<i32>
           %1 = stablehlo.constant dense<1> : tensor<i32>
           %n = stablehlo.constant dense<N> : tensor<i32>
           %zeros = stablehlo.constant dense<0.0> : {sum}
           {before}
           %end:2 = stablehlo.while(%i = %0, %sum = %zeros) : tensor<i32>, {sum}
           cond {{
             %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
             stablehlo.return %go : tensor<i1>
           }} do {{
             {body}
             %j = stablehlo.add %i, %1 : tensor<i32>
             stablehlo.return %j, %next : tensor<i32>, {sum}
           }}
           return %end#1 : {sum}
         }}"
    );
    text.replace("<N", &format!("<{length}"))
        .replace("xNx", &format!("x{length}x"))
        .replace("<M", &format!("<{}", 4 * length))
}

/// Checks that the traffic is the same at two lengths, and that the result is the plain backend's.
#[track_caller]
fn assert_linear(before: &str, sum: &str, body: &str) {
    let (store, limits) = (BlobStore::new(Ledger::unlimited()), Limits::default());
    let traffic = [64, 1024].map(|length| {
        let text = program(length, before, sum, body);
        let module = Decoder::new(&store, &limits).decode("loop", text.as_bytes()).unwrap();
        let options = PlanOptions { backend: Backend::Fused, ..PlanOptions::default() };
        let draft = Draft::new(&module, &options).unwrap();
        let moved = bytes_moved_in_loops(&draft.graph, BlockId::MAIN, false);

        let (plan, pool) = (draft.finish(&store).unwrap(), crate::Pool::new(1).unwrap());
        let mut executor =
            crate::Executor::bind(plan, Default::default(), &pool, store.ledger()).unwrap();
        executor.run().unwrap();
        let expected = evaluate(&module, &store, &limits).unwrap().remove(0);
        let found: &[f32] = bytemuck::cast_slice(executor.result(0));
        for (found, expected) in found.iter().zip(expected.as_slice::<f32>().unwrap()) {
            // The vector sine is within a few units in the last place, and `length` of them are summed.
            assert!((found - expected).abs() <= 1e-6 * length as f32, "{found} for {expected}");
        }
        moved
    });
    assert!(traffic[0] > 0 && traffic[0] == traffic[1], "{traffic:?}");
}

const COLUMN: &str = "tensor<4x1xf32>";
const ADD_COLUMN: &str = "%x = stablehlo.dynamic_slice %xs, %0, %i, sizes = [4, 1] : (tensor<4xNxf32>, tensor<i32>, tensor<i32>) -> tensor<4x1xf32>
    %next = stablehlo.add %sum, %x : tensor<4x1xf32>";
const TRANSPOSE: &str =
    "stablehlo.transpose %table, dims = [1, 0] : (tensor<Nx4xf32>) -> tensor<4xNxf32>";

#[test]
fn a_scan_over_a_transposed_input() {
    assert_linear(&format!("%xs = {TRANSPOSE}"), COLUMN, ADD_COLUMN);
}

#[test]
fn a_scan_over_a_reversed_input() {
    let reverse = "%xs = stablehlo.reverse %columns, dims = [1] : tensor<4xNxf32>";
    assert_linear(&format!("%columns = {TRANSPOSE}\n{reverse}"), COLUMN, ADD_COLUMN);
}

#[test]
fn a_scan_over_a_broadcast_input() {
    let before = "%at = stablehlo.iota dim = 0 : tensor<Nxf32>
        %row = stablehlo.cosine %at : tensor<Nxf32>
        %xs = stablehlo.broadcast_in_dim %row, dims = [1] : (tensor<Nxf32>) -> tensor<4xNxf32>";
    assert_linear(before, COLUMN, ADD_COLUMN);
}

#[test]
fn a_gather_from_a_transposed_table() {
    let body = r#"%x = "stablehlo.gather"(%xs, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1],
        start_index_map = [1]>, slice_sizes = array<i64: 4, 1>}> : (tensor<4xNxf32>, tensor<i32>) -> tensor<4x1xf32>
        %next = stablehlo.add %sum, %x : tensor<4x1xf32>"#;
    assert_linear(&format!("%xs = {TRANSPOSE}"), COLUMN, body);
}

#[test]
fn the_gradient_of_indexing() {
    let body = r#"%row = stablehlo.dynamic_slice %table, %i, %0, sizes = [1, 4] : (tensor<Nx4xf32>, tensor<i32>, tensor<i32>) -> tensor<1x4xf32>
        %here = stablehlo.dynamic_update_slice %zeros, %row, %i, %0 : (tensor<Nx4xf32>, tensor<1x4xf32>, tensor<i32>, tensor<i32>) -> tensor<Nx4xf32>
        %first = "stablehlo.scatter"(%zeros, %0, %row) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1],
          scatter_dims_to_operand_dims = [0]>}> ({ ^bb0(%a: tensor<f32>, %b: tensor<f32>):
            %c = stablehlo.add %a, %b : tensor<f32>
            stablehlo.return %c : tensor<f32>
          }) : (tensor<Nx4xf32>, tensor<i32>, tensor<1x4xf32>) -> tensor<Nx4xf32>
        %both = stablehlo.add %here, %first : tensor<Nx4xf32>
        %next = stablehlo.add %both, %sum : tensor<Nx4xf32>"#;
    assert_linear("", "tensor<Nx4xf32>", body);
}
