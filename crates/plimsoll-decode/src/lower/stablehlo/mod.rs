//! StableHLO's ops, one by one.

mod attributes;
mod calls;
mod chlo;
mod collectives;
mod lapack;
mod legacy;
mod regions;
mod routines;

pub(super) use calls::is_for_cpu_only;
use plimsoll_ir::op::{Dynamic, DynamicKind, Elementwise, Fft, Gather};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{Dims, Error, Result};

use super::attributes::slice;
use super::{
    HOST_TRANSFER, Ids, Lowering, elementwise_named, exactly, one, result_type, result_types,
};
use crate::Node;

impl Lowering {
    pub(super) fn stablehlo_op(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        match node.op.split_once('.').unwrap_or(("func", node.op)) {
            ("stablehlo" | "mhlo", name) => self.hlo_op(name, node, operands),
            ("chlo", name) => self.chlo_op(name, node, node.parameters, operands),
            ("func", "call") => {
                self.call_named(node.parameters.required("callee")?, node, operands)
            }
            ("arith", "constant") => self.constant(node).map(one),
            ("sdy", "sharding_constraint" | "reshard" | "propagation_barrier")
            | ("tensor", "cast") => Ok(operands.into()),
            ("sdy", "sharding_group") => Ok(Ids::new()),
            ("sdy", "manual_computation") => self.manual_computation(node, operands),
            _ => Err(Error::unsupported("it is not supported")),
        }
    }

    fn hlo_op(&mut self, name: &str, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let given = node.parameters;
        let result = || result_type(node, 0);
        let op = match name {
            "constant" => return self.constant(node).map(one),
            "broadcast_in_dim" => {
                let axes: Dims = given.required("broadcast_dimensions")?;
                Op::Broadcast { shape: result()?.shape().into(), axes: axes[..].into() }
            }
            "reshape" => Op::Reshape(result()?.shape().into()),
            "convert" => Elementwise::Convert(result()?.dtype()).into(),
            "compare" => attributes::comparison(given)?.into(),
            "select" => Elementwise::Select.into(),
            "clamp" => Elementwise::Clamp.into(),
            "reduce_precision" => Op::Elementwise(Elementwise::ReducePrecision {
                exponent_bits: given.required("exponent_bits")?,
                mantissa_bits: given.required("mantissa_bits")?,
            }),
            "bitcast_convert" => Op::Bitcast(result()?.dtype()),
            "iota" => Op::Iota {
                ty: Box::new(result()?.clone()),
                axis: given.required("iota_dimension")?,
            },
            "transpose" => Op::Transpose(given.required("permutation")?),
            "reverse" => Op::Reverse(given.required("dimensions")?),
            "slice" => Op::Slice(slice(given)?),
            "pad" => Op::Pad(attributes::padding(given)?),
            "concatenate" => Op::Concatenate { axis: given.required("dimension")? },
            "dynamic_slice" => Op::DynamicSlice(given.required("slice_sizes")?),
            "dynamic_update_slice" => Op::DynamicUpdateSlice,
            "gather" => Op::Gather(Box::new(Gather {
                map: attributes::gather_map(given)?,
                slice_sizes: given.required("slice_sizes")?,
            })),
            "dot_general" => {
                let dot = attributes::dot_general(given, result()?.dtype())?;
                return self.dot(dot, exactly(operands)?).map(one);
            }
            "convolution" => {
                let convolution = attributes::convolution(given, result()?.dtype())?;
                let operands = self.unify(exactly(operands)?, convolution.dtype)?;
                return self.push(Op::Convolution(Box::new(convolution)), &operands, &[]);
            }
            "fft" => Op::Fft(Box::new(Fft {
                kind: attributes::fft_kind(given)?,
                lengths: given.required("fft_length")?,
            })),
            "cholesky" => Op::Cholesky { lower: given.or_default("lower")? },
            "triangular_solve" => Op::TriangularSolve(attributes::triangular_solve(given)?),
            "rng_bit_generator" => Op::RandomBits {
                algorithm: attributes::random_algorithm(given)?,
                ty: Box::new(result_type(node, 1)?.clone()),
            },
            "get_dimension_size" => Op::DimensionSize { axis: given.required("dimension")? },

            "reduce" | "reduce_window" | "scatter" | "select_and_scatter" | "sort" | "map"
            | "while" | "case" | "if" => return self.region_op(name, node, operands),
            "custom_call" => return self.custom_call(node, operands),
            "composite" => return self.composite(node, operands),
            "optimization_barrier" => return self.barrier(operands),
            // The parser has flattened tuples and left out tokens, so these only pass values on.
            "tuple" | "get_tuple_element" | "after_all" | "create_token" => {
                return Ok(operands.into());
            }
            "replica_id" | "partition_id" => return self.full(result()?, 0).map(one),
            "all_gather"
            | "all_reduce"
            | "all_to_all"
            | "reduce_scatter"
            | "collective_permute"
            | "collective_broadcast"
            | "cross-replica-sum" => return self.collective_alone(name, node, operands),
            "infeed" | "outfeed" | "send" | "recv" => {
                return Err(Error::unsupported(HOST_TRANSFER));
            }
            "uniform_quantize" | "uniform_dequantize" => {
                return Err(Error::unsupported("quantised types are not supported"));
            }
            "rng" => return Err(Error::unsupported("it has no seed to reproduce: use jax.random")),
            _ => match (elementwise_named(name), dynamic_kind(name, node)?) {
                (Some(op), _) => op.into(),
                (_, Some(kind)) => dynamic(kind, node),
                _ => return self.legacy_op(name, node, operands),
            },
        };
        self.push(op, operands, &[])
    }
}

/// Whether its results have its operands' types, as those of an op on one device's whole share do.
fn keeps_types(node: &Node<'_>) -> bool {
    node.operands.iter().map(|x| x.ty()).eq(node.results.iter().map(|x| x.ty()))
}

/// The op of a shape-polymorphic program that is called `name`, as an op or as a custom call.
fn dynamic_kind(name: &str, node: &Node<'_>) -> Result<Option<DynamicKind>> {
    let given = node.parameters;
    Ok(Some(match name {
        "dynamic_iota" => DynamicKind::Iota { axis: given.required("iota_dimension")? },
        "dynamic_broadcast_in_dim" => {
            DynamicKind::Broadcast { axes: given.required("broadcast_dimensions")? }
        }
        "dynamic_reshape" => DynamicKind::Reshape,
        "real_dynamic_slice" => DynamicKind::Slice,
        "dynamic_pad" => DynamicKind::Pad,
        "dynamic_gather" => DynamicKind::Gather(attributes::gather_map(given)?),
        "dynamic_conv" => {
            DynamicKind::Convolution(attributes::convolution(given, result_type(node, 0)?.dtype())?)
        }
        "dynamic_top_k" => DynamicKind::TopK,
        "dynamic_rng_bit_generator" => {
            DynamicKind::RandomBits(attributes::random_algorithm(given)?)
        }
        "dynamic_fft" => DynamicKind::Fft(attributes::fft_kind(given)?),
        _ => return Ok(None),
    }))
}

fn dynamic(kind: DynamicKind, node: &Node<'_>) -> Op {
    Op::Dynamic(Box::new(Dynamic { kind, results: result_types(node) }))
}
