module {
  func.func @main(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<2x3xf32>, %arg3: tensor<2x3xf32>, %arg4: tensor<3xf32>, %arg5: tensor<3xf32>, %arg6: tensor<f32>, %arg7: tensor<2x2xf32>, %arg8: tensor<1x4x2xf32>, %arg9: tensor<2x2x2xf32>, %arg10: tensor<2x3xi32>, %arg11: tensor<2x3xi32>, %arg12: tensor<i32>, %arg13: tensor<2xi32>, %arg14: tensor<3xi1>, %arg15: tensor<i1>, %arg16: tensor<3xcomplex<f32>>, %arg17: tensor<2xui64>) -> (tensor<1x3x1xf32>, tensor<1x4x1xf32>, tensor<1x20x8xf32>, tensor<1x39x8xf32>) {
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
    %0 = stablehlo.cosine %arg6 : tensor<f32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<1x3x1xf32>
    %2 = stablehlo.iota dim = 0 : tensor<2x1x1xf32>
    %3 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<2x1x1xf32>
    %4 = stablehlo.divide %3, %2 : tensor<2x1x1xf32>
    %5 = stablehlo.convolution(%1, %4) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 0]], lhs_dilate = [1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x1xf32>, tensor<2x1x1xf32>) -> tensor<1x3x1xf32>
    %6 = stablehlo.cosine %arg6 : tensor<f32>
    %7 = stablehlo.broadcast_in_dim %6, dims = [] : (tensor<f32>) -> tensor<1x3x1xf32>
    %8 = stablehlo.iota dim = 0 : tensor<2x1x1xf32>
    %9 = stablehlo.broadcast_in_dim %6, dims = [] : (tensor<f32>) -> tensor<2x1x1xf32>
    %10 = stablehlo.divide %9, %8 : tensor<2x1x1xf32>
    %11 = stablehlo.convolution(%7, %10) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[0, 0]], lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x1xf32>, tensor<2x1x1xf32>) -> tensor<1x4x1xf32>
    %12 = stablehlo.cosine %arg6 : tensor<f32>
    %13 = stablehlo.broadcast_in_dim %12, dims = [] : (tensor<f32>) -> tensor<1x20x8xf32>
    %14 = stablehlo.iota dim = 0 : tensor<2x8x8xf32>
    %15 = stablehlo.broadcast_in_dim %12, dims = [] : (tensor<f32>) -> tensor<2x8x8xf32>
    %16 = stablehlo.divide %15, %14 : tensor<2x8x8xf32>
    %17 = stablehlo.convolution(%13, %16) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 0]], lhs_dilate = [1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x20x8xf32>, tensor<2x8x8xf32>) -> tensor<1x20x8xf32>
    %18 = stablehlo.cosine %arg6 : tensor<f32>
    %19 = stablehlo.broadcast_in_dim %18, dims = [] : (tensor<f32>) -> tensor<1x20x8xf32>
    %20 = stablehlo.iota dim = 0 : tensor<2x8x8xf32>
    %21 = stablehlo.broadcast_in_dim %18, dims = [] : (tensor<f32>) -> tensor<2x8x8xf32>
    %22 = stablehlo.divide %21, %20 : tensor<2x8x8xf32>
    %23 = stablehlo.convolution(%19, %22) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 0]], lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x20x8xf32>, tensor<2x8x8xf32>) -> tensor<1x39x8xf32>
    return %5, %11, %17, %23 : tensor<1x3x1xf32>, tensor<1x4x1xf32>, tensor<1x20x8xf32>, tensor<1x39x8xf32>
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
