// As much of BLAS and cuFFT as the recipes call, so that the manual's tests need neither.
#pragma once

#include <hc/complex.hpp>

// NOLINTBEGIN(readability-identifier-naming): the names are those libraries'.
enum cblas_choice { CblasRowMajor, CblasNoTrans };
void cblas_sgemv(cblas_choice order, cblas_choice transposed, int rows, int columns, float alpha,
                 const float* a, int pitch, const float* x, int x_step, float beta, float* y, int y_step);

using cufftHandle = int;
using cudaStream_t = struct cuda_stream*;
struct cufftComplex;
inline constexpr int CUFFT_FORWARD = -1;
int cufftSetStream(cufftHandle plan, cudaStream_t stream);
int cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction);
// NOLINTEND(readability-identifier-naming)
