#include "workload/user_shader.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/pipelines/user_kernel.h"
#include "support/error.h"
#include "support/text.h"
#include "workload/lanes.h"

namespace vkbench {
namespace {

using Kind = Option::Kind;

void check_interface(const Case& c, const spirv::Specialized& shader, const Interface& interface) {
  const auto refuse = [&](const std::string& cause) {
    throw UsageError(fmt::format("{} {}; {} gives it {}. For other shaders there is `vkbench kernel`",
                                 c.shader->quoted(), cause, c.benchmark->name, interface.description));
  };
  for (const spirv::Binding& binding : shader.bindings) {
    if (binding.slot.set != 0 || binding.slot.binding >= interface.bindings || binding.uniform) {
      refuse(fmt::format("uses a {} buffer at set {}, binding {}", binding.uniform ? "uniform" : "storage",
                         binding.slot.set, binding.slot.binding));
    }
  }
  if (shader.push_bytes > interface.push_bytes) {
    refuse(fmt::format("has {} bytes of push constants", shader.push_bytes));
  }
  for (const auto& [key, value] : c.pins) {
    if (!contains(interface.tunings, key)) {
      throw UsageError(key + " tunes only the built-in shader");
    }
    if (key == "local_size" && !c.shader->local_size_ids[0] && value != shader.local_size[0]) {
      throw UsageError(fmt::format("local_size: {} fixes its own at {}; declare it with local_size_x_id",
                                   c.shader->quoted(), shader.local_size[0]));
    }
  }
  interface.check(c);
}

}  // namespace

std::vector<Option> glsl_options() {
  return {{.name = "define",
           .kind = Kind::kNamed,
           .value = Option::Value::kMacros,
           .value_name = "NAME[=VALUES]",
           .help = "A macro for GLSL; each value of a list is a case",
           .aliases = "-D"},
          {.name = "include",
           .kind = Kind::kRepeated,
           .value = Option::Value::kPath,
           .value_name = "DIR",
           .help = "Another folder for #include to search",
           .aliases = "-I"}};
}

Option name_option() {
  return {.name = "name", .value_name = "TEXT", .help = "The shader's name in ids; default its file's name"};
}

std::vector<Option> shader_options() {
  const Option shader{.name = "shader",
                      .value = Option::Value::kPath,
                      .value_name = "FILE",
                      .help = "Your own SPIR-V or GLSL, in place of the built-in kernel"};
  return joined<Option>({{shader, name_option()}, glsl_options()});
}

std::string shader_name(const Settings& settings, const std::filesystem::path& file) {
  const std::filesystem::path stem = file.stem();
  std::string name =
      settings.one("name").value_or((stem.extension() == ".comp" ? stem.stem() : stem).string());
  std::ranges::replace_if(name, [](char c) { return c == '/' || c == ',' || c == ' '; }, '_');
  return name;
}

std::shared_ptr<const spirv::Module> Shaders::load(const std::string& file, const Point::Named& defines,
                                                   const Settings& settings) {
  auto& module = modules_[{file, defines, settings.all("include")}];
  if (!module) {
    spirv::GlslOptions options{defines};
    for (const std::string& folder : settings.all("include")) {
      options.include_folders.push_back(settings.folder / folder);
    }
    module = spirv::load_module(settings.folder / file, options);
  }
  return module;
}

std::shared_ptr<const spirv::Specialized> Shaders::specialize(
    const std::shared_ptr<const spirv::Module>& module, const spirv::Specialization& constants) {
  auto& shader = specialized_[{module.get(), constants}];
  if (!shader) {
    shader = spirv::specialize(module, constants);
  }
  return shader;
}

void take_shader(std::vector<Case>& cases, const Settings& settings, const Interface& interface) {
  const auto file = settings.one("shader");
  if (!file) {
    for (const Option& option : shader_options()) {
      if (settings.has(option.name)) {
        throw UsageError(option.name + " applies to a shader of your own, and there is no --shader");
      }
    }
    return;
  }
  std::vector<std::string> variants;
  for (const Variant& variant : cases.front().benchmark->variants) {
    if (variant.takes_shader) {
      variants.push_back(variant.name);
    }
  }
  const auto is_other = [](const Case& c) { return !c.variant->takes_shader; };
  const bool other_variant = std::erase_if(cases, is_other) > 0 && settings.has("variant");
  const bool other_type =
      std::erase_if(cases, [](const Case& c) { return c.type != kF32; }) > 0 && settings.has("type");
  if (other_variant || other_type || cases.empty()) {
    throw UsageError("a shader of your own runs only as " + join(variants) + ", on f32");
  }
  Shaders shaders;
  multiply(cases, sweep(settings, glsl_options()), [&](Case& c, const Point& point) {
    c.shader = shaders.load(*file, point.named("define"), settings);
    c.files = c.shader->files;
    point.add_to(c);
    c.params["shader"] = shader_name(settings, *file);
    check_interface(c, *shaders.specialize(c.shader, {}), interface);
  });
}

gpu::Kernel user_kernel(const Case& c, std::map<std::uint32_t, std::uint32_t> constants,
                        std::uint32_t local_size) {
  for (const auto& id : c.shader->local_size_ids) {
    if (id) {
      constants.emplace(*id, &id == c.shader->local_size_ids.data() ? local_size : 1);
    }
  }
  spirv::Specialization values;
  for (const spirv::SpecializationConstant& constant : c.shader->constants) {
    if (constants.contains(constant.id)) {
      values[constant.id].resize(constant.type.bytes);
      constant.type.store(constants.at(constant.id), values[constant.id].data());
    }
  }
  try {
    return gpu::user_kernel(spirv::specialize(c.shader, values));
  } catch (const UsageError& error) {
    throw Unsupported(error.what());  // another tuning may do
  }
}

std::vector<Tuning> user_candidates(gpu::Device& device, const Case& c,
                                    const std::vector<std::uint32_t>& wanted) {
  if (!c.shader->local_size_ids[0]) {
    return {{{"local_size", user_kernel(c, {}, 0).local_size}}};
  }
  std::vector<Tuning> tunings;
  tunings.reserve(wanted.size());
  for (const std::uint32_t size : wanted) {
    tunings.push_back({{"local_size", fit_local_size(device, size)}});
  }
  return tunings;
}

}  // namespace vkbench
