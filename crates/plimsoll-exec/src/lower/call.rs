//! Ops that stay as they are, for a general kernel or a custom function to run on dense tensors.

use std::slice;

use plimsoll_ir::{Op, RegionId};
use plimsoll_kernels::Kernel;
use plimsoll_tensor::{Result, TensorType};
use smallvec::SmallVec;

use super::{Lowering, Views};
use crate::graph::{BlockId, Call, View, Work};

impl Lowering<'_, '_> {
    pub(super) fn general(
        &mut self,
        op: &Op,
        regions: &[RegionId],
        operands: &[View],
        types: &[&TensorType],
    ) -> Result<Views> {
        let idioms: SmallVec<_> = regions.iter().map(|&region| self.module.idiom(region)).collect();
        // Only the kernel knows what it updates in place, and which regions it must run. It is
        // asked here and built again later, so that the graph stays plain data until then.
        let operand_types: SmallVec<[_; 4]> = operands.iter().map(|operand| &operand.ty).collect();
        let kernel = Kernel::prepare(op, &operand_types, types, &idioms, self.isa)?;

        let mut call = Call { idioms, ..self.call(op, operands, kernel.updated(), types)? };
        for (position, &region) in regions.iter().enumerate() {
            let block = kernel.calls_region(position).then(|| self.scalar_region(region));
            call.regions.push(block.transpose()?);
        }
        Ok(self.emit_call(call))
    }

    pub(super) fn custom_call(
        &mut self,
        op: &Op,
        operands: &[View],
        types: &[&TensorType],
    ) -> Result<Views> {
        let call = self.call(op, operands, 0, types)?;
        Ok(self.emit_call(call))
    }

    /// Makes the operands dense, and the outputs. The first `updated` operands are copied to their
    /// outputs, and that copy goes away if the operand has no later reader.
    fn call(
        &mut self,
        op: &Op,
        operands: &[View],
        updated: usize,
        types: &[&TensorType],
    ) -> Result<Call> {
        let mut inputs = Vec::with_capacity(operands.len() - updated);
        for input in &operands[updated..] {
            inputs.push(self.dense_operand(input)?);
        }
        let mut outputs = Vec::with_capacity(types.len());
        for (position, &ty) in types.iter().enumerate() {
            let output = self.temporary(ty.clone());
            if position < updated {
                self.assign(slice::from_ref(&operands[position]), slice::from_ref(&output))?;
            }
            outputs.push(output);
        }
        let (idioms, regions) = (SmallVec::new(), SmallVec::new());
        Ok(Call { op: op.clone(), inputs, outputs, updated, idioms, regions })
    }

    fn emit_call(&mut self, call: Call) -> Views {
        let outputs = call.outputs.iter().cloned().collect();
        self.emit(Work::Call(Box::new(call)));
        outputs
    }

    /// A region on single elements, such as a sort's comparator.
    fn scalar_region(&mut self, region: RegionId) -> Result<BlockId> {
        let module = self.module;
        let types = module.region(region).parameters().iter().map(|value| module.ty(value));
        let parameters: Vec<_> = types.map(|ty| self.temporary(ty.clone())).collect();
        self.block(parameters.iter().map(View::elements).collect(), &mut |this| {
            Ok(this.region(region, &parameters)?.iter().map(View::first_element).collect())
        })
    }
}
