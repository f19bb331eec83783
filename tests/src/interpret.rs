//! An interpreter of modules over the reference ops. It has no planner, no fusion and no production
//! kernel, so it is an independent judge of both backends.

use std::collections::HashMap;

use plimsoll_ir::op::BinaryOp;
use plimsoll_ir::{Idiom, Module, Node, Op, RegionId, ValueId};
use plimsoll_kernels::reference::{self, Array, Bits, Regions};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::{Buffer, Ledger, Owner, Tensor};

/// The results of `module`, which must be static and have no custom call.
pub fn interpret(module: &Module, inputs: &[Tensor], subnormals: Subnormals) -> Vec<Tensor> {
    let array = |input: &Tensor| {
        let width = input.ty().dtype().width();
        Array::from_bytes(input.ty(), |at| &input.bytes()[at * width..][..width])
    };
    let mut interpreter = Interpreter { module, values: HashMap::new(), subnormals };
    let main = module.function(module.entry()).body();
    interpreter.region(main, inputs.iter().map(array).collect()).iter().map(to_tensor).collect()
}

/// A copy of `array`.
pub fn to_tensor(array: &Array) -> Tensor {
    let buffer = Buffer::copy_of(&array.to_bytes(), &Ledger::unlimited(), Owner::Data);
    Tensor::new(array.ty.clone(), buffer.expect("there is no limit")).expect("the sizes agree")
}

struct Interpreter<'a> {
    module: &'a Module,
    /// The latest of each value. No function calls itself, so one table serves them all.
    values: HashMap<ValueId, Array>,
    subnormals: Subnormals,
}

impl Interpreter<'_> {
    fn region(&mut self, id: RegionId, arguments: Vec<Array>) -> Vec<Array> {
        let region = self.module.region(id);
        self.values.extend(region.parameters().iter().zip(arguments));
        for node in region.nodes().iter().map(|&id| self.module.node(id)) {
            let results = self.node(node);
            self.values.extend(node.results().iter().zip(results));
        }
        self.get(region.results())
    }

    fn get(&self, values: &[ValueId]) -> Vec<Array> {
        values.iter().map(|value| self.values[value].clone()).collect()
    }

    fn node(&mut self, node: &Node) -> Vec<Array> {
        let (mut operands, regions) = (self.get(node.operands()), node.regions());
        match node.op() {
            Op::While => {
                while self.region(regions[0], operands.clone())[0].elements != [0] {
                    operands = self.region(regions[1], operands);
                }
                operands
            }
            // A negative index, read with no sign, is out of range too.
            Op::Case => {
                let branch = (operands[0].elements[0] as usize).min(regions.len() - 1);
                self.region(regions[branch], Vec::new())
            }
            Op::Call { callee, .. } => self.region(self.module.function(*callee).body(), operands),
            op => {
                let types =
                    Vec::from_iter(node.results().iter().map(|v| self.module.ty(v).clone()));
                let subnormals = self.subnormals;
                let regions = &mut OfNode { interpreter: self, regions };
                reference::evaluate(op, &Vec::from_iter(&operands), &types, regions, subnormals)
            }
        }
    }
}

struct OfNode<'a, 'b> {
    interpreter: &'a mut Interpreter<'b>,
    regions: &'a [RegionId],
}

impl Regions for OfNode<'_, '_> {
    fn call(&mut self, region: usize, arguments: &[Bits]) -> Vec<Bits> {
        let (module, id) = (self.interpreter.module, self.regions[region]);
        let scalar = |(value, &bits)| Array { ty: module.ty(value).clone(), elements: vec![bits] };
        let arguments = module.region(id).parameters().iter().zip(arguments).map(scalar).collect();
        self.interpreter.region(id, arguments).iter().map(|result| result.elements[0]).collect()
    }

    fn is_sum(&self, region: usize) -> bool {
        self.interpreter.module.idiom(self.regions[region]) == Idiom::Binary(BinaryOp::Add)
    }
}
