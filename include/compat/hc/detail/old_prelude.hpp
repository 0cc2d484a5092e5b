// What HCC's compiler knew with no header. hc::compat includes this ahead of each C++ file, so it holds only
// macros.
#ifndef HC_DETAIL_OLD_PRELUDE
#define HC_DETAIL_OLD_PRELUDE

// The markers follow the parameter list, where of the GPU compilers only clang takes an attribute.
#if defined(__clang__) && (defined(__HIP__) || defined(__CUDA__))
#define HC_DETAIL_OLD_MARKER __attribute__((host, device))
#else
#define HC_DETAIL_OLD_MARKER
#endif

// NOLINTBEGIN(clang-diagnostic-reserved-*,modernize-macro-to-enum): the names are HCC's.
/// @{ HC's markers, after a parameter list: for the accelerator, and for the host.
#define __HC__ HC_DETAIL_OLD_MARKER
#define __CPU__
/// @}

/// @{ Programs test these to choose their code for HCC. A definition on the command line wins.
#ifndef __HCC__
#define __HCC__ 1
#endif
#ifndef __HCC_HC__
#define __HCC_HC__ 1
#endif
#ifndef __KALMAR_CC__
#define __KALMAR_CC__ 1
#endif
#ifndef __KALMAR_HC__
#define __KALMAR_HC__ 1
#endif
/// @}
// NOLINTEND(clang-diagnostic-reserved-*,modernize-macro-to-enum)

/// AMP's marker. `restrict(cpu)` alone stays off the device, where its body may not compile. Unless its first
/// argument is `amp`, `cpu` or `auto`, it remains the name of a function.
#define restrict(...) HC_DETAIL_IF_MARKER(__VA_OPT__(HC_DETAIL_PROBE(__VA_ARGS__, )))(restrict, __VA_ARGS__)

// The probe of one of those words expands to a comma, which makes its own choice the second argument.
#define HC_DETAIL_PROBE(first, ...) HC_DETAIL_PROBE_##first()
#define HC_DETAIL_PROBE_amp() , HC_DETAIL_MARK_FUNCTION
#define HC_DETAIL_PROBE_auto() , HC_DETAIL_MARK_FUNCTION
#define HC_DETAIL_PROBE_cpu() , HC_DETAIL_MARK_FUNCTION
#define HC_DETAIL_IF_MARKER(...) HC_DETAIL_PROBED_CHOICE(__VA_ARGS__, HC_DETAIL_KEEP_NAME, )
#define HC_DETAIL_PROBED_CHOICE(first, second, ...) second
#define HC_DETAIL_KEEP_NAME(name, ...) name(__VA_ARGS__)
#define HC_DETAIL_MARK_FUNCTION(name, ...) HC_DETAIL_RESTRICT(__VA_ARGS__, cpu, )
#define HC_DETAIL_RESTRICT(first, second, ...) HC_DETAIL_RESTRICT_##first HC_DETAIL_RESTRICT_##second
#define HC_DETAIL_RESTRICT_amp HC_DETAIL_OLD_MARKER
#define HC_DETAIL_RESTRICT_auto HC_DETAIL_OLD_MARKER
#define HC_DETAIL_RESTRICT_cpu

#endif
