# The half that needs no CUDA is built with the tests too, so that it is linted and kept in step.
add_library(vkbench_peer_host OBJECT main.cpp)
target_compile_options(vkbench_peer_host PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(vkbench_peer_host PRIVATE vkbench_options vkbench_suites)

if(VKBENCH_PEER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
  enable_language(CUDA)
  add_executable(vkbench-peer library.cu)
  set_target_properties(vkbench-peer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CUDA_STANDARD 17)
  target_link_libraries(vkbench-peer PRIVATE vkbench_peer_host vkbench_suites cublas)
endif()
