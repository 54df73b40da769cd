# Instruments all host code with the sanitizers in MANDELZOOM_SANITIZE. Any finding fails the test
# or the program that it is made in.

set(MANDELZOOM_SANITIZE "" CACHE STRING "Sanitizers for host code: address,undefined or thread")
if(NOT MANDELZOOM_SANITIZE)
  return()
endif()

# g++ leaves conversions from floating point out of `undefined`.
string(REPLACE undefined undefined,float-cast-overflow sanitizers "-fsanitize=${MANDELZOOM_SANITIZE}")
set(sanitizer_options ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1 -UNDEBUG)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizer_options}>")
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

# The CPU kernels inline everything, and with a check on each local and each reference one of them
# takes minutes and gigabytes to compile. They keep those on the heap, on indices and on arithmetic.
set(kernel_sanitizer_options --param=asan-stack=0 -fno-sanitize-address-use-after-scope
                             -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
