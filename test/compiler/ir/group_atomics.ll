; A relaxed atomic needs no lock on group memory, and keeps it elsewhere.
; PASS: unlock-group-atomics
; CHECK: load volatile i32, ptr %group_memory
; CHECK: store volatile i32 {{.*}}, ptr %group_memory
; CHECK: atomicrmw add
declare ptr @_ZN2hc6detail20group_memory_on_hostEv()

define internal void @kernel(ptr %in, ptr %out, i32 %n, i32 %me, i64 %global, ptr %link) #0 {
  %bins = call ptr @_ZN2hc6detail20group_memory_on_hostEv()
  %before = atomicrmw add ptr %bins, i32 %me monotonic
  call void @barrier(ptr %link)
  %total = atomicrmw add ptr %out, i32 %before monotonic
  ret void
}
