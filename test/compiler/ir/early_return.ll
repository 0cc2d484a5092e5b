; If items can return before a barrier, each has a state that says whether it has.
; PASS: split-regions
; CHECK-LABEL: @region0(
; CHECK-DAG: store i16 0,
; CHECK-DAG: store i16 2,
; CHECK-DAG: @states
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  %own = load i32, ptr %from
  %is_done = icmp eq i32 %own, 0
  br i1 %is_done, label %done, label %wait
wait:
  call void @barrier(ptr %link)
  store i32 %own, ptr %to
  br label %done
done:
  ret void
}
