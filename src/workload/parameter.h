#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace vkbench {

/// A whole number that users can set, or one of several words by its index.
struct Parameter {
  enum class Role {
    kWork,        // a flag that changes the work
    kTuning,      // chosen on the device unless --tune pins it
    kTuningFlag,  // the same, with a flag of its own as well
  };

  std::string name;  // as in ids: "local_size"
  std::uint32_t least = 1;
  std::uint32_t most = 1;
  bool power_of_two = false;
  Role role = Role::kTuning;
  std::uint32_t standard = 0;  // the default of kWork
  std::string help;
  std::vector<std::string> choices;  // the first is the default
  bool always_named = false;         // then every choice is run by default, and each is in the id
  bool makes_input = false;          // and so has no meaning with --input

  static Parameter choice(const std::string& name, const std::vector<std::string>& words,
                          const std::string& help) {
    return {.name = name,
            .least = 0,
            .most = static_cast<std::uint32_t>(words.size() - 1),
            .role = Role::kWork,
            .help = help,
            .choices = words};
  }
  static Parameter toggle(const std::string& name, const std::string& help) {
    return choice(name, {"false", "true"}, help);
  }

  bool is_toggle() const { return !choices.empty() && choices.front() == "false"; }
  bool allows(std::uint64_t value) const {
    return value >= least && value <= most && (!power_of_two || std::has_single_bit(value));
  }
};

}  // namespace vkbench
