# The parts of NVIDIA's toolkit that cuweft lacks. Each header and library gets a stand-in that fails
# by name, and that comes before NVIDIA's own in a search. Ours come before both.

set(lacking ${CUWEFT_PRIVATE_DIR}/lacking)
file(REMOVE_RECURSE ${lacking})

function(cuweft_lacks feature)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "HEADERS;LIBRARIES")
  foreach(header ${its_HEADERS})
    file(WRITE ${lacking}/${header} "#error \"${feature} (${header}) is not provided by cuweft\"\n")
  endforeach()
  # A linker reads a library that is text as a script. This one is empty, so only a call fails the link.
  foreach(library ${its_LIBRARIES})
    foreach(name ${library} ${library}_static)
      file(WRITE ${lacking}/lib${name}.a "/* \"${feature} (-l${name}) is not provided by cuweft\" */\n")
    endforeach()
  endforeach()
endfunction()

cuweft_lacks(cuSPARSELt HEADERS cusparseLt.h LIBRARIES cusparseLt)
cuweft_lacks("This part of cuSOLVER"
  HEADERS cusolverMg.h cusolverRf.h cusolverSp.h cusolverSp_LOWLEVEL_PREVIEW.h
  LIBRARIES cusolverMg cusolver_lapack cusolver_metis)
cuweft_lacks(cuDNN
  HEADERS cudnn.h cudnn_adv.h cudnn_backend.h cudnn_cnn.h cudnn_graph.h cudnn_ops.h cudnn_version.h
  LIBRARIES cudnn cudnn_adv cudnn_cnn cudnn_graph cudnn_ops)
cuweft_lacks(cuTENSOR HEADERS cutensor.h LIBRARIES cutensor)
cuweft_lacks(NCCL HEADERS nccl.h nccl_device.h LIBRARIES nccl)
cuweft_lacks(NVSHMEM HEADERS nvshmem.h nvshmemx.h LIBRARIES nvshmem nvshmem_device nvshmem_host)
cuweft_lacks(NPP
  HEADERS npp.h nppcore.h nppdefs.h nppi.h npps.h
  LIBRARIES nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps)
cuweft_lacks(nvJPEG HEADERS nvjpeg.h LIBRARIES nvjpeg)
cuweft_lacks(cuFile HEADERS cufile.h LIBRARIES cufile)
cuweft_lacks(NVBLAS HEADERS nvblas.h LIBRARIES nvblas)
cuweft_lacks("cuFFT's FFTW interface" HEADERS cufftw.h LIBRARIES cufftw)
cuweft_lacks("This part of curand_kernel.h, on its own"
  HEADERS curand_discrete.h curand_discrete2.h curand_normal_static.h curand_precalc.h)
cuweft_lacks(CUPTI
  HEADERS cupti.h cupti_activity.h cupti_callbacks.h cupti_checkpoint.h cupti_events.h cupti_metrics.h
          cupti_pcsampling.h cupti_pmsampling.h cupti_profiler_host.h cupti_profiler_target.h
          cupti_range_profiler.h cupti_result.h cupti_sass_metrics.h cupti_target.h cupti_version.h
          nvperf_cuda_host.h nvperf_host.h nvperf_target.h
  LIBRARIES checkpoint cupti nvperf_host nvperf_target pcsamplingutil)
cuweft_lacks(nvFatbin HEADERS nvFatbin.h fatbinary_section.h LIBRARIES nvfatbin)
cuweft_lacks("The PTX compiler library" HEADERS nvPTXCompiler.h LIBRARIES nvptxcompiler)
cuweft_lacks(cu++filt HEADERS nv_decode.h LIBRARIES cufilt)
cuweft_lacks("EGL interoperation" HEADERS cudaEGL.h cudaEGLTypedefs.h cuda_egl_interop.h)
cuweft_lacks("VDPAU interoperation" HEADERS cudaVDPAU.h cudaVDPAUTypedefs.h cuda_vdpau_interop.h)
cuweft_lacks("This extension of NVTX"
  HEADERS nvtx3/nvToolsExtCounters.h nvtx3/nvToolsExtMem.h nvtx3/nvToolsExtMemCudaRt.h
          nvtx3/nvToolsExtOpenCL.h nvtx3/nvToolsExtPayload.h nvtx3/nvToolsExtPayloadHelper.h
          nvtx3/nvToolsExtSync.h
  LIBRARIES nvtx3interop)
cuweft_lacks("An internal header of NVIDIA's toolkit"
  HEADERS crt/common_functions.h crt/device_double_functions.h crt/device_fp128_functions.h
          crt/device_functions.h crt/host_config.h crt/host_runtime.h crt/math_functions.h crt/mma.h
          cudaGLTypedefs.h cudaProfilerTypedefs.h cuda_awbarrier_helpers.h cuda_pipeline_helpers.h
          cuda_stdint.h device_atomic_functions.hpp sm_35_atomic_functions.h vector_functions.hpp)
