// The part of the CUDA driver's C interface that the interposer uses, so that building it needs no headers.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "launch_attributes.h"

typedef int CUresult, CUdevice;
typedef uint64_t CUdeviceptr;
// A module and a library are both owners of code, and a launch takes a kernel as well as a function.
typedef void *CUcontext, *CUmodule, *CUlibrary, *CUfunction, *CUkernel, *CUstream, *CUevent, *CUgraphExec;

#define LEGACY_STREAM ((CUstream)1)
#define PER_THREAD_STREAM ((CUstream)2)
#define PARAM_BUFFER_POINTER ((void *)1)
#define PARAM_BUFFER_SIZE ((void *)2)

enum { INVALID_VALUE = 1, SYMBOL_NOT_FOUND = 302, NOT_READY = 600 };
enum { CAPTURE_MODE_RELAXED = 2 };
enum { PROC_LEGACY_STREAM = 1, PROC_PER_THREAD_STREAM = 2 };

// A function's attributes.
enum {
    MAX_THREADS = 0,
    MAX_DYNAMIC_SHARED_BYTES = 8,
    PREFERRED_CARVEOUT = 9,
    CLUSTER_MUST_BE_SET = 10,
    CLUSTER_DEPTH = 13,
    LARGE_CLUSTERS_ALLOWED = 14,
    CLUSTER_SCHEDULING = 15,
};

#define EXTENT_PARAMETERS unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared

// HOOKS lists the functions that the interposer defines. Each row has the name and the version by which
// cuGetProcAddress knows one, the suffix of its symbol, and its parameters.
#define WITH_PTSZ(X, name, version, suffix, ...) X(name, version, suffix, __VA_ARGS__) X(name, version, suffix##_ptsz, __VA_ARGS__)
#define HOOKS(X) \
    X(cuGetProcAddress, 11030, , const char *, void **, int, uint64_t) \
    X(cuGetProcAddress, 12000, _v2, const char *, void **, int, uint64_t, int *) \
    X(cuModuleLoad, 2000, , CUmodule *, const char *) \
    X(cuModuleLoadData, 2000, , CUmodule *, const void *) \
    X(cuModuleLoadDataEx, 2010, , CUmodule *, const void *, unsigned, int *, void **) \
    X(cuModuleLoadFatBinary, 2000, , CUmodule *, const void *) \
    X(cuModuleUnload, 2000, , CUmodule) \
    X(cuLibraryLoadData, 12000, , CUlibrary *, const void *, int *, void **, unsigned, int *, void **, unsigned) \
    X(cuLibraryLoadFromFile, 12000, , CUlibrary *, const char *, int *, void **, unsigned, int *, void **, unsigned) \
    X(cuLibraryUnload, 12000, , CUlibrary) \
    X(cuLibraryGetModule, 12000, , CUmodule *, CUlibrary) \
    X(cuKernelGetFunction, 12000, , CUfunction *, CUkernel) \
    X(cuFuncSetAttribute, 9000, , CUfunction, int, int) \
    X(cuKernelSetAttribute, 12000, , int, int, CUkernel, CUdevice) \
    X(cuFuncSetCacheConfig, 3000, , CUfunction, int) \
    X(cuKernelSetCacheConfig, 12000, , CUkernel, int, CUdevice) \
    WITH_PTSZ(X, cuLaunchKernel, 7000, , CUfunction, EXTENT_PARAMETERS, CUstream, void **, void **) \
    WITH_PTSZ(X, cuLaunchKernelEx, 11060, , const CUlaunchConfig *, CUfunction, void **, void **) \
    WITH_PTSZ(X, cuLaunchCooperativeKernel, 9000, , CUfunction, EXTENT_PARAMETERS, CUstream, void **) \
    WITH_PTSZ(X, cuGraphLaunch, 10000, , CUgraphExec, CUstream) \
    X(cuStreamCreate, 2000, , CUstream *, unsigned) \
    X(cuStreamCreateWithPriority, 5050, , CUstream *, unsigned, int) \
    X(cuStreamDestroy, 2000, , CUstream) \
    X(cuStreamDestroy, 4000, _v2, CUstream) \
    WITH_PTSZ(X, cuStreamSynchronize, 7000, , CUstream) \
    WITH_PTSZ(X, cuStreamBeginCapture, 10010, _v2, CUstream, int) \
    WITH_PTSZ(X, cuStreamBeginCaptureToGraph, 12030, , CUstream, void *, const void *, const void *, size_t, int) \
    X(cuCtxSynchronize, 2000, , void) \
    X(cuCtxSynchronize, 13000, _v2, CUcontext) \
    X(cuCtxDestroy, 2000, , CUcontext) \
    X(cuCtxDestroy, 4000, _v2, CUcontext) \
    X(cuDevicePrimaryCtxRelease, 7000, , CUdevice) \
    X(cuDevicePrimaryCtxRelease, 11000, _v2, CUdevice) \
    X(cuDevicePrimaryCtxReset, 7000, , CUdevice) \
    X(cuDevicePrimaryCtxReset, 11000, _v2, CUdevice) \
    X(cuGreenCtxCreate, 12040, , void **, void *, CUdevice, unsigned)

