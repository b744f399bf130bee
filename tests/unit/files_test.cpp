#include "support/files.h"

#include <gtest/gtest.h>

#include "tests/support/process.h"

namespace vkbench {
namespace {

namespace fs = std::filesystem;

TEST(AtomicFile, ChangesNothingUntilCommitted) {
  const test::Sandbox sandbox;
  sandbox.write("file", "earlier");
  AtomicFile(sandbox.path("file")).write("later");
  check_writable(sandbox.path("other"));
  EXPECT_EQ(sandbox.read("file"), "earlier");
  EXPECT_EQ(std::distance(fs::directory_iterator(sandbox.path("")), {}), 1);
}

TEST(AtomicFile, KeepsLinksAndPermissions) {
  const test::Sandbox sandbox;
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  sandbox.write("file", "earlier");
  fs::permissions(sandbox.path("file"), kPrivate);
  fs::create_symlink("file", sandbox.path("link"));
  sandbox.write("link", "later");
  EXPECT_TRUE(fs::is_symlink(sandbox.path("link")));
  EXPECT_EQ(sandbox.read("file"), "later");
  EXPECT_EQ(fs::status(sandbox.path("file")).permissions(), kPrivate);
  EXPECT_TRUE(same_file(sandbox.path("link"), sandbox.path("./file")));
  EXPECT_FALSE(is_stream(sandbox.path("link")));
}

}  // namespace
}  // namespace vkbench
