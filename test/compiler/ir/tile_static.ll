; A tile_static variable becomes a local of the entry.
; PASS: place-variables
; CHECK: define {{.*}} @fallback.loops(
; CHECK: %cells = alloca [64 x i32], align 128
; CHECK-NOT: threadlocal
@cells = internal thread_local global [64 x i32] zeroinitializer, align 128
@text = private constant [15 x i8] c"hc.tile_static\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }] [{ ptr, ptr, ptr, i32, ptr } { ptr @cells, ptr @text, ptr @text, i32 1, ptr null }], section "llvm.metadata"

define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %from = getelementptr inbounds i32, ptr %in, i64 %global
  %to = getelementptr inbounds i32, ptr %out, i64 %global
  %base = call ptr @llvm.threadlocal.address.p0(ptr @cells)
  %own = load i32, ptr %from
  %written = getelementptr inbounds i32, ptr %base, i32 %me
  store i32 %own, ptr %written
  call void @barrier(ptr %link)
  %read = getelementptr inbounds i32, ptr %base, i32 %n
  %value = load i32, ptr %read
  store i32 %value, ptr %to
  ret void
}
