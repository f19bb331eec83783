// Both results are subnormal if `x` is the least normal number. The second can be folded at load.
module @tiny {
  func.func public @main(%x: tensor<f32> loc("x")) -> (tensor<f32> {jax.result_info = "result['run']"}, tensor<f32> {jax.result_info = "result['folded']"}) {
    %least = stablehlo.constant dense<0x00800000> : tensor<f32>
    %half = stablehlo.constant dense<0.5> : tensor<f32>
    %run = stablehlo.multiply %x, %half : tensor<f32>
    %folded = stablehlo.multiply %least, %half : tensor<f32>
    return %run, %folded : tensor<f32>, tensor<f32>
  }
}
