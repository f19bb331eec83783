module @jit_run attributes {jax.uses_shape_polymorphism = false, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<16x16xi8>, %arg1: tensor<16x16xi8>, %arg2: tensor<9xf32>) -> (tensor<3217xi8> {jax.result_info = "result[0][0]"}, tensor<3225xi8> {jax.result_info = "result[0][1]"}, tensor<3257xi8> {jax.result_info = "result[0][2]"}, tensor<3257xi8> {jax.result_info = "result[0][3]"}, tensor<32xui32> {jax.result_info = "result[1]"}) {
    %c = stablehlo.constant dense<16> : tensor<i8>
    %c_0 = stablehlo.constant dense<0> : tensor<i8>
    %c_1 = stablehlo.constant dense<3> : tensor<i8>
    %c_2 = stablehlo.constant dense<17> : tensor<i8>
    %0 = stablehlo.convert %arg0 : (tensor<16x16xi8>) -> tensor<16x16xi4>
    %1 = stablehlo.convert %arg1 : (tensor<16x16xi8>) -> tensor<16x16xi4>
    %2 = stablehlo.add %0, %1 : tensor<16x16xi4>
    %3 = stablehlo.subtract %0, %1 : tensor<16x16xi4>
    %4 = stablehlo.multiply %0, %1 : tensor<16x16xi4>
    %5 = stablehlo.divide %0, %1 : tensor<16x16xi4>
    %6 = stablehlo.remainder %0, %1 : tensor<16x16xi4>
    %7 = stablehlo.maximum %0, %1 : tensor<16x16xi4>
    %8 = stablehlo.xor %0, %1 : tensor<16x16xi4>
    %9 = stablehlo.compare LT, %0, %1, SIGNED : (tensor<16x16xi4>, tensor<16x16xi4>) -> tensor<16x16xi1>
    %10 = stablehlo.shift_left %0, %1 : tensor<16x16xi4>
    %11 = stablehlo.shift_right_arithmetic %0, %1 : tensor<16x16xi4>
    %12 = stablehlo.shift_right_logical %0, %1 : tensor<16x16xi4>
    %13 = stablehlo.slice %0 [0:1, 0:16] : (tensor<16x16xi4>) -> tensor<1x16xi4>
    %14 = stablehlo.reshape %13 : (tensor<1x16xi4>) -> tensor<16xi4>
    %15 = stablehlo.not %14 : tensor<16xi4>
    %16 = stablehlo.slice %0 [0:1, 0:16] : (tensor<16x16xi4>) -> tensor<1x16xi4>
    %17 = stablehlo.reshape %16 : (tensor<1x16xi4>) -> tensor<16xi4>
    %18 = stablehlo.count_leading_zeros %17 : tensor<16xi4>
    %19 = stablehlo.slice %0 [0:1, 0:8] : (tensor<16x16xi4>) -> tensor<1x8xi4>
    %20 = stablehlo.reshape %19 : (tensor<1x8xi4>) -> tensor<8xi4>
    %21 = stablehlo.popcnt %20 : tensor<8xi4>
    %22 = stablehlo.convert %arg2 : (tensor<9xf32>) -> tensor<9xi4>
    %23 = stablehlo.convert %0 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %24 = stablehlo.convert %1 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %25 = stablehlo.dot_general %23, %24, contracting_dims = [1] x [0] : (tensor<16x16xi8>, tensor<16x16xi8>) -> tensor<16x16xi8>
    %26 = stablehlo.slice %arg1 [0:16, 0:1] : (tensor<16x16xi8>) -> tensor<16x1xi8>
    %27 = stablehlo.reshape %26 : (tensor<16x1xi8>) -> tensor<16xi8>
    %28 = stablehlo.broadcast_in_dim %c_2, dims = [] : (tensor<i8>) -> tensor<16xi8>
    %29 = stablehlo.multiply %27, %28 : tensor<16xi8>
    %30 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i8>) -> tensor<16xi8>
    %31 = stablehlo.add %29, %30 : tensor<16xi8>
    %32 = stablehlo.bitcast_convert %31 : (tensor<16xi8>) -> tensor<16x2xi4>
    %33 = stablehlo.slice %arg1 [0:4, 0:1] : (tensor<16x16xi8>) -> tensor<4x1xi8>
    %34 = stablehlo.reshape %33 : (tensor<4x1xi8>) -> tensor<4xi8>
    %35 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %36 = stablehlo.multiply %34, %35 : tensor<4xi8>
    %37 = stablehlo.broadcast_in_dim %c_0, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %38 = stablehlo.compare LT, %36, %37, SIGNED : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi1>
    %39 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %40 = stablehlo.add %36, %39 : tensor<4xi8>
    %41 = stablehlo.select %38, %40, %36 : tensor<4xi1>, tensor<4xi8>
    %42 = stablehlo.convert %41 : (tensor<4xi8>) -> tensor<4xi32>
    %43 = stablehlo.broadcast_in_dim %42, dims = [0] : (tensor<4xi32>) -> tensor<4x1xi32>
    %44 = "stablehlo.gather"(%0, %43) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 16>}> : (tensor<16x16xi4>, tensor<4x1xi32>) -> tensor<4x16xi4>
    %45 = stablehlo.convert %2 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %46 = stablehlo.reshape %45 : (tensor<16x16xi8>) -> tensor<256xi8>
    %47 = stablehlo.convert %3 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %48 = stablehlo.reshape %47 : (tensor<16x16xi8>) -> tensor<256xi8>
    %49 = stablehlo.convert %4 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %50 = stablehlo.reshape %49 : (tensor<16x16xi8>) -> tensor<256xi8>
    %51 = stablehlo.convert %5 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %52 = stablehlo.reshape %51 : (tensor<16x16xi8>) -> tensor<256xi8>
    %53 = stablehlo.convert %6 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %54 = stablehlo.reshape %53 : (tensor<16x16xi8>) -> tensor<256xi8>
    %55 = stablehlo.convert %7 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %56 = stablehlo.reshape %55 : (tensor<16x16xi8>) -> tensor<256xi8>
    %57 = stablehlo.convert %8 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %58 = stablehlo.reshape %57 : (tensor<16x16xi8>) -> tensor<256xi8>
    %59 = stablehlo.convert %9 : (tensor<16x16xi1>) -> tensor<16x16xi8>
    %60 = stablehlo.reshape %59 : (tensor<16x16xi8>) -> tensor<256xi8>
    %61 = stablehlo.convert %10 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %62 = stablehlo.reshape %61 : (tensor<16x16xi8>) -> tensor<256xi8>
    %63 = stablehlo.convert %11 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %64 = stablehlo.reshape %63 : (tensor<16x16xi8>) -> tensor<256xi8>
    %65 = stablehlo.convert %12 : (tensor<16x16xi4>) -> tensor<16x16xi8>
    %66 = stablehlo.reshape %65 : (tensor<16x16xi8>) -> tensor<256xi8>
    %67 = stablehlo.convert %15 : (tensor<16xi4>) -> tensor<16xi8>
    %68 = stablehlo.convert %18 : (tensor<16xi4>) -> tensor<16xi8>
    %69 = stablehlo.convert %21 : (tensor<8xi4>) -> tensor<8xi8>
    %70 = stablehlo.convert %22 : (tensor<9xi4>) -> tensor<9xi8>
    %71 = stablehlo.reshape %25 : (tensor<16x16xi8>) -> tensor<256xi8>
    %72 = stablehlo.convert %32 : (tensor<16x2xi4>) -> tensor<16x2xi8>
    %73 = stablehlo.reshape %72 : (tensor<16x2xi8>) -> tensor<32xi8>
    %74 = stablehlo.convert %44 : (tensor<4x16xi4>) -> tensor<4x16xi8>
    %75 = stablehlo.reshape %74 : (tensor<4x16xi8>) -> tensor<64xi8>
    %76 = stablehlo.concatenate %46, %48, %50, %52, %54, %56, %58, %60, %62, %64, %66, %67, %68, %69, %70, %71, dim = 0 : (tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<16xi8>, tensor<16xi8>, tensor<8xi8>, tensor<9xi8>, tensor<256xi8>) -> tensor<3121xi8>
    %77 = stablehlo.concatenate %73, %75, dim = 0 : (tensor<32xi8>, tensor<64xi8>) -> tensor<96xi8>
    %78 = stablehlo.concatenate %76, %77, dim = 0 : (tensor<3121xi8>, tensor<96xi8>) -> tensor<3217xi8>
    %79 = stablehlo.convert %arg0 : (tensor<16x16xi8>) -> tensor<16x16xui4>
    %80 = stablehlo.convert %arg1 : (tensor<16x16xi8>) -> tensor<16x16xui4>
    %81 = stablehlo.add %79, %80 : tensor<16x16xui4>
    %82 = stablehlo.subtract %79, %80 : tensor<16x16xui4>
    %83 = stablehlo.multiply %79, %80 : tensor<16x16xui4>
    %84 = stablehlo.divide %79, %80 : tensor<16x16xui4>
    %85 = stablehlo.remainder %79, %80 : tensor<16x16xui4>
    %86 = stablehlo.maximum %79, %80 : tensor<16x16xui4>
    %87 = stablehlo.xor %79, %80 : tensor<16x16xui4>
    %88 = stablehlo.compare LT, %79, %80, UNSIGNED : (tensor<16x16xui4>, tensor<16x16xui4>) -> tensor<16x16xi1>
    %89 = stablehlo.shift_left %79, %80 : tensor<16x16xui4>
    %90 = stablehlo.shift_right_arithmetic %79, %80 : tensor<16x16xui4>
    %91 = stablehlo.shift_right_logical %79, %80 : tensor<16x16xui4>
    %92 = stablehlo.slice %79 [0:1, 0:16] : (tensor<16x16xui4>) -> tensor<1x16xui4>
    %93 = stablehlo.reshape %92 : (tensor<1x16xui4>) -> tensor<16xui4>
    %94 = stablehlo.not %93 : tensor<16xui4>
    %95 = stablehlo.slice %79 [0:1, 0:16] : (tensor<16x16xui4>) -> tensor<1x16xui4>
    %96 = stablehlo.reshape %95 : (tensor<1x16xui4>) -> tensor<16xui4>
    %97 = stablehlo.count_leading_zeros %96 : tensor<16xui4>
    %98 = stablehlo.slice %79 [0:1, 0:16] : (tensor<16x16xui4>) -> tensor<1x16xui4>
    %99 = stablehlo.reshape %98 : (tensor<1x16xui4>) -> tensor<16xui4>
    %100 = stablehlo.popcnt %99 : tensor<16xui4>
    %101 = stablehlo.convert %arg2 : (tensor<9xf32>) -> tensor<9xui4>
    %102 = stablehlo.convert %79 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %103 = stablehlo.convert %80 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %104 = stablehlo.dot_general %102, %103, contracting_dims = [1] x [0] : (tensor<16x16xi8>, tensor<16x16xi8>) -> tensor<16x16xi8>
    %105 = stablehlo.slice %arg1 [0:16, 0:1] : (tensor<16x16xi8>) -> tensor<16x1xi8>
    %106 = stablehlo.reshape %105 : (tensor<16x1xi8>) -> tensor<16xi8>
    %107 = stablehlo.broadcast_in_dim %c_2, dims = [] : (tensor<i8>) -> tensor<16xi8>
    %108 = stablehlo.multiply %106, %107 : tensor<16xi8>
    %109 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i8>) -> tensor<16xi8>
    %110 = stablehlo.add %108, %109 : tensor<16xi8>
    %111 = stablehlo.bitcast_convert %110 : (tensor<16xi8>) -> tensor<16x2xui4>
    %112 = stablehlo.slice %arg1 [0:4, 0:1] : (tensor<16x16xi8>) -> tensor<4x1xi8>
    %113 = stablehlo.reshape %112 : (tensor<4x1xi8>) -> tensor<4xi8>
    %114 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %115 = stablehlo.multiply %113, %114 : tensor<4xi8>
    %116 = stablehlo.broadcast_in_dim %c_0, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %117 = stablehlo.compare LT, %115, %116, SIGNED : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi1>
    %118 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %119 = stablehlo.add %115, %118 : tensor<4xi8>
    %120 = stablehlo.select %117, %119, %115 : tensor<4xi1>, tensor<4xi8>
    %121 = stablehlo.convert %120 : (tensor<4xi8>) -> tensor<4xi32>
    %122 = stablehlo.broadcast_in_dim %121, dims = [0] : (tensor<4xi32>) -> tensor<4x1xi32>
    %123 = "stablehlo.gather"(%79, %122) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 16>}> : (tensor<16x16xui4>, tensor<4x1xi32>) -> tensor<4x16xui4>
    %124 = stablehlo.convert %81 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %125 = stablehlo.reshape %124 : (tensor<16x16xi8>) -> tensor<256xi8>
    %126 = stablehlo.convert %82 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %127 = stablehlo.reshape %126 : (tensor<16x16xi8>) -> tensor<256xi8>
    %128 = stablehlo.convert %83 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %129 = stablehlo.reshape %128 : (tensor<16x16xi8>) -> tensor<256xi8>
    %130 = stablehlo.convert %84 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %131 = stablehlo.reshape %130 : (tensor<16x16xi8>) -> tensor<256xi8>
    %132 = stablehlo.convert %85 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %133 = stablehlo.reshape %132 : (tensor<16x16xi8>) -> tensor<256xi8>
    %134 = stablehlo.convert %86 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %135 = stablehlo.reshape %134 : (tensor<16x16xi8>) -> tensor<256xi8>
    %136 = stablehlo.convert %87 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %137 = stablehlo.reshape %136 : (tensor<16x16xi8>) -> tensor<256xi8>
    %138 = stablehlo.convert %88 : (tensor<16x16xi1>) -> tensor<16x16xi8>
    %139 = stablehlo.reshape %138 : (tensor<16x16xi8>) -> tensor<256xi8>
    %140 = stablehlo.convert %89 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %141 = stablehlo.reshape %140 : (tensor<16x16xi8>) -> tensor<256xi8>
    %142 = stablehlo.convert %90 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %143 = stablehlo.reshape %142 : (tensor<16x16xi8>) -> tensor<256xi8>
    %144 = stablehlo.convert %91 : (tensor<16x16xui4>) -> tensor<16x16xi8>
    %145 = stablehlo.reshape %144 : (tensor<16x16xi8>) -> tensor<256xi8>
    %146 = stablehlo.convert %94 : (tensor<16xui4>) -> tensor<16xi8>
    %147 = stablehlo.convert %97 : (tensor<16xui4>) -> tensor<16xi8>
    %148 = stablehlo.convert %100 : (tensor<16xui4>) -> tensor<16xi8>
    %149 = stablehlo.convert %101 : (tensor<9xui4>) -> tensor<9xi8>
    %150 = stablehlo.reshape %104 : (tensor<16x16xi8>) -> tensor<256xi8>
    %151 = stablehlo.convert %111 : (tensor<16x2xui4>) -> tensor<16x2xi8>
    %152 = stablehlo.reshape %151 : (tensor<16x2xi8>) -> tensor<32xi8>
    %153 = stablehlo.convert %123 : (tensor<4x16xui4>) -> tensor<4x16xi8>
    %154 = stablehlo.reshape %153 : (tensor<4x16xi8>) -> tensor<64xi8>
    %155 = stablehlo.concatenate %125, %127, %129, %131, %133, %135, %137, %139, %141, %143, %145, %146, %147, %148, %149, %150, dim = 0 : (tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<16xi8>, tensor<16xi8>, tensor<16xi8>, tensor<9xi8>, tensor<256xi8>) -> tensor<3129xi8>
    %156 = stablehlo.concatenate %152, %154, dim = 0 : (tensor<32xi8>, tensor<64xi8>) -> tensor<96xi8>
    %157 = stablehlo.concatenate %155, %156, dim = 0 : (tensor<3129xi8>, tensor<96xi8>) -> tensor<3225xi8>
    %158 = stablehlo.convert %arg0 : (tensor<16x16xi8>) -> tensor<16x16xi2>
    %159 = stablehlo.convert %arg1 : (tensor<16x16xi8>) -> tensor<16x16xi2>
    %160 = stablehlo.add %158, %159 : tensor<16x16xi2>
    %161 = stablehlo.subtract %158, %159 : tensor<16x16xi2>
    %162 = stablehlo.multiply %158, %159 : tensor<16x16xi2>
    %163 = stablehlo.divide %158, %159 : tensor<16x16xi2>
    %164 = stablehlo.remainder %158, %159 : tensor<16x16xi2>
    %165 = stablehlo.maximum %158, %159 : tensor<16x16xi2>
    %166 = stablehlo.xor %158, %159 : tensor<16x16xi2>
    %167 = stablehlo.compare LT, %158, %159, SIGNED : (tensor<16x16xi2>, tensor<16x16xi2>) -> tensor<16x16xi1>
    %168 = stablehlo.shift_left %158, %159 : tensor<16x16xi2>
    %169 = stablehlo.shift_right_arithmetic %158, %159 : tensor<16x16xi2>
    %170 = stablehlo.shift_right_logical %158, %159 : tensor<16x16xi2>
    %171 = stablehlo.slice %158 [0:1, 0:16] : (tensor<16x16xi2>) -> tensor<1x16xi2>
    %172 = stablehlo.reshape %171 : (tensor<1x16xi2>) -> tensor<16xi2>
    %173 = stablehlo.not %172 : tensor<16xi2>
    %174 = stablehlo.slice %158 [0:1, 0:16] : (tensor<16x16xi2>) -> tensor<1x16xi2>
    %175 = stablehlo.reshape %174 : (tensor<1x16xi2>) -> tensor<16xi2>
    %176 = stablehlo.count_leading_zeros %175 : tensor<16xi2>
    %177 = stablehlo.slice %158 [0:1, 0:16] : (tensor<16x16xi2>) -> tensor<1x16xi2>
    %178 = stablehlo.reshape %177 : (tensor<1x16xi2>) -> tensor<16xi2>
    %179 = stablehlo.popcnt %178 : tensor<16xi2>
    %180 = stablehlo.convert %arg2 : (tensor<9xf32>) -> tensor<9xi2>
    %181 = stablehlo.convert %158 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %182 = stablehlo.convert %159 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %183 = stablehlo.dot_general %181, %182, contracting_dims = [1] x [0] : (tensor<16x16xi8>, tensor<16x16xi8>) -> tensor<16x16xi8>
    %184 = stablehlo.slice %arg1 [0:16, 0:1] : (tensor<16x16xi8>) -> tensor<16x1xi8>
    %185 = stablehlo.reshape %184 : (tensor<16x1xi8>) -> tensor<16xi8>
    %186 = stablehlo.broadcast_in_dim %c_2, dims = [] : (tensor<i8>) -> tensor<16xi8>
    %187 = stablehlo.multiply %185, %186 : tensor<16xi8>
    %188 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i8>) -> tensor<16xi8>
    %189 = stablehlo.add %187, %188 : tensor<16xi8>
    %190 = stablehlo.bitcast_convert %189 : (tensor<16xi8>) -> tensor<16x4xi2>
    %191 = stablehlo.slice %arg1 [0:4, 0:1] : (tensor<16x16xi8>) -> tensor<4x1xi8>
    %192 = stablehlo.reshape %191 : (tensor<4x1xi8>) -> tensor<4xi8>
    %193 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %194 = stablehlo.multiply %192, %193 : tensor<4xi8>
    %195 = stablehlo.broadcast_in_dim %c_0, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %196 = stablehlo.compare LT, %194, %195, SIGNED : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi1>
    %197 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %198 = stablehlo.add %194, %197 : tensor<4xi8>
    %199 = stablehlo.select %196, %198, %194 : tensor<4xi1>, tensor<4xi8>
    %200 = stablehlo.convert %199 : (tensor<4xi8>) -> tensor<4xi32>
    %201 = stablehlo.broadcast_in_dim %200, dims = [0] : (tensor<4xi32>) -> tensor<4x1xi32>
    %202 = "stablehlo.gather"(%158, %201) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 16>}> : (tensor<16x16xi2>, tensor<4x1xi32>) -> tensor<4x16xi2>
    %203 = stablehlo.convert %160 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %204 = stablehlo.reshape %203 : (tensor<16x16xi8>) -> tensor<256xi8>
    %205 = stablehlo.convert %161 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %206 = stablehlo.reshape %205 : (tensor<16x16xi8>) -> tensor<256xi8>
    %207 = stablehlo.convert %162 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %208 = stablehlo.reshape %207 : (tensor<16x16xi8>) -> tensor<256xi8>
    %209 = stablehlo.convert %163 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %210 = stablehlo.reshape %209 : (tensor<16x16xi8>) -> tensor<256xi8>
    %211 = stablehlo.convert %164 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %212 = stablehlo.reshape %211 : (tensor<16x16xi8>) -> tensor<256xi8>
    %213 = stablehlo.convert %165 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %214 = stablehlo.reshape %213 : (tensor<16x16xi8>) -> tensor<256xi8>
    %215 = stablehlo.convert %166 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %216 = stablehlo.reshape %215 : (tensor<16x16xi8>) -> tensor<256xi8>
    %217 = stablehlo.convert %167 : (tensor<16x16xi1>) -> tensor<16x16xi8>
    %218 = stablehlo.reshape %217 : (tensor<16x16xi8>) -> tensor<256xi8>
    %219 = stablehlo.convert %168 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %220 = stablehlo.reshape %219 : (tensor<16x16xi8>) -> tensor<256xi8>
    %221 = stablehlo.convert %169 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %222 = stablehlo.reshape %221 : (tensor<16x16xi8>) -> tensor<256xi8>
    %223 = stablehlo.convert %170 : (tensor<16x16xi2>) -> tensor<16x16xi8>
    %224 = stablehlo.reshape %223 : (tensor<16x16xi8>) -> tensor<256xi8>
    %225 = stablehlo.convert %173 : (tensor<16xi2>) -> tensor<16xi8>
    %226 = stablehlo.convert %176 : (tensor<16xi2>) -> tensor<16xi8>
    %227 = stablehlo.convert %179 : (tensor<16xi2>) -> tensor<16xi8>
    %228 = stablehlo.convert %180 : (tensor<9xi2>) -> tensor<9xi8>
    %229 = stablehlo.reshape %183 : (tensor<16x16xi8>) -> tensor<256xi8>
    %230 = stablehlo.convert %190 : (tensor<16x4xi2>) -> tensor<16x4xi8>
    %231 = stablehlo.reshape %230 : (tensor<16x4xi8>) -> tensor<64xi8>
    %232 = stablehlo.convert %202 : (tensor<4x16xi2>) -> tensor<4x16xi8>
    %233 = stablehlo.reshape %232 : (tensor<4x16xi8>) -> tensor<64xi8>
    %234 = stablehlo.concatenate %204, %206, %208, %210, %212, %214, %216, %218, %220, %222, %224, %225, %226, %227, %228, %229, dim = 0 : (tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<16xi8>, tensor<16xi8>, tensor<16xi8>, tensor<9xi8>, tensor<256xi8>) -> tensor<3129xi8>
    %235 = stablehlo.concatenate %231, %233, dim = 0 : (tensor<64xi8>, tensor<64xi8>) -> tensor<128xi8>
    %236 = stablehlo.concatenate %234, %235, dim = 0 : (tensor<3129xi8>, tensor<128xi8>) -> tensor<3257xi8>
    %237 = stablehlo.convert %arg0 : (tensor<16x16xi8>) -> tensor<16x16xui2>
    %238 = stablehlo.convert %arg1 : (tensor<16x16xi8>) -> tensor<16x16xui2>
    %239 = stablehlo.add %237, %238 : tensor<16x16xui2>
    %240 = stablehlo.subtract %237, %238 : tensor<16x16xui2>
    %241 = stablehlo.multiply %237, %238 : tensor<16x16xui2>
    %242 = stablehlo.divide %237, %238 : tensor<16x16xui2>
    %243 = stablehlo.remainder %237, %238 : tensor<16x16xui2>
    %244 = stablehlo.maximum %237, %238 : tensor<16x16xui2>
    %245 = stablehlo.xor %237, %238 : tensor<16x16xui2>
    %246 = stablehlo.compare LT, %237, %238, UNSIGNED : (tensor<16x16xui2>, tensor<16x16xui2>) -> tensor<16x16xi1>
    %247 = stablehlo.shift_left %237, %238 : tensor<16x16xui2>
    %248 = stablehlo.shift_right_arithmetic %237, %238 : tensor<16x16xui2>
    %249 = stablehlo.shift_right_logical %237, %238 : tensor<16x16xui2>
    %250 = stablehlo.slice %237 [0:1, 0:16] : (tensor<16x16xui2>) -> tensor<1x16xui2>
    %251 = stablehlo.reshape %250 : (tensor<1x16xui2>) -> tensor<16xui2>
    %252 = stablehlo.not %251 : tensor<16xui2>
    %253 = stablehlo.slice %237 [0:1, 0:16] : (tensor<16x16xui2>) -> tensor<1x16xui2>
    %254 = stablehlo.reshape %253 : (tensor<1x16xui2>) -> tensor<16xui2>
    %255 = stablehlo.count_leading_zeros %254 : tensor<16xui2>
    %256 = stablehlo.slice %237 [0:1, 0:16] : (tensor<16x16xui2>) -> tensor<1x16xui2>
    %257 = stablehlo.reshape %256 : (tensor<1x16xui2>) -> tensor<16xui2>
    %258 = stablehlo.popcnt %257 : tensor<16xui2>
    %259 = stablehlo.convert %arg2 : (tensor<9xf32>) -> tensor<9xui2>
    %260 = stablehlo.convert %237 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %261 = stablehlo.convert %238 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %262 = stablehlo.dot_general %260, %261, contracting_dims = [1] x [0] : (tensor<16x16xi8>, tensor<16x16xi8>) -> tensor<16x16xi8>
    %263 = stablehlo.slice %arg1 [0:16, 0:1] : (tensor<16x16xi8>) -> tensor<16x1xi8>
    %264 = stablehlo.reshape %263 : (tensor<16x1xi8>) -> tensor<16xi8>
    %265 = stablehlo.broadcast_in_dim %c_2, dims = [] : (tensor<i8>) -> tensor<16xi8>
    %266 = stablehlo.multiply %264, %265 : tensor<16xi8>
    %267 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i8>) -> tensor<16xi8>
    %268 = stablehlo.add %266, %267 : tensor<16xi8>
    %269 = stablehlo.bitcast_convert %268 : (tensor<16xi8>) -> tensor<16x4xui2>
    %270 = stablehlo.slice %arg1 [0:4, 0:1] : (tensor<16x16xi8>) -> tensor<4x1xi8>
    %271 = stablehlo.reshape %270 : (tensor<4x1xi8>) -> tensor<4xi8>
    %272 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %273 = stablehlo.multiply %271, %272 : tensor<4xi8>
    %274 = stablehlo.broadcast_in_dim %c_0, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %275 = stablehlo.compare LT, %273, %274, SIGNED : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi1>
    %276 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i8>) -> tensor<4xi8>
    %277 = stablehlo.add %273, %276 : tensor<4xi8>
    %278 = stablehlo.select %275, %277, %273 : tensor<4xi1>, tensor<4xi8>
    %279 = stablehlo.convert %278 : (tensor<4xi8>) -> tensor<4xi32>
    %280 = stablehlo.broadcast_in_dim %279, dims = [0] : (tensor<4xi32>) -> tensor<4x1xi32>
    %281 = "stablehlo.gather"(%237, %280) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 16>}> : (tensor<16x16xui2>, tensor<4x1xi32>) -> tensor<4x16xui2>
    %282 = stablehlo.convert %239 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %283 = stablehlo.reshape %282 : (tensor<16x16xi8>) -> tensor<256xi8>
    %284 = stablehlo.convert %240 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %285 = stablehlo.reshape %284 : (tensor<16x16xi8>) -> tensor<256xi8>
    %286 = stablehlo.convert %241 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %287 = stablehlo.reshape %286 : (tensor<16x16xi8>) -> tensor<256xi8>
    %288 = stablehlo.convert %242 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %289 = stablehlo.reshape %288 : (tensor<16x16xi8>) -> tensor<256xi8>
    %290 = stablehlo.convert %243 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %291 = stablehlo.reshape %290 : (tensor<16x16xi8>) -> tensor<256xi8>
    %292 = stablehlo.convert %244 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %293 = stablehlo.reshape %292 : (tensor<16x16xi8>) -> tensor<256xi8>
    %294 = stablehlo.convert %245 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %295 = stablehlo.reshape %294 : (tensor<16x16xi8>) -> tensor<256xi8>
    %296 = stablehlo.convert %246 : (tensor<16x16xi1>) -> tensor<16x16xi8>
    %297 = stablehlo.reshape %296 : (tensor<16x16xi8>) -> tensor<256xi8>
    %298 = stablehlo.convert %247 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %299 = stablehlo.reshape %298 : (tensor<16x16xi8>) -> tensor<256xi8>
    %300 = stablehlo.convert %248 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %301 = stablehlo.reshape %300 : (tensor<16x16xi8>) -> tensor<256xi8>
    %302 = stablehlo.convert %249 : (tensor<16x16xui2>) -> tensor<16x16xi8>
    %303 = stablehlo.reshape %302 : (tensor<16x16xi8>) -> tensor<256xi8>
    %304 = stablehlo.convert %252 : (tensor<16xui2>) -> tensor<16xi8>
    %305 = stablehlo.convert %255 : (tensor<16xui2>) -> tensor<16xi8>
    %306 = stablehlo.convert %258 : (tensor<16xui2>) -> tensor<16xi8>
    %307 = stablehlo.convert %259 : (tensor<9xui2>) -> tensor<9xi8>
    %308 = stablehlo.reshape %262 : (tensor<16x16xi8>) -> tensor<256xi8>
    %309 = stablehlo.convert %269 : (tensor<16x4xui2>) -> tensor<16x4xi8>
    %310 = stablehlo.reshape %309 : (tensor<16x4xi8>) -> tensor<64xi8>
    %311 = stablehlo.convert %281 : (tensor<4x16xui2>) -> tensor<4x16xi8>
    %312 = stablehlo.reshape %311 : (tensor<4x16xi8>) -> tensor<64xi8>
    %313 = stablehlo.concatenate %283, %285, %287, %289, %291, %293, %295, %297, %299, %301, %303, %304, %305, %306, %307, %308, dim = 0 : (tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<256xi8>, tensor<16xi8>, tensor<16xi8>, tensor<16xi8>, tensor<9xi8>, tensor<256xi8>) -> tensor<3129xi8>
    %314 = stablehlo.concatenate %310, %312, dim = 0 : (tensor<64xi8>, tensor<64xi8>) -> tensor<128xi8>
    %315 = stablehlo.concatenate %313, %314, dim = 0 : (tensor<3129xi8>, tensor<128xi8>) -> tensor<3257xi8>
    %316 = stablehlo.convert %arg0 : (tensor<16x16xi8>) -> tensor<16x16xi4>
    %317 = stablehlo.reshape %316 : (tensor<16x16xi4>) -> tensor<32x8xi4>
    %318 = stablehlo.bitcast_convert %317 : (tensor<32x8xi4>) -> tensor<32xui32>
    return %78, %157, %236, %315, %318 : tensor<3217xi8>, tensor<3225xi8>, tensor<3257xi8>, tensor<3257xi8>, tensor<32xui32>
  }
}
