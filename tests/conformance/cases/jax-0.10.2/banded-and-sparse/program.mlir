module @jit_run attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<3x2x5xf32>, %arg1: tensor<2x5x2xf32>, %arg2: tensor<5xf32>, %arg3: tensor<5xi32>, %arg4: tensor<4xi32>) -> (tensor<2x5x2xf32> {jax.result_info = "result[0]"}, tensor<2x5x2xf32> {jax.result_info = "result[1]"}, tensor<3x2xf32> {jax.result_info = "result[2][0]"}, tensor<3xf32> {jax.result_info = "result[2][1]"}) {
    %c = stablehlo.constant dense<1> : tensor<i32>
    %0 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<1xi32>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %1 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<3x5xf32>
    %2 = "stablehlo.scatter"(%arg0, %0, %1) <{indices_are_sorted = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1]>, unique_indices = true}> ({
    ^bb0(%arg5: tensor<f32>, %arg6: tensor<f32>):
      stablehlo.return %arg6 : tensor<f32>
    }) : (tensor<3x2x5xf32>, tensor<1xi32>, tensor<3x5xf32>) -> tensor<3x2x5xf32>
    %3 = stablehlo.slice %2 [0:1, 0:2, 0:5] : (tensor<3x2x5xf32>) -> tensor<1x2x5xf32>
    %4 = stablehlo.reshape %3 : (tensor<1x2x5xf32>) -> tensor<2x5xf32>
    %5 = stablehlo.slice %2 [1:2, 0:2, 0:5] : (tensor<3x2x5xf32>) -> tensor<1x2x5xf32>
    %6 = stablehlo.reshape %5 : (tensor<1x2x5xf32>) -> tensor<2x5xf32>
    %7 = stablehlo.slice %2 [2:3, 0:2, 0:5] : (tensor<3x2x5xf32>) -> tensor<1x2x5xf32>
    %8 = stablehlo.reshape %7 : (tensor<1x2x5xf32>) -> tensor<2x5xf32>
    %9:5 = stablehlo.custom_call @lapack_sgtsv_ffi(%4, %6, %8, %arg1) {backend_config = "", mhlo.backend_config = {}, mhlo.frontend_attributes = {num_batch_dims = "1"}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>, dense<[1, 2, 0]> : tensor<3xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [0], operand_index = 0, operand_tuple_indices = []>, #stablehlo.output_operand_alias<output_tuple_indices = [1], operand_index = 1, operand_tuple_indices = []>, #stablehlo.output_operand_alias<output_tuple_indices = [2], operand_index = 2, operand_tuple_indices = []>, #stablehlo.output_operand_alias<output_tuple_indices = [3], operand_index = 3, operand_tuple_indices = []>], result_layouts = [dense<[1, 0]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>, dense<[1, 2, 0]> : tensor<3xindex>, dense<0> : tensor<1xindex>], sdy.sharding_rule = #sdy.op_sharding_rule<([i, j], [i, k], [i, l], [i, m, n])->([i, o], [i, p], [i, q], [i, r, s], [i]) {i=2, j=5, k=5, l=5, m=5, n=2, o=5, p=5, q=5, r=5, s=2}, custom>} : (tensor<2x5xf32>, tensor<2x5xf32>, tensor<2x5xf32>, tensor<2x5x2xf32>) -> (tensor<2x5xf32>, tensor<2x5xf32>, tensor<2x5xf32>, tensor<2x5x2xf32>, tensor<2xi32>)
    %c_0 = stablehlo.constant dense<0> : tensor<i32>
    %10 = stablehlo.broadcast_in_dim %c_0, dims = [] : (tensor<i32>) -> tensor<2xi32>
    %11 = stablehlo.compare EQ, %9#4, %10, SIGNED : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
    %12 = stablehlo.broadcast_in_dim %11, dims = [0] : (tensor<2xi1>) -> tensor<2x1x1xi1>
    %cst_1 = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %13 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<2x5x2xf32>
    %14 = stablehlo.broadcast_in_dim %12, dims = [0, 1, 2] : (tensor<2x1x1xi1>) -> tensor<2x5x2xi1>
    %15 = stablehlo.select %14, %9#3, %13 : tensor<2x5x2xi1>, tensor<2x5x2xf32>
    %16 = stablehlo.slice %arg0 [0:1, 0:2, 0:5] : (tensor<3x2x5xf32>) -> tensor<1x2x5xf32>
    %17 = stablehlo.reshape %16 : (tensor<1x2x5xf32>) -> tensor<2x5xf32>
    %18 = stablehlo.slice %arg0 [1:2, 0:2, 0:5] : (tensor<3x2x5xf32>) -> tensor<1x2x5xf32>
    %19 = stablehlo.reshape %18 : (tensor<1x2x5xf32>) -> tensor<2x5xf32>
    %20 = stablehlo.slice %arg0 [2:3, 0:2, 0:5] : (tensor<3x2x5xf32>) -> tensor<1x2x5xf32>
    %21 = stablehlo.reshape %20 : (tensor<1x2x5xf32>) -> tensor<2x5xf32>
    %22 = stablehlo.custom_call @tridiagonal_solve_perturbed_ffi(%17, %19, %21, %arg1) {backend_config = "", mhlo.backend_config = {}, mhlo.frontend_attributes = {num_batch_dims = "1"}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>, dense<[1, 2, 0]> : tensor<3xindex>], result_layouts = [dense<[1, 2, 0]> : tensor<3xindex>], sdy.sharding_rule = #sdy.op_sharding_rule<([i, j], [i, k], [i, l], [i, m, n])->([i, o, p]) {i=2, j=5, k=5, l=5, m=5, n=2, o=5, p=2}, custom>} : (tensor<2x5xf32>, tensor<2x5xf32>, tensor<2x5xf32>, tensor<2x5x2xf32>) -> tensor<2x5x2xf32>
    %23 = stablehlo.slice %arg1 [0:1, 0:5, 0:2] : (tensor<2x5x2xf32>) -> tensor<1x5x2xf32>
    %24 = stablehlo.reshape %23 : (tensor<1x5x2xf32>) -> tensor<5x2xf32>
    %25 = stablehlo.custom_call @cpu_csr_sparse_dense_ffi(%arg2, %arg4, %arg3, %24) {backend_config = "", mhlo.backend_config = {}, operand_layouts = [dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : (tensor<5xf32>, tensor<4xi32>, tensor<5xi32>, tensor<5x2xf32>) -> tensor<3x2xf32>
    %26 = stablehlo.slice %arg1 [1:2, 0:5, 0:1] : (tensor<2x5x2xf32>) -> tensor<1x5x1xf32>
    %27 = stablehlo.reshape %26 : (tensor<1x5x1xf32>) -> tensor<5xf32>
    %28 = stablehlo.custom_call @cpu_csr_sparse_dense_ffi(%arg2, %arg4, %arg3, %27) {backend_config = "", mhlo.backend_config = {}, operand_layouts = [dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<5xf32>, tensor<4xi32>, tensor<5xi32>, tensor<5xf32>) -> tensor<3xf32>
    return %15, %22, %25, %28 : tensor<2x5x2xf32>, tensor<2x5x2xf32>, tensor<3x2xf32>, tensor<3xf32>
  }
}