#define DECLARE(name, version, suffix, ...) __attribute__((visibility("default"))) CUresult name##suffix(__VA_ARGS__);
HOOKS(DECLARE)
#undef DECLARE

CUresult cuDriverGetVersion(int *);
CUresult cuCtxGetCurrent(CUcontext *);
CUresult cuCtxGetId(CUcontext, uint64_t *);
CUresult cuCtxGetDevice(CUdevice *);
CUresult cuCtxPushCurrent_v2(CUcontext);
CUresult cuCtxPopCurrent_v2(CUcontext *);
CUresult cuDevicePrimaryCtxGetState(CUdevice, unsigned *, int *);
CUresult cuDeviceGetName(char *, int, CUdevice);
CUresult cuDeviceGetAttribute(int *, int, CUdevice);
CUresult cuFuncGetName(const char **, CUfunction);
CUresult cuFuncGetModule(CUmodule *, CUfunction);
CUresult cuFuncGetParamInfo(CUfunction, size_t, size_t *, size_t *);
CUresult cuFuncGetAttribute(int *, int, CUfunction);
CUresult cuFuncLoad(CUfunction);
CUresult cuKernelGetName(const char **, CUkernel);
CUresult cuKernelGetLibrary(CUlibrary *, CUkernel);
CUresult cuModuleGetFunction(CUfunction *, CUmodule, const char *);
CUresult cuModuleGetGlobal_v2(CUdeviceptr *, size_t *, CUmodule, const char *);
CUresult cuStreamGetCtx(CUstream, CUcontext *);
CUresult cuStreamQuery(CUstream);
CUresult cuStreamIsCapturing(CUstream, int *);
CUresult cuThreadExchangeStreamCaptureMode(int *);
CUresult cuEventCreate(CUevent *, unsigned);
CUresult cuEventRecord(CUevent, CUstream);
CUresult cuEventQuery(CUevent);
CUresult cuEventElapsedTime(float *, CUevent, CUevent);
CUresult cuMemGetAddressRange_v2(CUdeviceptr *, size_t *, CUdeviceptr);
CUresult cuMemAlloc_v2(CUdeviceptr *, size_t);
CUresult cuMemFree_v2(CUdeviceptr);
CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr, CUdeviceptr, size_t, CUstream);
CUresult cuMemcpyDtoHAsync_v2(void *, CUdeviceptr, size_t, CUstream);

// DRIVER is the driver's own function of that name. One that it lacks fails.
#define DRIVER(name) \
    ({ \
        static void *_Atomic found; \
        void *function_ = found; \
        (__typeof__(&name))(function_ ? function_ : (found = find_in_driver(#name))); \
    })
void *find_in_driver(const char *name);
