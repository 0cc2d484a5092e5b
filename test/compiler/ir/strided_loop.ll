; A loop that strides through global memory gets a copy for the rounds that all items run. The copy has a sync point at
; its top, and one test for the whole group. The original runs what is left, and has no sync point.
; PASS: interchange-loops
; CHECK: {{^}}loop.i.i:
; CHECK-NOT: @hc.sync
; CHECK: br i1 %goes_on
; CHECK: {{^}}loop.i.i.common:
; CHECK-NOT: load
; CHECK: call void @hc.sync(i32 1)
; CHECK: load i32
; CHECK: icmp sle i128
; CHECK: {{^}}after_common:
; CHECK: br i1 %goes_on
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ %me, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %index = sext i32 %i to i64
  %from = getelementptr inbounds i32, ptr %in, i64 %index
  %term = load i32, ptr %from
  %more = add i32 %sum, %term
  %next = add nsw i32 %i, 256
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  call void @barrier(ptr %link)
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  store i32 %more, ptr %to
  ret void
}
