//! What a visitor is shown, and the names of arguments and results.
#![cfg(not(plimsoll_loom))]

mod support;

use plimsoll_decode::{Node, Region, RegionIndex, Value, Visitor};
use plimsoll_ir::{Module, Port};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::{Result, TensorType};
use support::{decode, decoder};

/// Writes down each call, with values as their indices.
#[derive(Default)]
struct Transcript(Vec<String>);

fn indices(values: &[Value]) -> Vec<usize> {
    values.iter().map(|value| value.index().get()).collect()
}

impl Visitor for Transcript {
    fn enter_region(&mut self, region: &Region<'_>) -> Result<()> {
        let (parameters, constants) = (indices(region.parameters), indices(region.constants));
        self.0.push(format!("enter {} {parameters:?} {constants:?}", region.index.get()));
        Ok(())
    }

    fn node(&mut self, node: &Node<'_>) -> Result<()> {
        let (results, operands) = (indices(node.results), indices(node.operands));
        let keys: Vec<_> = node.parameters.iter().map(|(key, _)| key).collect();
        self.0.push(format!("{results:?} = {}({}) {operands:?}", node.op, keys.join(" ")));
        Ok(())
    }

    fn exit_region(&mut self, results: &[Value]) -> Result<()> {
        self.0.push(format!("exit {:?}", indices(results)));
        Ok(())
    }

    fn function(&mut self, name: &str, body: RegionIndex) -> Result<()> {
        self.0.push(format!("function {name} {}", body.get()));
        Ok(())
    }
}

fn transcript(text: &str) -> Vec<String> {
    let mut transcript = Transcript::default();
    decoder().0.visit("program", text.as_bytes(), &mut transcript).unwrap();
    transcript.0
}

fn ports(module: &Module) -> Vec<String> {
    let describe = |(port, ty): (&Port, &TensorType)| match port.position {
        Some(position) => format!("{} {position} {ty}", port.name),
        None => format!("{} {ty}", port.name),
    };
    module.arguments().chain(module.results()).map(describe).collect()
}

const SHARED: &str = "let f = { lambda a:f32[]; b:f32[]. let c:f32[] = add a b in (c,) } in
{ lambda d:key<fry>[]; e:f32[]. let
    g:f32[] = pjit[name=f jaxpr=f] e  # model.py:3 (run)
    h:f32[] = pjit[  # model.py:4 (run)
      name=f
      jaxpr=f
    ] 2.0
  in (g, h, 3) }";

#[test]
fn a_shared_jaxpr_is_entered_once_before_its_first_use() {
    let expected = [
        "enter 1 [2] [0, 1]",
        "enter 0 [3] [0]",
        "[4] = add() [0, 3]",
        "exit [4]",
        "function f 0",
        "[5] = pjit(name jaxpr) [2]",
        "[6] = constant(value) []",
        "[7] = pjit(name jaxpr) [6]",
        "[8] = constant(value) []",
        "exit [5, 7, 8]",
    ];
    assert_eq!(transcript(SHARED), expected);
}

#[test]
fn a_definition_may_have_any_name() {
    for name in ["σ", "inf", "lambda", "unnamed function", "Layer[int].apply"] {
        let text =
            SHARED.replace("let f ", &format!("let {name} ")).replace("=f", &format!("={name}"));
        assert!(decode(text).unwrap().functions().any(|(_, function)| function.name() == name));
    }
}

#[test]
fn the_pretty_and_generic_forms_look_alike() {
    let pretty = "func.func @main(%x: tensor<2xf32>, %z: tensor<f32>) -> tensor<f32> {
        %s = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [0]
            : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
        return %s : tensor<f32>
    }";
    let generic = r#""builtin.module"() ({
        "func.func"() <{function_type = (tensor<2xf32>, tensor<f32>) -> tensor<f32>, sym_name = "main"}> ({
        ^bb0(%x: tensor<2xf32>, %z: tensor<f32>):
            %s = "stablehlo.reduce"(%x, %z) <{dimensions = array<i64: 0>}> ({
            ^bb0(%a: tensor<f32>, %b: tensor<f32>):
                %c = "stablehlo.add"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
                "stablehlo.return"(%c) : (tensor<f32>) -> ()
            }) : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
            "func.return"(%s) : (tensor<f32>) -> ()
        }) : () -> ()
    }) : () -> ()"#;
    assert!(transcript(pretty).contains(&"[5] = stablehlo.reduce(dimensions) [0, 1]".into()));
    assert_eq!(transcript(pretty), transcript(generic));
}

