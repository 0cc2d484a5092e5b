; The version for the items that get past a guard has no guard.
; PASS: narrow-loops
; CHECK: define {{.*}} @region0.unguarded(
; CHECK-NOT: icmp
; CHECK-NOT: br i1
; CHECK: store i32 7
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  %is_inside = icmp slt i32 %me, %n
  br i1 %is_inside, label %work, label %done
work:
  store i32 7, ptr %to
  br label %done
done:
  ret void
}
