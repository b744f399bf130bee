#pragma once

#include <string>

#include "spirv/module.h"

namespace vkbench::spirv {

/// Builds the compiler's tables for the text's version of GLSL. That takes most of a first compilation's
/// time, and a forked process inherits them.
void prepare_glsl(const std::string& text);

/// Compiles the text of `module`'s first file into its code, and adds the files that it includes.
/// Throws UsageError with the compiler's messages.
void compile_glsl(const std::string& text, const GlslOptions& options, Module& module);

}  // namespace vkbench::spirv
