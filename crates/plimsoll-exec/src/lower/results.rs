//! Carries out the request for each result.

use plimsoll_ir::op::BinaryOp;
use plimsoll_tensor::Result;

use super::{Lowering, View};
use crate::Request;
use crate::graph::{Home, Source};

impl Lowering<'_> {
    pub(super) fn deliver(
        &mut self,
        results: &[View],
        arguments: &[View],
        requests: &[Request],
    ) -> Result<()> {
        self.source = Source { op: "return", ..Source::default() };
        let (mut values, mut targets) = (Vec::new(), Vec::new());
        for (index, (result, request)) in results.iter().zip(requests).enumerate() {
            let target = match *request {
                Request::Discard => continue,
                Request::Replace(argument) => arguments[argument].clone(),
                Request::Write | Request::Accumulate => {
                    self.buffer(result.ty.clone(), Home::Result(index))
                }
            };
            let terms = [target.clone(), result.clone()];
            values.push(match *request {
                Request::Accumulate if self.is_fused() && !result.is_empty() => {
                    self.elementwise(BinaryOp::Add.into(), &terms, &result.ty)?
                }
                Request::Accumulate => {
                    self.general(&BinaryOp::Add.into(), &[], &terms, &[&result.ty])?.remove(0)
                }
                _ => result.clone(),
            });
            targets.push(target);
        }
        self.assign(&values, &targets)
    }
}
