// == calls are inlined, and what only a dead argument or result needed goes
// leaves: sine sine
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %unused = stablehlo.exponential %x : tensor<f32>
  %0:2 = call @both(%x, %unused) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %1:2 = call @both(%0#0, %x) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %1#0 : tensor<f32>
}
func.func private @both(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = stablehlo.sine %a : tensor<f32>
  %1 = stablehlo.cosine %b : tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}

// == recursion
// fails: @again is recursive
func.func @main() {
  call @again() : () -> ()
  return
}
func.func private @again() {
  call @again() : () -> ()
  return
}

// == a constant index out of range takes the last branch
// leaves: cosine
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %index = stablehlo.constant dense<-1> : tensor<i32>
  %0 = "stablehlo.case"(%index) ({
    %1 = stablehlo.sine %x : tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }, {
    %1 = stablehlo.cosine %x : tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// == branches keep their work, but not results that are unused or the same in all
// leaves: case:1{sine}{}
func.func @main(%x: tensor<f32>, %index: tensor<i32>) -> (tensor<f32>, tensor<f32>) {
  %0:3 = "stablehlo.case"(%index) ({
    %1 = stablehlo.sine %x : tensor<f32>
    stablehlo.return %1, %x, %x : tensor<f32>, tensor<f32>, tensor<f32>
  }, {
    %1 = stablehlo.cosine %x : tensor<f32>
    stablehlo.return %x, %x, %1 : tensor<f32>, tensor<f32>, tensor<f32>
  }) : (tensor<i32>) -> (tensor<f32>, tensor<f32>, tensor<f32>)
  return %0#0, %0#1 : tensor<f32>, tensor<f32>
}

// == invariants are hoisted and captured, a broadcast stays by its reader, and a dead carry goes
// leaves: exponential while:2{compare}{broadcast_in_dim multiply add}
func.func @main(%x: tensor<70x4xf32>, %w: tensor<4xf32>) -> tensor<70x4xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %0:4 = stablehlo.while(%i = %one, %y = %x, %weight = %w, %dead = %w) : tensor<i32>, tensor<70x4xf32>, tensor<4xf32>, tensor<4xf32>
  cond {
    %more = stablehlo.compare LT, %i, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %1 = stablehlo.exponential %weight : tensor<4xf32>
    %2 = stablehlo.broadcast_in_dim %1, dims = [1] : (tensor<4xf32>) -> tensor<70x4xf32>
    %3 = stablehlo.multiply %y, %2 : tensor<70x4xf32>
    %4 = stablehlo.tanh %dead : tensor<4xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %3, %weight, %4 : tensor<i32>, tensor<70x4xf32>, tensor<4xf32>, tensor<4xf32>
  }
  return %0#1 : tensor<70x4xf32>
}

// == carries that swap are not invariant
// leaves: while:3{compare}{add}
func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %0:3 = stablehlo.while(%i = %one, %a = %x, %b = %y) : tensor<i32>, tensor<f32>, tensor<f32>
  cond {
    %more = stablehlo.compare LT, %i, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %b, %a : tensor<i32>, tensor<f32>, tensor<f32>
  }
  return %0#1 : tensor<f32>
}

// == an endless loop is not hoisted out of one that never starts
// leaves: while:2{compare}{while:1{}{sine} add add}
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %true = stablehlo.constant dense<true> : tensor<i1>
  %0:2 = stablehlo.while(%i = %one, %sum = %x) : tensor<i32>, tensor<f32>
  cond {
    %more = stablehlo.compare LT, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %1 = stablehlo.while(%y = %x) : tensor<f32>
    cond {
      stablehlo.return %true : tensor<i1>
    } do {
      %2 = stablehlo.sine %y : tensor<f32>
      stablehlo.return %2 : tensor<f32>
    }
    %3 = stablehlo.add %sum, %1 : tensor<f32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %3 : tensor<i32>, tensor<f32>
  }
  return %0#1 : tensor<f32>
}

// == side effects are not dropped, merged or hoisted, however deep they lie
// leaves: while:1{compare}{custom_call custom_call add}
func.func @main(%x: tensor<f32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %0 = stablehlo.while(%i = %one) : tensor<i32>
  cond {
    %more = stablehlo.compare LT, %i, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    func.call @log(%x) : (tensor<f32>) -> ()
    func.call @log(%x) : (tensor<f32>) -> ()
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  return
}
func.func private @log(%x: tensor<f32>) {
  %0 = stablehlo.custom_call @log(%x) {has_side_effect = true} : (tensor<f32>) -> tensor<f32>
  return
}

// == a custom call with no side effect goes if it is unused, and its constant with it
// leaves:
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = func.call @pure(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %x : tensor<4xf32>
}
func.func private @pure(%x: tensor<4xf32>) -> tensor<4xf32> {
  %w = stablehlo.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %y = stablehlo.custom_call @mine(%x, %w) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// == one that is used may fail, so it stays in its loop
// leaves: while:1{compare}{custom_call add}
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.while(%sum = %x) : tensor<f32>
  cond {
    %more = stablehlo.compare LT, %sum, %x : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %y = stablehlo.custom_call @mine(%x) : (tensor<f32>) -> tensor<f32>
    %next = stablehlo.add %sum, %y : tensor<f32>
    stablehlo.return %next : tensor<f32>
  }
  return %0 : tensor<f32>
}
