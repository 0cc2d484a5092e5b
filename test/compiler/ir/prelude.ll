; Comes before each test. A test defines @kernel, which gets two captured pointers, a captured integer, the item's
; position in its tile and in the extent, and the pointer that its barriers need. The tiles have one dimension of 64.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @hc_needs_compiler_plugin_1(ptr, ptr, ptr, ptr, ptr, i32, i32, i32)
declare { ptr, ptr } @_ZN2hc6detail12wait_on_hostEPNS0_9loop_linkEiNS0_11source_lineE(ptr, i32, ptr, i32)
declare { i64, i64 } @_ZN2hc6detail16exchange_on_hostEPNS0_9loop_linkEimiNS0_11source_lineE(ptr, i32, i64, i32, ptr, i32)
declare i1 @run_on_fibers(ptr, ptr, ptr)

define internal void @barrier(ptr %link) #0 {
  call { ptr, ptr } @_ZN2hc6detail12wait_on_hostEPNS0_9loop_linkEiNS0_11source_lineE(ptr %link, i32 0, ptr null, i32 0)
  ret void
}

define internal i32 @shuffle(ptr %link, i32 %value, i32 %lane) #0 {
  %word = zext i32 %value to i64
  %pair = call { i64, i64 } @_ZN2hc6detail16exchange_on_hostEPNS0_9loop_linkEimiNS0_11source_lineE(ptr %link, i32 0, i64 %word, i32 %lane, ptr null, i32 0)
  %received = extractvalue { i64, i64 } %pair, 0
  %result = trunc i64 %received to i32
  ret i32 %result
}

define internal void @single_item(ptr %stored, ptr %shape, ptr %item) #0 {
  %in = load ptr, ptr %stored
  %out.address = getelementptr inbounds i8, ptr %stored, i64 8
  %out = load ptr, ptr %out.address
  %n.address = getelementptr inbounds i8, ptr %stored, i64 16
  %n = load i32, ptr %n.address
  %global = load i64, ptr %item
  %me.address = getelementptr inbounds i8, ptr %item, i64 48
  %me = load i32, ptr %me.address
  %link.address = getelementptr inbounds i8, ptr %item, i64 64
  %link = load ptr, ptr %link.address
  call void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link)
  ret void
}

define internal i1 @fallback(ptr %stored, ptr %shape, ptr %box) #0 {
  %result = call i1 @run_on_fibers(ptr %stored, ptr %shape, ptr %box)
  ret i1 %result
}

define i1 @plugin_entry(ptr %stored, ptr %shape, ptr %box) #0 {
  %result = call i1 @hc_needs_compiler_plugin_1(ptr %stored, ptr %shape, ptr %box, ptr @single_item, ptr @fallback, i32 1, i32 64, i32 5)
  ret i1 %result
}

attributes #0 = { "target-cpu"="haswell" "target-features"="+avx2" }
