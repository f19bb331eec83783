//! Calls, composites and the custom calls that JAX emits.

use plimsoll_ir::op::{CustomCall, Dynamic, DynamicKind, Routine};
use plimsoll_ir::{Op, RegionId, ValueId};
use plimsoll_tensor::{DType, DYNAMIC, Error, ErrorKind, Result, TensorType};

use super::keeps_types;
use super::{dynamic, dynamic_kind};
use crate::lower::{Ids, Lowering, MESH, result_types};
use crate::{Node, Parameters};

/// How the targets begin that JAX calls only on a GPU or a TPU.
const FOREIGN_TARGETS: [&str; 17] = [
    "cusolver",
    "cublas",
    "cusparse_",
    "cu_",
    "__cudnn",
    "__gpu$",
    "hipsolver",
    "hipblas_",
    "hipsparse_",
    "hip_threefry",
    "hip_lu_pivots",
    "hip_cholesky",
    "mosaic_gpu",
    "triton_kernel_call",
    "tpu_custom_call",
    "LuDecomposition",
    "Eigh",
];

/// Whether JAX emits this custom call only for a CPU.
pub(in crate::lower) fn is_for_cpu_only(node: &Node<'_>) -> bool {
    let target = node.parameters.required::<&str>("call_target_name").unwrap_or_default();
    target.starts_with("lapack_") || target.starts_with("blas_") || target.ends_with("cpu_callback")
}

