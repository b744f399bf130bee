#pragma once

#include <functional>

namespace vkbench {

inline constexpr int kConfinedSeconds = 5;  // of CPU time
inline constexpr int kConfinedMebibytes = 1024;

enum class Ending { kReturned, kCrashed, kTooSlow, kTooLarge };

/// Tries `work` in a copy of this process, for libraries that set no bounds of their own on recursion, time
/// or memory. Nothing that it does or throws comes back. Where there is no fork(), it is not tried at all.
Ending try_confined(const std::function<void()>& work);

}  // namespace vkbench
