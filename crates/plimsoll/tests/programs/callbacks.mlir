func.func @main(%token: !stablehlo.token, %x: tensor<i8> loc("x")) -> (!stablehlo.token, tensor<i8>) {
  %zero = stablehlo.constant dense<0> : tensor<i8>
  %one = stablehlo.constant dense<1> : tensor<i8>
  %two = stablehlo.constant dense<2> : tensor<i8>
  %end:2 = stablehlo.while(%t = %token, %i = %zero) : !stablehlo.token, tensor<i8>
  cond {
    %more = stablehlo.compare LT, %i, %two : (tensor<i8>, tensor<i8>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i8>
    %t1 = stablehlo.custom_call @xla_ffi_python_cpu_callback(%t, %next) {has_side_effect = true, mhlo.backend_config = {index = 0 : ui64}} : (!stablehlo.token, tensor<i8>) -> !stablehlo.token
    %t2 = stablehlo.custom_call @xla_ffi_python_cpu_callback(%t1, %i) {has_side_effect = true, mhlo.backend_config = {index = 1 : ui64}} : (!stablehlo.token, tensor<i8>) -> !stablehlo.token
    stablehlo.return %t2, %next : !stablehlo.token, tensor<i8>
  }
  %failed = stablehlo.compare LT, %x, %zero : (tensor<i8>, tensor<i8>) -> tensor<i1>
  %y = "stablehlo.if"(%failed) ({
    %raised = stablehlo.custom_call @xla_ffi_python_cpu_callback(%x) {has_side_effect = true, mhlo.backend_config = {index = 2 : ui64}} : (tensor<i8>) -> tensor<i8> loc("solver.py":12:4)
    stablehlo.return %raised : tensor<i8>
  }, {
    stablehlo.return %x : tensor<i8>
  }) : (tensor<i1>) -> tensor<i8>
  return %end#0, %y : !stablehlo.token, tensor<i8>
}
