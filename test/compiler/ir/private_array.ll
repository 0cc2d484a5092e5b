; The items' copies of an array that lives across a barrier are interleaved: an element is 1040 items from the next.
; PASS: widen-private-memory
; CHECK-NOT: alloca
; CHECK: mul i64 {{.*}}, 1040
; CHECK: getelementptr i8, ptr @private
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %array = alloca [8 x i32]
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  %own = load i32, ptr %from
  %written = getelementptr inbounds i32, ptr %array, i32 %own
  store i32 %own, ptr %written
  call void @barrier(ptr %link)
  %read = getelementptr inbounds i32, ptr %array, i32 %n
  %value = load i32, ptr %read
  store i32 %value, ptr %to
  ret void
}
