#include <mutex>
#include <numeric>

#include "suites/bandwidth/bandwidth.h"
#include "workload/checks.h"
#include "workload/inputs.h"
#include "workload/lanes.h"
#include "workload/stream.h"

namespace vkbench::bandwidth {
namespace {

/// Reads, writes or copies. One dispatch repeats that, so that even a buffer that fits a cache outweighs the
/// launch.
class Stream final : public Workload {
 public:
  Stream(gpu::Device& device, const Case& c)
      : device_(device),
        case_(c),
        move_(c.variant->name == "read" || c.variant->name == "write" ? c.variant->name : "copy"),
        words_(move_ == "write" ? computed<Word>(pattern) : scan_input<Word>(c.seed)),
        source_(device, padded_bytes(c),
                c.variant->name == "upload" ? gpu::Memory::kUpload : gpu::Memory::kDevice) {
    if (move_ != "write") {
      source_.write(source_.bytes() / sizeof(Word), words_);
    }
    if (move_ == "copy") {
      target_.emplace(device, source_.bytes(),
                      c.variant->name == "download" ? gpu::Memory::kReadback : gpu::Memory::kDevice);
    }
  }

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings;
    for (const auto& [local_size, vectors] :
         {std::pair{256, move_ == "read" ? 8U : 1U}, {256, 4}, {512, 2}, {1024, 1}}) {
      tunings.push_back(
          {{"local_size", fit_local_size(device_, local_size)}, {"vectors", vectors}, {"repeats", 1}});
    }
    if (crosses() && case_.pins.empty()) {
      tunings.emplace_back(tunings.front())["transfer"] = 1;
    }
    return tunings;
  }

  /// A repeat would find a cold cache warm, and might find the host's memory in the device's cache.
  std::optional<Tuning> doubled(const Tuning& tuning) const override {
    constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30U;
    const std::uint64_t most = kMostBytes / std::max(source_.bytes(), shape_of(tuning).tile_bytes());
    return case_.cold || crosses() ? std::nullopt : with_double(case_, tuning, "repeats", most);
  }

  Plan plan(const Tuning& tuning) override {
    const StreamShape shape = shape_of(tuning);
    const std::uint64_t bytes = sizeof(Word) * *case_.n;
    Plan plan{.tuning = tuning,
              .work = case_.variant->name == "copy" ? 2 * bytes : bytes,
              .working_set = move_ == "copy" ? 2 * bytes : bytes,
              .repeats = shape.repeats};
    if (move_ == "read") {
      plan.allocate(device_, sizeof(Word) * divide_up(source_.bytes(), shape.tile_bytes()));
    }
    plan.operation = {stream_dispatch(move_, source_, output(plan), shape)};
    if (tuning.contains("transfer") && tuning.at("transfer") == 1) {
      plan.operation.front().kernel = {};
      plan.repeats = 1;
    }
    return plan;
  }

  void reset(const Plan& plan) override { output(plan).fill(kPoison); }

  Mismatch verify(const Plan& plan) override {
    if (move_ != "read") {
      return check_equal(words_, reader<Word>(output(plan), *case_.n));
    }
    const std::uint64_t tile = shape_of(plan.tuning).tile_bytes() / sizeof(Word);
    std::vector<Word> sums(output(plan).bytes() / sizeof(Word));
    std::mutex mutex;
    reader(words_, source_.bytes() / sizeof(Word))([&](std::uint64_t first, std::span<const Word> chunk) {
      for_ranges(chunk.size(), [&](std::size_t done, std::size_t end) {
        while (done < end) {
          const auto part =
              chunk.subspan(done, std::min<std::size_t>(tile - (first + done) % tile, end - done));
          const Word sum = std::accumulate(part.begin(), part.end(), Word{0});
          const std::scoped_lock lock(mutex);
          sums[(first + done) / tile] += sum;
          done += part.size();
        }
      });
    });
    return check_equal(from_vector(sums), reader<Word>(output(plan), sums.size()));
  }

 private:
  /// As in the shader.
  static Word pattern(std::uint64_t index) {
    const Word x = static_cast<Word>(index + 1) * 0x9e3779b1U;
    return x * (x >> 15U | 1U);
  }

  bool crosses() const { return move_ != case_.variant->name; }

  static StreamShape shape_of(const Tuning& t) {
    return {t.at("local_size"), t.at("vectors"), t.at("repeats")};
  }

  const gpu::Buffer& output(const Plan& plan) const {
    return target_ ? *target_ : move_ == "read" ? *plan.scratch.front() : source_;
  }

  gpu::Device& device_;
  Case case_;
  std::string move_;
  Source<Word> words_;
  gpu::Buffer source_;
  std::optional<gpu::Buffer> target_;
};

}  // namespace

std::unique_ptr<Workload> stream_workload(gpu::Device& device, const Case& c) {
  return std::make_unique<Stream>(device, c);
}

}  // namespace vkbench::bandwidth
