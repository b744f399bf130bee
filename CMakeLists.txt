cmake_minimum_required(VERSION 3.22)
project(vkbench VERSION 0.1.0 DESCRIPTION "Verified Vulkan compute benchmarks" LANGUAGES C CXX)

option(VKBENCH_TESTS "Build the tests (needs GoogleTest)" OFF)
option(VKBENCH_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

# Dependencies run one way: each module sees only those that it lists.
vkbench_module(support)
vkbench_module(results USES support LIBRARIES nlohmann_json::nlohmann_json)
vkbench_module(report USES results LIBRARIES nlohmann_json::nlohmann_json)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(vkbench ${cli_sources})
target_compile_definitions(vkbench PRIVATE VKBENCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(vkbench PRIVATE vkbench_options vkbench_report CLI11::CLI11)

if(VKBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
