//! JAX's primitives, one family to a file. Each becomes what JAX itself lowers it to on the CPU.

mod control;
mod decompositions;
mod elementwise;
mod indexing;
mod layout;
mod linear;
mod numpy;
mod random;
mod reductions;
mod samplers;
mod sorting;
mod threefry;

use plimsoll_ir::ValueId;
use plimsoll_tensor::{Error, Result};

use super::{COLLECTIVE, HOST_TRANSFER, Ids, Lowering, one};
use crate::Node;
use crate::jaxpr::callee;

impl Lowering {
    pub(super) fn primitive(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        if let Some(region) = callee(node.op, node.parameters) {
            return self.call_primitive(node, region, operands);
        }
        match node.op {
            "constant" => self.constant(node).map(one),
            "copy"
            | "device_put"
            | "stop_gradient"
            | "name"
            | "sharding_constraint"
            | "layout_constraint"
            | "with_memory_space_constraint"
            | "reshard"
            | "relayout"
            | "mesh_cast"
            | "sharding_cast"
            | "pvary"
            | "stage"
            | "shard_alike"
            | "xla_metadata_value"
            | "random_wrap"
            | "random_unwrap"
            | "random_clone" => Ok(operands.into()),
            "optimization_barrier" => self.barrier(operands),
            "tie" => Ok(operands.iter().skip(1).copied().collect()),
            "dce_sink" => Ok(Ids::new()),
            // `checkify.debug_check` does nothing outside `checkify`, which rewrites it away.
            "check" if node.parameters.or_default("debug")? => Ok(Ids::new()),
            "check" => {
                Err(Error::unsupported("wrap the function in checkify.checkify, as JAX needs"))
            }

            "cond" => self.cond(node, operands),
            "while" => self.while_loop(node, operands),
            "scan" => self.scan(node, operands),
            "custom_linear_solve" => self.linear_solve(node, operands),
            "CustomRoot" => self.custom_root(node, operands),
            "platform_index" => self.platform_index(node).map(one),

            "broadcast_in_dim" | "reshape" | "squeeze" | "transpose" | "rev" | "slice" | "pad"
            | "concatenate" | "stack" | "tile" | "iota" | "empty" | "empty2" | "zeros_like" => {
                self.layout_primitive(node, operands).map(one)
            }
            "split" | "unstack" => self.split(node, operands),
            "dynamic_slice" | "dynamic_update_slice" => self.dynamic_slice(node, operands).map(one),
            "gather" => self.gather(node, operands).map(one),
            "scatter" | "scatter-add" | "scatter-sub" | "scatter-mul" | "scatter-min"
            | "scatter-max" => self.scatter(node, operands),

            "reduce_sum" | "reduce_prod" | "reduce_max" | "reduce_min" | "reduce_and"
            | "reduce_or" | "reduce_xor" => self.simple_reduction(node, operands).map(one),
            "reduce" | "reduce_window" => self.general_reduction(node, operands),
            "argmax" | "argmin" => self.extreme_index(node, operands).map(one),
            "reduce_window_sum" | "reduce_window_max" | "reduce_window_min" | "cumsum"
            | "cumprod" | "cummax" | "cummin" | "cumlogsumexp" => self.pool(node, operands),
            "select_and_scatter_add" => self.select_and_scatter_add(node, operands).map(one),
            "select_and_gather_add" => self.select_and_gather_add(node, operands).map(one),
            "sort" => self.sort(node, operands),
            "top_k" | "approx_top_k" => self.top_k(node, operands),

            "dot_general"
            | "ragged_dot"
            | "ragged_dot_general"
            | "conv_general_dilated"
            | "fft"
            | "cholesky"
            | "cholesky_update"
            | "symmetric_product"
            | "triangular_solve"
            | "lu_pivots_to_permutation" => self.linear_primitive(node, operands).map(one),
            "lu" => self.lu(operands),

            "SearchSorted" => self.search_sorted(node, operands).map(one),
            "Nonzero" => self.nonzero(node, operands),
            "Ldexp" => self.ldexp(operands).map(one),
            "Frexp" => self.frexp(node, operands),

            "random_seed" | "random_split" | "random_fold_in" | "random_bits" | "raw_bits"
            | "random_gamma" | "random_poisson" | "threefry2x32" | "iota_2x32_shape"
            | "rng_bit_generator" => self.random_primitive(node, operands),

            "psum" | "psum2" | "psum_invariant" | "pmax" | "pmin" => {
                self.collective(node, operands)
            }
            "ppermute" | "pbroadcast" | "all_gather" | "all_to_all" | "reduce_scatter"
            | "axis_index" | "xla_pmap" => Err(Error::unsupported(COLLECTIVE)),
            "pure_callback" => self.callback(node, None, false, operands),
            "debug_callback" | "debug_print" | "io_callback" => {
                self.callback(node, None, true, operands)
            }
            "infeed" | "outfeed" => Err(Error::unsupported(HOST_TRANSFER)),
            "qr"
            | "geqrf"
            | "geqp3"
            | "householder_product"
            | "ormqr"
            | "svd"
            | "eig"
            | "eigh"
            | "schur"
            | "hessenberg"
            | "tridiagonal"
            | "tridiagonal_solve"
            | "bcsr_dot_general" => self.decomposition(node, operands),
            "ffi_call" => self.foreign_call(node, operands),
            "jit" | "pjit" | "remat2" | "custom_jvp_call" | "custom_vjp_call" | "closed_call" => {
                Err(Error::invalid("the jaxpr that it calls is not defined"))
            }
            _ => self.elementwise_primitive(node, operands).map(one),
        }
    }
}

/// Whether the first operand is an array of keys, whose last axis its parameters do not mention.
fn is_on_keys(node: &Node<'_>) -> bool {
    node.operands.first().is_some_and(|operand| operand.key().is_some())
}
