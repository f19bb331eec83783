//! VHLO, the versioned copy of StableHLO in which programs are stored, and the way back from it.
//!
//! An op of VHLO never changes: one that gains an attribute gets a new name, as `gather_v2`. Its
//! attributes are all there and all flat, where StableHLO leaves out the defaults and groups the
//! dimension numbers.

use crate::{Parameter, Parameters};

/// The attributes that a convolution has on either side of `padding`.
macro_rules! convolution {
    ($padding:literal) => {
        concat!(
            "batch_group_count feature_group_count input_batch_dimension input_feature_dimension \
             input_spatial_dimensions kernel_input_feature_dimension \
             kernel_output_feature_dimension kernel_spatial_dimensions lhs_dilation \
             output_batch_dimension output_feature_dimension output_spatial_dimensions ",
            $padding,
            "precision_config rhs_dilation window_reversal window_strides"
        )
    };
}

/// The names of an op's *properties*, unless its version is not known.
///
/// The file has only their values, in alphabetical order of name.
pub(super) fn property_names(op: &str, version: &str) -> Option<&'static str> {
    Some(match (op, version) {
        ("batch_norm_grad" | "batch_norm_inference" | "batch_norm_training", "1") => {
            "epsilon feature_index"
        }
        ("broadcast", "1") => "broadcast_sizes",
        ("broadcast_in_dim", "1") => "broadcast_dimensions",
        ("call", "1") => "callee",
        ("cholesky", "1") => "lower",
        ("compare", "1") => "compare_type comparison_direction",
        ("composite", "1" | "2") => "composite_attributes decomposition name version",
        ("concatenate" | "get_dimension_size" | "set_dimension_size", "1") => "dimension",
        ("constant", "1") => "value",
        ("convolution" | "dynamic_conv", "1") => convolution!("padding "),
        ("dynamic_conv", "2") => convolution!(""),
        ("custom_call", "2") => {
            "api_version backend_config call_target_name called_computations has_side_effect \
             operand_layouts output_operand_aliases result_layouts result_tilings"
        }
        ("custom_call", "1") => {
            "api_version backend_config call_target_name called_computations has_side_effect \
             operand_layouts output_operand_aliases result_layouts"
        }
        ("dot", "1") => "precision_config",
        ("dot_general", "1") => {
            "lhs_batching_dimensions lhs_contracting_dimensions precision_config \
             rhs_batching_dimensions rhs_contracting_dimensions"
        }
        ("dot_general", "2") => {
            "accumulation_type allow_imprecise_accumulation lhs_batching_dimensions \
             lhs_component_count lhs_contracting_dimensions lhs_precision_type \
             num_primitive_operations precision_config rhs_batching_dimensions rhs_component_count \
             rhs_contracting_dimensions rhs_precision_type"
        }
        ("dot_general", "3") => {
            "accumulation_type allow_imprecise_accumulation block_scaling_config \
             lhs_batching_dimensions lhs_component_count lhs_contracting_dimensions \
             lhs_precision_type num_primitive_operations precision_config rhs_batching_dimensions \
             rhs_component_count rhs_contracting_dimensions rhs_precision_type sparsity_config"
        }
        ("dynamic_broadcast_in_dim", "1") => {
            "broadcast_dimensions known_expanding_dimensions known_nonexpanding_dimensions"
        }
        ("dynamic_gather", "1") => {
            "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims start_index_map"
        }
        ("dynamic_gather", "2") => {
            "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims \
             operand_batching_dims start_index_map start_indices_batching_dims"
        }
        ("dynamic_slice", "1") => "slice_sizes",
        ("einsum" | "unary_einsum", "1") => "einsum_config",
        ("fft", "1") => "fft_length fft_type",
        ("func", "1") => "arg_attrs function_type res_attrs sym_name sym_visibility",
        ("gather", "1") => {
            "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims slice_sizes \
             start_index_map"
        }
        ("gather", "2") => {
            "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims \
             operand_batching_dims slice_sizes start_index_map start_indices_batching_dims"
        }
        ("get_tuple_element", "1") => "index",
        ("iota" | "dynamic_iota", "1") => "iota_dimension",
        ("map" | "reduce" | "reverse", "1") => "dimensions",
        ("pad", "1") => "edge_padding_high edge_padding_low interior_padding",
        ("reduce_precision", "1") => "exponent_bits mantissa_bits",
        ("reduce_window", "1") => {
            "base_dilations padding window_dilations window_dimensions window_strides"
        }
        ("rng_bit_generator", "1") => "rng_algorithm",
        ("scatter", "1") => {
            "index_vector_dim indices_are_sorted inserted_window_dims scatter_dims_to_operand_dims \
             unique_indices update_window_dims"
        }
        ("scatter", "2") => {
            "index_vector_dim indices_are_sorted input_batching_dims inserted_window_dims \
             scatter_dims_to_operand_dims scatter_indices_batching_dims unique_indices \
             update_window_dims"
        }
        ("select_and_scatter", "1") => "padding window_dimensions window_strides",
        ("slice", "1") => "limit_indices start_indices strides",
        ("sort", "1") => "dimension is_stable",
        ("torch_index_select", "1") => "batch_dims dim",
        ("transpose", "1") => "permutation",
        ("triangular_solve", "1") => "left_side lower transpose_a unit_diagonal",
        (
            "cbrt"
            | "cosine"
            | "exponential"
            | "exponential_minus_one"
            | "log"
            | "log_plus_one"
            | "logistic"
            | "rsqrt"
            | "sine"
            | "sqrt"
            | "tan"
            | "tanh",
            "2",
        )
        | ("exp2" | "log2", "1") => "result_accuracy",
        // Most of these are refused when they are lowered, but another visitor may want them.
        ("all_gather", "1" | "2") => {
            "all_gather_dim channel_id replica_groups use_global_device_ids"
        }
        ("all_reduce", "1" | "2") => "channel_id replica_groups use_global_device_ids",
        ("all_to_all", "1" | "2") => {
            "channel_id concat_dimension replica_groups split_count split_dimension"
        }
        ("collective_broadcast", "1") => "channel_id replica_groups",
        ("collective_broadcast", "2") => "channel_id has_dynamic_root replica_groups",
        ("collective_permute", "1") => "channel_id source_target_pairs",
        ("collective_reduce", "1") => {
            "channel_id has_dynamic_root replica_groups use_global_device_ids"
        }
        ("cross-replica-sum", "1") => "replica_groups",
        ("infeed", "1") => "infeed_config layout",
        ("outfeed", "1") => "outfeed_config",
        ("recv" | "send", "1") => "channel_id channel_type is_host_transfer",
        ("recv" | "send", "2") => "channel_id channel_type is_host_transfer source_target_pairs",
        ("reduce_scatter", "1") => {
            "channel_id replica_groups scatter_dimension use_global_device_ids"
        }
        ("rng", "1") => "rng_distribution",
        (_, "1") => "",
        _ => return None,
    })
}

