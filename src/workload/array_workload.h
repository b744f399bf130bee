#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "support/files.h"
#include "workload/benchmark.h"
#include "workload/checks.h"
#include "workload/source.h"

namespace vkbench {

/// A workload that turns one array into another, on a device or on the host, and takes --input and --dump.
/// The input is never written, so no sample sees the output of another.
template <typename T>
class ArrayWorkload : public Workload {
 public:
  /// On a device both buffers have room for `capacity` elements.
  ArrayWorkload(gpu::Device* device, const Case& c, const Source<T>& seeded, std::uint64_t capacity,
                bool parallel)
      : device_(device),
        case_(c),
        n_(*c.n),
        parallel_(parallel),
        source_(c.input ? from_file<T>(*c.input) : seeded) {
    if (device != nullptr) {
      input_.emplace(*device, capacity * sizeof(T));
      output_.emplace(*device, capacity * sizeof(T));
      input_->write(n_, source_);
      return;
    }
    if (parallel) {
      require_parallel_algorithms();
    }
    host_input_.resize(n_);
    host_output_.resize(n_);
    source_(0, host_input_);
  }

  void reset(const Plan& /*plan*/) override {
    if (output_) {
      output_->fill(kPoison);
    }
    std::array<std::uint32_t, sizeof(T) / 4> poison{};
    poison.fill(kPoison);
    std::fill(host_output_.begin(), host_output_.end(), std::bit_cast<T>(poison));
  }

  void dump(const Plan& plan, const std::filesystem::path& path) final {
    AtomicFile file(path);
    file.write(array_header(path, case_.type, n_));
    output(plan)([&](std::uint64_t /*first*/, std::span<const T> chunk) {
      file.write({reinterpret_cast<const char*>(chunk.data()), chunk.size_bytes()});
    });
    file.commit();
  }

 protected:
  /// The output in its natural order.
  virtual Reader<T> output(const Plan& /*plan*/) const {
    return output_ ? reader<T>(*output_, n_) : reader(host_output_);
  }  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a returned std::function

  gpu::Device* device_;
  Case case_;
  std::uint64_t n_;
  bool parallel_;  // on the host
  Source<T> source_;
  std::optional<gpu::Buffer> input_;
  std::optional<gpu::Buffer> output_;
  std::vector<T> host_input_;
  std::vector<T> host_output_;
};

}  // namespace vkbench
