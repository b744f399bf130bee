#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace vkbench {

/// A whole file. Throws UsageError if it cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::uint64_t limit);

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether `path` is a pipe, a terminal or the like, which can be written only once and never replaced.
bool is_stream(const std::filesystem::path& path);

/// Replaces a file whole or not at all: the bytes go to a temporary beside it, which commit() renames.
/// Every failure is a UsageError that names the file and the cause.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  std::ostream& stream() { return stream_; }  // its failures show in commit()
  void commit();

 private:
  void check() const;

  std::filesystem::path path_;
  std::filesystem::path target_;     // path_ with links followed, so that a link stays a link
  std::filesystem::path temporary_;  // empty for a stream
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Creates a folder if need be. Throws UsageError unless files can be written in it.
void prepare_folder(const std::filesystem::path& folder);

/// Throws what writing `path` would, and changes nothing.
void check_writable(const std::filesystem::path& path);

}  // namespace vkbench
