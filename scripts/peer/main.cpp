// vkbench-peer RESULT.json PEER.json: repeats the cases of a vkbench result with NVIDIA's libraries, on the
// same inputs and with the same checks, and saves them under the same ids, ready for `vkbench compare`.
#include <iostream>
#include <numeric>

#include "library.h"
#include "results/json.h"
#include "results/statistics.h"
#include "suites/sort/keys.h"
#include "support/clock.h"
#include "support/files.h"
#include "workload/checks.h"
#include "workload/inputs.h"

namespace vkbench::peer {
namespace {

using results::Row;

constexpr double kEventStep = 32e-9;

template <typename T>
void upload(const DeviceBytes& bytes, const Source<T>& source, std::uint64_t n) {
  reader(source, n)([&](std::uint64_t first, std::span<const T> chunk) {
    if constexpr (kSortType<T>.pairs) {
      using Word = decltype(T::key);
      std::vector<Word> column(chunk.size());
      for (const auto& [member, start] : {std::pair{&T::key, first}, {&T::value, n + first}}) {
        std::transform(chunk.begin(), chunk.end(), column.begin(), std::mem_fn(member));
        bytes.write(sizeof(Word) * start, column.data(), sizeof(Word) * column.size());
      }
    } else {
      bytes.write(first * sizeof(T), chunk.data(), chunk.size_bytes());
    }
  });
}

template <typename T>
Reader<T> download(const DeviceBytes& bytes, std::uint64_t n) {
  const Source<T> source = [=](std::uint64_t first, std::span<T> chunk) {
    if constexpr (kSortType<T>.pairs) {
      using Word = decltype(T::key);
      std::vector<Word> keys(chunk.size());
      std::vector<Word> values(chunk.size());
      bytes.read(sizeof(Word) * first, keys.data(), sizeof(Word) * keys.size());
      bytes.read(sizeof(Word) * (n + first), values.data(), sizeof(Word) * values.size());
      std::transform(keys.begin(), keys.end(), values.begin(), chunk.begin(),
                     [](auto k, auto v) { return T{.key = k, .value = v}; });
    } else {
      bytes.read(first * sizeof(T), chunk.data(), chunk.size_bytes());
    }
  };
  return reader(source, n);
}

/// Checks one operation, and then takes rounds of 2 ms after as long a warm-up.
Row measured(const Row& of, const std::string& library, const Operation& operation,
             const std::function<Mismatch()>& check) {
  constexpr std::size_t kRounds = 12;
  constexpr double kRoundSeconds = 0.002;
  Row row{.id = of.id,
          .benchmark = of.benchmark,
          .variant = of.variant,
          .type = of.type,
          .n = of.n,
          .params = of.params,
          .revision = of.revision,
          .seed = of.seed};
  row.details["library"] = library;
  operation();
  if (const Mismatch mismatch = check()) {
    row.status = results::Status::kWrong;
    row.reason = *mismatch;
    return row;
  }
  row.samples.resize(kRounds + 1);
  for (std::vector<double>& round : row.samples) {
    for (const WallClock clock; round.empty() || (round.size() < 15 && clock.seconds() < kRoundSeconds);) {
      round.push_back(time_on_device(operation));
    }
  }
  row.samples.erase(row.samples.begin());
  row.seconds = results::summarize(row.samples, kEventStep);
  row.verified = true;
  row.timer = "gpu";
  row.timer_step = kEventStep;
  row.work = of.work;
  row.metric = of.metric;
  row.working_set = of.working_set;
  return row;
}

std::vector<Row> repeat_saxpy(const Row& of) {
  const std::uint64_t n = *of.n;
  const SaxpyInputs inputs(of.seed);
  const DeviceBytes x(4 * n);
  const DeviceBytes y(4 * n);
  upload(x, inputs.x, n);
  upload(y, inputs.y, n);
  return {measured(of, "cuBLAS saxpy", saxpy(SaxpyInputs::kA, x, y, n),
                   [&] { return check_equal(inputs.result, download<float>(y, n)); })};
}

/// A scan moves the bytes of a copy, so one of u32 is followed by that copy.
template <typename T>
std::vector<Row> repeat_scan(const Row& of) {
  const std::uint64_t n = *of.n;
  const Source<T> source = scan_input<T>(of.seed);
  const DeviceBytes input(4 * n);
  const DeviceBytes output(4 * n);
  upload(input, source, n);
  output.poison();
  std::vector rows{measured(of, "CUB scan", scan(of.type, input, output, n),
                            [&] { return check_scan(source, download<T>(output, n)); })};
  if (of.type == "u32") {
    Row copied = of;
    copied.benchmark = "bandwidth";
    copied.variant = "copy";
    copied.id = "bandwidth/copy/u32/n=" + std::to_string(n);
    rows.push_back(measured(copied, "cudaMemcpy", copy(input, output, 4 * n),
                            [&] { return check_equal(source, download<T>(output, n)); }));
  }
  return rows;
}

/// The row is that of CUB's quicker sort, and its details have the times of both.
template <typename T>
std::vector<Row> repeat_sort(const Row& of) {
  const std::uint64_t n = *of.n;
  const std::string distribution =
      of.params.empty() ? "uniform" : results::to_string(of.params.at("distribution"));
  const Source<T> source = sort::seeded_keys<T>(distribution, of.seed, n);
  const DeviceBytes input(sizeof(T) * n);
  const DeviceBytes output(sizeof(T) * n);
  upload(input, source, n);
  Row best;
  results::Fields times;
  for (const std::string algorithm : {"radix", "merge"}) {
    output.poison();
    const Row row = measured(of, "CUB " + algorithm + " sort", sort(algorithm, of.type, input, output, n),
                             [&] { return check_sort(source, n, download<T>(output, n)); });
    if (!row.seconds) {
      return {row};
    }
    times[algorithm + "_seconds"] = row.seconds->median;
    best = row.rate() > best.rate() ? row : best;
  }
  best.details.merge(times);
  return {best};
}

/// Nothing for a case that the libraries have no match for.
std::vector<Row> repeat(const Row& row) {
  if (!row.seconds || row.params.size() > row.params.count("distribution")) {
    return {};
  }
  if (row.benchmark == "saxpy" && row.variant == "bandwidth") {
    return repeat_saxpy(row);
  }
  if (row.benchmark == "scan" && row.variant == "single-pass") {
    return row.type == "f32" ? repeat_scan<float>(row) : repeat_scan<std::uint32_t>(row);
  }
  if (row.benchmark != "hotsort" || row.variant != "radix") {
    return {};
  }
  return with_sort_type(row.type, [&]<typename T>(T /*zero*/) { return repeat_sort<T>(row); });
}

int run(const std::filesystem::path& result, const std::filesystem::path& peer) {
  if (same_file(result, peer)) {
    throw std::runtime_error("the two files are the same");
  }
  check_writable(peer);
  results::Record record = results::read_record(result);
  if (!record.device || record.device->name != device_name()) {
    throw std::runtime_error("the result is not from CUDA's first device, " + device_name() +
                             "; set CUDA_VISIBLE_DEVICES");
  }
  record.run.label = record.device->driver = "CUDA " + cuda_version();
  record.device->properties.clear();
  for (const Row& row : std::exchange(record.rows, {})) {
    const std::vector<Row> rows = repeat(row);
    record.rows.insert(record.rows.end(), rows.begin(), rows.end());
  }
  write_file(peer, results::to_json(record));
  return std::ranges::all_of(record.rows, &Row::verified) ? 0 : 3;
}

}  // namespace
}  // namespace vkbench::peer

int main(int argc, char** argv) {
  try {
    if (argc != 3) {
      throw std::runtime_error("usage: vkbench-peer RESULT.json PEER.json");
    }
    return vkbench::peer::run(argv[1], argv[2]);
  } catch (const std::exception& error) {
    std::cerr << "vkbench-peer: " << error.what() << '\n';
    return 2;
  }
}
