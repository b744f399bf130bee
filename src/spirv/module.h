// A user's compute shader: read, compiled if need be, validated, and described.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/data_layout.h"

namespace vkbench::spirv {

struct Slot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;

  auto operator<=>(const Slot&) const = default;
};

/// What a shader's code does with a buffer.
struct Use {
  bool loads = false;
  bool stores = false;
  bool asks_length = false;
};

struct Binding {
  /// All that it may be called, best first: the instance, its only member, the block, and the number.
  std::vector<std::string> names;
  Slot slot;
  bool uniform = false;
  bool readable = false;  // by its qualifiers
  bool writable = false;
  Use use;
  std::uint64_t least_bytes = 0;
  DataLayout layout;   // where all numbers have one type, as an array of it that includes any padding
  DataLayout members;  // without the padding
};

struct SpecializationConstant {
  std::string name;  // its id if it has none
  std::uint32_t id = 0;
  Scalar type;
  std::vector<std::byte> standard;  // the same for all constants of one id

  double standard_value() const { return type.load(standard.data()); }
};

/// The bytes of each constant, by id.
using Specialization = std::map<std::uint32_t, std::vector<std::byte>>;

struct Trace;

struct Module {
  std::vector<std::filesystem::path> files;  // its own, then those that it includes
  std::vector<std::uint32_t> code;
  std::string entry_point;
  std::set<std::string> capabilities;  // as the specification names them: "Float64"
  std::set<std::string> extensions;
  bool needs_scalar_layout = false;
  bool has_local_size_id = false;  // the execution mode, which needs maintenance4
  bool has_extended_subgroup_types = false;
  bool has_loops = false;
  bool folds_grid = false;  // it numbers its workgroups by rows, as shaders/common/grid.glsl does
  std::map<Slot, Use> uses;
  std::shared_ptr<const Trace> trace;  // null if it cannot be made
  std::vector<SpecializationConstant> constants;
  std::array<std::optional<std::uint32_t>, 3> local_size_ids;

  /// 3 for SPIR-V 1.3.
  std::uint32_t minor_version() const { return code[1] >> 8U & 0xffU; }

  /// For messages.
  std::string quoted() const { return '"' + files.front().string() + '"'; }
};

/// A module with values for its constants, and what follows from them.
struct Specialized {
  std::shared_ptr<const Module> module;
  Specialization constants;
  std::uint64_t fingerprint = 0;  // of the code with those values
  std::array<std::uint32_t, 3> local_size{};
  std::uint64_t shared_bytes = 0;
  std::vector<Binding> bindings;       // those that the code uses, by set and number
  std::set<std::string> unused_names;  // of those that it only declares
  std::vector<Field> push_constants;
  std::uint32_t push_bytes = 0;
};

struct GlslOptions {
  std::map<std::string, std::string> defines;
  std::vector<std::filesystem::path> include_folders;
};

/// SPIR-V or GLSL. Throws UsageError, with the file's name, for whatever a driver should not be given.
std::shared_ptr<const Module> load_module(const std::filesystem::path& path, const GlslOptions& options);

/// Throws UsageError if the values make the module invalid, or if it uses anything but buffers.
std::shared_ptr<const Specialized> specialize(const std::shared_ptr<const Module>& module,
                                              Specialization constants);

}  // namespace vkbench::spirv
