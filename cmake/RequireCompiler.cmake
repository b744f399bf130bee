# Stops an older compiler here, before it prints pages of template errors.
if(cxx_std_23 IN_LIST CMAKE_CXX_COMPILE_FEATURES)
  try_compile(has_cxx23 SOURCE_FROM_CONTENT cxx23.cpp [[
#include <expected>
#include <ranges>
std::expected<int, int> either;
auto zip = std::views::zip;
int main() {}
]])
endif()
if(NOT has_cxx23)
  message(FATAL_ERROR "vkbench needs a C++23 compiler, which ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} "
    "is not: get GCC 16 from your distribution, or from conda-forge as docs/building.md shows.")
endif()
