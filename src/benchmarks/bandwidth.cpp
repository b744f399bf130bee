#include <bit>
#include <numeric>

#include "benchmarks/checks.h"
#include "benchmarks/inputs.h"
#include "benchmarks/lanes.h"
#include "benchmarks/stream.h"
#include "support/error.h"

namespace vkbench::benchmarks {
namespace {

using Word = std::uint32_t;

std::uint64_t padded_bytes(const Case& c) { return round_up(c.n.value_or(1), 4) * sizeof(Word); }

/// `tuning` with twice the `key`, up to `most`, unless the user has pinned it.
std::optional<Tuning> with_double(const Case& c, Tuning tuning, const std::string& key, std::uint64_t most) {
  return !c.pinned(key) && (tuning.at(key) *= 2) <= most ? std::optional(tuning) : std::nullopt;
}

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
    return tunings;
  }

  /// A repeat would find a cold cache warm, and might find the host's memory in the device's cache.
  std::optional<Tuning> doubled(const Tuning& tuning) const override {
    constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30U;
    const std::uint64_t most = kMostBytes / std::max(source_.bytes(), shape_of(tuning).tile_bytes());
    return case_.cold || move_ != case_.variant->name ? std::nullopt
                                                      : with_double(case_, tuning, "repeats", most);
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
    return plan;
  }

  void reset(const Plan& plan) override { output(plan).fill(kPoison); }

