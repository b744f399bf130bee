#include "spirv/reflection.h"

#include <algorithm>
#include <bit>
#include <exception>  // which Debian 12's SPIRV-Cross uses and does not include
#include <spirv_cross.hpp>

#include "support/arithmetic.h"
#include "support/error.h"

namespace vkbench::spirv {
namespace {

using spirv_cross::Resource;
using Type = spirv_cross::SPIRType;

constexpr std::size_t kMostFields = 1U << 16U;
constexpr std::uint32_t kHighestBinding = 1023;  // drivers allocate for every number up to the highest
constexpr std::uint64_t kBeyondAnyDevice = std::uint64_t{1} << 31U;

Scalar scalar_of(const Type& type) {
  const auto is = [&](auto... kinds) { return ((type.basetype == kinds) || ...); };
  return {is(Type::Half, Type::Float, Type::Double)              ? 'f'
          : is(Type::SByte, Type::Short, Type::Int, Type::Int64) ? 'i'
                                                                 : 'u',
          is(Type::Boolean) ? 4 : type.width / 8};
}

/// `local_size_x_id = 0` makes a constant of its own beside `layout(constant_id = 0) const uint BLOCK = 32`,
/// with no name and the default 1. They are meant to be equal, so both get the default that was written.
void share_defaults(std::vector<SpecializationConstant>& constants) {
  const auto rank = [](const SpecializationConstant& constant) {
    return std::pair(constant.name != std::to_string(constant.id), constant.standard_value());
  };
  std::map<std::uint32_t, SpecializationConstant> chosen;
  for (const SpecializationConstant& constant : constants) {
    SpecializationConstant& best = chosen.try_emplace(constant.id, constant).first->second;
    if (best.type.bytes != constant.type.bytes || best.type.is_float() != constant.type.is_float()) {
      throw UsageError("specialization constant " + std::to_string(constant.id) + " is both " +
                       best.type.name() + " and " + constant.type.name());
    }
    best = rank(constant) > rank(best) ? constant : best;
  }
  for (SpecializationConstant& constant : constants) {
    constant.standard = chosen.at(constant.id).standard;
  }
}

class Reflector : public spirv_cross::Compiler {
 public:
  /// Of several compute entry points, takes "main".
  explicit Reflector(const std::vector<std::uint32_t>& code) : Compiler(code) {
    std::vector<std::string> names;
    for (const auto& entry : get_entry_points_and_stages()) {
      if (entry.execution_model == spv::ExecutionModelGLCompute) {
        names.push_back(entry.name);
      }
    }
    if (names.size() != 1 && std::count(names.begin(), names.end(), "main") == 0) {
      throw UsageError(names.empty() ? "it is not a compute shader"
                                     : "it has several entry points, and none is called main");
    }
    set_entry_point(names.size() == 1 ? names.front() : "main", spv::ExecutionModelGLCompute);
  }

  void describe(Module& module) const {
    module.entry_point = get_entry_point().orig_name;
    module.has_local_size_id = get_execution_mode_bitset().get(spv::ExecutionModeLocalSizeId);
    module.has_extended_subgroup_types = has_extended_subgroup_types();
    for (const auto& constant : get_specialization_constants()) {
      const auto& value = get_constant(constant.id);
      const Scalar type = scalar_of(get_type(value.constant_type));
      const auto bits = std::bit_cast<std::array<std::byte, 8>>(value.scalar_u64());
      const std::string& name = get_name(constant.id);
      module.constants.push_back({.name = name.empty() ? std::to_string(constant.constant_id) : name,
                                  .id = constant.constant_id,
                                  .type = type,
                                  .standard = {bits.begin(), bits.begin() + type.bytes}});
    }
    share_defaults(module.constants);
    std::array<spirv_cross::SpecializationConstant, 3> sizes{};
    get_work_group_size_specialization_constants(sizes[0], sizes[1], sizes[2]);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (sizes.at(axis).id != spirv_cross::ConstantID(0)) {
        module.local_size_ids.at(axis) = sizes.at(axis).constant_id;
      }
    }
  }

  void describe(Specialized& shader) const {
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      shader.local_size.at(axis) = get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
    }
    if (std::count(shader.local_size.begin(), shader.local_size.end(), 0) > 0) {
      throw UsageError("its workgroup size is 0");
    }
    const auto active = get_active_interface_variables();
    ir.for_each_typed_id<spirv_cross::SPIRVariable>([&](std::uint32_t id, const auto& variable) {
      if (variable.storage == spv::StorageClassWorkgroup) {
        const Extent extent = shared_extent(get_variable_data_type(variable));
        shader.shared_bytes = round_up(shader.shared_bytes, extent.alignment) + extent.bytes;
      } else if (variable.storage == spv::StorageClassUniformConstant && active.contains(id)) {
        throw UsageError(
            "\"" + get_name(id) +
            "\" is an image, a sampler or the like; only storage and uniform buffers are supported");
      }
    });
    const spirv_cross::ShaderResources resources = get_shader_resources();
    for (const bool uniform : {false, true}) {
      for (const Resource& resource : uniform ? resources.uniform_buffers : resources.storage_buffers) {
        if (active.contains(resource.id)) {
          add(binding_of(resource, uniform, *shader.module), shader.bindings);
        } else {
          const std::vector<std::string> names = names_of(resource);
          shader.unused_names.insert(names.begin(), names.end());
        }
      }
    }
    for (const Resource& resource : resources.push_constant_buffers) {
      if (const Type& block = get_type(resource.base_type_id); active.contains(resource.id)) {
        flatten(block, {}, 0, shader.push_constants);
        shader.push_bytes = static_cast<std::uint32_t>(
            round_up(std::min<std::uint64_t>(get_declared_struct_size(block), kBeyondAnyDevice), 4));
      }
    }
  }

