# Turns shaders and scenarios into C++ sources while CMake configures.

set(VKBENCH_SPIRV_DIR ${PROJECT_BINARY_DIR}/shaders CACHE PATH "Where compiled shaders are kept; builds may share it")

execute_process(COMMAND ${GLSLANG_EXECUTABLE} --version OUTPUT_VARIABLE glslang_banner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" GLSLANG_VERSION "${glslang_banner}")

# A digest of the compiler, its flags and every file that the last compilation read.
function(vkbench_shader_stamp result depfile flags)
  set(stamp "${GLSLANG_VERSION} ${flags}")
  if(EXISTS ${depfile})
    file(READ ${depfile} rule)
    string(REGEX MATCHALL "[A-Za-z0-9_./-]+\\.(comp|glsl)" inputs "${rule}")
    list(TRANSFORM inputs PREPEND ${PROJECT_SOURCE_DIR}/)
    foreach(input IN LISTS inputs)
      if(EXISTS ${input})
        file(SHA256 ${input} digest)
        string(APPEND stamp " ${digest}")
      endif()
    endforeach()
  endif()
  set(${result} "${stamp}" PARENT_SCOPE)
endfunction()

# Compiles `source` to `output`, a list of SPIR-V words, unless nothing that it depends on has changed.
function(vkbench_compile_shader source output defines)
  set(flags --target-env vulkan1.1 -x --quiet -Ishaders ${defines})
  vkbench_shader_stamp(stamp ${output}.d "${flags}")
  if(EXISTS ${output} AND EXISTS ${output}.stamp)
    file(READ ${output}.stamp earlier)
    if(earlier STREQUAL stamp)
      return()
    endif()
  endif()
  cmake_path(GET output STEM LAST_ONLY name)
  message(STATUS "Compiling shader ${name}")
  file(REMOVE ${output}.stamp)
  execute_process(COMMAND ${GLSLANG_EXECUTABLE} ${flags} --depfile ${output}.d -o ${output} ${source}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    string(REPLACE "\n" "\n " log "${log}")
    message(FATAL_ERROR "${source} does not compile with \"${defines}\":\n ${log}")
  endif()
  vkbench_shader_stamp(stamp ${output}.d "${flags}")
  file(WRITE ${output}.stamp "${stamp}")
endfunction()

# Embeds every shaders/<folder>/<file>.comp as "<folder>/<file>". A line in it such as
#   // variants: TYPE=u32,f32 LANES=shuffle,emulated
# makes one module for each combination: "<folder>/<file>.u32.shuffle" has TYPE_u32 and LANES_shuffle defined.
# A shader with a line such as "// needs: glslang 15.3" is left out if the compiler is older.
function(vkbench_embed_shaders output)
  set(folder ${VKBENCH_SPIRV_DIR})
  file(MAKE_DIRECTORY ${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} shaders/*.comp)
  file(GLOB_RECURSE includes CONFIGURE_DEPENDS shaders/*.glsl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources} ${includes})
  foreach(source IN LISTS sources)
    file(STRINGS ${source} line REGEX "^// needs: glslang")
    string(REGEX MATCH "[0-9.]+$" needed "${line}")
    if(needed VERSION_GREATER GLSLANG_VERSION)
      continue()
    endif()
    file(STRINGS ${source} line REGEX "^// variants:")
    string(REGEX MATCHALL "[A-Z_]+=[a-z0-9_,]+" axes "${line}")
    # Each module is its name followed by its defines.
    string(REGEX REPLACE "^shaders/(.*)\\.comp$" "\\1" modules ${source})
    foreach(axis IN LISTS axes)
      string(REGEX MATCHALL "[^=,]+" values ${axis})
      list(POP_FRONT values key)
      set(product "")
      foreach(value IN LISTS values)
        list(TRANSFORM modules REPLACE "^([^ ]+)(.*)$" "\\1.${value}\\2 -D${key}_${value}" OUTPUT_VARIABLE part)
        list(APPEND product ${part})
      endforeach()
      set(modules ${product})
    endforeach()
    foreach(module IN LISTS modules)
      string(REPLACE " " ";" defines ${module})
      list(POP_FRONT defines name)
      string(MAKE_C_IDENTIFIER ${name} symbol)
      vkbench_compile_shader(${source} ${folder}/${symbol}.inc "${defines}")
      file(SHA256 ${folder}/${symbol}.inc digest)
      string(SUBSTRING ${digest} 0 16 digest)
      string(APPEND arrays "const std::uint32_t ${symbol}[] = {\n#include \"${folder}/${symbol}.inc\"\n};\n")
      string(APPEND entries "  {\"${name}\", ${symbol}, 0x${digest}U},\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "gpu/pipelines/shaders.h"
namespace {
@arrays@
const vkbench::gpu::Shader kShaders[] = {
@entries@};
}
std::span<const vkbench::gpu::Shader> vkbench::gpu::embedded_shaders() { return kShaders; }
]])
endfunction()

# Embeds every scenarios/<name>.json as <name>.
function(vkbench_embed_scenarios output)
  file(GLOB sources CONFIGURE_DEPENDS scenarios/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    file(READ ${source} text)
    string(APPEND entries "  {\"${name}\", R\"json(${text})json\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "cases/scenario.h"
std::map<std::string, std::string_view> vkbench::cases::built_in_scenarios() {
  return {
@entries@};
}
]])
endfunction()