  Mismatch verify(const Plan& plan) override {
    if (move_ != "read") {
      return check_equal(words_, reader<Word>(output(plan), *case_.n));
    }
    const std::uint64_t tile = shape_of(plan.tuning).tile_bytes() / sizeof(Word);
    std::vector<Word> sums(output(plan).bytes() / sizeof(Word));
    reader(words_, source_.bytes() / sizeof(Word))([&](std::uint64_t first, std::span<const Word> chunk) {
      for (std::size_t done = 0; done < chunk.size();) {
        const auto part =
            chunk.subspan(done, std::min<std::size_t>(tile - (first + done) % tile, chunk.size() - done));
        sums[(first + done) / tile] += std::accumulate(part.begin(), part.end(), Word{0});
        done += part.size();
      }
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

class SharedReads final : public Workload {
 public:
  SharedReads(gpu::Device& device, const Case& c)
      : device_(device), case_(c), table_(4 * kVectors), source_(device, 16 * kVectors) {
    scan_input<Word>(c.seed)(0, table_);
    source_.write(table_.size(), from_vector(table_));
  }

  std::vector<Tuning> candidates() const override {
    return {{{"local_size", fit_local_size(device_, 256)}, {"groups", 1}},
            {{"local_size", fit_local_size(device_, 512)}, {"groups", 1}}};
  }

  std::optional<Tuning> doubled(const Tuning& tuning) const override {
    return with_double(case_, tuning, "groups", kMostGroups);
  }

  Plan plan(const Tuning& tuning) override {
    struct Constants {
      std::uint32_t steps, groups;
    };
    const std::uint64_t invocations = std::uint64_t{tuning.at("groups")} * tuning.at("local_size");
    Plan plan{.tuning = tuning, .work = invocations * kSteps * kLoads * 16, .working_set = source_.bytes()};
    plan.operation = {{{"bandwidth/shared", tuning.at("local_size"), {}, source_.bytes()},
                       tuning.at("groups"),
                       Constants{kSteps, tuning.at("groups")},
                       {&source_, &plan.allocate(device_, sizeof(Word) * invocations)}}};
    return plan;
  }

  void reset(const Plan& plan) override { plan.scratch.front()->fill(kPoison); }

  Mismatch verify(const Plan& plan) override {
    std::vector<Word> sums(plan.tuning.at("local_size"));
    for (std::size_t thread = 0; thread < sums.size(); ++thread) {
      for (std::size_t i = 0; i < std::size_t{kSteps} * kLoads; ++i) {
        const Word* vector = &table_[4 * ((thread + 33 * (i / kLoads)) % (kVectors / 2) +
                                          i % kLoads * (kVectors / 2 / kLoads))];
        sums[thread] = std::accumulate(vector, vector + 4, sums[thread]);
      }
    }
    const gpu::Buffer& output = *plan.scratch.front();
    return check_equal(computed<Word>([&](std::uint64_t i) { return sums[i % sums.size()]; }),
                       reader<Word>(output, output.bytes() / sizeof(Word)));
  }

  static constexpr std::uint32_t kMostGroups = 1U << 15U;

 private:
  // As in the shader. The steps are not a whole turn of the table, which would give every invocation the same
  // sum.
  static constexpr std::size_t kVectors = 1024;
  static constexpr std::uint32_t kLoads = 8;
  static constexpr std::uint32_t kSteps = 500;

  gpu::Device& device_;
  Case case_;
  std::vector<Word> table_;
  gpu::Buffer source_;
};

/// One invocation follows a random cycle through the buffer's lines of 128 bytes.
class Chase final : public Workload {
 public:
  Chase(gpu::Device& device, const Case& c)
      : cold_(c.cold),
        next_(divide_up(*c.n, kLine)),
        chain_(device, padded_bytes(c)),
        place_(device, 2 * sizeof(Word)),
        device_(device) {
    // Sattolo's shuffle leaves a single cycle.
    std::iota(next_.begin(), next_.end(), 0);
    for (std::size_t i = next_.size() - 1; i > 0; --i) {
      std::swap(next_[i], next_[random_bits(c.seed, i) % i]);
    }
    const auto word = [&](std::uint64_t i) {
      return static_cast<Word>(i % kLine == 0 ? std::uint64_t{next_[i / kLine]} * kLine
                                              : random_bits(c.seed, i));
    };
    chain_.write(*c.n, computed<Word>(word));
    place_.fill(0);
  }

  Plan plan(const Tuning& tuning) override {
    Plan plan{.tuning = tuning, .work = kSteps, .working_set = chain_.bytes()};
    plan.operation = {{{"bandwidth/chase"}, 1, kSteps, {&chain_, &place_}}};
    if (!cold_) {
      // One launch visits too few lines to fill a large cache.
      const StreamShape shape{.vectors = 8};
      const gpu::Buffer& sums =
          plan.allocate(device_, sizeof(Word) * divide_up(chain_.bytes(), shape.tile_bytes()));
      plan.before_operation = {stream_dispatch("read", chain_, sums, shape)};
    }
    return plan;
  }

  void reset(const Plan& /*plan*/) override { place_.fill(0); }

  Mismatch verify(const Plan& /*plan*/) override {
    std::vector<Word> place_and_sum(2);
    for (std::uint32_t step = 0; step < kSteps; ++step) {
      place_and_sum[0] = next_[place_and_sum[0] / kLine] * kLine;
      place_and_sum[1] += place_and_sum[0];
    }
    return check_equal(from_vector(place_and_sum), reader<Word>(place_, 2));
  }

 private:
  static constexpr std::uint32_t kLine = 32;
  static constexpr std::uint32_t kSteps = 1U << 14U;

  bool cold_;
  std::vector<Word> next_;
  gpu::Buffer chain_;
  gpu::Buffer place_;
  gpu::Device& device_;
};

Needs needs(const Case& c) {
  const std::string& variant = c.variant->name;
  const std::uint64_t bytes =
      variant == "shared" ? sizeof(Word) * 512 * SharedReads::kMostGroups : padded_bytes(c);
  const bool crosses = variant == "upload" || variant == "download";
  return {bytes, variant == "copy" ? 2 * bytes : bytes + bytes / 64, crosses ? bytes : bytes / 32};
}

std::unique_ptr<Workload> create(gpu::Device* device, const Case& c) {
  if (c.variant->name == "shared") {
    return std::make_unique<SharedReads>(*device, c);
  }
  if (c.variant->name == "latency") {
    return std::make_unique<Chase>(*device, c);
  }
  return std::make_unique<Stream>(*device, c);
}

}  // namespace

Benchmark bandwidth() {
  const auto stream = [](const char* name, const char* sizes) {
    const std::vector<Parameter> tunings{
        kLocalSize, {.name = "vectors", .most = 16}, {.name = "repeats", .most = 1U << 21U}};
    return Variant{name, Protocol::kDeviceTime, {"u32"}, tunings, sizes, 1U << 20U};
  };
  const Parameter groups{.name = "groups", .most = SharedReads::kMostGroups};
  return {.name = "bandwidth",
          .summary = "Memory: caches, device and shared memory, transfers, latency",
          .example = "vkbench bandwidth --variant read -n 2^12..2^28",
          .unit = "B/s",
          .variants =
              {stream("read", "2^12..2^28:x4"),
               stream("write", "2^16..2^28:x16"),
               stream("copy", "2^16..2^28:x16"),
               {.name = "shared", .types = {"u32"}, .parameters = {kLocalSize, groups}, .takes_size = false},
               stream("upload", "2^18..2^26:x16"),
               stream("download", "2^18..2^26:x16"),
               {"latency", Protocol::kDeviceTime, {"u32"}, {}, "2^12..2^28:x16", 1U << 24U, "loads/s"}},
          .needs = needs,
          .create = create};
}

}  // namespace vkbench::benchmarks
