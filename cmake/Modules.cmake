# Settings for all of the project's own C++.
add_library(vkbench_options INTERFACE)
target_include_directories(vkbench_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vkbench_options INTERFACE fmt::fmt-header-only Threads::Threads)
if(WIN32)
  target_compile_definitions(vkbench_options INTERFACE NOMINMAX=1)
endif()
if(MSVC)
  target_compile_options(vkbench_options INTERFACE /W4 /utf-8 $<$<BOOL:${VKBENCH_WERROR}>:/WX>)
else()
  # Designated initializers leave out the fields that keep their defaults, and in a unity build GCC takes every
  # source file for a header.
  target_compile_options(vkbench_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> $<$<BOOL:${VKBENCH_WERROR}>:-Werror>)
endif()
if(VKBENCH_SANITIZE)
  # The tests' own code is left out: instrumenting it takes minutes.
  target_compile_options(vkbench_options INTERFACE
    "$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,vkbench_tests>>:-fsanitize=${VKBENCH_SANITIZE};-fno-sanitize-recover=all>")
  target_link_options(vkbench_options INTERFACE -fsanitize=${VKBENCH_SANITIZE})
endif()

# Builds src/<name> as the library vkbench_<name>, on top of the modules in USES. It may include no others.
# OPTIMIZE replaces the level of a release build, for code whose own speed nobody measures or waits for.
function(vkbench_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OPTIMIZE" "USES;LIBRARIES;SOURCES")
  set(visible ${name})
  foreach(used IN LISTS arg_USES)
    list(APPEND visible ${vkbench_${used}_sees})
  endforeach()
  set(vkbench_${name}_sees ${visible} PARENT_SCOPE)
  list(JOIN visible "|" visible)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.h ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include \"")
    list(FILTER includes EXCLUDE REGEX "\"(${visible})/")
    if(includes)
      message(SEND_ERROR "${file} has ${includes}, which the library ${name} does not use")
    endif()
  endforeach()

  add_library(vkbench_${name} STATIC ${files} ${arg_SOURCES})
  list(TRANSFORM arg_USES PREPEND vkbench_)
  target_link_libraries(vkbench_${name} PUBLIC ${arg_USES} PRIVATE vkbench_options ${arg_LIBRARIES})
  if(arg_OPTIMIZE AND NOT MSVC)
    target_compile_options(vkbench_${name} PRIVATE $<$<CONFIG:Release>:${arg_OPTIMIZE}>)
  endif()
endfunction()