impl Lowering {
    pub(super) fn call_named(
        &mut self,
        name: &str,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<Ids> {
        let callee = self.function_named(name)?;
        self.push(Op::Call { callee, results: result_types(node) }, operands, &[])
    }

    /// A composite names an op, and comes with a function that computes it. If it is a CHLO op that
    /// we know, our own kernel is faster and more accurate than that function.
    pub(super) fn composite(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let (given, none) = (node.parameters, Parameters::default());
        if let Some(name) = given.required::<&str>("name")?.strip_prefix("chlo.") {
            let attributes = given.optional("composite_attributes")?.unwrap_or(&none);
            match self.chlo_op(name, node, attributes, operands) {
                Err(error) if error.kind() != ErrorKind::OverLimit => {}
                outcome => return outcome,
            }
        }
        self.call_named(given.required("decomposition")?, node, operands)
    }

    pub(super) fn custom_call(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let target = node.parameters.required("call_target_name")?;
        // A symbolic export appends the results' shapes, which inference finds anyway.
        let shapes: Vec<usize> = node.parameters.or_default("indices_of_shape_operands")?;
        let operands = &operands[..operands.len().saturating_sub(shapes.len())];
        self.call_target(target, node, operands)
            .map_err(|error| error.at(format_args!("@{target}")))
    }

    fn call_target(&mut self, target: &str, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let (given, none) = (node.parameters, Parameters::default());
        let record = |name| given.required::<&Parameters>(name).ok();
        let config = record("mhlo.backend_config").or(record("backend_config")).unwrap_or(&none);
        match target.split_once('.').unwrap_or(("", target)) {
            ("", "shape_assertion") => {
                let message = given.or_default::<&str>("error_message")?;
                return self.push(Op::ShapeAssertion(message.into()), operands, &[]);
            }
            ("", "SPMDFullToShardShape" | "SPMDShardToFullShape")
            | ("xla", "sdy.GlobalToLocalShape" | "sdy.LocalToGlobalShape") => {
                if !keeps_types(node) {
                    return Err(Error::unsupported(MESH));
                }
                return Ok(operands.into());
            }
            ("", "Sharding" | "LayoutConstraint" | "annotate_device_placement")
            | ("xla", "sdy.FuncResultSharding") => return Ok(operands.into()),
            // It only keeps XLA from dropping a value that nothing reads.
            ("", "dce_sink") if node.results.is_empty() => return Ok(Ids::new()),
            ("", "AllocateBuffer") => {
                return node.results.iter().map(|result| self.full(result.ty(), 0)).collect();
            }
            ("", "ApproxTopK") | ("stablehlo", "dynamic_approx_top_k") => {
                return self.approximate_top_k(node, config, operands);
            }
            ("", name) if let Some(routine) = routine_without_options(name) => {
                return self.push(Op::Routine(routine), operands, &[]);
            }
            ("mhlo" | "chlo", name) => {
                let attributes = record("mhlo.attributes").unwrap_or(&none);
                let name = if name == "topk" { "top_k" } else { name };
                return self.chlo_op(name, node, attributes, operands);
            }
            ("stablehlo", "dynamic_reduce_window") => {
                let scalars = scalars_of(node);
                let combiner = self.called_region(node, &[&scalars[..]; 2].concat(), &scalars)?;
                return self.push(dynamic(DynamicKind::ReduceWindow, node), operands, &[combiner]);
            }
            ("stablehlo", name) => {
                let kind = dynamic_kind(name, node)?
                    .ok_or_else(|| Error::unsupported("it is not supported"))?;
                return self.push(dynamic(kind, node), operands, &[]);
            }
            _ => {}
        }
        if let Some(routine) = target.strip_prefix("lapack_").or(target.strip_prefix("blas_")) {
            return self.lapack(routine.get(1..).unwrap_or_default(), node, config, operands);
        }
        if target.starts_with("xla_") && target.contains("python") {
            return self.python_call(target, node, config, operands);
        }
        if FOREIGN_TARGETS.iter().any(|prefix| target.starts_with(prefix)) {
            return Err(Error::unsupported(
                "it is for another device: export with platforms=['cpu']",
            ));
        }
        let call = CustomCall {
            target: target.into(),
            config: given.or_default::<&str>("backend_config_text")?.into(),
            results: result_types(node),
            has_side_effect: given.or_default("has_side_effect")?,
        };
        self.push(Op::CustomCall(Box::new(call)), operands, &[])
    }

    /// A region that calls the one function among a custom call's `called_computations`.
    fn called_region(
        &mut self,
        node: &Node<'_>,
        parameters: &[TensorType],
        results: &[TensorType],
    ) -> Result<RegionId> {
        let [name] = node.parameters.required::<[&str; 1]>("called_computations")?;
        let call = Op::Call { callee: self.function_named(name)?, results: results.into() };
        self.region(parameters, |this, arguments| this.push(call, arguments, &[]))
    }

    /// The exact answer, as XLA gives on a CPU.
    fn approximate_top_k(
        &mut self,
        node: &Node<'_>,
        config: &Parameters,
        operands: &[ValueId],
    ) -> Result<Ids> {
        let axis = config.required("reduction_dim")?;
        let inputs = operands.get(..node.results.len());
        let inputs = inputs.ok_or_else(|| Error::invalid("it has too few operands"))?;
        let pairs: Vec<_> = scalars_of(node).into_iter().flat_map(|ty| [ty.clone(), ty]).collect();
        let precedes = self.called_region(node, &pairs, &[TensorType::scalar(DType::Bool)])?;
        let sorted = self.push(Op::Sort { axis }, inputs, &[precedes])?;
        let first = |(x, result): (ValueId, &crate::Value)| {
            let k = result.ty().shape().get(axis).copied().unwrap_or(0);
            if self.ty(x).is_static() && k != DYNAMIC {
                return self.narrow(x, axis, 0, k);
            }
            // A symbolic `k` is the last operand.
            let k = if k == DYNAMIC {
                operands[operands.len() - 1]
            } else {
                self.scalar(DType::I32, k)?
            };
            let mut limits = self.sizes(x)?;
            limits[axis] = self.formula([k], |[k]| k.convert(DType::I32).reshape(&[1]))?;
            let limits = self.concatenate(&limits, 0)?;
            let [starts, strides] = [0, 1].map(|number| self.full(&self.ty(limits), number));
            let slice = Dynamic { kind: DynamicKind::Slice, results: [result.ty().clone()].into() };
            self.apply(Op::Dynamic(Box::new(slice)), &[x, starts?, limits, strides?])
        };
        sorted.into_iter().zip(node.results).map(first).collect()
    }
}

fn routine_without_options(target: &str) -> Option<Routine> {
    match target {
        "Qr" => Some(Routine::Qr),
        "ProductOfElementaryHouseholderReflectors" => Some(Routine::FormQ),
        "tridiagonal_solve_perturbed_ffi" => Some(Routine::PerturbedTridiagonalSolve),
        "cpu_csr_sparse_dense_ffi" => Some(Routine::CsrProduct),
        _ => None,
    }
}

fn scalars_of(node: &Node<'_>) -> Vec<TensorType> {
    node.results.iter().map(|result| TensorType::scalar(result.ty().dtype())).collect()
}
