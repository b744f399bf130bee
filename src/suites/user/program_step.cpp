#include "suites/user/program_step.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/error.h"

namespace vkbench::user {
namespace {

constexpr std::array kLocalSizes{"local_x", "local_y", "local_z"};
constexpr std::array kGrids{"grid", "grid-y", "grid-z"};
constexpr std::uint32_t kMostPushBytes = 1U << 16U;

void store(const std::string& name, const std::string& expression, Scalar type, const Variables& variables,
           std::byte* to) {
  at("constant " + name, [&] {
    const Number value = evaluate_exactly(expression, variables);
    if (!value.store(type, to)) {
      throw UsageError(fmt::format("{} does not fit its type, {}{}", value.text(), type.name(),
                                   type.bytes == 8 && !value.whole ? "; write all of its digits" : ""));
    }
  });
}

std::vector<std::string> names_of(const spirv::SpecializationConstant& constant,
                                  const spirv::Module& module) {
  std::vector<std::string> names{constant.name, std::to_string(constant.id)};
  for (std::size_t axis = 0; axis < kLocalSizes.size(); ++axis) {
    if (module.local_size_ids.at(axis) == constant.id) {
      names.emplace_back(kLocalSizes.at(axis));
    }
  }
  return names;
}

/// Also makes each constant a variable, with the value that it ends up with.
spirv::Specialization specialization_of(const spirv::Module& module, const Point::Named& given,
                                        Variables& variables, NamesInUse& in_use) {
  for (const spirv::SpecializationConstant& constant : module.constants) {
    variables.emplace(constant.name, constant.type.text(constant.standard.data()));
  }
  spirv::Specialization values;
  for (const spirv::SpecializationConstant& constant : module.constants) {
    for (const std::string& name : names_of(constant, module)) {
      in_use.constants.insert(name);
      if (given.contains(name)) {
        std::vector<std::byte> bytes(constant.type.bytes);
        store(name, given.at(name), constant.type, variables, bytes.data());
        if (values.try_emplace(constant.id, bytes).first->second != bytes) {
          throw UsageError(
              fmt::format("constant {} is specialization constant {}, which has another value "
                          "under another name; give it once",
                          name, constant.id));
        }
      }
    }
  }
  for (const spirv::SpecializationConstant& constant : module.constants) {
    if (values.contains(constant.id)) {
      variables[constant.name] = constant.type.text(values.at(constant.id).data());
    }
  }
  return values;
}

std::vector<std::byte> push_constants_of(const spirv::Specialized& shader, const Point::Named& given,
                                         const Variables& variables, NamesInUse& in_use) {
  if (shader.push_bytes > kMostPushBytes) {
    throw UsageError(shader.module->quoted() + " has more push constants than any device takes");
  }
  std::vector<std::byte> bytes(shader.push_bytes);
  for (const Field& field : shader.push_constants) {
    in_use.constants.insert(field.name);
    if (!given.contains(field.name) && !variables.contains(field.name)) {
      throw UsageError(fmt::format("{0} has the push constant \"{1}\"; give it with {2}",
                                   shader.module->quoted(), field.name,
                                   field.name == "n" ? "--size" : "--constant " + field.name + "=VALUE"));
    }
    store(field.name, (given.contains(field.name) ? given : variables).at(field.name), field.type, variables,
          &bytes.at(field.offset));
  }
  return bytes;
}

}  // namespace

Program::Step make_step(const Settings& settings, const Point& point, Variables variables, Shaders& shaders,
                        NamesInUse& names) {
  const auto file = settings.one("file");
  if (!file) {
    throw UsageError("there is no shader; name its file");
  }
  const Point::Named given = point.named("constant");
  Point::Named defines = point.named("define");
  variables.insert(given.begin(), given.end());
  variables.insert(defines.begin(), defines.end());
  for (auto& [name, value] : defines) {
    value = substitute(value, variables);
    variables[name] = name != "n" ? value : variables[name];
  }
  const auto module = shaders.load(*file, defines, settings);
  Program::Step step{shaders.specialize(module, specialization_of(*module, given, variables, names))};
  for (std::size_t axis = 0; axis < kLocalSizes.size(); ++axis) {
    variables[kLocalSizes.at(axis)] = std::to_string(step.shader->local_size.at(axis));
  }
  step.push_constants = push_constants_of(*step.shader, given, variables, names);
  if (!point.one("grid") && !variables.contains("n")) {
    throw UsageError("how many invocations are to run? Give --size, or the workgroups with --grid");
  }
  for (std::size_t axis = 0; axis < kGrids.size(); ++axis) {
    const std::string expression = point.one(kGrids.at(axis)).value_or(axis == 0 ? "ceil(n/local_x)" : "1");
    step.groups.at(axis) = at(kGrids.at(axis), [&] { return evaluate_count(expression, variables); });
  }
  return step;
}

}  // namespace vkbench::user
