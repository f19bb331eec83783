//! Calls to general kernels and custom functions, which take dense tensors.

use plimsoll_ir::{Op, RegionId, op};
use plimsoll_kernels::Kernel;
use plimsoll_tensor::{Result, TensorType};
use smallvec::{SmallVec, smallvec};

use super::{Lowering, View, Views};
use crate::CallSite;
use crate::graph::{Call, Callback, Callee, Home, Mode, Use, Work};

impl Lowering<'_> {
    pub(super) fn general(
        &mut self,
        op: &Op,
        regions: &[RegionId],
        operands: &[View],
        types: &[&TensorType],
    ) -> Result<Views> {
        let module = self.module;
        let idioms: SmallVec<[_; 2]> = regions.iter().map(|&region| module.idiom(region)).collect();
        let operand_types: SmallVec<[_; 4]> = operands.iter().map(|operand| &operand.ty).collect();
        let kernel = Kernel::prepare(
            op,
            &operand_types,
            types,
            &idioms,
            self.options.isa.map_or_else(crate::Isa::detect, Ok)?,
        )?;
        let (updated, inputs) = operands.split_at(kernel.updated());
        let (mut uses, outputs) = self.operands(inputs, updated, types, kernel.scratch_bytes())?;

        let mut callbacks = Vec::new();
        let mut called = Vec::new();
        for (position, &region) in regions.iter().enumerate() {
            callbacks.push(kernel.calls_region(position).then(|| {
                let callback = Callback { start: self.label(), first_parameter: uses.len() };
                let types = module.region(region).parameters().iter().map(|value| module.ty(value));
                let parameters: Vec<_> =
                    types.map(|ty| self.buffer(ty.clone(), Home::Arena)).collect();
                uses.extend(parameters.iter().map(|parameter| parameter.bytes(Mode::Write)));
                called.push((callback.start, region, parameters));
                callback
            }));
        }
        let end = (!called.is_empty()).then(|| self.label());
        let regions = if end.is_some() { callbacks.into() } else { Box::default() };
        let callee = Callee::General(kernel);
        let call = Call { callee, inputs: inputs.len(), outputs: outputs.len(), regions, end };
        self.emit(Work::Call(Box::new(call)), uses.clone());
        for (start, region, parameters) in called {
            self.emit(Work::Label(start), smallvec![]);
            let results = self.region(region, &parameters)?;
            self.emit(Work::Return, results.iter().map(View::first_element).collect());
        }
        if let Some(end) = end {
            // All that the kernel touches stays alive while its regions run.
            self.emit(
                Work::Label(end),
                uses.iter().map(|&used| Use { mode: Mode::Read, ..used }).collect(),
            );
        }
        Ok(outputs)
    }

    pub(super) fn custom_call(
        &mut self,
        call: &op::CustomCall,
        operands: &[View],
        types: &[&TensorType],
    ) -> Result<Views> {
        let function = self.options.custom_calls.find(&call.target)?;
        let site = CallSite {
            target: call.target.clone(),
            config: call.config.clone(),
            arguments: operands.iter().map(|operand| operand.ty.clone()).collect(),
            results: types.iter().copied().cloned().collect(),
        };
        let (uses, outputs) =
            self.operands(operands, &[], types, function.0.scratch_bytes(&site)?)?;
        let call = Call {
            callee: Callee::Custom { function, site, has_side_effect: call.has_side_effect },
            inputs: operands.len(),
            outputs: outputs.len(),
            regions: Box::default(),
            end: None,
        };
        self.emit(Work::Call(Box::new(call)), uses);
        Ok(outputs)
    }

    /// A call's uses up to its scratch, and its outputs, of which the first start as `updated`.
    fn operands(
        &mut self,
        inputs: &[View],
        updated: &[View],
        types: &[&TensorType],
        scratch_bytes: usize,
    ) -> Result<(SmallVec<[Use; 3]>, Views)> {
        let mut uses = SmallVec::new();
        for input in inputs {
            uses.push(self.dense(input)?.bytes(Mode::Read));
        }
        let mut outputs = Views::new();
        for (position, &ty) in types.iter().enumerate() {
            let output = self.buffer(ty.clone(), Home::Arena);
            if let Some(operand) = updated.get(position) {
                self.assign(std::slice::from_ref(operand), std::slice::from_ref(&output))?;
            }
            uses.push(output.bytes(if position < updated.len() {
                Mode::Update
            } else {
                Mode::Write
            }));
            outputs.push(output);
        }
        uses.push(self.graph.scratch(scratch_bytes, self.source));
        Ok((uses, outputs))
    }
}
