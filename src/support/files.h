#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace vkbench {

using Paths = std::vector<std::filesystem::path>;

/// A whole file. Throws UsageError if it cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::uint64_t limit);

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// A text that is equal for all names of one existing file, and for no other.
std::string file_identity(const std::filesystem::path& path);

/// Whether `path` leads to a pipe, a device or an open descriptor such as /dev/stdout. What is written there
/// cannot be taken back, and what it already holds must stay.
bool is_stream(const std::filesystem::path& path);

/// Whether `path` is a stream that takes one output after another. A named pipe's reader stops at the first.
bool is_shared_stream(const std::filesystem::path& path);

/// Where `path` leads once all links are followed. That file need not exist.
std::filesystem::path link_target(const std::filesystem::path& path);

/// Replaces a file whole or not at all: the bytes go to a temporary beside it, which commit() renames.
/// A stream is appended to instead. Every failure is a UsageError that names the file and the cause.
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
  class Buffer;

  void check() const;

  std::filesystem::path path_;
  std::filesystem::path target_;     // path_ with links followed, so that a link stays a link
  std::filesystem::path temporary_;  // empty for a stream
  std::unique_ptr<Buffer> buffer_;
  std::ostream stream_{nullptr};
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Creates a folder if need be. Throws UsageError unless files can be written in it.
void prepare_folder(const std::filesystem::path& folder);

/// Throws what writing `path` would, and changes nothing.
void check_writable(const std::filesystem::path& path);

}  // namespace vkbench
