//! A loop's slices and updates are made in place where nothing can tell, and are copies elsewhere.

mod support;

use std::fmt::Write;

use plimsoll_exec::Backend;
use plimsoll_tensor::Tensor;
use plimsoll_tests::assert_same_bits;
use proptest::prelude::*;
use support::{bind, decode, floats, options, run};

/// Its rows are too long to become scalars.
const TABLE: &str = "tensor<5x200xf32>";
const ROW: &str = "tensor<1x200xf32>";
const INDEX: &str = "tensor<i32>";

/// One op of a loop's body. Its numbers pick among the values so far, the newest first.
#[derive(Clone, Copy, Debug)]
enum Statement {
    Slice { table: usize, index: usize },
    Update { carry: usize, row: usize, index: usize },
    Subtract([usize; 2]),
    Reverse(usize),
    NextIndex(usize),
}

/// A loop that reads the table `%x`, and carries two more tables and a row.
fn program(statements: &[Statement]) -> String {
    let pick =
        |values: &[String], age: usize| values[values.len() - 1 - age % values.len()].clone();
    let [mut tables, mut rows, mut indices] = [&["%b", "%a", "%x"][..], &["%row"], &["%low", "%i"]]
        .map(|names| Vec::from_iter(names.iter().map(|&name| name.to_owned())));
    let (mut carries, mut body) = (["%a".to_owned(), "%b".to_owned()], String::new());
    for (number, &statement) in statements.iter().enumerate() {
        let name = format!("%v{number}");
        let (op, values) = match statement {
            Statement::Slice { table, index } => {
                let operands = format!("{}, {}, %i", pick(&tables, table), pick(&indices, index));
                let types = format!("({TABLE}, {INDEX}, {INDEX}) -> {ROW}");
                (format!("dynamic_slice {operands}, sizes = [1, 200] : {types}"), &mut rows)
            }
            Statement::Update { carry, row, index } => {
                let old = std::mem::replace(&mut carries[carry % 2], name.clone());
                let operands =
                    format!("{old}, {}, {}, %i", pick(&rows, row), pick(&indices, index));
                let types = format!("({TABLE}, {ROW}, {INDEX}, {INDEX}) -> {TABLE}");
                (format!("dynamic_update_slice {operands} : {types}"), &mut tables)
            }
            Statement::Subtract([a, b]) => {
                (format!("subtract {}, {} : {ROW}", pick(&rows, a), pick(&rows, b)), &mut rows)
            }
            Statement::Reverse(row) => {
                (format!("reverse {}, dims = [1] : {ROW}", pick(&rows, row)), &mut rows)
            }
            Statement::NextIndex(index) => {
                (format!("add {}, %one : {INDEX}", pick(&indices, index)), &mut indices)
            }
        };
        writeln!(body, "{name} = stablehlo.{op}").unwrap();
        values.push(name);
    }
    let ([a, b], row, state) = (carries, pick(&rows, 0), format!("{TABLE}, {TABLE}, {ROW}"));
    format!(
        "func.func @main(%x: {TABLE}, %y: {TABLE}, %z: {ROW}) -> ({state}) {{
           %low = stablehlo.constant dense<-1> : {INDEX}
           %one = stablehlo.constant dense<1> : {INDEX}
           %high = stablehlo.constant dense<6> : {INDEX}
           %end:4 = stablehlo.while(%i = %low, %a = %x, %b = %y, %row = %z) : {INDEX}, {state}
           cond {{
             %goes_on = stablehlo.compare NE, %i, %high : ({INDEX}, {INDEX}) -> tensor<i1>
             stablehlo.return %goes_on : tensor<i1>
           }} do {{
             {body}
             %next = stablehlo.subtract {row}, %z : {ROW}
             %j = stablehlo.add %i, %one : {INDEX}
             stablehlo.return %j, {a}, {b}, %next : {INDEX}, {state}
           }}
           return %end#1, %end#2, %end#3 : {state}
         }}"
    )
}

fn inputs() -> [Tensor; 3] {
    [(5, 7), (5, 11), (1, 13)].map(|(rows, step)| {
        floats(&[rows, 200], &Vec::from_iter((0..rows * 200).map(|at| (at * step % 997) as f32)))
    })
}

fn statements() -> impl Strategy<Value = Statement> {
    let age = || 0..3_usize;
    prop_oneof![
        3 => (0..4_usize, age()).prop_map(|(table, index)| Statement::Slice { table, index }),
        3 => (age(), age(), age()).prop_map(|(carry, row, index)| Statement::Update { carry, row, index }),
        4 => [age(), age()].prop_map(Statement::Subtract),
        1 => age().prop_map(Statement::Reverse),
        1 => age().prop_map(Statement::NextIndex),
    ]
}

proptest! {
    #[test]
    fn any_order_of_slices_and_updates_gives_the_bits_of_plain(
        statements in prop::collection::vec(statements(), 1..12),
    ) {
        let module = decode(&program(&statements));
        let [fused, plain] = [Backend::Fused, Backend::Plain]
            .map(|backend| run(&module, &inputs(), &options(backend, 1, None)));
        assert_same_bits(&fused, &plain);
    }
}

/// The slices and updates that a run still makes as copies.
fn copies(statements: &[Statement]) -> usize {
    let mut options = options(Backend::Fused, 1, None);
    options.is_profiled = true;
    let mut executor = bind(&decode(&program(statements)), &inputs(), &options);
    executor.run().unwrap();
    executor.profile().filter(|step| step.kernel == "general").count()
}

#[test]
fn a_scan_copies_no_row_unless_it_reads_the_table_that_it_writes() {
    let scan = |table| {
        let update = Statement::Update { carry: 0, row: 0, index: 0 };
        copies(&[Statement::Slice { table, index: 0 }, Statement::Subtract([0, 1]), update])
    };
    assert_eq!(scan(0), 0);
    assert_ne!(scan(1), 0);
}
