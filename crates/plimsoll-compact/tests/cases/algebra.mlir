// == identities that hold for every float
// leaves:
func.func @main(%x: tensor<99xf32>) -> tensor<99xf32> {
  %one = stablehlo.constant dense<1.0> : tensor<99xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<99xf32>
  %minus_zero = stablehlo.constant dense<-0.0> : tensor<99xf32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<99xf32>
  %0 = stablehlo.multiply %one, %x : tensor<99xf32>
  %1 = stablehlo.divide %0, %one : tensor<99xf32>
  %2 = stablehlo.subtract %1, %zero : tensor<99xf32>
  %3 = stablehlo.add %2, %minus_zero : tensor<99xf32>
  %4 = stablehlo.maximum %lowest, %3 : tensor<99xf32>
  %5 = stablehlo.negate %4 : tensor<99xf32>
  %6 = stablehlo.negate %5 : tensor<99xf32>
  %7 = stablehlo.convert %6 : (tensor<99xf32>) -> tensor<99xf64>
  %8 = stablehlo.convert %7 : (tensor<99xf64>) -> tensor<99xf32>
  return %8 : tensor<99xf32>
}

// == identities that fail for -0, NaN, infinity or rounding
// leaves: splat add multiply subtract subtract divide convert convert
func.func @main(%x: tensor<99xf32>) -> (tensor<99xf32>, tensor<99xf32>, tensor<99xf32>, tensor<99xf32>, tensor<99xf32>, tensor<99xf32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<99xf32>
  %0 = stablehlo.add %x, %zero : tensor<99xf32>
  %1 = stablehlo.multiply %x, %zero : tensor<99xf32>
  %2 = stablehlo.subtract %zero, %x : tensor<99xf32>
  %3 = stablehlo.subtract %x, %x : tensor<99xf32>
  %4 = stablehlo.divide %x, %x : tensor<99xf32>
  %5 = stablehlo.convert %x : (tensor<99xf32>) -> tensor<99xbf16>
  %6 = stablehlo.convert %5 : (tensor<99xbf16>) -> tensor<99xf32>
  return %0, %1, %2, %3, %4, %6 : tensor<99xf32>, tensor<99xf32>, tensor<99xf32>, tensor<99xf32>, tensor<99xf32>, tensor<99xf32>
}

// == integers have more
// leaves: splat
func.func @main(%x: tensor<99xi8>) -> (tensor<99xi8>, tensor<99xi8>) {
  %zero = stablehlo.constant dense<0> : tensor<99xi8>
  %ones = stablehlo.constant dense<-1> : tensor<99xi8>
  %0 = stablehlo.add %zero, %x : tensor<99xi8>
  %1 = stablehlo.and %0, %ones : tensor<99xi8>
  %2 = stablehlo.multiply %1, %zero : tensor<99xi8>
  return %1, %2 : tensor<99xi8>, tensor<99xi8>
}

// == equal ops merge, and ops that differ only in an attribute or a region do not
// leaves: reduce{add} reduce{add} reduce{maximum}
func.func @main(%x: tensor<3x3xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  %1 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  %2 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  %3 = stablehlo.reduce(%x init: %zero) applies stablehlo.maximum across dimensions = [0] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  return %0, %1, %2, %3 : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}

// == layout ops compose
// leaves: transpose slice
func.func @main(%x: tensor<9x9x9xf32>) -> tensor<2x9x9xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<9x9x9xf32>) -> tensor<9x9x9xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0, 2] : (tensor<9x9x9xf32>) -> tensor<9x9x9xf32>
  %2 = stablehlo.reshape %1 : (tensor<9x9x9xf32>) -> tensor<729xf32>
  %3 = stablehlo.reshape %2 : (tensor<729xf32>) -> tensor<9x9x9xf32>
  %4 = stablehlo.slice %3 [1:9:2, 0:9, 0:9] : (tensor<9x9x9xf32>) -> tensor<4x9x9xf32>
  %far = stablehlo.constant dense<100> : tensor<i32>
  %5 = stablehlo.dynamic_slice %4, %far, %far, %far, sizes = [2, 9, 9] : (tensor<4x9x9xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x9x9xf32>
  return %5 : tensor<2x9x9xf32>
}

// == an op on a broadcast is done before it
// leaves: exponential splat add broadcast_in_dim
func.func @main(%x: tensor<5xf32>) -> tensor<70x5xf32> {
  %two = stablehlo.constant dense<2.0> : tensor<70x5xf32>
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<5xf32>) -> tensor<1x5xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [0, 1] : (tensor<1x5xf32>) -> tensor<70x5xf32>
  %2 = stablehlo.exponential %1 : tensor<70x5xf32>
  %3 = stablehlo.add %2, %two : tensor<70x5xf32>
  return %3 : tensor<70x5xf32>
}

// == a boolean that is compared with false
// leaves: splat compare
func.func @main(%x: tensor<99xi1>) -> (tensor<99xi1>, tensor<99xi1>) {
  %no = stablehlo.constant dense<false> : tensor<99xi1>
  %0 = stablehlo.compare NE, %x, %no : (tensor<99xi1>, tensor<99xi1>) -> tensor<99xi1>
  %1 = stablehlo.compare EQ, %x, %no : (tensor<99xi1>, tensor<99xi1>) -> tensor<99xi1>
  return %0, %1 : tensor<99xi1>, tensor<99xi1>
}
