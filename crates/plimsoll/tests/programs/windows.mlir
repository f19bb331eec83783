// Returns its arguments. Its one check quotes their shapes as a polymorphic export's do.
module @windows {
  func.func public @main(%signal: tensor<?xf32> loc("signal"), %gain: tensor<f32> loc("gain"), %frames: tensor<?x2x?xf32> loc("frames")) -> (tensor<?xf32>, tensor<?x2x?xf32>) {
    %size = stablehlo.get_dimension_size %signal, dim = 0 : (tensor<?xf32>) -> tensor<i32>
    %least = stablehlo.constant dense<3> : tensor<i32>
    %holds = stablehlo.compare GE, %size, %least, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.custom_call @shape_assertion(%holds) {error_message = "n is under 1. Using the following polymorphic shapes specifications: args[0].shape = (2*n + 1,),kwargs['frames'].shape = (n + m, 2, max(floordiv(n, 2), m)). Obtained nothing.", has_side_effect = true} : (tensor<i1>) -> ()
    return %signal, %frames : tensor<?xf32>, tensor<?x2x?xf32>
  }
}
