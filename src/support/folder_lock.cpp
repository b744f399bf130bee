#include "support/folder_lock.h"

#include <fcntl.h>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <thread>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace vkbench {

FolderLock::FolderLock(const std::filesystem::path& folder) {
#ifdef _WIN32
  // Windows locks only files. This one goes when it is closed.
  const std::filesystem::path file = folder / ".lock";
  std::error_code absent;
  while (_wsopen_s(&descriptor_, file.c_str(), _O_CREAT | _O_RDWR | _O_TEMPORARY, _SH_DENYRW,
                   _S_IREAD | _S_IWRITE) == EACCES &&
         std::filesystem::exists(file, absent)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
#else
  descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  flock(descriptor_, LOCK_EX);
#endif
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

}  // namespace vkbench
