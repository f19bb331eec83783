module @jit_run attributes {jax.uses_shape_polymorphism = false, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<256xui8>, %arg1: tensor<312xf32>, %arg2: tensor<3x4xf32>, %arg3: tensor<3x4xf32>) -> (tensor<256xf32> {jax.result_info = "result[0]"}, tensor<312xui8> {jax.result_info = "result[1]"}, tensor<256xf32> {jax.result_info = "result[2]"}, tensor<312xui8> {jax.result_info = "result[3]"}, tensor<256xf32> {jax.result_info = "result[4]"}, tensor<312xui8> {jax.result_info = "result[5]"}, tensor<256xf32> {jax.result_info = "result[6]"}, tensor<312xui8> {jax.result_info = "result[7]"}, tensor<256xf32> {jax.result_info = "result[8]"}, tensor<312xui8> {jax.result_info = "result[9]"}, tensor<256xf32> {jax.result_info = "result[10]"}, tensor<312xui8> {jax.result_info = "result[11]"}, tensor<256xf32> {jax.result_info = "result[12]"}, tensor<312xui8> {jax.result_info = "result[13]"}, tensor<256xf32> {jax.result_info = "result[14]"}, tensor<312xui8> {jax.result_info = "result[15]"}, tensor<16x2xf32> {jax.result_info = "result[16]"}, tensor<156xui8> {jax.result_info = "result[17]"}, tensor<86xf32> {jax.result_info = "result[18]"}, tensor<86xf32> {jax.result_info = "result[19]"}, tensor<77xf32> {jax.result_info = "result[20]"}) {
    %cst = stablehlo.constant dense<6.000000e+00> : tensor<f4E2M1FN>
    %cst_0 = stablehlo.constant dense<-6.000000e+00> : tensor<f4E2M1FN>
    %cst_1 = stablehlo.constant dense<0x7C> : tensor<f8E5M2>
    %cst_2 = stablehlo.constant dense<0xFC> : tensor<f8E5M2>
    %cst_3 = stablehlo.constant dense<4.480000e+02> : tensor<f8E4M3FN>
    %cst_4 = stablehlo.constant dense<-4.480000e+02> : tensor<f8E4M3FN>
    %0 = stablehlo.bitcast_convert %arg0 : (tensor<256xui8>) -> tensor<256xf8E3M4>
    %1 = stablehlo.convert %0 : (tensor<256xf8E3M4>) -> tensor<256xf32>
    %2 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf8E3M4>
    %3 = stablehlo.bitcast_convert %2 : (tensor<312xf8E3M4>) -> tensor<312xui8>
    %4 = stablehlo.bitcast_convert %arg0 : (tensor<256xui8>) -> tensor<256xf8E4M3>
    %5 = stablehlo.convert %4 : (tensor<256xf8E4M3>) -> tensor<256xf32>
    %6 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf8E4M3>
    %7 = stablehlo.bitcast_convert %6 : (tensor<312xf8E4M3>) -> tensor<312xui8>
    %8 = stablehlo.bitcast_convert %arg0 : (tensor<256xui8>) -> tensor<256xf8E4M3FN>
    %9 = stablehlo.convert %8 : (tensor<256xf8E4M3FN>) -> tensor<256xf32>
    %10 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf8E4M3FN>
    %11 = stablehlo.bitcast_convert %10 : (tensor<312xf8E4M3FN>) -> tensor<312xui8>
    %12 = stablehlo.bitcast_convert %arg0 : (tensor<256xui8>) -> tensor<256xf8E4M3FNUZ>
    %13 = stablehlo.convert %12 : (tensor<256xf8E4M3FNUZ>) -> tensor<256xf32>
    %14 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf8E4M3FNUZ>
    %15 = stablehlo.bitcast_convert %14 : (tensor<312xf8E4M3FNUZ>) -> tensor<312xui8>
    %16 = stablehlo.bitcast_convert %arg0 : (tensor<256xui8>) -> tensor<256xf8E4M3B11FNUZ>
    %17 = stablehlo.convert %16 : (tensor<256xf8E4M3B11FNUZ>) -> tensor<256xf32>
    %18 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf8E4M3B11FNUZ>
    %19 = stablehlo.bitcast_convert %18 : (tensor<312xf8E4M3B11FNUZ>) -> tensor<312xui8>
    %20 = stablehlo.bitcast_convert %arg0 : (tensor<256xui8>) -> tensor<256xf8E5M2>
    %21 = stablehlo.convert %20 : (tensor<256xf8E5M2>) -> tensor<256xf32>
    %22 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf8E5M2>
    %23 = stablehlo.bitcast_convert %22 : (tensor<312xf8E5M2>) -> tensor<312xui8>
    %24 = stablehlo.bitcast_convert %arg0 : (tensor<256xui8>) -> tensor<256xf8E5M2FNUZ>
    %25 = stablehlo.convert %24 : (tensor<256xf8E5M2FNUZ>) -> tensor<256xf32>
    %26 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf8E5M2FNUZ>
    %27 = stablehlo.bitcast_convert %26 : (tensor<312xf8E5M2FNUZ>) -> tensor<312xui8>
    %28 = stablehlo.bitcast_convert %arg0 : (tensor<256xui8>) -> tensor<256xf8E8M0FNU>
    %29 = stablehlo.convert %28 : (tensor<256xf8E8M0FNU>) -> tensor<256xf32>
    %30 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf8E8M0FNU>
    %31 = stablehlo.bitcast_convert %30 : (tensor<312xf8E8M0FNU>) -> tensor<312xui8>
    %32 = stablehlo.slice %arg0 [0:16] : (tensor<256xui8>) -> tensor<16xui8>
    %33 = stablehlo.bitcast_convert %32 : (tensor<16xui8>) -> tensor<16x2xf4E2M1FN>
    %34 = stablehlo.convert %33 : (tensor<16x2xf4E2M1FN>) -> tensor<16x2xf32>
    %35 = stablehlo.convert %arg1 : (tensor<312xf32>) -> tensor<312xf4E2M1FN>
    %36 = stablehlo.reshape %35 : (tensor<312xf4E2M1FN>) -> tensor<156x2xf4E2M1FN>
    %37 = stablehlo.bitcast_convert %36 : (tensor<156x2xf4E2M1FN>) -> tensor<156xui8>
    %38 = stablehlo.convert %arg2 : (tensor<3x4xf32>) -> tensor<3x4xf8E4M3FN>
    %39 = stablehlo.convert %arg3 : (tensor<3x4xf32>) -> tensor<3x4xf8E4M3FN>
    %40 = stablehlo.add %38, %39 : tensor<3x4xf8E4M3FN>
    %41 = stablehlo.multiply %38, %39 : tensor<3x4xf8E4M3FN>
    %42 = stablehlo.subtract %41, %38 : tensor<3x4xf8E4M3FN>
    %43 = stablehlo.abs %38 : tensor<3x4xf8E4M3FN>
    %44 = stablehlo.negate %43 : tensor<3x4xf8E4M3FN>
    %45 = stablehlo.maximum %38, %39 : tensor<3x4xf8E4M3FN>
    %46 = stablehlo.compare LT, %38, %39, FLOAT : (tensor<3x4xf8E4M3FN>, tensor<3x4xf8E4M3FN>) -> tensor<3x4xi1>
    %47 = call @_where(%46, %38, %39) : (tensor<3x4xi1>, tensor<3x4xf8E4M3FN>, tensor<3x4xf8E4M3FN>) -> tensor<3x4xf8E4M3FN>
    %48 = stablehlo.reduce(%38 init: %cst_4) applies stablehlo.maximum across dimensions = [0] : (tensor<3x4xf8E4M3FN>, tensor<f8E4M3FN>) -> tensor<4xf8E4M3FN>
    %49 = stablehlo.reduce(%38 init: %cst_3) applies stablehlo.minimum across dimensions = [1] : (tensor<3x4xf8E4M3FN>, tensor<f8E4M3FN>) -> tensor<3xf8E4M3FN>
    %50 = stablehlo.slice %38 [0:3, 1:3] : (tensor<3x4xf8E4M3FN>) -> tensor<3x2xf8E4M3FN>
    %51 = stablehlo.reverse %50, dims = [0] : tensor<3x2xf8E4M3FN>
    %52 = stablehlo.iota dim = 0 : tensor<4xf8E4M3FN>
    %53 = stablehlo.transpose %39, dims = [1, 0] : (tensor<3x4xf8E4M3FN>) -> tensor<4x3xf8E4M3FN>
    %54 = stablehlo.dot_general %38, %53, contracting_dims = [1] x [0] : (tensor<3x4xf8E4M3FN>, tensor<4x3xf8E4M3FN>) -> tensor<3x3xf32>
    %55 = stablehlo.convert %40 : (tensor<3x4xf8E4M3FN>) -> tensor<3x4xf32>
    %56 = stablehlo.reshape %55 : (tensor<3x4xf32>) -> tensor<12xf32>
    %57 = stablehlo.convert %42 : (tensor<3x4xf8E4M3FN>) -> tensor<3x4xf32>
    %58 = stablehlo.reshape %57 : (tensor<3x4xf32>) -> tensor<12xf32>
    %59 = stablehlo.convert %44 : (tensor<3x4xf8E4M3FN>) -> tensor<3x4xf32>
    %60 = stablehlo.reshape %59 : (tensor<3x4xf32>) -> tensor<12xf32>
    %61 = stablehlo.convert %45 : (tensor<3x4xf8E4M3FN>) -> tensor<3x4xf32>
    %62 = stablehlo.reshape %61 : (tensor<3x4xf32>) -> tensor<12xf32>
    %63 = stablehlo.convert %47 : (tensor<3x4xf8E4M3FN>) -> tensor<3x4xf32>
    %64 = stablehlo.reshape %63 : (tensor<3x4xf32>) -> tensor<12xf32>
    %65 = stablehlo.convert %48 : (tensor<4xf8E4M3FN>) -> tensor<4xf32>
    %66 = stablehlo.convert %49 : (tensor<3xf8E4M3FN>) -> tensor<3xf32>
    %67 = stablehlo.convert %51 : (tensor<3x2xf8E4M3FN>) -> tensor<3x2xf32>
    %68 = stablehlo.reshape %67 : (tensor<3x2xf32>) -> tensor<6xf32>
    %69 = stablehlo.convert %52 : (tensor<4xf8E4M3FN>) -> tensor<4xf32>
    %70 = stablehlo.reshape %54 : (tensor<3x3xf32>) -> tensor<9xf32>
    %71 = stablehlo.concatenate %56, %58, %60, %62, %64, %65, %66, %68, %69, %70, dim = 0 : (tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<4xf32>, tensor<3xf32>, tensor<6xf32>, tensor<4xf32>, tensor<9xf32>) -> tensor<86xf32>
    %72 = stablehlo.convert %arg2 : (tensor<3x4xf32>) -> tensor<3x4xf8E5M2>
    %73 = stablehlo.convert %arg3 : (tensor<3x4xf32>) -> tensor<3x4xf8E5M2>
    %74 = stablehlo.add %72, %73 : tensor<3x4xf8E5M2>
    %75 = stablehlo.multiply %72, %73 : tensor<3x4xf8E5M2>
    %76 = stablehlo.subtract %75, %72 : tensor<3x4xf8E5M2>
    %77 = stablehlo.abs %72 : tensor<3x4xf8E5M2>
    %78 = stablehlo.negate %77 : tensor<3x4xf8E5M2>
    %79 = stablehlo.maximum %72, %73 : tensor<3x4xf8E5M2>
    %80 = stablehlo.compare LT, %72, %73, FLOAT : (tensor<3x4xf8E5M2>, tensor<3x4xf8E5M2>) -> tensor<3x4xi1>
    %81 = call @_where_0(%80, %72, %73) : (tensor<3x4xi1>, tensor<3x4xf8E5M2>, tensor<3x4xf8E5M2>) -> tensor<3x4xf8E5M2>
    %82 = stablehlo.reduce(%72 init: %cst_2) applies stablehlo.maximum across dimensions = [0] : (tensor<3x4xf8E5M2>, tensor<f8E5M2>) -> tensor<4xf8E5M2>
    %83 = stablehlo.reduce(%72 init: %cst_1) applies stablehlo.minimum across dimensions = [1] : (tensor<3x4xf8E5M2>, tensor<f8E5M2>) -> tensor<3xf8E5M2>
    %84 = stablehlo.slice %72 [0:3, 1:3] : (tensor<3x4xf8E5M2>) -> tensor<3x2xf8E5M2>
    %85 = stablehlo.reverse %84, dims = [0] : tensor<3x2xf8E5M2>
    %86 = stablehlo.iota dim = 0 : tensor<4xf8E5M2>
    %87 = stablehlo.transpose %73, dims = [1, 0] : (tensor<3x4xf8E5M2>) -> tensor<4x3xf8E5M2>
    %88 = stablehlo.dot_general %72, %87, contracting_dims = [1] x [0] : (tensor<3x4xf8E5M2>, tensor<4x3xf8E5M2>) -> tensor<3x3xf32>
    %89 = stablehlo.convert %74 : (tensor<3x4xf8E5M2>) -> tensor<3x4xf32>
    %90 = stablehlo.reshape %89 : (tensor<3x4xf32>) -> tensor<12xf32>
    %91 = stablehlo.convert %76 : (tensor<3x4xf8E5M2>) -> tensor<3x4xf32>
    %92 = stablehlo.reshape %91 : (tensor<3x4xf32>) -> tensor<12xf32>
    %93 = stablehlo.convert %78 : (tensor<3x4xf8E5M2>) -> tensor<3x4xf32>
    %94 = stablehlo.reshape %93 : (tensor<3x4xf32>) -> tensor<12xf32>
    %95 = stablehlo.convert %79 : (tensor<3x4xf8E5M2>) -> tensor<3x4xf32>
    %96 = stablehlo.reshape %95 : (tensor<3x4xf32>) -> tensor<12xf32>
    %97 = stablehlo.convert %81 : (tensor<3x4xf8E5M2>) -> tensor<3x4xf32>
    %98 = stablehlo.reshape %97 : (tensor<3x4xf32>) -> tensor<12xf32>
    %99 = stablehlo.convert %82 : (tensor<4xf8E5M2>) -> tensor<4xf32>
    %100 = stablehlo.convert %83 : (tensor<3xf8E5M2>) -> tensor<3xf32>
    %101 = stablehlo.convert %85 : (tensor<3x2xf8E5M2>) -> tensor<3x2xf32>
    %102 = stablehlo.reshape %101 : (tensor<3x2xf32>) -> tensor<6xf32>
    %103 = stablehlo.convert %86 : (tensor<4xf8E5M2>) -> tensor<4xf32>
    %104 = stablehlo.reshape %88 : (tensor<3x3xf32>) -> tensor<9xf32>
    %105 = stablehlo.concatenate %90, %92, %94, %96, %98, %99, %100, %102, %103, %104, dim = 0 : (tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<4xf32>, tensor<3xf32>, tensor<6xf32>, tensor<4xf32>, tensor<9xf32>) -> tensor<86xf32>
    %106 = stablehlo.convert %arg2 : (tensor<3x4xf32>) -> tensor<3x4xf4E2M1FN>
    %107 = stablehlo.convert %arg3 : (tensor<3x4xf32>) -> tensor<3x4xf4E2M1FN>
    %108 = stablehlo.add %106, %107 : tensor<3x4xf4E2M1FN>
    %109 = stablehlo.multiply %106, %107 : tensor<3x4xf4E2M1FN>
    %110 = stablehlo.subtract %109, %106 : tensor<3x4xf4E2M1FN>
    %111 = stablehlo.abs %106 : tensor<3x4xf4E2M1FN>
    %112 = stablehlo.negate %111 : tensor<3x4xf4E2M1FN>
    %113 = stablehlo.maximum %106, %107 : tensor<3x4xf4E2M1FN>
    %114 = stablehlo.compare LT, %106, %107, FLOAT : (tensor<3x4xf4E2M1FN>, tensor<3x4xf4E2M1FN>) -> tensor<3x4xi1>
    %115 = call @_where_1(%114, %106, %107) : (tensor<3x4xi1>, tensor<3x4xf4E2M1FN>, tensor<3x4xf4E2M1FN>) -> tensor<3x4xf4E2M1FN>
    %116 = stablehlo.reduce(%106 init: %cst_0) applies stablehlo.maximum across dimensions = [0] : (tensor<3x4xf4E2M1FN>, tensor<f4E2M1FN>) -> tensor<4xf4E2M1FN>
    %117 = stablehlo.reduce(%106 init: %cst) applies stablehlo.minimum across dimensions = [1] : (tensor<3x4xf4E2M1FN>, tensor<f4E2M1FN>) -> tensor<3xf4E2M1FN>
    %118 = stablehlo.slice %106 [0:3, 1:3] : (tensor<3x4xf4E2M1FN>) -> tensor<3x2xf4E2M1FN>
    %119 = stablehlo.reverse %118, dims = [0] : tensor<3x2xf4E2M1FN>
    %120 = stablehlo.iota dim = 0 : tensor<4xf4E2M1FN>
    %121 = stablehlo.convert %108 : (tensor<3x4xf4E2M1FN>) -> tensor<3x4xf32>
    %122 = stablehlo.reshape %121 : (tensor<3x4xf32>) -> tensor<12xf32>
    %123 = stablehlo.convert %110 : (tensor<3x4xf4E2M1FN>) -> tensor<3x4xf32>
    %124 = stablehlo.reshape %123 : (tensor<3x4xf32>) -> tensor<12xf32>
    %125 = stablehlo.convert %112 : (tensor<3x4xf4E2M1FN>) -> tensor<3x4xf32>
    %126 = stablehlo.reshape %125 : (tensor<3x4xf32>) -> tensor<12xf32>
    %127 = stablehlo.convert %113 : (tensor<3x4xf4E2M1FN>) -> tensor<3x4xf32>
    %128 = stablehlo.reshape %127 : (tensor<3x4xf32>) -> tensor<12xf32>
    %129 = stablehlo.convert %115 : (tensor<3x4xf4E2M1FN>) -> tensor<3x4xf32>
    %130 = stablehlo.reshape %129 : (tensor<3x4xf32>) -> tensor<12xf32>
    %131 = stablehlo.convert %116 : (tensor<4xf4E2M1FN>) -> tensor<4xf32>
    %132 = stablehlo.convert %117 : (tensor<3xf4E2M1FN>) -> tensor<3xf32>
    %133 = stablehlo.convert %119 : (tensor<3x2xf4E2M1FN>) -> tensor<3x2xf32>
    %134 = stablehlo.reshape %133 : (tensor<3x2xf32>) -> tensor<6xf32>
    %135 = stablehlo.convert %120 : (tensor<4xf4E2M1FN>) -> tensor<4xf32>
    %136 = stablehlo.concatenate %122, %124, %126, %128, %130, %131, %132, %134, %135, dim = 0 : (tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<12xf32>, tensor<4xf32>, tensor<3xf32>, tensor<6xf32>, tensor<4xf32>) -> tensor<77xf32>
    return %1, %3, %5, %7, %9, %11, %13, %15, %17, %19, %21, %23, %25, %27, %29, %31, %34, %37, %71, %105, %136 : tensor<256xf32>, tensor<312xui8>, tensor<256xf32>, tensor<312xui8>, tensor<256xf32>, tensor<312xui8>, tensor<256xf32>, tensor<312xui8>, tensor<256xf32>, tensor<312xui8>, tensor<256xf32>, tensor<312xui8>, tensor<256xf32>, tensor<312xui8>, tensor<256xf32>, tensor<312xui8>, tensor<16x2xf32>, tensor<156xui8>, tensor<86xf32>, tensor<86xf32>, tensor<77xf32>
  }
  func.func private @_where(%arg0: tensor<3x4xi1>, %arg1: tensor<3x4xf8E4M3FN>, %arg2: tensor<3x4xf8E4M3FN>) -> tensor<3x4xf8E4M3FN> {
    %0 = stablehlo.select %arg0, %arg1, %arg2 : tensor<3x4xi1>, tensor<3x4xf8E4M3FN>
    return %0 : tensor<3x4xf8E4M3FN>
  }
  func.func private @_where_0(%arg0: tensor<3x4xi1>, %arg1: tensor<3x4xf8E5M2>, %arg2: tensor<3x4xf8E5M2>) -> tensor<3x4xf8E5M2> {
    %0 = stablehlo.select %arg0, %arg1, %arg2 : tensor<3x4xi1>, tensor<3x4xf8E5M2>
    return %0 : tensor<3x4xf8E5M2>
  }
  func.func private @_where_1(%arg0: tensor<3x4xi1>, %arg1: tensor<3x4xf4E2M1FN>, %arg2: tensor<3x4xf4E2M1FN>) -> tensor<3x4xf4E2M1FN> {
    %0 = stablehlo.select %arg0, %arg1, %arg2 : tensor<3x4xi1>, tensor<3x4xf4E2M1FN>
    return %0 : tensor<3x4xf4E2M1FN>
  }
}
