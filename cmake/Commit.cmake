# Run at each build: writes OUTPUT, which names the commit that SOURCE_DIR is at, if that has changed.
set(commit "")
if(EXISTS ${SOURCE_DIR}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${SOURCE_DIR}
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "app/version.h"
vkbench::results::Tool vkbench::app::tool_version() {
  return {"@VERSION@", "@commit@", "@GLSLANG_VERSION@", "@COMPILER@"};
}
]])
