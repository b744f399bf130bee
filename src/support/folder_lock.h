#pragma once

#include <filesystem>

namespace vkbench {

/// Waits until no other process holds the lock of a folder, and holds it. The system frees it when a process
/// is killed. Where the folder cannot be locked at all, as on some network drives, it does nothing.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_ = -1;
};

}  // namespace vkbench
