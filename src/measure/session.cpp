#include "measure/session.h"

#include <fmt/format.h>

#include <numeric>

#include "measure/host.h"
#include "measure/interrupt.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::measure {
namespace {

constexpr double kWindowSeconds = 4;
constexpr std::size_t kMostInWindow = 16;

/// Staging and the harness's own buffers.
constexpr std::uint64_t kOverheadBytes = 3 * gpu::kStagingBytes;

}  // namespace

struct Session::Run {
  const std::vector<Job>& jobs;
  const Observer& observer;
  std::deque<std::size_t> waiting;
  std::list<Active> window;
  std::map<std::size_t, results::Row> rows;
  bool device_lost = false;
  bool hung = false;

  bool halted() const { return device_lost || hung; }

  std::vector<results::Row> rows_in_order() const {
    std::vector<results::Row> ordered;
    ordered.reserve(rows.size());
    for (const auto& [index, row] : rows) {
      ordered.push_back(row);
    }
    return ordered;
  }
};

Session::Session(std::optional<gpu::Adapter> adapter, gpu::DeviceOptions device_options,
                 ShaderOptions options)
    : adapter_(std::move(adapter)), device_options_(std::move(device_options)), options_(std::move(options)) {
  if (adapter_) {
    try {
      bench_ = std::make_unique<Bench>(*adapter_, device_options_);
    } catch (const gpu::Error& error) {
      throw NoDevice(fmt::format("cannot open {}: {}", adapter_->name(), error.what()));
    }
    device_memory_ = gpu::available_device_memory(*adapter_);
  }
  host_memory_ = available_host_memory();
}

benchmarks::Needs Session::needs_of(const Job& job) const {
  benchmarks::Needs needs = job.what.benchmark->needs(job.what);
  if (job.on_device() && adapter_->type() != "discrete") {
    needs.host_bytes += needs.device_bytes;
  }
  return needs;
}

void Session::require_room(const Job& job) const {
  const benchmarks::Needs needs = needs_of(job);
  const auto require = [&](std::uint64_t bytes, std::uint64_t available, const char* kind) {
    const std::uint64_t total = bytes + kOverheadBytes + (job.what.cold ? kBallastBytes : 0);
    if (total > available) {
      throw Unsupported(fmt::format("it needs {} of {}, and {} is available", bytes_text(total), kind,
                                    bytes_text(available)));
    }
  };
  if (job.on_device()) {
    gpu::require_buffer_size(*adapter_, needs.largest_buffer);
    require(needs.device_bytes, device_memory_, "device memory");
  }
  require(needs.host_bytes, host_memory_, "host memory");
}

bool Session::fits(const Job& job) const {
  if ((!job.on_device() || adapter_->is_software()) && job.what.n > job.what.variant->largest_on_cpu) {
    return false;
  }
  try {
    require_room(job);
    return true;
  } catch (const Unsupported&) {
    return false;
  }
}

std::vector<results::Row> Session::run(const std::vector<Job>& jobs, const Observer& observer) {
  Run run{jobs, observer, std::deque<std::size_t>(jobs.size())};
  std::iota(run.waiting.begin(), run.waiting.end(), 0);
  try {
    while (!run.waiting.empty() && !run.hung) {
      rest(run.rows.empty() ? 0 : jobs[run.waiting.front()].method.cooldown);
      open_window(run);
      take_rounds(run);
      close_window(run);
      observer.save(run.rows_in_order());
    }
  } catch (const Interrupted&) {
    // The rows so far are the result.
  } catch (const UsageError&) {
    observer.save(run.rows_in_order());
    throw;
  }
  return run.rows_in_order();
}

void Session::open_window(Run& run) {
  benchmarks::Needs held;
  double seconds = 0;
  while (!run.waiting.empty() && !run.halted() && run.window.size() < kMostInWindow &&
         seconds < kWindowSeconds) {
    const std::size_t index = run.waiting.front();
    const Job& job = run.jobs[index];
    const benchmarks::Needs needs = needs_of(job);
    held.device_bytes += needs.device_bytes;
    held.host_bytes += needs.host_bytes;
    // A case may take all of the memory only if it is alone. The GPU would idle through the CPU's rounds, and
    // the CPU's threads would delay launches.
    if (!run.window.empty() &&
        (job.protocol() != run.jobs[run.window.front().index].protocol() ||
         held.device_bytes > device_memory_ / 4 || held.host_bytes > host_memory_ / 4)) {
      break;
    }
    run.waiting.pop_front();
    run.observer.progress(run.rows.size(), job.id);
    attempt(run, index, [&] {
      require_room(job);
      if (job.on_device() && !bench_) {
        bench_ = std::make_unique<Bench>(*adapter_, device_options_);
      }
      if (job.on_device() && run.window.empty()) {
        bench_->hold_speed();  // the first call learns the speed, while a new device still has it
      }
      run.window.push_back(
          {index, std::make_unique<Measurement>(job.on_device() ? bench_.get() : nullptr, job)});
      seconds += run.window.back().measurement->expected_seconds();
    });
  }
}

void Session::take_rounds(Run& run) {
  for (bool any = true; any && !run.halted();) {
    any = false;
    run.window.remove_if([&](const Active& active) {
      if (run.halted() || !active.measurement->wants_round()) {
        return false;
      }
      any = true;
      return !attempt(run, active.index, [&] { active.measurement->take_round(); });
    });
  }
}

void Session::close_window(Run& run) {
  for (; !run.window.empty() && !run.halted(); run.window.pop_front()) {
    const Active& active = run.window.front();
    run.observer.progress(run.rows.size(), run.jobs[active.index].id);
    attempt(run, active.index, [&] { run.rows[active.index] = active.measurement->finish(options_); });
  }
  // The other cases of a lost device are not to blame, and start again.
  for (; !run.window.empty(); run.window.pop_back()) {
    run.waiting.push_front(run.window.back().index);
  }
  if (bench_ && run.halted()) {
    abandoned_ = abandoned_ || bench_->device().api().abandoned;
    bench_.reset();
  } else if (bench_) {
    bench_->device().pipelines().save_cache();
  }
  run.device_lost = false;
}

bool Session::attempt(Run& run, std::size_t index, const std::function<void()>& step) {
  const auto record = [&](results::Status status, const std::string& reason) {
    results::Row& row = run.rows[index] = blank_row(run.jobs[index]);
    row.status = status;
    row.reason = reason;
  };
  stop_if_interrupted();
  try {
    step();
    return true;
  } catch (const BadTimestamp& error) {
    // From now on this device's cases get the wall clock, so this happens to a job only once.
    bench_->clock().fault = error.what();
    run.waiting.push_front(index);
  } catch (const Unsupported& error) {
    record(results::Status::kUnsupported, error.what());
  } catch (const gpu::DeviceLost& error) {
    record(results::Status::kFailed, error.what());
    run.device_lost = true;
  } catch (const gpu::Hang& error) {
    record(results::Status::kFailed, error.what());
    run.hung = true;
  } catch (const UsageError&) {
    throw;  // the user's file is at fault, not the case
  } catch (const std::bad_alloc&) {
    record(results::Status::kFailed, "the host ran out of memory");
  } catch (const std::runtime_error& error) {
    record(results::Status::kFailed, error.what());
  }
  return false;
}

}  // namespace vkbench::measure
