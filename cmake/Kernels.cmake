# Each *_kernel.cpp is compiled once for each SIMD target.
