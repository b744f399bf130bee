#include <mutex>
#include <numeric>

#include "suites/bandwidth/bandwidth.h"
#include "workload/checks.h"
#include "workload/inputs.h"
#include "workload/lanes.h"
#include "workload/stream.h"

namespace vkbench::bandwidth {
namespace {

struct Route {
  Move move = Move::kCopy;
  gpu::Memory from = gpu::Memory::kDevice;
  gpu::Memory to = gpu::Memory::kDevice;

  /// Between the host's memory and the device's.
  bool crosses() const { return from != to; }
};

/// Reads, writes or copies. One dispatch repeats that, so that even a buffer that fits a cache outweighs the
/// launch.
class Stream final : public Workload {
 public:
  Stream(gpu::Device& device, const Case& c, const Route& route)
      : device_(device),
        case_(c),
        move_(route.move),
        crosses_(route.crosses()),
        words_(move_ == Move::kWrite ? computed<Word>(pattern) : scan_input<Word>(c.seed)),
        source_(device, padded_bytes(c), route.from) {
    if (move_ != Move::kWrite) {
      source_.write(source_.bytes() / sizeof(Word), words_);
    }
    if (move_ == Move::kCopy) {
      target_.emplace(device, source_.bytes(), route.to);
    }
  }

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings;
    for (const auto& [local_size, vectors] :
         {std::pair{256, move_ == Move::kRead ? 8U : 1U}, {256, 4}, {512, 2}, {1024, 1}}) {
      tunings.push_back(
          {{"local_size", fit_local_size(device_, local_size)}, {"vectors", vectors}, {"repeats", 1}});
    }
    if (crosses_ && case_.pins.empty()) {
      tunings.emplace_back(tunings.front())["transfer"] = 1;
    }
    return tunings;
  }

  /// A repeat would find a cold cache warm, and might find the host's memory in the device's cache.
  std::optional<Tuning> doubled(const Tuning& tuning) const override {
    constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30U;
    const std::uint64_t most = kMostBytes / std::max(source_.bytes(), shape_of(tuning).tile_bytes());
    return case_.cold || crosses_ ? std::nullopt : with_double(case_, tuning, "repeats", most);
  }

  Plan plan(const Tuning& tuning) override {
    const StreamShape shape = shape_of(tuning);
    const std::uint64_t bytes = sizeof(Word) * *case_.n;
    Plan plan{.tuning = tuning,
              .work = move_ == Move::kCopy && !crosses_ ? 2 * bytes : bytes,
              .working_set = move_ == Move::kCopy ? 2 * bytes : bytes,
              .repeats = shape.repeats};
    if (move_ == Move::kRead) {
      plan.allocate(device_, sizeof(Word) * divide_up(source_.bytes(), shape.tile_bytes()));
    }
    plan.on_device().operation = {stream_dispatch(move_, source_, output(plan), shape)};
    if (tuning.contains("transfer") && tuning.at("transfer") == 1) {
      plan.on_device().operation.front().kernel = {};
      plan.repeats = 1;
    }
    return plan;
  }

  void reset(const Plan& plan) override { output(plan).fill(kPoison); }

  Mismatch verify(const Plan& plan) override {
    if (move_ != Move::kRead) {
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

  static StreamShape shape_of(const Tuning& t) {
    return {.local_size = t.at("local_size"), .vectors = t.at("vectors"), .repeats = t.at("repeats")};
  }

  const gpu::Buffer& output(const Plan& plan) const {
    return target_ ? *target_ : move_ == Move::kRead ? *plan.scratch.front() : source_;
  }

  gpu::Device& device_;
  Case case_;
  Move move_;
  bool crosses_;
  Source<Word> words_;
  gpu::Buffer source_;
  std::optional<gpu::Buffer> target_;
};

Variant stream(const char* name, const char* headline, const char* sizes, const Route& route) {
  using enum results::Metric::Ceiling;
  std::vector<Parameter> tunings{
      kLocalSize, {.name = "vectors", .most = 16}, {.name = "repeats", .most = 1U << 21U}};
  if (route.crosses()) {
    tunings.push_back({.name = "transfer", .least = 0, .most = 1});
  }
  const auto needs = [route](const Case& c) {
    Needs all = needs_of_one_buffer(c);
    if (route.move == Move::kCopy) {
      (route.crosses() ? all.host_bytes : all.device_bytes) += all.largest_buffer;
    }
    return all;
  };
  return {.name = name,
          .metric = {.unit = "B/s",
                     .ceiling = route.crosses() ? kNone : kMemory,
                     .may_fit_cache = true,
                     .shows_working_set = true,
                     .headline = headline},
          .types = {kU32},
          .parameters = tunings,
          .sizes = sizes,
          .largest_on_cpu = 1U << 20U,
          .needs = needs,
          .create = create<Stream>(route)};
}

}  // namespace

Variant read() { return stream("read", "Memory read", "2^12..2^28:x4", {.move = Move::kRead}); }
Variant write() { return stream("write", "", "2^16..2^28:x16", {.move = Move::kWrite}); }
Variant copy() { return stream("copy", "Memory copy", "2^16..2^28:x16", {.move = Move::kCopy}); }
Variant upload() { return stream("upload", "", "2^18..2^26:x16", {.from = gpu::Memory::kUpload}); }
Variant download() { return stream("download", "", "2^18..2^26:x16", {.to = gpu::Memory::kReadback}); }

}  // namespace vkbench::bandwidth
