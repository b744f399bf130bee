find_package(GTest REQUIRED)
include(GoogleTest)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/layer/CMakeLists.txt)
  add_subdirectory(layer)
endif()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp cli/*.cpp)
add_executable(vkbench_tests ${sources})
add_dependencies(vkbench_tests vkbench)
target_include_directories(vkbench_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(vkbench_tests PRIVATE
  VKBENCH_EXECUTABLE="$<TARGET_FILE:vkbench>"
  VKBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  VKBENCH_BINARY_DIR="${PROJECT_BINARY_DIR}")
# The tests spend their time in the executable, so optimizing them would only slow the build.
target_compile_options(vkbench_tests PRIVATE -O0)
target_link_libraries(vkbench_tests PRIVATE
  vkbench_options vkbench_app nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)

# The sort's kernels take the longest to compile. Starting those tests first keeps every core busy to the end.
set(longest "*RunsRadix*:*EmulatedLanes*")
set(discovery DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
gtest_discover_tests(vkbench_tests TEST_FILTER "${longest}" ${discovery} COST 1000)
gtest_discover_tests(vkbench_tests TEST_FILTER "-${longest}" ${discovery})
