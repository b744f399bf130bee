#include "gpu/submission/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "gpu/submission/commands.h"
#include "spirv/trace.h"
#include "support/error.h"

namespace vkbench::gpu {
namespace {

using spirv::Trace;

struct Guard {
  const Buffer* buffer;
  std::string name;

  /// An ordinary number in every float type, and not that of another buffer. Adding to a NaN, or copying an
  /// equal word, would leave no mark.
  std::uint32_t word;
};

std::string binding_name(const Dispatch& dispatch, std::size_t index) {
  return dispatch.kernel.user ? '"' + dispatch.kernel.user->bindings[index].names.front() + '"'
                              : fmt::format("binding {}", index);
}

std::vector<Guard> guards_of(const Operation& operation) {
  std::vector<Guard> guards;
  std::set<const Buffer*> seen;
  // Last first, so that a buffer is not named after the dispatch that restores it.
  for (const Dispatch& dispatch : operation | std::views::reverse) {
    for (std::size_t i = 0; i < dispatch.buffers.size(); ++i) {
      if (const Buffer* buffer = dispatch.buffers[i];
          buffer->guard_bytes() > 0 && seen.insert(buffer).second) {
        guards.push_back({.buffer = buffer,
                          .name = binding_name(dispatch, i) + " of " + dispatch.kernel.shader,
                          .word = 0x3f9d3d5bU + 0x10001U * static_cast<std::uint32_t>(guards.size() % 251)});
      }
    }
  }
  return guards;
}

std::optional<std::string> broken_guard(Device& device, std::span<const Guard> guards) {
  constexpr std::size_t kWords = kGuardBytes / 4;
  const Buffer& copies = device.staging(Memory::kReadback, 0);
  std::optional<std::string> fault;
  for (std::size_t count = 0; !guards.empty() && !fault; guards = guards.subspan(count)) {
    count = std::min<std::size_t>(guards.size(), kStagingBytes / kGuardBytes);
    device.run([&](Commands& commands) {
      for (std::size_t i = 0; i < count; ++i) {
        const Buffer& buffer = *guards[i].buffer;
        commands.copy(
            buffer, copies,
            {.srcOffset = buffer.guard_offset(), .dstOffset = i * kGuardBytes, .size = buffer.guard_bytes()});
      }
    });
    copies.read<std::uint32_t>(
        count * kWords, [&](std::uint64_t /*first*/, std::span<const std::uint32_t> all) {
          for (std::size_t i = 0; i < count && !fault; ++i) {
            const auto words = all.subspan(i * kWords, guards[i].buffer->guard_bytes() / 4);
            const auto last =
                std::ranges::find_if(std::views::reverse(words), [&](auto w) { return w != guards[i].word; });
            if (last != words.rend()) {
              fault = fmt::format("it writes at least {} bytes past the end of {}", 4 * (words.rend() - last),
                                  guards[i].name);
            }
          }
        });
  }
  return fault;
}

/// The dispatch with the traced form of its shader, and a null buffer for the report. Nothing if the device
/// has no binding to spare for that.
std::optional<Dispatch> traced(Device& device, Dispatch dispatch) {
  const std::shared_ptr<const Trace> trace = dispatch.kernel.user->module->trace;
  if (!trace) {
    return std::nullopt;
  }
  spirv::Specialized shader = *dispatch.kernel.user;
  shader.module = {trace, &trace->module};
  const auto place = std::ranges::upper_bound(shader.bindings, trace->report, {}, &spirv::Binding::slot);
  dispatch.buffers.insert(dispatch.buffers.begin() + (place - shader.bindings.begin()), nullptr);
  shader.bindings.insert(place, {.slot = trace->report});
  dispatch.kernel.user = std::make_shared<const spirv::Specialized>(std::move(shader));
  try {
    device.pipelines().require_support(dispatch.kernel);
    return dispatch;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

void run_over_guards(Device& device, Dispatch dispatch) {
  dispatch.reaches_guards = true;
  device.run([&](Commands& commands) { commands.run({&dispatch, 1}); });
}

/// `user` is the dispatch that `dispatch` is the traced form of.
void run_traced(Device& device, const Dispatch& user, Dispatch dispatch, Audit& audit) {
  const Trace& trace = *user.kernel.user->module->trace;
  const auto& bindings = user.kernel.user->bindings;
  const auto index_of = [&](const Trace::Watch& watch) -> std::size_t {
    return std::ranges::find(bindings, watch.slot, &spirv::Binding::slot) - bindings.begin();
  };
  std::vector<std::uint32_t> harmless(Trace::kFirstWatch);
  harmless[Trace::kLastLoopLength] = 16;  // more than a compiler peels off
  for (const Trace::Watch& watch : trace.watches) {
    // Only code that never runs uses a buffer that is not bound.
    const std::uint64_t bytes =
        index_of(watch) < bindings.size() ? user.buffers[index_of(watch)]->bytes() : 0;
    harmless.push_back(
        bytes > watch.offset ? static_cast<std::uint32_t>((bytes - watch.offset - 1) / watch.stride) : 0);
  }
  const Buffer report(device, 4 * harmless.size(), Memory::kReadback);
  report.write<std::uint32_t>(harmless.size(), [&](std::uint64_t /*first*/, std::span<std::uint32_t> words) {
    std::ranges::copy(harmless, words.begin());
  });
  std::ranges::replace(dispatch.buffers, nullptr, &report);
  run_over_guards(device, dispatch);
  report.read<std::uint32_t>(
      harmless.size(), [&](std::uint64_t /*first*/, std::span<const std::uint32_t> words) {
        for (std::size_t word = Trace::kFirstWatch; word < words.size(); ++word) {
          const Trace::Watch& watch = trace.watches[word - Trace::kFirstWatch];
          if (words[word] <= harmless[word] || index_of(watch) == bindings.size()) {
            continue;
          }
          const std::uint64_t bytes = user.buffers[index_of(watch)]->bytes();
          const std::uint64_t end = watch.offset + (std::uint64_t{words[word]} + 1) * watch.stride;
          const auto index = static_cast<std::int32_t>(words[word]);
          (watch.stores ? audit.fault : audit.overread) = fmt::format(
              "{} {} element {} of {}, {}", user.kernel.shader, watch.stores ? "writes" : "reads", index,
              binding_name(user, index_of(watch)),
              index < 0
                  ? "before its start"
                  : fmt::format("past its end; the buffer's {} bytes are {} too short", bytes, end - bytes));
        }
        if (words[Trace::kLastLoopMissed] > 0) {
          audit.fault = fmt::format(
              "the driver ended a loop of {} early, as lavapipe 22 does after 65,535 iterations in one "
              "invocation; "
              "use a newer driver or shorter loops",
              user.kernel.shader);
        }
      });
}

}  // namespace

Audit audit(Device& device, const Operation& operation) {
  const std::vector<Guard> guards = guards_of(operation);
  device.run([&](Commands& commands) {
    for (const Guard& guard : guards) {
      commands.fill_guard(*guard.buffer, guard.word);
    }
  });
  Audit audit;
  // A submission for each, since together they might outlast a watchdog.
  for (auto next = operation.begin(); next != operation.end() && !audit.fault; ++next) {
    const auto& user = next->kernel.user;
    if (const auto dispatch = user ? traced(device, *next) : std::nullopt) {
      run_traced(device, *next, *dispatch, audit);
    } else if (user && user->module->has_loops && device.adapter().is_software()) {
      throw Unsupported("a software device may end loops early, and " + next->kernel.shader +
                        " leaves no storage buffer to check that with");
    } else {
      run_over_guards(device, *next);
    }
  }
  audit.fault = audit.fault.or_else([&] { return broken_guard(device, guards); });
  return audit;
}

}  // namespace vkbench::gpu
