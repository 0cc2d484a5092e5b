// Takes the place of clang's own first include, where hipcc is built on clang 15 or older.
#pragma once

#include <compare>

// In HIP mode that clang crashes on the constrained assignment of libstdc++'s std::pair, and so on headers as
// common as GoogleTest's. The unconstrained variant has the same layout and meaning.
#if defined(__GLIBCXX__)
#pragma push_macro("__cpp_lib_concepts")
#undef __cpp_lib_concepts
#include <bits/stl_pair.h>
#pragma pop_macro("__cpp_lib_concepts")
#endif

#include <__clang_hip_runtime_wrapper.h>
