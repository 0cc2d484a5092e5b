; A barrier behind recursion keeps the kernel on fibers, and the remark says why.
; PASS: place-variables
; CHECK: stays on fibers, because a barrier may be behind this call of 'descend', which is recursive
; CHECK: call i1 @run_on_fibers
define internal void @descend(ptr %link, i32 %depth) #0 {
  %is_last = icmp eq i32 %depth, 0
  br i1 %is_last, label %done, label %deeper
deeper:
  %next = sub i32 %depth, 1
  call void @descend(ptr %link, i32 %next)
  call void @barrier(ptr %link)
  br label %done
done:
  ret void
}

define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  call void @descend(ptr %link, i32 %n)
  ret void
}