 private:
  struct Extent {
    std::uint64_t bytes = 0;
    std::uint64_t alignment = 1;
  };

  /// Whether a subgroup operation has an operand that is not 32 bits wide or a double. No capability says so.
  bool has_extended_subgroup_types() const {
    bool found = false;
    ir.for_each_typed_id<spirv_cross::SPIRBlock>([&](std::uint32_t /*id*/, const auto& block) {
      for (const spirv_cross::Instruction& instruction : block.ops) {
        if (instruction.op >= spv::OpGroupNonUniformElect &&
            instruction.op <= spv::OpGroupNonUniformQuadSwap) {
          const Scalar result = scalar_of(get_type(*stream(instruction)));
          found = found || (result.bytes != 4 && result != Scalar{'f', 8});
        }
      }
    });
    return found;
  }

  /// By the rules of std430, which the specification gives as the most that a driver may use.
  Extent shared_extent(const Type& type) const {
    Extent extent;
    if (!type.array.empty()) {
      extent = shared_extent(get_type(type.parent_type));
      extent.bytes = round_up(extent.bytes, extent.alignment) * length_of(type);
    } else if (type.basetype == Type::Struct) {
      for (const auto member : type.member_types) {
        const Extent part = shared_extent(get_type(member));
        extent = {round_up(extent.bytes, part.alignment) + part.bytes,
                  std::max(extent.alignment, part.alignment)};
      }
    } else {
      extent.alignment = std::uint64_t{scalar_of(type).bytes} * (type.vecsize == 3 ? 4 : type.vecsize);
      extent.bytes =
          extent.alignment * (type.columns - 1) + std::uint64_t{scalar_of(type).bytes} * type.vecsize;
    }
    return {std::min(extent.bytes, kBeyondAnyDevice), extent.alignment};
  }

  std::uint32_t length_of(const Type& array) const {
    return array.array_size_literal.back() ? array.array.back() : evaluate_constant_u32(array.array.back());
  }

  /// Empty if the type holds numbers of several kinds.
  std::optional<Scalar> only_scalar(const Type& type) const {
    if (type.basetype != Type::Struct) {
      return scalar_of(type);
    }
    std::optional<Scalar> only;
    for (const auto member : type.member_types) {
      const auto scalar = only_scalar(get_type(member));
      if (!scalar || (only && only != scalar)) {
        return std::nullopt;
      }
      only = scalar;
    }
    return only;
  }

  /// Adds the members of a struct, but for the last `omitted`.
  void flatten(const Type& parent, const Field& place, std::size_t omitted,
               std::vector<Field>& fields) const {
    for (std::uint32_t i = 0; i + omitted < parent.member_types.size(); ++i) {
      const std::string& name = get_member_name(parent.self, i);
      flatten_member(
          parent, i, parent.member_types[i],
          {(place.name.empty() ? "" : place.name + ".") + (name.empty() ? "_" + std::to_string(i) : name),
           place.offset + type_struct_member_offset(parent, i)},
          fields);
    }
  }

  /// `id` is the type of a member of `parent`, or of that member's elements.
  void flatten_member(const Type& parent, std::uint32_t member, std::uint32_t id, const Field& place,
                      std::vector<Field>& fields) const {
    const Type& type = get_type(id);
    if (fields.size() > kMostFields) {
      throw UsageError(
          "a block of mixed types has more than the limit of 65536 numbers before its last array");
    }
    if (!type.array.empty()) {
      const std::uint64_t stride = get_decoration(id, spv::DecorationArrayStride);
      for (std::uint32_t i = 0; i < length_of(type); ++i) {
        flatten_member(parent, member, type.parent_type,
                       {place.name + "[" + std::to_string(i) + "]", place.offset + i * stride}, fields);
      }
      return;
    }
    if (type.basetype == Type::Struct) {
      flatten(type, place, 0, fields);
      return;
    }
    const Scalar scalar = scalar_of(type);
    std::uint64_t row_step = scalar.bytes;
    std::uint64_t column_step = type.columns > 1 ? type_struct_member_matrix_stride(parent, member) : 0;
    if (type.columns > 1 && has_member_decoration(parent.self, member, spv::DecorationRowMajor)) {
      std::swap(row_step, column_step);
    }
    for (std::uint32_t i = 0; i < type.columns * type.vecsize; ++i) {
      const std::uint32_t column = i / type.vecsize;
      const std::uint32_t row = i % type.vecsize;
      fields.push_back({.name = place.name + (type.columns > 1 ? "[" + std::to_string(column) + "]" : "") +
                                (type.vecsize > 1 ? std::string{'.', "xyzw"[row]} : ""),
                        .offset = place.offset + column * column_step + row * row_step,
                        .type = scalar});
    }
  }

