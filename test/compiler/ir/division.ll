; Integers are divided as doubles. The half that is added makes that exact even if LLVM multiplies by a reciprocal.
; PASS: vectorise
; CHECK: sitofp <8 x i32>
; CHECK: copysign
; CHECK: fdiv <8 x double>
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  %own = load i32, ptr %from
  %quotient = sdiv i32 %own, %n
  store i32 %quotient, ptr %to
  ret void
}
