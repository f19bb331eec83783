// A point that circles the origin until the time `end`, and a ring of the last eight places where it was.
func.func @main(%start: tensor<4xf32>, %end: tensor<f32>) -> (tensor<4xf32>, tensor<8x2xf32>) {
  %0 = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.constant dense<1> : tensor<i32>
  %7 = stablehlo.constant dense<7> : tensor<i32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %tick = stablehlo.constant dense<0.015625> : tensor<f32>
  %spring = stablehlo.constant dense<[[-1.0, 0.0], [0.0, -1.0]]> : tensor<2x2xf32>
  %empty = stablehlo.constant dense<0.0> : tensor<8x2xf32>
  %last:4 = stablehlo.while(%state = %start, %ring = %empty, %time = %zero, %count = %0)
      : tensor<4xf32>, tensor<8x2xf32>, tensor<f32>, tensor<i32>
  cond {
    %go = stablehlo.compare LT, %time, %end : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %place = stablehlo.slice %state [0:2] : (tensor<4xf32>) -> tensor<2xf32>
    %speed = stablehlo.slice %state [2:4] : (tensor<4xf32>) -> tensor<2xf32>
    %force = stablehlo.dot_general %spring, %place, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %rate = stablehlo.concatenate %speed, %force, dim = 0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
    %ticks = stablehlo.broadcast_in_dim %tick, dims = [] : (tensor<f32>) -> tensor<4xf32>
    %change = stablehlo.multiply %rate, %ticks : tensor<4xf32>
    %next = stablehlo.add %state, %change : tensor<4xf32>
    %row = stablehlo.reshape %place : (tensor<2xf32>) -> tensor<1x2xf32>
    %slot = stablehlo.and %count, %7 : tensor<i32>
    %kept = stablehlo.dynamic_update_slice %ring, %row, %slot, %0 : (tensor<8x2xf32>, tensor<1x2xf32>, tensor<i32>, tensor<i32>) -> tensor<8x2xf32>
    %later = stablehlo.add %time, %tick : tensor<f32>
    %more = stablehlo.add %count, %1 : tensor<i32>
    stablehlo.return %next, %kept, %later, %more : tensor<4xf32>, tensor<8x2xf32>, tensor<f32>, tensor<i32>
  }
  return %last#0, %last#1 : tensor<4xf32>, tensor<8x2xf32>
}
