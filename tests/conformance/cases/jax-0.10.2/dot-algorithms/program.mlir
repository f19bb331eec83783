module @jit_run attributes {jax.uses_shape_polymorphism = false, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<4x2xf32>, %arg1: tensor<2x4xf32>) -> (tensor<4x4xf32> {jax.result_info = "result[0][0]"}, tensor<4x4xf32> {jax.result_info = "result[0][1]"}, tensor<4x4xf32> {jax.result_info = "result[0][2]"}, tensor<4x4xf32> {jax.result_info = "result[0][3]"}, tensor<4x4xf32> {jax.result_info = "result[0][4]"}, tensor<4x4xf32> {jax.result_info = "result[0][5]"}, tensor<4x4xf32> {jax.result_info = "result[0][6]"}, tensor<4x4xf32> {jax.result_info = "result[0][7]"}, tensor<4x4xf32> {jax.result_info = "result[0][8]"}, tensor<4x4xbf16> {jax.result_info = "result[1]"}, tensor<4x4xf16> {jax.result_info = "result[2]"}, tensor<4x4xbf16> {jax.result_info = "result[3]"}) {
    %0 = stablehlo.convert %arg0 : (tensor<4x2xf32>) -> tensor<4x2xbf16>
    %1 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
    %2 = stablehlo.convert %arg0 : (tensor<4x2xf32>) -> tensor<4x2xf16>
    %3 = stablehlo.convert %arg1 : (tensor<2x4xf32>) -> tensor<2x4xf16>
    %4 = stablehlo.dot_general %2, %3, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = f16, rhs_precision_type = f16, accumulation_type = f16, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x2xf16>, tensor<2x4xf16>) -> tensor<4x4xf16>
    %5 = stablehlo.convert %4 : (tensor<4x4xf16>) -> tensor<4x4xf32>
    %6 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
    %7 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
    %8 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 6, allow_imprecise_accumulation = false> : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
    %9 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
    %10 = stablehlo.convert %arg0 : (tensor<4x2xf32>) -> tensor<4x2xf64>
    %11 = stablehlo.convert %arg1 : (tensor<2x4xf32>) -> tensor<2x4xf64>
    %12 = stablehlo.dot_general %10, %11, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = f64, rhs_precision_type = f64, accumulation_type = f64, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x2xf64>, tensor<2x4xf64>) -> tensor<4x4xf64>
    %13 = stablehlo.convert %12 : (tensor<4x4xf64>) -> tensor<4x4xf32>
    %14 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], precision = [HIGH, HIGH] : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
    %15 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], precision = [HIGHEST, HIGHEST] : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
    %16 = stablehlo.convert %arg1 : (tensor<2x4xf32>) -> tensor<2x4xbf16>
    %17 = stablehlo.dot_general %0, %16, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x2xbf16>, tensor<2x4xbf16>) -> tensor<4x4xbf16>
    %18 = stablehlo.convert %arg0 : (tensor<4x2xf32>) -> tensor<4x2xf16>
    %19 = stablehlo.convert %arg1 : (tensor<2x4xf32>) -> tensor<2x4xf16>
    %20 = stablehlo.convert %18 : (tensor<4x2xf16>) -> tensor<4x2xbf16>
    %21 = stablehlo.convert %19 : (tensor<2x4xf16>) -> tensor<2x4xbf16>
    %22 = stablehlo.dot_general %20, %21, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x2xbf16>, tensor<2x4xbf16>) -> tensor<4x4xf32>
    %23 = stablehlo.convert %22 : (tensor<4x4xf32>) -> tensor<4x4xf16>
    %24 = stablehlo.convert %arg1 : (tensor<2x4xf32>) -> tensor<2x4xbf16>
    %25 = stablehlo.convert %arg0 : (tensor<4x2xf32>) -> tensor<4x2xbf16>
    %26 = stablehlo.convert %24 : tensor<2x4xbf16>
    %27 = stablehlo.dot_general %25, %26, contracting_dims = [1] x [0] : (tensor<4x2xbf16>, tensor<2x4xbf16>) -> tensor<4x4xbf16>
    return %1, %5, %6, %7, %8, %9, %13, %14, %15, %17, %23, %27 : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xbf16>, tensor<4x4xf16>, tensor<4x4xbf16>
  }
}
