; Of three values that cross a barrier, the one that differs among the items gets an array, the uniform one gets a
; scalar, and the address is computed again.
; PASS: split-regions
; CHECK-LABEL: @region0(
; CHECK-DAG: getelementptr inbounds i32, ptr @values,
; CHECK-DAG: store i32 {{.*}}, ptr @saved
; CHECK-NOT: @values.
; CHECK-LABEL: @region1(
; CHECK-DAG: getelementptr inbounds i32, ptr @values,
; CHECK-DAG: load i32, ptr @restored
; CHECK-NOT: @values.
; CHECK-NOT: @states
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  %own = load i32, ptr %from
  %common = load i32, ptr %in
  store i32 0, ptr %to
  call void @barrier(ptr %link)
  %sum = add i32 %own, %common
  store i32 %sum, ptr %to
  ret void
}
