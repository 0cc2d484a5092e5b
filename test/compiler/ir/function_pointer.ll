; So does a call through a pointer that is given the item.
; PASS: place-variables
; CHECK: stays on fibers, because a barrier may be behind this call through a function pointer
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  call void %in(ptr %link)
  ret void
}
