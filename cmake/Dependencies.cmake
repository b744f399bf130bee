find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)
# libstdc++ runs std::execution::par on oneTBB, and on one thread without it.
find_package(TBB QUIET)

find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(spirv_cross_core REQUIRED)
if(VKBENCH_GLSL)
  find_package(SPIRV-Tools-link QUIET)
  find_package(glslang CONFIG QUIET)
endif()

find_program(GLSLANG_EXECUTABLE NAMES glslangValidator glslang REQUIRED)
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

# Debian ships volk as two source files with no CMake package.
find_path(VOLK_SOURCE_DIR volk.c HINTS ENV VULKAN_SDK PATH_SUFFIXES include include/volk REQUIRED)
add_library(volk STATIC ${VOLK_SOURCE_DIR}/volk.c)
target_include_directories(volk SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR} ${VOLK_SOURCE_DIR})
target_link_libraries(volk PRIVATE ${CMAKE_DL_LIBS})
