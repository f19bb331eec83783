module @jit_run attributes {jax.uses_shape_polymorphism = false, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<1024xbf16>, %arg1: tensor<1024xf16>) -> (tensor<8xbf16> {jax.result_info = "result[0]"}, tensor<8xf16> {jax.result_info = "result[1]"}) {
    %0 = call @cumlogsumexp(%arg0) : (tensor<1024xbf16>) -> tensor<1024xbf16>
    %1 = stablehlo.slice %0 [127:1024:128] : (tensor<1024xbf16>) -> tensor<8xbf16>
    %2 = call @cumlogsumexp_0(%arg1) : (tensor<1024xf16>) -> tensor<1024xf16>
    %3 = stablehlo.slice %2 [0:1024:128] : (tensor<1024xf16>) -> tensor<8xf16>
    return %1, %3 : tensor<8xbf16>, tensor<8xf16>
  }
  func.func private @cumlogsumexp(%arg0: tensor<1024xbf16>) -> tensor<1024xbf16> {
    %cst = stablehlo.constant dense<0xFF80> : tensor<bf16>
    %0 = "stablehlo.reduce_window"(%arg0, %cst) <{padding = dense<[[1023, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 1024>}> ({
    ^bb0(%arg1: tensor<bf16>, %arg2: tensor<bf16>):
      %1 = stablehlo.maximum %arg1, %arg2 : tensor<bf16>
      %2 = stablehlo.subtract %arg1, %arg2 : tensor<bf16>
      %3 = stablehlo.compare NE, %2, %2, FLOAT : (tensor<bf16>, tensor<bf16>) -> tensor<i1>
      %4 = stablehlo.add %arg1, %arg2 : tensor<bf16>
      %5 = stablehlo.abs %2 : tensor<bf16>
      %6 = stablehlo.negate %5 : tensor<bf16>
      %7 = stablehlo.exponential %6 : tensor<bf16>
      %8 = stablehlo.log_plus_one %7 : tensor<bf16>
      %9 = stablehlo.add %1, %8 : tensor<bf16>
      %10 = stablehlo.select %3, %4, %9 : tensor<i1>, tensor<bf16>
      stablehlo.return %10 : tensor<bf16>
    }) : (tensor<1024xbf16>, tensor<bf16>) -> tensor<1024xbf16>
    return %0 : tensor<1024xbf16>
  }
  func.func private @cumlogsumexp_0(%arg0: tensor<1024xf16>) -> tensor<1024xf16> {
    %cst = stablehlo.constant dense<0xFC00> : tensor<f16>
    %0 = "stablehlo.reduce_window"(%arg0, %cst) <{padding = dense<[[0, 1023]]> : tensor<1x2xi64>, window_dimensions = array<i64: 1024>}> ({
    ^bb0(%arg1: tensor<f16>, %arg2: tensor<f16>):
      %1 = stablehlo.maximum %arg1, %arg2 : tensor<f16>
      %2 = stablehlo.subtract %arg1, %arg2 : tensor<f16>
      %3 = stablehlo.compare NE, %2, %2, FLOAT : (tensor<f16>, tensor<f16>) -> tensor<i1>
      %4 = stablehlo.add %arg1, %arg2 : tensor<f16>
      %5 = stablehlo.abs %2 : tensor<f16>
      %6 = stablehlo.negate %5 : tensor<f16>
      %7 = stablehlo.exponential %6 : tensor<f16>
      %8 = stablehlo.log_plus_one %7 : tensor<f16>
      %9 = stablehlo.add %1, %8 : tensor<f16>
      %10 = stablehlo.select %3, %4, %9 : tensor<i1>, tensor<f16>
      stablehlo.return %10 : tensor<f16>
    }) : (tensor<1024xf16>, tensor<f16>) -> tensor<1024xf16>
    return %0 : tensor<1024xf16>
  }
}
