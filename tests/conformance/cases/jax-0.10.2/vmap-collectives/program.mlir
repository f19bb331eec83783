module @jit_member attributes {jax.uses_shape_polymorphism = false, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<3x2x2xf32>) -> (tensor<3x2x2xf32> {jax.result_info = "result[0][0]"}, tensor<3x2x2xf32> {jax.result_info = "result[0][1][0]"}, tensor<3x2x2xi32> {jax.result_info = "result[0][1][1]"}, tensor<3x2x2xf32> {jax.result_info = "result[0][2]"}, tensor<3x2x2xf32> {jax.result_info = "result[1][0]"}, tensor<3x2x2x2xf32> {jax.result_info = "result[1][1]"}, tensor<3x2x2xf32> {jax.result_info = "result[1][2]"}, tensor<3x2x2xf32> {jax.result_info = "result[2]"}) {
    %cst = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %cst_0 = stablehlo.constant dense<0x7F800000> : tensor<f32>
    %cst_1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %cst_2 = stablehlo.constant dense<3.000000e+00> : tensor<f32>
    %cst_3 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %c_4 = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
    %0 = call @_take(%arg0, %c_4) : (tensor<3x2x2xf32>, tensor<2xi32>) -> tensor<3x2x2xf32>
    %1 = stablehlo.reduce(%arg0 init: %cst_3) applies stablehlo.add across dimensions = [0] : (tensor<3x2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
    %2 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<2x2xf32>
    %3 = stablehlo.divide %1, %2 : tensor<2x2xf32>
    %4 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<3x2x2xf32>
    %5 = stablehlo.compare GT, %arg0, %4, FLOAT : (tensor<3x2x2xf32>, tensor<3x2x2xf32>) -> tensor<3x2x2xi1>
    %6 = stablehlo.reduce(%arg0 init: %cst_3) applies stablehlo.add across dimensions = [0, 1] : (tensor<3x2x2xf32>, tensor<f32>) -> tensor<2xf32>
    %7 = stablehlo.convert %5 : (tensor<3x2x2xi1>) -> tensor<3x2x2xi32>
    %8 = stablehlo.reduce(%7 init: %c) applies stablehlo.add across dimensions = [0, 1] : (tensor<3x2x2xi32>, tensor<i32>) -> tensor<2xi32>
    %9 = stablehlo.reduce(%arg0 init: %cst_1) applies stablehlo.maximum across dimensions = [1] : (tensor<3x2x2xf32>, tensor<f32>) -> tensor<3x2xf32>
    %10 = stablehlo.reduce(%arg0 init: %cst_0) applies stablehlo.minimum across dimensions = [0] : (tensor<3x2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
    %11 = stablehlo.iota dim = 0 : tensor<3xi32>
    %12 = stablehlo.convert %11 : (tensor<3xi32>) -> tensor<3xf32>
    %13 = stablehlo.broadcast_in_dim %12, dims = [0] : (tensor<3xf32>) -> tensor<3x1x1xf32>
    %14 = stablehlo.broadcast_in_dim %13, dims = [0, 1, 2] : (tensor<3x1x1xf32>) -> tensor<3x2x2xf32>
    %15 = stablehlo.multiply %0, %14 : tensor<3x2x2xf32>
    %16 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<2xf32>
    %17 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<2xf32>
    %18 = stablehlo.divide %16, %17 : tensor<2xf32>
    %19 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<2xf32>
    %20 = stablehlo.multiply %19, %18 : tensor<2xf32>
    %21 = stablehlo.broadcast_in_dim %20, dims = [1] : (tensor<2xf32>) -> tensor<1x2xf32>
    %22 = stablehlo.broadcast_in_dim %21, dims = [1, 2] : (tensor<1x2xf32>) -> tensor<1x1x2xf32>
    %23 = stablehlo.broadcast_in_dim %22, dims = [0, 1, 2] : (tensor<1x1x2xf32>) -> tensor<3x2x2xf32>
    %24 = stablehlo.multiply %arg0, %23 : tensor<3x2x2xf32>
    %25 = stablehlo.broadcast_in_dim %20, dims = [1] : (tensor<2xf32>) -> tensor<1x2xf32>
    %26 = stablehlo.broadcast_in_dim %25, dims = [1, 2] : (tensor<1x2xf32>) -> tensor<1x1x2xf32>
    %27 = stablehlo.broadcast_in_dim %26, dims = [0, 1, 2] : (tensor<1x1x2xf32>) -> tensor<3x2x2xf32>
    %28 = stablehlo.multiply %27, %arg0 : tensor<3x2x2xf32>
    %29 = stablehlo.add %24, %28 : tensor<3x2x2xf32>
    %30 = stablehlo.broadcast_in_dim %6, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
    %31 = stablehlo.broadcast_in_dim %8, dims = [1] : (tensor<2xi32>) -> tensor<2x2xi32>
    %32 = stablehlo.broadcast_in_dim %9, dims = [0, 2] : (tensor<3x2xf32>) -> tensor<3x2x2xf32>
    %33 = stablehlo.broadcast_in_dim %arg0, dims = [0, 2, 3] : (tensor<3x2x2xf32>) -> tensor<3x2x2x2xf32>
    %34 = stablehlo.broadcast_in_dim %3, dims = [1, 2] : (tensor<2x2xf32>) -> tensor<3x2x2xf32>
    %35 = stablehlo.broadcast_in_dim %30, dims = [1, 2] : (tensor<2x2xf32>) -> tensor<3x2x2xf32>
    %36 = stablehlo.broadcast_in_dim %31, dims = [1, 2] : (tensor<2x2xi32>) -> tensor<3x2x2xi32>
    %37 = stablehlo.broadcast_in_dim %10, dims = [1, 2] : (tensor<2x2xf32>) -> tensor<3x2x2xf32>
    return %34, %35, %36, %32, %37, %33, %15, %29 : tensor<3x2x2xf32>, tensor<3x2x2xf32>, tensor<3x2x2xi32>, tensor<3x2x2xf32>, tensor<3x2x2xf32>, tensor<3x2x2x2xf32>, tensor<3x2x2xf32>, tensor<3x2x2xf32>
  }
  func.func private @_take(%arg0: tensor<3x2x2xf32>, %arg1: tensor<2xi32>) -> tensor<3x2x2xf32> {
    %cst = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %c = stablehlo.constant dense<true> : tensor<i1>
    %c_0 = stablehlo.constant dense<1> : tensor<1xi32>
    %c_1 = stablehlo.constant dense<2> : tensor<i32>
    %c_2 = stablehlo.constant dense<0> : tensor<i32>
    %0 = stablehlo.broadcast_in_dim %c_2, dims = [] : (tensor<i32>) -> tensor<2xi32>
    %1 = stablehlo.compare LT, %arg1, %0, SIGNED : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
    %2 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i32>) -> tensor<2xi32>
    %3 = stablehlo.add %arg1, %2 : tensor<2xi32>
    %4 = call @_where(%1, %3, %arg1) : (tensor<2xi1>, tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    %5 = stablehlo.broadcast_in_dim %4, dims = [0] : (tensor<2xi32>) -> tensor<2x1xi32>
    %6 = stablehlo.broadcast_in_dim %c_2, dims = [] : (tensor<i32>) -> tensor<2x1xi32>
    %7 = stablehlo.compare GE, %5, %6, SIGNED : (tensor<2x1xi32>, tensor<2x1xi32>) -> tensor<2x1xi1>
    %8 = stablehlo.broadcast_in_dim %c_0, dims = [1] : (tensor<1xi32>) -> tensor<1x1xi32>
    %9 = stablehlo.broadcast_in_dim %8, dims = [0, 1] : (tensor<1x1xi32>) -> tensor<2x1xi32>
    %10 = stablehlo.compare LE, %5, %9, SIGNED : (tensor<2x1xi32>, tensor<2x1xi32>) -> tensor<2x1xi1>
    %11 = stablehlo.and %7, %10 : tensor<2x1xi1>
    %12 = stablehlo.reduce(%11 init: %c) applies stablehlo.and across dimensions = [1] : (tensor<2x1xi1>, tensor<i1>) -> tensor<2xi1>
    %13 = "stablehlo.gather"(%arg0, %5) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 2], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 3, 1, 2>}> : (tensor<3x2x2xf32>, tensor<2x1xi32>) -> tensor<3x2x2xf32>
    %14 = stablehlo.broadcast_in_dim %12, dims = [1] : (tensor<2xi1>) -> tensor<3x2x2xi1>
    %15 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<3x2x2xf32>
    %16 = stablehlo.select %14, %13, %15 : tensor<3x2x2xi1>, tensor<3x2x2xf32>
    return %16 : tensor<3x2x2xf32>
  }
  func.func private @_where(%arg0: tensor<2xi1>, %arg1: tensor<2xi32>, %arg2: tensor<2xi32>) -> tensor<2xi32> {
    %0 = stablehlo.select %arg0, %arg1, %arg2 : tensor<2xi1>, tensor<2xi32>
    return %0 : tensor<2xi32>
  }
}