#[test]
fn captured_constants_come_last_and_keep_their_names_in_print() {
    let expected = [
        "arg0 0 f32[]",
        "const0 f32[]",
        "const1 u32[2]",
        "result0 0 f32[]",
        "result1 1 f32[]",
        "result2 2 i32[]",
    ];
    let module = decode(SHARED).unwrap();
    assert_eq!(ports(&module), expected);
    assert_eq!(ports(&decode(module.to_string()).unwrap()), expected);
}

#[test]
fn a_custom_call_is_the_same_in_both_formats() {
    let jaxpr = "{ lambda ; a:f32[2]. let
        b:i32[] = ffi_call[attributes=() has_side_effect=False target_name=count] a in (b,) }";
    let stablehlo = "func.func @main(%a: tensor<2xf32>) -> tensor<i32> {
        %b = stablehlo.custom_call @count(%a) {backend_config = \"\"} : (tensor<2xf32>) -> tensor<i32>
        return %b : tensor<i32>
    }";
    assert_eq!(decode(jaxpr).unwrap().to_string(), decode(stablehlo).unwrap().to_string());
}

#[test]
fn recorded_names_are_kept_where_they_are_unique() {
    let text = r#"#loc1 = loc("params['caf\C3\A9']")
    func.func @main(%a: tensor<i1> loc(#loc1), %b: tensor<i1> loc("x"), %c: tensor<i1> loc("x"))
        -> (tensor<i1> {jax.result_info = "[1]['conv']"}, tensor<i1> {jax.result_info = ""}) {
        return %a, %b : tensor<i1>, tensor<i1>
    }"#;
    let expected = [
        "params['café'] 0 bool[]",
        "arg1 1 bool[]",
        "arg2 2 bool[]",
        "result[1]['conv'] 0 bool[]",
        "result 1 bool[]",
    ];
    let module = decode(text).unwrap();
    assert_eq!(ports(&module), expected);
    assert_eq!(ports(&decode(module.to_string()).unwrap()), expected);
}

#[test]
fn subnormal_literals_keep_their_bits_on_a_thread_that_flushes() {
    let text = "{ lambda ; . let in (1e-40:f32[], -9.2e-41:bf16[], 6e-8:f16[], 5e-324:f64[]) }";
    let printed = Subnormals::Flush.during(|| decode(text).unwrap().to_string());
    for bits in ["<0x000116C2>", "<0x8001>", "<0x0001>", "<0x0000000000000001>"] {
        assert!(printed.contains(bits), "no {bits} in {printed}");
    }
}

#[test]
fn a_sink_against_dead_code_elimination_is_dropped() {
    let text = "func.func @main(%x: tensor<f32>) -> tensor<f32> {
        stablehlo.custom_call @dce_sink(%x) {has_side_effect = true} : (tensor<f32>) -> ()
        return %x : tensor<f32>
    }";
    assert_eq!(decode(text).unwrap().op_count(), 0);
}

#[test]
fn a_collective_is_dropped_on_one_device_and_refused_on_more() {
    let sum = |attributes: &str| {
        decode(format!(
            r#"func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {{
              %y = "stablehlo.all_reduce"(%x) <{{{attributes}}}> ({{
              ^bb0(%a: tensor<f32>, %b: tensor<f32>):
                %c = stablehlo.add %a, %b : tensor<f32>
                stablehlo.return %c : tensor<f32>
              }}) : (tensor<2xf32>) -> tensor<2xf32>
              return %y : tensor<2xf32>
            }}"#
        ))
    };
    let alone = sum("replica_groups = dense<0> : tensor<1x1xi64>, use_global_device_ids").unwrap();
    assert!(!alone.to_string().contains("stablehlo."), "{alone}");
    for attributes in [
        "replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids",
        "replica_groups = dense<0> : tensor<1x1xi64>",
    ] {
        assert!(sum(attributes).unwrap_err().to_string().contains("collectives over devices"));
    }
}
