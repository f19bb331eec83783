// A training step with state: the loss is `w * x`, and `count` goes up by one. It never ends if `x`
// is negative.
module @endless_step {
  func.func public @main(%w: tensor<f32> loc("params['w']"), %count: tensor<f32> loc("stats['count']"), %x: tensor<1xf32> loc("x")) -> (tensor<f32> {jax.result_info = "result[0][0]"}, tensor<f32> {jax.result_info = "result[0][1]['count']"}, tensor<f32> {jax.result_info = "result[1]['w']"}) {
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %one = stablehlo.constant dense<1.0> : tensor<f32>
    %next = stablehlo.add %count, %one : tensor<f32>
    %start = stablehlo.reshape %x : (tensor<1xf32>) -> tensor<f32>
    %gradient = stablehlo.while(%value = %start) : tensor<f32>
    cond {
      %more = stablehlo.compare LT, %value, %zero, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %lower = stablehlo.subtract %value, %one : tensor<f32>
      stablehlo.return %lower : tensor<f32>
    }
    %loss = stablehlo.multiply %w, %gradient : tensor<f32>
    return %loss, %next, %gradient : tensor<f32>, tensor<f32>, tensor<f32>
  }
}
