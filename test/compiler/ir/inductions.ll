; A counter that starts at the item's position becomes that position plus a uniform distance.
; PASS: split-inductions
; CHECK: %distance = phi i{{32|64}} {{.*}}[ 0,
; CHECK: add i{{32|64}} {{.*}}, %distance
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
