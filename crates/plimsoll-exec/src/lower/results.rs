//! The caller's side of a graph: its arguments, and the request for each result.

use plimsoll_ir::op::BinaryOp;
use plimsoll_tensor::Result;

use super::{Lowering, static_type};
use crate::Request;
use crate::graph::{Provenance, StorageClass, View};

impl Lowering<'_, '_> {
    pub(super) fn arguments(&mut self, requests: &[Request]) -> Result<Vec<View>> {
        let replaced = Request::replaced_arguments(requests, self.module.arguments().len());
        let mut arguments = Vec::new();
        for (index, ((port, ty), is_replaced)) in self.module.arguments().zip(replaced).enumerate()
        {
            static_type(ty).map_err(|error| error.at(format!("`{}`", port.name)))?;
            arguments.push(self.buffer(ty.clone(), StorageClass::Argument { index, is_replaced }));
        }
        Ok(arguments)
    }

    /// Copies each result to where the caller wants it. Coalescing later has most of them computed
    /// there in the first place.
    pub(super) fn deliver(
        &mut self,
        results: &[View],
        arguments: &[View],
        requests: &[Request],
    ) -> Result<()> {
        self.provenance = Provenance { op: "return", ..Provenance::default() };
        let (mut values, mut targets) = (Vec::new(), Vec::new());
        for (index, (result, &request)) in results.iter().zip(requests).enumerate() {
            let is_accumulated = request == Request::Accumulate;
            let target = match request {
                Request::Discard => continue,
                Request::Replace(argument) => arguments[argument].clone(),
                Request::Write | Request::Accumulate => {
                    self.buffer(result.ty.clone(), StorageClass::Result { index, is_accumulated })
                }
            };
            values.push(if is_accumulated { self.add(&target, result)? } else { result.clone() });
            targets.push(target);
        }
        self.assign(&values, &targets)
    }

    pub(super) fn add(&mut self, left: &View, right: &View) -> Result<View> {
        let terms = [left.clone(), right.clone()];
        if self.is_fused() && !left.is_empty() {
            return self.elementwise(BinaryOp::Add.into(), &terms, &left.ty);
        }
        Ok(self.general(&BinaryOp::Add.into(), &[], &terms, &[&left.ty])?.remove(0))
    }
}