/// Makes the attributes of `op`, which has no prefix and no version, into those of StableHLO.
///
/// They come out as JAX's text has them, so that a program keeps its fingerprint.
pub(super) fn restore(op: &str, attributes: &mut Parameters) {
    attributes.retain(|name, value| !is_implied(op, name, value));
    let (group, is_member): (_, fn(&str) -> bool) = match op {
        "dot_general" => ("dot_dimension_numbers", |name| name.ends_with("_dimensions")),
        "convolution" | "dynamic_conv" => ("dimension_numbers", |name| name.contains("_dimension")),
        "gather" | "dynamic_gather" => ("dimension_numbers", is_index_number),
        "scatter" => ("scatter_dimension_numbers", is_index_number),
        _ => return,
    };
    let mut numbers = Parameters::default();
    attributes.retain(|name, value| {
        match value {
            _ if is_member(name) => numbers.push(name, value.clone()),
            Parameter::List(flags) if name == "window_reversal" => {
                flags.iter_mut().for_each(|x| *x = Parameter::Bool(*x != Parameter::Integer(0)));
            }
            _ => {}
        }
        !is_member(name)
    });
    attributes.push(group, Parameter::Record(numbers));
}

/// Whether an attribute of a gather or a scatter is among its dimension numbers.
fn is_index_number(name: &str) -> bool {
    name.ends_with("_dims") || matches!(name, "index_vector_dim" | "start_index_map")
}

/// Whether the text leaves out an attribute that has this value.
pub(super) fn is_implied(op: &str, name: &str, value: &Parameter) -> bool {
    let is = |default: Parameter| is_all(value, &default);
    match name {
        "has_side_effect"
        | "indices_are_sorted"
        | "unique_indices"
        | "is_stable"
        | "use_global_device_ids"
        | "has_dynamic_root"
        | "is_host_transfer" => is(Parameter::Bool(false)),
        "lower" => op == "cholesky" && is(Parameter::Bool(false)),
        "dimension" => op == "sort" && is(Parameter::Integer(-1)),
        "window_strides" | "window_dilations" | "base_dilations" | "lhs_dilation"
        | "rhs_dilation" | "api_version" => is(Parameter::Integer(1)),
        // The first version of `dynamic_conv` had a padding beside the operand that overrides it.
        "padding" => op == "dynamic_conv" || is(Parameter::Integer(0)),
        "window_reversal" | "index_vector_dim" | "version" => is(Parameter::Integer(0)),
        "precision_config" => is(Parameter::text("DEFAULT")),
        "compare_type" => is(Parameter::text("NOTYPE")),
        "backend_config" | "composite_attributes" | "infeed_config" | "outfeed_config" => {
            is(Parameter::text("")) || is(Parameter::Record(Parameters::default()))
        }
        // The parts of a channel and of a product's algorithm, which the text has as opaque wholes.
        "channel_id"
        | "channel_type"
        | "accumulation_type"
        | "allow_imprecise_accumulation"
        | "num_primitive_operations"
        | "lhs_component_count"
        | "rhs_component_count"
        | "lhs_precision_type"
        | "rhs_precision_type" => true,
        _ => false,
    }
}

/// Whether `value` is `item`, or lists of nothing else.
fn is_all(value: &Parameter, item: &Parameter) -> bool {
    match value {
        Parameter::List(items) => items.iter().all(|value| is_all(value, item)),
        _ => value == item,
    }
}
