#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace vkbench {

/// Declares an option, which may be both a command-line flag and a scenario key.
struct Option {
  enum class Kind {
    kSwitch,     // its value is "true"
    kValue,      // given at most once
    kRepeated,   // given any number of times
    kNamed,      // NAME=VALUE, any number of times; in a scenario also an object
    kGroups,     // in scenarios only: objects of `members`
    kArgument,   // one optional positional argument
    kArguments,  // one or more positional arguments
  };

  /// What each value is. All but the first two are lists, whose values are swept.
  enum class Value {
    kText,
    kPath,
    kExpressions,
    kMacros,     // for GLSL; a name alone has the value 1
    kVariables,  // expressions that others may use
    kConstants,  // expressions that a shader is given
    kArrayFiles,
    kContents,  // of a buffer: a size, or @ and an array file
  };

  std::string name;  // the key in Settings, and the flag without its dashes: "max-time"
  Kind kind = Kind::kValue;
  Value value = Value::kText;
  std::string value_name;
  std::string help;
  std::string aliases;          // further spellings of the flag: "-n"
  std::string environment;      // a variable that gives the value when the flag does not
  std::vector<Option> members;  // a scenario may give an object of these, or a list of objects, as the value
  std::vector<std::string> choices;  // for the shells to complete
};

/// The options that were given, by flags or in a scenario.
struct Settings {
  using Lists = std::map<std::string, std::vector<std::string>>;

  Lists values;
  std::map<std::string, Lists> named;  // of the options of kind kNamed: the values of each name
  std::map<std::string, std::vector<Settings>> groups;  // of options that have members
  std::filesystem::path folder;                         // where relative paths start

  /// Adds a value as a flag spells it. Throws UsageError if it should be NAME=VALUE and is not, or repeats a
  /// name.
  void add(const Option& option, const std::string& text);

  bool has(const std::string& name) const { return values.contains(name) || named.contains(name); }
  bool is_on(const std::string& name) const { return one(name) == "true"; }

  std::vector<std::string> all(const std::string& name) const {
    return values.contains(name) ? values.at(name) : std::vector<std::string>{};
  }

  std::optional<std::string> one(const std::string& name) const {
    return values.contains(name) ? std::optional(values.at(name).back()) : std::nullopt;
  }

  Lists by_name(const std::string& name) const { return named.contains(name) ? named.at(name) : Lists{}; }
};

}  // namespace vkbench
