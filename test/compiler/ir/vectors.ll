; The accesses of an item keep their order in a vector, though the pointers may overlap, and no loop is declared
; parallel. A store under a divergent branch is masked.
; PASS: vectorise
; CHECK-LABEL: .whole(
; CHECK: load <8 x i32>
; CHECK: store <8 x i32>
; CHECK: load <8 x i32>
; CHECK: call void @llvm.masked.store.v8i32
; CHECK-NOT: parallel_accesses
define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  %first = load i32, ptr %from
  %changed = mul i32 %first, %n
  store i32 %changed, ptr %to
  %second = load i32, ptr %from
  %is_odd = trunc i32 %second to i1
  br i1 %is_odd, label %odd, label %done
odd:
  store i32 %first, ptr %to
  br label %done
done:
  ret void
}
