/* What comes before any declaration in OpenCL. */
#ifndef DUFFING_KERNELS_TARGET_OPENCL_PROLOGUE_H
#define DUFFING_KERNELS_TARGET_OPENCL_PROLOGUE_H

#pragma OPENCL FP_CONTRACT OFF

#if defined(NO_DOUBLES)
#define double float /* the constants are then rounded twice, or worked out in floats */
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define IN_MEMORY __global

#endif
