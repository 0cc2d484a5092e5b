; The scheduler takes a uniform branch after a barrier, so the region that holds the branch has no work for the items.
; PASS: split-regions
; CHECK-LABEL: @region1(
; CHECK-NEXT: entry:
; CHECK-NOT: %x
; CHECK: icmp eq i32
; CHECK-NOT: %x
; CHECK-LABEL: @region2(
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  store i32 1, ptr %to
  call void @barrier(ptr %link)
  %is_done = icmp eq i32 %n, 0
  br i1 %is_done, label %done, label %more
more:
  store i32 2, ptr %to
  br label %done
done:
  ret void
}
