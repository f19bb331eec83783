"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<f32>, tensor<2x2xf32>, tensor<1x4x2xf32>, tensor<2x2x2xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<i32>, tensor<2xi32>, tensor<3xi1>, tensor<i1>, tensor<3xcomplex<f32>>, tensor<2xui64>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<3xcomplex<f32>>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xcomplex<f32>>, tensor<2x3xi1>, tensor<3xi1>, tensor<3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi1>, tensor<3xi1>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<3xcomplex<f32>>, tensor<2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<2x3xf32>, tensor<1x2xf32>, tensor<6xf32>, tensor<2x6xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<3x2xi32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<1x2xf32>, tensor<3x4xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf64>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2x3xf64>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<3xf32>, tensor<1x3x2xf32>, tensor<1x3x2xf32>, tensor<1x4x2xf32>, tensor<3xcomplex<f32>>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2xui64>, tensor<3x2xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<ui32>, tensor<ui32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<2x2xf32>, tensor<i32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2xui64>, tensor<3x2xui32>, tensor<3xcomplex<f32>>), sym_name = "main"}> ({
  ^bb0(%arg6: tensor<2x3xf32>, %arg7: tensor<2x3xf32>, %arg8: tensor<2x3xf32>, %arg9: tensor<2x3xf32>, %arg10: tensor<3xf32>, %arg11: tensor<3xf32>, %arg12: tensor<f32>, %arg13: tensor<2x2xf32>, %arg14: tensor<1x4x2xf32>, %arg15: tensor<2x2x2xf32>, %arg16: tensor<2x3xi32>, %arg17: tensor<2x3xi32>, %arg18: tensor<i32>, %arg19: tensor<2xi32>, %arg20: tensor<3xi1>, %arg21: tensor<i1>, %arg22: tensor<3xcomplex<f32>>, %arg23: tensor<2xui64>):
    %2 = "stablehlo.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %3 = "stablehlo.constant"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %4 = "stablehlo.constant"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
    %5 = "stablehlo.constant"() <{value = dense<1.000000e+00> : tensor<f32>}> : () -> tensor<f32>
    %6 = "stablehlo.constant"() <{value = dense<[3, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %7 = "stablehlo.constant"() <{value = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
    %8 = "stablehlo.constant"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
    %9 = "stablehlo.constant"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %10 = "stablehlo.constant"() <{value = dense<[[1, 0]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
    %11 = "stablehlo.constant"() <{value = dense<0> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
    %12 = "stablehlo.constant"() <{value = dense<3> : tensor<1xi32>}> : () -> tensor<1xi32>
    %13 = "stablehlo.abs"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %14 = "stablehlo.negate"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %15 = "stablehlo.sign"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %16 = "stablehlo.ceil"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %17 = "stablehlo.floor"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %18 = "stablehlo.round_nearest_afz"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %19 = "stablehlo.round_nearest_even"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %20 = "stablehlo.cbrt"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %21 = "stablehlo.exponential"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %22 = "stablehlo.exponential_minus_one"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %23 = "stablehlo.logistic"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %24 = "stablehlo.sine"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %25 = "stablehlo.cosine"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %26 = "stablehlo.tan"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %27 = "stablehlo.tanh"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %28 = "chlo.atan"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %29 = "chlo.sinh"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %30 = "chlo.cosh"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %31 = "chlo.asinh"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %32 = "chlo.erf"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %33 = "chlo.erfc"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %34 = "chlo.bessel_i1e"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %35 = "chlo.square"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %36 = "chlo.tan"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %37 = "stablehlo.sqrt"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %38 = "stablehlo.rsqrt"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %39 = "stablehlo.log"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %40 = "stablehlo.log_plus_one"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %41 = "chlo.asin"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %42 = "chlo.acos"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %43 = "chlo.atanh"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %44 = "chlo.erf_inv"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %45 = "chlo.lgamma"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %46 = "chlo.digamma"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %47 = "chlo.acosh"(%arg8) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %48 = "stablehlo.add"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %49 = "stablehlo.subtract"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %50 = "stablehlo.multiply"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %51 = "stablehlo.divide"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %52 = "stablehlo.remainder"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %53 = "stablehlo.power"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %54 = "stablehlo.maximum"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %55 = "stablehlo.minimum"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %56 = "stablehlo.atan2"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %57 = "chlo.next_after"(%arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %58 = "chlo.zeta"(%arg8, %arg7) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %59 = "chlo.polygamma"(%arg9, %arg8) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %60 = "stablehlo.not"(%arg16) : (tensor<2x3xi32>) -> tensor<2x3xi32>
    %61 = "stablehlo.popcnt"(%arg16) : (tensor<2x3xi32>) -> tensor<2x3xi32>
    %62 = "stablehlo.count_leading_zeros"(%arg16) : (tensor<2x3xi32>) -> tensor<2x3xi32>
    %63 = "stablehlo.and"(%arg16, %arg17) : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
    %64 = "stablehlo.or"(%arg16, %arg17) : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
    %65 = "stablehlo.xor"(%arg16, %arg17) : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
    %66 = "stablehlo.shift_left"(%arg16, %arg17) : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
    %67 = "stablehlo.shift_right_arithmetic"(%arg16, %arg17) : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
    %68 = "stablehlo.shift_right_logical"(%arg16, %arg17) : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
    %69 = "chlo.mulhi"(%arg16, %arg17) : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
    %70 = "chlo.conj"(%arg22) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
    %71 = "stablehlo.real"(%arg22) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
    %72 = "stablehlo.imag"(%arg22) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
    %73 = "stablehlo.abs"(%arg22) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
    %74 = "stablehlo.is_finite"(%arg10) : (tensor<3xf32>) -> tensor<3xi1>
    %75 = "chlo.is_inf"(%arg10) : (tensor<3xf32>) -> tensor<3xi1>
    %76 = "chlo.is_pos_inf"(%arg10) : (tensor<3xf32>) -> tensor<3xi1>
    %77 = "chlo.is_neg_inf"(%arg10) : (tensor<3xf32>) -> tensor<3xi1>
    %78 = "stablehlo.complex"(%arg11, %arg11) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xcomplex<f32>>
    %79 = "stablehlo.compare"(%arg6, %arg7) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
    %80 = "stablehlo.compare"(%arg11, %arg10) <{compare_type = #stablehlo<comparison_type TOTALORDER>, comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
    %81 = "stablehlo.select"(%arg20, %arg11, %arg10) : (tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    %82 = "stablehlo.select"(%arg21, %arg6, %arg7) : (tensor<i1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %83 = "stablehlo.clamp"(%arg12, %arg6, %arg7) : (tensor<f32>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %84 = "stablehlo.convert"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xi32>
    %85 = "stablehlo.bitcast_convert"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xi32>
    %86 = "stablehlo.reduce_precision"(%arg6) <{exponent_bits = 5 : i32, mantissa_bits = 2 : i32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %87 = "stablehlo.map"(%arg6, %arg7) <{dimensions = array<i64: 0, 1>}> ({
    ^bb0(%arg46: tensor<f32>, %arg47: tensor<f32>):
      %183 = "stablehlo.subtract"(%arg46, %arg47) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%183) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %88 = "stablehlo.exponential"(%arg6) <{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %89 = "stablehlo.exp2"(%arg6) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %90 = "stablehlo.log2"(%arg7) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %91 = "stablehlo.fma"(%arg6, %arg7, %arg6) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %92 = "chlo.broadcast_add"(%arg6, %arg11) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
    %93 = "chlo.broadcast_compare"(%arg6, %arg11) <{comparison_direction = #chlo<comparison_direction LT>}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xi1>
    %94 = "chlo.broadcast_compare"(%arg11, %arg10) <{compare_type = #chlo<comparison_type TOTALORDER>, comparison_direction = #chlo<comparison_direction LT>}> : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
    %95 = "chlo.broadcast_select"(%arg20, %arg6, %arg11) : (tensor<3xi1>, tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
    %96 = "chlo.constant_like"(%arg6) <{value = 1.500000e+00 : f32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %97 = "chlo.constant_like"(%arg6) <{value = 0xFF800000 : f32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %98 = "chlo.constant_like"(%arg16) <{value = -7 : i32}> : (tensor<2x3xi32>) -> tensor<2x3xi32>
    %99 = "chlo.constant_like"(%arg22) <{value = #complex.number<:f32 1.000000e+00, -2.000000e+00> : complex<f32>}> : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
    %100 = "stablehlo.constant"() <{value = dense<[1.500000e+00, -2.000000e+00]> : tensor<2xf32>}> {tag} : () -> tensor<2xf32>
    %101 = "stablehlo.iota"() <{iota_dimension = 1 : i64}> : () -> tensor<2x3xf32>
    %102 = "stablehlo.broadcast"(%arg11) <{broadcast_sizes = array<i64: 2>}> : (tensor<3xf32>) -> tensor<2x3xf32>
    %103 = "stablehlo.broadcast_in_dim"(%arg11) <{broadcast_dimensions = array<i64: 0>}> : (tensor<3xf32>) -> tensor<3x2xf32>
    %104 = "stablehlo.reshape"(%arg6) : (tensor<2x3xf32>) -> tensor<3x2xf32>
    %105 = "stablehlo.transpose"(%arg6) <{permutation = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
    %106 = "stablehlo.reverse"(%arg6) <{dimensions = array<i64: 1>}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %107 = "stablehlo.slice"(%arg6) <{limit_indices = array<i64: 2, 3>, start_indices = array<i64: 1, 0>, strides = array<i64: 1, 2>}> : (tensor<2x3xf32>) -> tensor<1x2xf32>
    %108 = "stablehlo.pad"(%arg11, %arg12) <{edge_padding_high = array<i64: 2>, edge_padding_low = array<i64: -1>, interior_padding = array<i64: 1>}> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
    %109 = "stablehlo.concatenate"(%arg6, %arg7) <{dimension = 1 : i64}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
    %110 = "stablehlo.dynamic_slice"(%arg6, %arg18, %arg18) <{slice_sizes = array<i64: 1, 2>}> : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
    %111 = "stablehlo.dynamic_update_slice"(%arg6, %arg13, %arg18, %arg18) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
    %112 = "stablehlo.gather"(%arg6, %arg19) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
    %113 = "stablehlo.scatter"(%arg6, %arg19, %arg7) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%arg44: tensor<f32>, %arg45: tensor<f32>):
      %182 = "stablehlo.add"(%arg44, %arg45) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%182) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<2xi32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %114 = "stablehlo.torch_index_select"(%arg6, %arg19) <{batch_dims = 0 : i64, dim = 1 : i64}> : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    %115 = "stablehlo.get_dimension_size"(%arg6) <{dimension = 1 : i64}> : (tensor<2x3xf32>) -> tensor<i32>
    %116 = "stablehlo.dynamic_iota"(%6) <{iota_dimension = 1 : i64}> : (tensor<2xi32>) -> tensor<3x2xi32>
    %117 = "stablehlo.dynamic_broadcast_in_dim"(%arg11, %6) <{broadcast_dimensions = array<i64: 0>}> : (tensor<3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
    %118 = "stablehlo.dynamic_reshape"(%arg6, %6) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
    %119 = "stablehlo.real_dynamic_slice"(%arg6, %7, %9, %8) : (tensor<2x3xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xf32>
    %120 = "stablehlo.dynamic_pad"(%arg6, %arg12, %8, %7, %7) : (tensor<2x3xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<3x4xf32>
    %121 = "stablehlo.dynamic_gather"(%arg6, %arg19, %9) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<2x3xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
    %122 = "stablehlo.reduce"(%arg6, %arg12) <{dimensions = array<i64: 1>}> ({
    ^bb0(%arg42: tensor<f32>, %arg43: tensor<f32>):
      %181 = "stablehlo.add"(%arg42, %arg43) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%181) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
    %123 = "stablehlo.reduce"(%arg6, %arg12) <{dimensions = array<i64: 1>}> ({
    ^bb0(%arg40: tensor<f32>, %arg41: tensor<f32>):
      %180 = "stablehlo.maximum"(%arg41, %arg40) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%180) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
    %124 = "stablehlo.reduce"(%arg6, %arg12) <{dimensions = array<i64: 1>}> ({
    ^bb0(%arg38: tensor<f64>, %arg39: tensor<f64>):
      %179 = "stablehlo.add"(%arg38, %arg39) : (tensor<f64>, tensor<f64>) -> tensor<f64>
      "stablehlo.return"(%179) : (tensor<f64>) -> ()
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf64>
    %125 = "stablehlo.reduce_window"(%arg6, %arg12) <{window_dimensions = array<i64: 1, 2>}> ({
    ^bb0(%arg36: tensor<f32>, %arg37: tensor<f32>):
      %178 = "stablehlo.add"(%arg36, %arg37) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%178) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
    %126 = "stablehlo.select_and_scatter"(%arg6, %arg13, %arg12) <{window_dimensions = array<i64: 1, 2>}> ({
    ^bb0(%arg34: tensor<f32>, %arg35: tensor<f32>):
      %177 = "stablehlo.compare"(%arg34, %arg35) <{comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<f32>, tensor<f32>) -> tensor<i1>
      "stablehlo.return"(%177) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg32: tensor<f32>, %arg33: tensor<f32>):
      %176 = "stablehlo.add"(%arg32, %arg33) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%176) : (tensor<f32>) -> ()
    }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
    %127 = "stablehlo.select_and_scatter"(%arg6, %arg13, %arg12) <{window_dimensions = array<i64: 1, 2>}> ({
    ^bb0(%arg30: tensor<f32>, %arg31: tensor<f32>):
      %175 = "stablehlo.compare"(%arg30, %arg31) <{comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<f32>, tensor<f32>) -> tensor<i1>
      "stablehlo.return"(%175) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg28: tensor<f64>, %arg29: tensor<f64>):
      %174 = "stablehlo.add"(%arg28, %arg29) : (tensor<f64>, tensor<f64>) -> tensor<f64>
      "stablehlo.return"(%174) : (tensor<f64>) -> ()
    }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf64>
    %128 = "stablehlo.sort"(%arg6) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%arg26: tensor<f32>, %arg27: tensor<f32>):
      %173 = "stablehlo.compare"(%arg26, %arg27) <{comparison_direction = #stablehlo<comparison_direction GT>}> : (tensor<f32>, tensor<f32>) -> tensor<i1>
      "stablehlo.return"(%173) : (tensor<i1>) -> ()
    }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %129:2 = "chlo.top_k"(%arg6) <{k = 2 : i64}> : (tensor<2x3xf32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %130 = "stablehlo.batch_norm_inference"(%arg6, %arg11, %arg11, %arg11, %arg11) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
    %131:3 = "stablehlo.batch_norm_training"(%arg6, %arg11, %arg11) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
    %132:3 = "stablehlo.batch_norm_grad"(%arg6, %arg11, %arg11, %arg11, %arg7) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
    %133 = "stablehlo.dot_general"(%arg6, %arg7) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>, precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision HIGH>]}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
    %134 = "stablehlo.dot_general"(%arg6, %arg7) <{algorithm = #stablehlo.dot_algorithm<lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>, dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
    %135 = "stablehlo.dot"(%arg13, %arg6) <{precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision HIGH>]}> : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %136 = "stablehlo.einsum"(%arg13, %arg6) <{einsum_config = "ij,jk->ki"}> : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<3x2xf32>
    %137 = "stablehlo.unary_einsum"(%arg6) <{einsum_config = "ij->j"}> : (tensor<2x3xf32>) -> tensor<3xf32>
    %138 = "stablehlo.convolution"(%arg14, %arg15) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>, rhs_dilation = array<i64: 3>, window_strides = array<i64: 2>}> : (tensor<1x4x2xf32>, tensor<2x2x2xf32>) -> tensor<1x3x2xf32>
    %139 = "stablehlo.convolution"(%arg14, %arg15) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, window_reversal = array<i1: true>}> : (tensor<1x4x2xf32>, tensor<2x2x2xf32>) -> tensor<1x3x2xf32>
    %140 = "stablehlo.dynamic_conv"(%arg14, %arg15, %10) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, window_strides = array<i64: 1>}> : (tensor<1x4x2xf32>, tensor<2x2x2xf32>, tensor<1x2xi32>) -> tensor<1x4x2xf32>
    %141 = "stablehlo.fft"(%arg22) <{fft_length = array<i64: 3>, fft_type = #stablehlo<fft_type FFT>}> : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
    %142 = "stablehlo.cholesky"(%arg13) <{lower = true}> : (tensor<2x2xf32>) -> tensor<2x2xf32>
    %143 = "stablehlo.triangular_solve"(%arg13, %arg6) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose TRANSPOSE>, unit_diagonal = false}> : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %144:2 = "stablehlo.rng_bit_generator"(%arg23) <{rng_algorithm = #stablehlo<rng_algorithm PHILOX>}> : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x2xui32>)
    %145 = "stablehlo.case"(%arg18) ({
      "stablehlo.return"(%arg6) : (tensor<2x3xf32>) -> ()
    }, {
      "stablehlo.return"(%arg7) : (tensor<2x3xf32>) -> ()
    }) : (tensor<i32>) -> tensor<2x3xf32>
    %146 = "stablehlo.if"(%arg21) ({
      "stablehlo.return"(%arg6) : (tensor<2x3xf32>) -> ()
    }, {
      "stablehlo.return"(%arg7) : (tensor<2x3xf32>) -> ()
    }) : (tensor<i1>) -> tensor<2x3xf32>
    %147 = "stablehlo.while"(%arg18) ({
    ^bb0(%arg25: tensor<i32>):
      %172 = "stablehlo.compare"(%arg25, %4) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<i32>, tensor<i32>) -> tensor<i1>
      "stablehlo.return"(%172) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg24: tensor<i32>):
      %171 = "stablehlo.add"(%arg24, %4) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      "stablehlo.return"(%171) {tag} : (tensor<i32>) -> ()
    }) {tag} : (tensor<i32>) -> tensor<i32>
    %148 = "stablehlo.composite"(%arg12, %5) <{decomposition = @sum, name = "own.sum"}> : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %149 = "func.call"(%arg12, %5) <{callee = @sum}> {tag} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %150:2 = "stablehlo.optimization_barrier"(%arg6, %arg16) {tag} : (tensor<2x3xf32>, tensor<2x3xi32>) -> (tensor<2x3xf32>, tensor<2x3xi32>)
    "stablehlo.optimization_barrier"() : () -> ()
    %151 = "stablehlo.replica_id"() : () -> tensor<ui32>
    %152 = "stablehlo.partition_id"() : () -> tensor<ui32>
    %153 = "stablehlo.create_token"() : () -> !stablehlo.token
    %154 = "stablehlo.after_all"(%153, %153) : (!stablehlo.token, !stablehlo.token) -> !stablehlo.token
    %155 = "stablehlo.tuple"(%154, %arg6) : (!stablehlo.token, tensor<2x3xf32>) -> tuple<!stablehlo.token, tensor<2x3xf32>>
    %156 = "stablehlo.get_tuple_element"(%155) <{index = 1 : i32}> : (tuple<!stablehlo.token, tensor<2x3xf32>>) -> tensor<2x3xf32>
    %157:2 = "stablehlo.custom_call"(%arg13) <{call_target_name = "lapack_spotrf_ffi"}> {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>)
    %158:2 = "stablehlo.custom_call"(%3, %3, %4, %arg13) <{call_target_name = "lapack_spotrf"}> {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>)
    %159:3 = "stablehlo.custom_call"(%arg13) <{call_target_name = "lapack_sgetrf_ffi"}> : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi32>, tensor<i32>)
    %160:3 = "stablehlo.custom_call"(%3, %4, %4, %arg13) <{call_target_name = "lapack_sgetrf"}> : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi32>, tensor<i32>)
    %161 = "stablehlo.custom_call"(%arg13, %arg6) <{call_target_name = "lapack_strsm_ffi"}> {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %162 = "stablehlo.custom_call"(%3, %3, %2, %2, %4, %4, %3, %5, %arg13, %arg6) <{call_target_name = "blas_strsm"}> {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>, tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    "stablehlo.custom_call"(%arg21, %arg18) <{call_target_name = "shape_assertion", has_side_effect = true}> {error_message = "{0}"} : (tensor<i1>, tensor<i32>) -> ()
    %163 = "stablehlo.custom_call"(%arg6) <{call_target_name = "Sharding"}> {mhlo.sharding = "{replicated}"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %164 = "stablehlo.custom_call"(%arg6) <{call_target_name = "mhlo.erf"}> {mhlo.attributes = {}} : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %165:2 = "stablehlo.custom_call"(%arg6) <{call_target_name = "mhlo.topk"}> {mhlo.attributes = {k = 2 : i64}} : (tensor<2x3xf32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %166:2 = "stablehlo.custom_call"(%arg6, %4) <{call_target_name = "stablehlo.dynamic_top_k"}> : (tensor<2x3xf32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %167:2 = "stablehlo.custom_call"(%arg6, %arg16, %arg12, %arg18) <{call_target_name = "ApproxTopK", called_computations = [@greater]}> {mhlo.backend_config = {reduction_dim = 1 : i64}} : (tensor<2x3xf32>, tensor<2x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %168 = "stablehlo.custom_call"(%arg6, %arg12, %9, %8, %8, %8, %11) <{call_target_name = "stablehlo.dynamic_reduce_window", called_computations = [@sum]}> : (tensor<2x3xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<2x2xf32>
    %169:2 = "stablehlo.custom_call"(%arg23, %6) <{call_target_name = "stablehlo.dynamic_rng_bit_generator"}> {rng_algorithm = #stablehlo<rng_algorithm PHILOX>} : (tensor<2xui64>, tensor<2xi32>) -> (tensor<2xui64>, tensor<3x2xui32>)
    %170 = "stablehlo.custom_call"(%arg22, %12) <{call_target_name = "stablehlo.dynamic_fft"}> {fft_type = #stablehlo<fft_type FFT>} : (tensor<3xcomplex<f32>>, tensor<1xi32>) -> tensor<3xcomplex<f32>>
    "func.return"(%13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127, %128, %129#0, %129#1, %130, %131#0, %131#1, %131#2, %132#0, %132#1, %132#2, %133, %134, %135, %136, %137, %138, %139, %140, %141, %142, %143, %144#0, %144#1, %145, %146, %147, %148, %149, %150#0, %150#1, %151, %152, %156, %157#0, %157#1, %158#0, %158#1, %159#0, %159#1, %159#2, %160#0, %160#1, %160#2, %161, %162, %163, %164, %165#0, %165#1, %166#0, %166#1, %167#0, %167#1, %168, %169#0, %169#1, %170) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<3xcomplex<f32>>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xcomplex<f32>>, tensor<2x3xi1>, tensor<3xi1>, tensor<3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi1>, tensor<3xi1>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<3xcomplex<f32>>, tensor<2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<2x3xf32>, tensor<1x2xf32>, tensor<6xf32>, tensor<2x6xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<3x2xi32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<1x2xf32>, tensor<3x4xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf64>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2x3xf64>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<3xf32>, tensor<1x3x2xf32>, tensor<1x3x2xf32>, tensor<1x4x2xf32>, tensor<3xcomplex<f32>>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2xui64>, tensor<3x2xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<ui32>, tensor<ui32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<2x2xf32>, tensor<i32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2xui64>, tensor<3x2xui32>, tensor<3xcomplex<f32>>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<f32>, tensor<f32>) -> tensor<f32>, sym_name = "sum", sym_visibility = "private"}> ({
  ^bb0(%arg4: tensor<f32>, %arg5: tensor<f32>):
    %1 = "stablehlo.add"(%arg4, %arg5) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "func.return"(%1) {tag} : (tensor<f32>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<f32>, tensor<f32>, tensor<i32>, tensor<i32>) -> tensor<i1>, sym_name = "greater", sym_visibility = "private"}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<i32>, %arg3: tensor<i32>):
    %0 = "stablehlo.compare"(%arg0, %arg1) <{comparison_direction = #stablehlo<comparison_direction GT>}> : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "func.return"(%0) : (tensor<i1>) -> ()
  }) : () -> ()
}) : () -> ()
