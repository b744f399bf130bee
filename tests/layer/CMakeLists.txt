find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)

file(GLOB layer_sources CONFIGURE_DEPENDS *.cpp)
add_library(vkbench_layer MODULE ${layer_sources})
target_include_directories(vkbench_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(vkbench_layer SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR} ${SPIRV_INCLUDE_DIR})
target_compile_options(vkbench_layer PRIVATE -O0)
target_link_libraries(vkbench_layer PRIVATE vkbench_options nlohmann_json::nlohmann_json SPIRV-Tools-opt)
# Drivers bring their own SPIRV-Tools, which must not mix with this one. Staying loaded keeps the fault
# counters running from one instance to the next.
target_link_options(vkbench_layer PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(vkbench_layer PROPERTIES CXX_VISIBILITY_PRESET hidden)
file(GENERATE OUTPUT manifest/layer.json INPUT manifest.json.in)

# A Vulkan program that breaks limits on request, and the variants of its kernel.
add_executable(vkbench_layer_client client/client.cpp)
target_compile_options(vkbench_layer_client PRIVATE -O0)
target_link_libraries(vkbench_layer_client PRIVATE vkbench_options volk)
function(client_kernel name target)
  add_custom_command(OUTPUT ${name}.spv DEPENDS client/kernel.comp
    COMMAND ${GLSLANG_EXECUTABLE} --quiet -V --target-env ${target} ${ARGN} -o ${name}.spv
      ${CMAKE_CURRENT_SOURCE_DIR}/client/kernel.comp)
  target_sources(vkbench_layer_client PRIVATE ${name}.spv)
endfunction()
client_kernel(plain vulkan1.1)
client_kernel(int64 vulkan1.1 -DINT64)
client_kernel(shuffle vulkan1.1 -DSHUFFLE)
client_kernel(image vulkan1.1 -DIMAGE)
client_kernel(newer vulkan1.2)

# The tests find both at run time, so nothing else would build them.
cmake_language(DEFER DIRECTORY .. CALL add_dependencies vkbench_tests vkbench_layer vkbench_layer_client)