  /// With one element in an array of no fixed length. It stops just beyond kMostFields.
  std::uint64_t numbers_in(const Type& type) const {
    std::uint64_t count = 0;
    if (!type.array.empty()) {
      count = std::max(length_of(type), 1U) * numbers_in(get_type(type.parent_type));
    } else if (type.basetype == Type::Struct) {
      for (const auto member : type.member_types) {
        count += numbers_in(get_type(member));
      }
    } else {
      count = std::uint64_t{type.columns} * type.vecsize;
    }
    return std::min<std::uint64_t>(count, kMostFields + 1);
  }

  /// As an array of vec3 is. A block of too many numbers to list counts as not.
  bool is_padded(const Type& block, Scalar scalar) const {
    const std::uint64_t count = numbers_in(block);
    return count <= kMostFields && count * scalar.bytes < get_declared_struct_size_runtime_array(block, 1);
  }

  DataLayout layout_of(const Type& block) const {
    DataLayout layout;
    const auto last = static_cast<std::uint32_t>(block.member_types.size() - 1);
    const Type& tail = get_type(block.member_types[last]);
    flatten(block, {}, tail.array.empty() ? 0 : 1, layout.head);
    if (!tail.array.empty()) {
      layout.start = type_struct_member_offset(block, last);
      layout.stride = type_struct_member_array_stride(block, last);
      flatten_member(block, last, tail.parent_type, {}, layout.element);
    }
    std::ranges::sort(layout.head, {}, &Field::offset);
    std::ranges::sort(layout.element, {}, &Field::offset);
    return layout;
  }

  std::vector<std::string> names_of(const Resource& resource) const {
    const Type& block = get_type(resource.base_type_id);
    const std::uint32_t set = get_decoration(resource.id, spv::DecorationDescriptorSet);
    const std::string number = std::to_string(get_decoration(resource.id, spv::DecorationBinding));
    std::vector<std::string> names{
        get_name(resource.id), block.member_types.size() == 1 ? get_member_name(block.self, 0) : "",
        get_name(block.self), set == 0 ? number : "", std::to_string(set) + "." + number};
    std::erase(names, "");
    return names;
  }

  Binding binding_of(const Resource& resource, bool uniform, const Module& module) const {
    const Type& block = get_type(resource.base_type_id);
    const spirv_cross::Bitset flags = get_buffer_block_flags(resource.id);
    Binding binding{.names = names_of(resource),
                    .slot = {.set = get_decoration(resource.id, spv::DecorationDescriptorSet),
                             .binding = get_decoration(resource.id, spv::DecorationBinding)},
                    .uniform = uniform,
                    .readable = !flags.get(spv::DecorationNonReadable),
                    .writable = !uniform && !flags.get(spv::DecorationNonWritable),
                    .least_bytes = get_declared_struct_size(block)};
    const auto use = module.uses.find(binding.slot);
    binding.use = use != module.uses.end() ? use->second : Use{.loads = true, .stores = binding.writable};
    const auto scalar = only_scalar(block);
    binding.layout = scalar ? DataLayout::array_of(*scalar) : layout_of(block);
    binding.members = scalar && is_padded(block, *scalar) ? layout_of(block) : binding.layout;
    if (!get_type(resource.type_id).array.empty()) {
      throw UsageError("\"" + binding.names.front() + "\" is an array of buffers, which is not supported");
    }
    if (std::max(binding.slot.set, binding.slot.binding) > kHighestBinding) {
      throw UsageError("\"" + binding.names.front() + "\" has a set or binding above the limit of 1023");
    }
    return binding;
  }

  /// Blocks that share a binding are views of one buffer.
  static void add(const Binding& binding, std::vector<Binding>& bindings) {
    const auto at = std::ranges::lower_bound(bindings, binding.slot, {}, &Binding::slot);
    if (at == bindings.end() || at->slot != binding.slot) {
      bindings.insert(at, binding);
      return;
    }
    if (at->uniform != binding.uniform) {
      throw UsageError("binding " + binding.names.back() + " is both a storage and a uniform buffer");
    }
    at->names.insert(at->names.end(), binding.names.begin(), binding.names.end());
    at->readable = at->readable || binding.readable;
    at->writable = at->writable || binding.writable;
    at->least_bytes = std::max(at->least_bytes, binding.least_bytes);
  }
};

template <typename Description>
void describe(const Module& module, const std::vector<std::uint32_t>& code, Description& description) {
  try {
    Reflector(code).describe(description);
  } catch (const std::runtime_error& error) {
    throw UsageError(module.quoted() + ": " + error.what());
  }
}

}  // namespace

void reflect(Module& module) { describe(module, module.code, module); }

void reflect(const std::vector<std::uint32_t>& frozen, Specialized& shader) {
  describe(*shader.module, frozen, shader);
}

}  // namespace vkbench::spirv
