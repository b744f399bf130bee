include(${CMAKE_CURRENT_LIST_DIR}/cmake/RequireCMake.cmake)
cmake_minimum_required(VERSION 4.4)
project(vkbench VERSION 0.2.0 DESCRIPTION "Verified Vulkan compute benchmarks" LANGUAGES C CXX)

option(VKBENCH_TESTS "Build the tests (needs GoogleTest)" OFF)
option(VKBENCH_GLSL "Compile users' GLSL at run time, if the glslang library is found" ON)
option(VKBENCH_PEER "Build vkbench-peer, which times NVIDIA's libraries (needs nvcc)" OFF)
option(VKBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(CMAKE_UNITY_BUILD "Compile each library as one file, which makes a first build much quicker" ON)
set(VKBENCH_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/RequireCompiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)
include(cmake/Embed.cmake)

vkbench_embed_shaders(${PROJECT_BINARY_DIR}/shaders.cpp)
set_source_files_properties(${PROJECT_BINARY_DIR}/shaders.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
vkbench_embed_scenarios(${PROJECT_BINARY_DIR}/scenarios.cpp)
# The flags may hold paths, which stay out of result files.
string(MD5 flags_hash "${CMAKE_CXX_FLAGS} ${VKBENCH_SANITIZE}")
string(SUBSTRING ${flags_hash} 0 6 flags_hash)
add_custom_target(vkbench_version BYPRODUCTS version.cpp VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=version.cpp -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>, flags ${flags_hash}"
          -DGLSLANG_VERSION=${GLSLANG_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake)

# Dependencies run one way: each library may include only those that it uses, and what they use.
vkbench_module(support OPTIMIZE -O2)
vkbench_module(results OPTIMIZE -O2 USES support LIBRARIES nlohmann_json::nlohmann_json)
vkbench_module(gate OPTIMIZE -O1 USES results)
vkbench_module(report OPTIMIZE -O1 USES gate LIBRARIES nlohmann_json::nlohmann_json)
vkbench_module(spirv OPTIMIZE -O1 USES support LIBRARIES SPIRV-Tools-opt spirv-cross-core)
if(TARGET glslang::SPIRV)
  target_link_libraries(vkbench_spirv PRIVATE glslang::SPIRV glslang::glslang-default-resource-limits)
  target_compile_definitions(vkbench_spirv PRIVATE VKBENCH_GLSL)
  if(VKBENCH_SANITIZE)
    # That check needs type information, which glslang is built without.
    set_source_files_properties(src/spirv/glsl.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
  endif()
endif()
vkbench_module(gpu OPTIMIZE -O1 USES results spirv SOURCES ${PROJECT_BINARY_DIR}/shaders.cpp)
target_link_libraries(vkbench_gpu PUBLIC volk)
vkbench_module(workload USES gpu)
if(TARGET TBB::tbb OR MSVC)
  target_compile_definitions(vkbench_workload PUBLIC VKBENCH_PARALLEL)
  target_link_libraries(vkbench_workload PUBLIC $<TARGET_NAME_IF_EXISTS:TBB::tbb>)
endif()
vkbench_module(suites USES workload)
vkbench_module(cases OPTIMIZE -O1 USES suites LIBRARIES nlohmann_json::nlohmann_json
  SOURCES ${PROJECT_BINARY_DIR}/scenarios.cpp)
vkbench_module(measure OPTIMIZE -O1 USES cases)
vkbench_module(app OPTIMIZE -O1 USES measure report)
vkbench_module(cli OPTIMIZE -Og USES app LIBRARIES CLI11::CLI11)

add_executable(vkbench src/main.cpp ${PROJECT_BINARY_DIR}/version.cpp)
add_dependencies(vkbench vkbench_version)
target_link_libraries(vkbench PRIVATE vkbench_options vkbench_cli)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT VKBENCH_SANITIZE)
  # One file that runs on other distributions too. Its copy is hidden from the drivers, which bring their own.
  target_link_options(vkbench PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()
include(cmake/Install.cmake)

if(VKBENCH_PEER OR VKBENCH_TESTS)
  add_subdirectory(scripts/peer)
endif()

if(VKBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
