module {
  func.func @main(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<2x3xf32>, %arg3: tensor<2x3xf32>, %arg4: tensor<3xf32>, %arg5: tensor<3xf32>, %arg6: tensor<f32>, %arg7: tensor<2x2xf32>, %arg8: tensor<1x4x2xf32>, %arg9: tensor<2x2x2xf32>, %arg10: tensor<2x3xi32>, %arg11: tensor<2x3xi32>, %arg12: tensor<i32>, %arg13: tensor<2xi32>, %arg14: tensor<3xi1>, %arg15: tensor<i1>, %arg16: tensor<3xcomplex<f32>>, %arg17: tensor<2xui64>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<3xcomplex<f32>>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xcomplex<f32>>, tensor<2x3xi1>, tensor<3xi1>, tensor<3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi1>, tensor<3xi1>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<3xcomplex<f32>>, tensor<2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<2x3xf32>, tensor<1x2xf32>, tensor<6xf32>, tensor<2x6xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<3x2xi32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<1x2xf32>, tensor<3x4xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf64>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2x3xf64>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<3xf32>, tensor<1x3x2xf32>, tensor<1x3x2xf32>, tensor<1x4x2xf32>, tensor<3xcomplex<f32>>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2xui64>, tensor<3x2xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<ui32>, tensor<ui32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<2x2xf32>, tensor<i32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2xui64>, tensor<3x2xui32>, tensor<3xcomplex<f32>>) {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %c_0 = stablehlo.constant dense<1> : tensor<i32>
    %c_1 = stablehlo.constant dense<2> : tensor<i32>
    %cst = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %c_2 = stablehlo.constant dense<[3, 2]> : tensor<2xi32>
    %c_3 = stablehlo.constant dense<0> : tensor<2xi32>
    %c_4 = stablehlo.constant dense<1> : tensor<2xi32>
    %c_5 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
    %c_6 = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
    %c_7 = stablehlo.constant dense<0> : tensor<2x2xi32>
    %c_8 = stablehlo.constant dense<3> : tensor<1xi32>
    %0 = stablehlo.abs %arg0 : tensor<2x3xf32>
    %1 = stablehlo.negate %arg0 : tensor<2x3xf32>
    %2 = stablehlo.sign %arg0 : tensor<2x3xf32>
    %3 = stablehlo.ceil %arg0 : tensor<2x3xf32>
    %4 = stablehlo.floor %arg0 : tensor<2x3xf32>
    %5 = stablehlo.round_nearest_afz %arg0 : tensor<2x3xf32>
    %6 = stablehlo.round_nearest_even %arg0 : tensor<2x3xf32>
    %7 = stablehlo.cbrt %arg0 : tensor<2x3xf32>
    %8 = stablehlo.exponential %arg0 : tensor<2x3xf32>
    %9 = stablehlo.exponential_minus_one %arg0 : tensor<2x3xf32>
    %10 = stablehlo.logistic %arg0 : tensor<2x3xf32>
    %11 = stablehlo.sine %arg0 : tensor<2x3xf32>
    %12 = stablehlo.cosine %arg0 : tensor<2x3xf32>
    %13 = stablehlo.tan %arg0 : tensor<2x3xf32>
    %14 = stablehlo.tanh %arg0 : tensor<2x3xf32>
    %15 = chlo.atan %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %16 = chlo.sinh %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %17 = chlo.cosh %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %18 = chlo.asinh %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %19 = chlo.erf %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %20 = chlo.erfc %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %21 = chlo.bessel_i1e %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %22 = chlo.square %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %23 = chlo.tan %arg0 : tensor<2x3xf32> -> tensor<2x3xf32>
    %24 = stablehlo.sqrt %arg1 : tensor<2x3xf32>
    %25 = stablehlo.rsqrt %arg1 : tensor<2x3xf32>
    %26 = stablehlo.log %arg1 : tensor<2x3xf32>
    %27 = stablehlo.log_plus_one %arg1 : tensor<2x3xf32>
    %28 = chlo.asin %arg1 : tensor<2x3xf32> -> tensor<2x3xf32>
    %29 = chlo.acos %arg1 : tensor<2x3xf32> -> tensor<2x3xf32>
    %30 = chlo.atanh %arg1 : tensor<2x3xf32> -> tensor<2x3xf32>
    %31 = chlo.erf_inv %arg1 : tensor<2x3xf32> -> tensor<2x3xf32>
    %32 = chlo.lgamma %arg1 : tensor<2x3xf32> -> tensor<2x3xf32>
    %33 = chlo.digamma %arg1 : tensor<2x3xf32> -> tensor<2x3xf32>
    %34 = chlo.acosh %arg2 : tensor<2x3xf32> -> tensor<2x3xf32>
    %35 = stablehlo.add %arg1, %arg0 : tensor<2x3xf32>
    %36 = stablehlo.subtract %arg1, %arg0 : tensor<2x3xf32>
    %37 = stablehlo.multiply %arg1, %arg0 : tensor<2x3xf32>
    %38 = stablehlo.divide %arg1, %arg0 : tensor<2x3xf32>
    %39 = stablehlo.remainder %arg1, %arg0 : tensor<2x3xf32>
    %40 = stablehlo.power %arg1, %arg0 : tensor<2x3xf32>
    %41 = stablehlo.maximum %arg1, %arg0 : tensor<2x3xf32>
    %42 = stablehlo.minimum %arg1, %arg0 : tensor<2x3xf32>
    %43 = stablehlo.atan2 %arg1, %arg0 : tensor<2x3xf32>
    %44 = chlo.next_after %arg1, %arg0 : tensor<2x3xf32>, tensor<2x3xf32> -> tensor<2x3xf32>
    %45 = chlo.zeta %arg2, %arg1 : tensor<2x3xf32>, tensor<2x3xf32> -> tensor<2x3xf32>
    %46 = chlo.polygamma %arg3, %arg2 : tensor<2x3xf32>, tensor<2x3xf32> -> tensor<2x3xf32>
    %47 = stablehlo.not %arg10 : tensor<2x3xi32>
    %48 = stablehlo.popcnt %arg10 : tensor<2x3xi32>
    %49 = stablehlo.count_leading_zeros %arg10 : tensor<2x3xi32>
    %50 = stablehlo.and %arg10, %arg11 : tensor<2x3xi32>
    %51 = stablehlo.or %arg10, %arg11 : tensor<2x3xi32>
    %52 = stablehlo.xor %arg10, %arg11 : tensor<2x3xi32>
    %53 = stablehlo.shift_left %arg10, %arg11 : tensor<2x3xi32>
    %54 = stablehlo.shift_right_arithmetic %arg10, %arg11 : tensor<2x3xi32>
    %55 = stablehlo.shift_right_logical %arg10, %arg11 : tensor<2x3xi32>
    %56 = chlo.mulhi %arg10, %arg11 : tensor<2x3xi32>, tensor<2x3xi32> -> tensor<2x3xi32>
    %57 = chlo.conj %arg16 : tensor<3xcomplex<f32>> -> tensor<3xcomplex<f32>>
    %58 = stablehlo.real %arg16 : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
    %59 = stablehlo.imag %arg16 : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
    %60 = stablehlo.abs %arg16 : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
    %61 = stablehlo.is_finite %arg4 : (tensor<3xf32>) -> tensor<3xi1>
    %62 = chlo.is_inf %arg4 : tensor<3xf32> -> tensor<3xi1>
    %63 = chlo.is_pos_inf %arg4 : tensor<3xf32> -> tensor<3xi1>
    %64 = chlo.is_neg_inf %arg4 : tensor<3xf32> -> tensor<3xi1>
    %65 = stablehlo.complex %arg5, %arg5 : tensor<3xcomplex<f32>>
    %66 = stablehlo.compare LT, %arg0, %arg1 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
    %67 = stablehlo.compare LT, %arg5, %arg4, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
    %68 = stablehlo.select %arg14, %arg5, %arg4 : tensor<3xi1>, tensor<3xf32>
    %69 = stablehlo.select %arg15, %arg0, %arg1 : tensor<i1>, tensor<2x3xf32>
    %70 = stablehlo.clamp %arg6, %arg0, %arg1 : (tensor<f32>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %71 = stablehlo.convert %arg0 : (tensor<2x3xf32>) -> tensor<2x3xi32>
    %72 = stablehlo.bitcast_convert %arg0 : (tensor<2x3xf32>) -> tensor<2x3xi32>
    %73 = stablehlo.reduce_precision %arg0, format = e5m2 : tensor<2x3xf32>
    %74 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0, 1>}> ({
    ^bb0(%arg18: tensor<f32>, %arg19: tensor<f32>):
      %153 = stablehlo.subtract %arg18, %arg19 : tensor<f32>
      stablehlo.return %153 : tensor<f32>
    }) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %75 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2x3xf32>
    %76 = stablehlo.exp2 %arg0 : tensor<2x3xf32>
    %77 = stablehlo.log2 %arg1 : tensor<2x3xf32>
    %78 = stablehlo.fma %arg0, %arg1, %arg0 : tensor<2x3xf32>
    %79 = chlo.broadcast_add %arg0, %arg5 : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
    %80 = chlo.broadcast_compare %arg0, %arg5 {comparison_direction = #chlo<comparison_direction LT>} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xi1>
    %81 = chlo.broadcast_compare %arg5, %arg4 {compare_type = #chlo<comparison_type TOTALORDER>, comparison_direction = #chlo<comparison_direction LT>} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
    %82 = chlo.broadcast_select %arg14, %arg0, %arg5 : (tensor<3xi1>, tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
    %83 = "chlo.constant_like"(%arg0) <{value = 1.500000e+00 : f32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %84 = "chlo.constant_like"(%arg0) <{value = 0xFF800000 : f32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %85 = "chlo.constant_like"(%arg10) <{value = -7 : i32}> : (tensor<2x3xi32>) -> tensor<2x3xi32>
    %86 = "chlo.constant_like"(%arg16) <{value = #complex.number<:f32 1.000000e+00, -2.000000e+00> : complex<f32>}> : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
    %cst_9 = stablehlo.constant {tag} dense<[1.500000e+00, -2.000000e+00]> : tensor<2xf32>
    %87 = stablehlo.iota dim = 1 : tensor<2x3xf32>
    %88 = stablehlo.broadcast %arg5, sizes = [2] : (tensor<3xf32>) -> tensor<2x3xf32>
    %89 = stablehlo.broadcast_in_dim %arg5, dims = [0] : (tensor<3xf32>) -> tensor<3x2xf32>
    %90 = stablehlo.reshape %arg0 : (tensor<2x3xf32>) -> tensor<3x2xf32>
    %91 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
    %92 = stablehlo.reverse %arg0, dims = [1] : tensor<2x3xf32>
    %93 = stablehlo.slice %arg0 [1:2, 0:3:2] : (tensor<2x3xf32>) -> tensor<1x2xf32>
    %94 = stablehlo.pad %arg5, %arg6, low = [-1], high = [2], interior = [1] : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
    %95 = stablehlo.concatenate %arg0, %arg1, dim = 1 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
    %96 = stablehlo.dynamic_slice %arg0, %arg12, %arg12, sizes = [1, 2] : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
    %97 = stablehlo.dynamic_update_slice %arg0, %arg7, %arg12, %arg12 : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
    %98 = "stablehlo.gather"(%arg0, %arg13) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
    %99 = "stablehlo.scatter"(%arg0, %arg13, %arg1) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%arg18: tensor<f32>, %arg19: tensor<f32>):
      %153 = stablehlo.add %arg18, %arg19 : tensor<f32>
      stablehlo.return %153 : tensor<f32>
    }) : (tensor<2x3xf32>, tensor<2xi32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %100 = "stablehlo.torch_index_select"(%arg0, %arg13) <{batch_dims = 0 : i64, dim = 1 : i64}> : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    %101 = stablehlo.get_dimension_size %arg0, dim = 1 : (tensor<2x3xf32>) -> tensor<i32>
    %102 = stablehlo.dynamic_iota %c_2, dim = 1 : (tensor<2xi32>) -> tensor<3x2xi32>
    %103 = stablehlo.dynamic_broadcast_in_dim %arg5, %c_2, dims = [0] : (tensor<3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
    %104 = stablehlo.dynamic_reshape %arg0, %c_2 : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
    %105 = stablehlo.real_dynamic_slice %arg0, %c_3, %c_5, %c_4 : (tensor<2x3xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xf32>
    %106 = stablehlo.dynamic_pad %arg0, %arg6, %c_4, %c_3, %c_3 : (tensor<2x3xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<3x4xf32>
    %107 = "stablehlo.dynamic_gather"(%arg0, %arg13, %c_5) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<2x3xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
    %108 = stablehlo.reduce(%arg0 init: %arg6) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
    %109 = stablehlo.reduce(%arg0 init: %arg6) across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
     reducer(%arg18: tensor<f32>, %arg19: tensor<f32>)  {
      %153 = stablehlo.maximum %arg19, %arg18 : tensor<f32>
      stablehlo.return %153 : tensor<f32>
    }
    %110 = stablehlo.reduce(%arg0 init: %arg6) across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf64>
     reducer(%arg18: tensor<f64>, %arg19: tensor<f64>)  {
      %153 = stablehlo.add %arg18, %arg19 : tensor<f64>
      stablehlo.return %153 : tensor<f64>
    }
    %111 = "stablehlo.reduce_window"(%arg0, %arg6) <{window_dimensions = array<i64: 1, 2>}> ({
    ^bb0(%arg18: tensor<f32>, %arg19: tensor<f32>):
      %153 = stablehlo.add %arg18, %arg19 : tensor<f32>
      stablehlo.return %153 : tensor<f32>
    }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
    %112 = "stablehlo.select_and_scatter"(%arg0, %arg7, %arg6) <{window_dimensions = array<i64: 1, 2>}> ({
    ^bb0(%arg18: tensor<f32>, %arg19: tensor<f32>):
      %153 = stablehlo.compare GE, %arg18, %arg19 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %153 : tensor<i1>
    }, {
    ^bb0(%arg18: tensor<f32>, %arg19: tensor<f32>):
      %153 = stablehlo.add %arg18, %arg19 : tensor<f32>
      stablehlo.return %153 : tensor<f32>
    }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
    %113 = "stablehlo.select_and_scatter"(%arg0, %arg7, %arg6) <{window_dimensions = array<i64: 1, 2>}> ({
    ^bb0(%arg18: tensor<f32>, %arg19: tensor<f32>):
      %153 = stablehlo.compare GE, %arg18, %arg19 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %153 : tensor<i1>
    }, {
    ^bb0(%arg18: tensor<f64>, %arg19: tensor<f64>):
      %153 = stablehlo.add %arg18, %arg19 : tensor<f64>
      stablehlo.return %153 : tensor<f64>
    }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf64>
    %114 = "stablehlo.sort"(%arg0) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%arg18: tensor<f32>, %arg19: tensor<f32>):
      %153 = stablehlo.compare GT, %arg18, %arg19 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %153 : tensor<i1>
    }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %values, %indices = chlo.top_k(%arg0, k = 2) : tensor<2x3xf32> -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %115 = "stablehlo.batch_norm_inference"(%arg0, %arg5, %arg5, %arg5, %arg5) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
    %output, %batch_mean, %batch_var = "stablehlo.batch_norm_training"(%arg0, %arg5, %arg5) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
    %grad_operand, %grad_scale, %grad_offset = "stablehlo.batch_norm_grad"(%arg0, %arg5, %arg5, %arg5, %arg1) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
    %116 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [1], precision = [HIGHEST, HIGH] : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
    %117 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [1], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
    %118 = stablehlo.dot %arg7, %arg0, precision = [HIGHEST, HIGH] : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %119 = stablehlo.einsum %arg7, %arg0, config = "ij,jk->ki" : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<3x2xf32>
    %120 = stablehlo.unary_einsum %arg0, config = "ij->j" : (tensor<2x3xf32>) -> tensor<3xf32>
    %121 = stablehlo.convolution(%arg8, %arg9) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 0]], lhs_dilate = [2], rhs_dilate = [3]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x2xf32>, tensor<2x2x2xf32>) -> tensor<1x3x2xf32>
    %122 = stablehlo.convolution(%arg8, %arg9) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x2xf32>, tensor<2x2x2xf32>) -> tensor<1x3x2xf32>
    %123 = "stablehlo.dynamic_conv"(%arg8, %arg9, %c_6) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, window_strides = array<i64: 1>}> : (tensor<1x4x2xf32>, tensor<2x2x2xf32>, tensor<1x2xi32>) -> tensor<1x4x2xf32>
    %124 = stablehlo.fft %arg16, type = FFT, length = [3] : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
    %125 = stablehlo.cholesky %arg7, lower = true : tensor<2x2xf32>
    %126 = "stablehlo.triangular_solve"(%arg7, %arg0) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose TRANSPOSE>, unit_diagonal = false}> : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %output_state, %output_10 = stablehlo.rng_bit_generator %arg17, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x2xui32>)
    %127 = "stablehlo.case"(%arg12) ({
      stablehlo.return %arg0 : tensor<2x3xf32>
    }, {
      stablehlo.return %arg1 : tensor<2x3xf32>
    }) : (tensor<i32>) -> tensor<2x3xf32>
    %128 = "stablehlo.if"(%arg15) ({
      stablehlo.return %arg0 : tensor<2x3xf32>
    }, {
      stablehlo.return %arg1 : tensor<2x3xf32>
    }) : (tensor<i1>) -> tensor<2x3xf32>
    %129 = stablehlo.while(%iterArg = %arg12) : tensor<i32> attributes {tag}
    cond {
      %153 = stablehlo.compare LT, %iterArg, %c_1 : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %153 : tensor<i1>
    } do {
      %153 = stablehlo.add %iterArg, %c_1 : tensor<i32>
      stablehlo.return %153 {tag} : tensor<i32>
    }
    %130 = stablehlo.composite "own.sum" %arg6, %cst {decomposition = @sum} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %131 = call @sum(%arg6, %cst) {tag} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %132:2 = stablehlo.optimization_barrier {tag} %arg0, %arg10 : tensor<2x3xf32>, tensor<2x3xi32>
    stablehlo.optimization_barrier()
    %133 = stablehlo.replica_id : tensor<ui32>
    %134 = stablehlo.partition_id : tensor<ui32>
    %135 = stablehlo.create_token : !stablehlo.token
    %136 = stablehlo.after_all %135, %135 : !stablehlo.token
    %137 = stablehlo.tuple %136, %arg0 : tuple<!stablehlo.token, tensor<2x3xf32>>
    %138 = stablehlo.get_tuple_element %137[1] : (tuple<!stablehlo.token, tensor<2x3xf32>>) -> tensor<2x3xf32>
    %139:2 = stablehlo.custom_call @lapack_spotrf_ffi(%arg7) {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>)
    %140:2 = stablehlo.custom_call @lapack_spotrf(%c_0, %c_0, %c_1, %arg7) {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>)
    %141:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%arg7) : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi32>, tensor<i32>)
    %142:3 = stablehlo.custom_call @lapack_sgetrf(%c_0, %c_1, %c_1, %arg7) : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi32>, tensor<i32>)
    %143 = stablehlo.custom_call @lapack_strsm_ffi(%arg7, %arg0) {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %144 = stablehlo.custom_call @blas_strsm(%c_0, %c_0, %c, %c, %c_1, %c_1, %c_0, %cst, %arg7, %arg0) {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>, tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    stablehlo.custom_call @shape_assertion(%arg15, %arg12) {error_message = "{0}", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
    %145 = stablehlo.custom_call @Sharding(%arg0) {mhlo.sharding = "{replicated}"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %146 = stablehlo.custom_call @mhlo.erf(%arg0) {mhlo.attributes = {}} : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %147:2 = stablehlo.custom_call @mhlo.topk(%arg0) {mhlo.attributes = {k = 2 : i64}} : (tensor<2x3xf32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %148:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%arg0, %c_1) : (tensor<2x3xf32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %149:2 = stablehlo.custom_call @ApproxTopK(%arg0, %arg10, %arg6, %arg12) {called_computations = [@greater], mhlo.backend_config = {reduction_dim = 1 : i64}} : (tensor<2x3xf32>, tensor<2x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
    %150 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%arg0, %arg6, %c_5, %c_4, %c_4, %c_4, %c_7) {called_computations = [@sum]} : (tensor<2x3xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<2x2xf32>
    %151:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%arg17, %c_2) {rng_algorithm = #stablehlo<rng_algorithm PHILOX>} : (tensor<2xui64>, tensor<2xi32>) -> (tensor<2xui64>, tensor<3x2xui32>)
    %152 = stablehlo.custom_call @stablehlo.dynamic_fft(%arg16, %c_8) {fft_type = #stablehlo<fft_type FFT>} : (tensor<3xcomplex<f32>>, tensor<1xi32>) -> tensor<3xcomplex<f32>>
    return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %cst_9, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %values, %indices, %115, %output, %batch_mean, %batch_var, %grad_operand, %grad_scale, %grad_offset, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %output_state, %output_10, %127, %128, %129, %130, %131, %132#0, %132#1, %133, %134, %138, %139#0, %139#1, %140#0, %140#1, %141#0, %141#1, %141#2, %142#0, %142#1, %142#2, %143, %144, %145, %146, %147#0, %147#1, %148#0, %148#1, %149#0, %149#1, %150, %151#0, %151#1, %152 : tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<3xcomplex<f32>>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xcomplex<f32>>, tensor<2x3xi1>, tensor<3xi1>, tensor<3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi1>, tensor<3xi1>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<3xcomplex<f32>>, tensor<2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<2x3xf32>, tensor<1x2xf32>, tensor<6xf32>, tensor<2x6xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<3x2xi32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<1x2xf32>, tensor<3x4xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf64>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2x3xf64>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<3xf32>, tensor<1x3x2xf32>, tensor<1x3x2xf32>, tensor<1x4x2xf32>, tensor<3xcomplex<f32>>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2xui64>, tensor<3x2xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<ui32>, tensor<ui32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<i32>, tensor<2x2xf32>, tensor<i32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i32>, tensor<2x2xf32>, tensor<2xi32>, tensor<i32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2x2xi32>, tensor<2x2xf32>, tensor<2xui64>, tensor<3x2xui32>, tensor<3xcomplex<f32>>
  }
  func.func private @sum(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32> {
    %0 = stablehlo.add %arg0, %arg1 : tensor<f32>
    return {tag} %0 : tensor<f32>
  }
  func.func private @greater(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<i32>, %arg3: tensor<i32>) -> tensor<i1> {
    %0 = stablehlo.compare GT, %arg0, %arg1 : (tensor<f32>, tensor<f32>) -> tensor<i1>
    return %0 : tensor<i1>
  }
}
