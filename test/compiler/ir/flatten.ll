; A function that waits is inlined even if it asks not to be.
; PASS: flatten
; CHECK: define {{.*}} @flat(
; CHECK-NOT: @helper
; CHECK: call {{.*}}wait_on_host
define internal void @helper(ptr %link) noinline #0 {
  call void @barrier(ptr %link)
  ret void
}

define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  call void @helper(ptr %link)
  ret void
}
