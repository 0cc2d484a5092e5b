; A shuffle becomes a store, a wait and a load, of words as narrow as its value.
; PASS: lower-exchanges
; CHECK: getelementptr i32, ptr @offers
; CHECK: store i32
; CHECK-NEXT: call void @hc.sync(i32 1)
; CHECK: load i32, {{.*}} !hc.shuffle
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  %own = load i32, ptr %from
  %other = call i32 @shuffle(ptr %link, i32 %own, i32 %n)
  store i32 %other, ptr %to
  ret void
}
