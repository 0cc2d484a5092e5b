; A phase that only the first %n of 256 items enter becomes a loop with no guard, of at most %n rounds.
; PASS: trim-phase-loops
; CHECK: define {{.*}} @phases(
; CHECK: call i32 @llvm.umin.i32(i32 %n, i32 256)
; CHECK-NOT: br i1 %is_inside
; CHECK: store i32 7
define internal i1 @phases(ptr %stored, ptr %shape, ptr %box) #0 {
entry:
  %n = load i32, ptr %shape
  call i1 @run_on_fibers(ptr %stored, ptr %shape, ptr %box)
  br label %round
round:
  %x = phi i32 [ 0, %entry ], [ %next, %done ]
  %is_inside = icmp slt i32 %x, %n
  br i1 %is_inside, label %work, label %done
work:
  %to = getelementptr inbounds i32, ptr %stored, i32 %x
  store i32 7, ptr %to
  br label %done
done:
  %next = add nuw nsw i32 %x, 1
  %is_last = icmp eq i32 %next, 256
  br i1 %is_last, label %exit, label %round
exit:
  ret i1 true
}

define i1 @phase_entry(ptr %stored, ptr %shape, ptr %box) #0 {
  %result = call i1 @hc_needs_compiler_plugin_1(ptr %stored, ptr %shape, ptr %box, ptr null, ptr @phases, i32 0, i32 0, i32 1)
  ret i1 %result
}

define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  ret void
}
