# What both back ends need from a job.
add_library(mandelzoom_setup STATIC direct_setup.cpp)

if(MANDELZOOM_HAS_CUDA)
  add_library(mandelzoom_cuda STATIC baselines.cu cuda_backend.cu deep_kernel.cu direct_kernel.cu
    map_kernel.cu paint_kernel.cu)
  target_link_libraries(mandelzoom_cuda PRIVATE CUDA::cudart_static)
else()
  add_library(mandelzoom_cuda STATIC without_cuda.cpp)
endif()
target_link_libraries(mandelzoom_cuda PUBLIC mandelzoom_setup)
