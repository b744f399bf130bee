#include "measure/scheduler.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <numeric>

#include "measure/interrupt.h"
#include "measure/tuner.h"
#include "support/error.h"

namespace vkbench::measure {
namespace {

constexpr double kGroupSeconds = 4;
constexpr std::size_t kMostInGroup = 16;
constexpr std::size_t kForesight = 64;  // jobs

/// A save writes all rows, so in a long run it comes less often, and takes no more than this of the time.
constexpr double kShareOfSaving = 0.03;
constexpr double kCheapSave = 0.02;

struct Active {
  std::size_t index;
  std::unique_ptr<Measurement> measurement;

  const Job& job() const { return measurement->job(); }
};

}  // namespace

struct Scheduler::State {
  const cases::Jobs& jobs;
  const Observer& observer;
  std::deque<std::size_t> waiting;
  std::list<Active> group;
  std::map<std::size_t, double> taken;  // seconds, by each job of the group
  std::size_t foreseen = 0;             // the jobs before this have had their kernels built
  bool device_lost = false;
  bool hung = false;
  double save_cost = 0;
  WallClock since_save;

  bool halted() const { return device_lost || hung; }
  std::size_t done() const { return jobs.size() - waiting.size() - group.size(); }

  void save_if_due() {
    if (save_cost < kCheapSave || save_cost < kShareOfSaving * since_save.seconds()) {
      const WallClock clock;
      observer.save();
      save_cost = clock.seconds();
      since_save = {};
    }
  }

  /// Rivals go on for as long as either needs to, so that the same moments make up both results.
  bool wants_round(const Active& active) const {
    const Job& job = active.job();
    const auto needs_more = [&](const Active& rival) {
      const Measurement& other = *rival.measurement;
      return rival.job().id == job.id &&
             other.rounds() + (other.wants_round() && job.side == 0 ? 1 : 0) > active.measurement->rounds();
    };
    return active.measurement->wants_round() ||
           (job.side && !job.method.runs && std::ranges::any_of(group, needs_more));
  }
};

Scheduler::Scheduler(const std::vector<gpu::Adapter>& adapters, const gpu::DeviceOptions& device_options,
                     ShaderOptions options)
    : options_(std::move(options)) {
  for (const gpu::Adapter& adapter : adapters) {
    targets_.emplace_back(adapter, device_options);
  }
  if (adapters.empty()) {
    targets_.emplace_back(std::nullopt, device_options);
  }
}

bool Scheduler::fits(const Job& job) const {
  return std::ranges::all_of(targets_, [&](const Target& target) { return target.fits(job); });
}

bool Scheduler::abandoned() const { return std::ranges::any_of(targets_, std::mem_fn(&Target::abandoned)); }

void Scheduler::run(const cases::Jobs& jobs, const Observer& observer) {
  State run{.jobs = jobs, .observer = observer, .waiting = std::deque<std::size_t>(jobs.size())};
  std::ranges::iota(run.waiting, 0);
  try {
    while (!run.waiting.empty() && !run.hung) {
      rest(run.done() == 0 ? 0 : jobs[run.waiting.front()].method.cooldown);
      open_group(run);
      take_rounds(run);
      close_group(run);
      if (!run.waiting.empty()) {
        run.save_if_due();
      }
    }
  } catch (const Interrupted&) {
    return;  // the rows so far are the result
  } catch (const UsageError&) {
    observer.save();
    throw;
  }
}

void Scheduler::open_group(State& run) {
  Needs held;
  double seconds = 0;
  while (!run.waiting.empty() && !run.halted()) {
    const std::size_t index = run.waiting.front();
    const Job job = run.jobs[index];
    Target& target = target_of(job);
    const Needs needs = target.needs_of(job);
    held.device_bytes += needs.device_bytes + needs.spare_device_bytes;
    held.host_bytes += needs.host_bytes;
    if (!run.group.empty() && job.side != 1 &&
        (run.group.size() >= kMostInGroup || seconds >= kGroupSeconds || !target.can_share(held) ||
         !job.can_share_group(run.group.front().job()))) {
      break;
    }
    run.observer.progress(run.done(), job.id);
    run.waiting.pop_front();
    attempt(run, index, [&] {
      target.require_room(job);
      InstrumentedDevice* device = target.device_for(job);
      if (device != nullptr && (run.group.empty() || job.side)) {
        device->hold_speed(job.method);  // the first call learns the speed, while a new device still has it
      }
      if (device != nullptr && run.group.empty() && index + kMostInGroup > run.foreseen) {
        build_ahead(run, index);
      }
      run.group.push_back({index, std::make_unique<Measurement>(device, job)});
      seconds += run.group.back().measurement->expected_seconds();
    });
  }
}

void Scheduler::build_ahead(State& run, std::size_t first) {
  std::map<gpu::Device*, std::vector<gpu::Kernel>> kernels;
  const std::size_t end = std::min(first + kForesight, run.jobs.size());
  for (std::size_t index = std::max(first, run.foreseen); index < end; ++index) {
    const Job job = run.jobs[index];
    InstrumentedDevice* device = target_of(job).device_for(job);
    // A software device tries few of the candidates.
    if (device != nullptr && !device->adapter().is_software() && target_of(job).fits(job)) {
      std::ranges::copy(foresee_kernels(*device, job), std::back_inserter(kernels[device]));
    }
  }
  run.foreseen = end;
  for (const auto& [device, wanted] : kernels) {
    device->pipelines().prepare(wanted);
  }
}

void Scheduler::take_rounds(State& run) {
  for (bool any = true; any && !run.halted();) {
    any = false;
    for (auto active = run.group.begin(); active != run.group.end() && !run.halted();) {
      const bool wanted = run.wants_round(*active);
      any = any || wanted;
      const bool failed = wanted && !attempt(run, active->index, [&] { active->measurement->take_round(); });
      active = failed ? run.group.erase(active) : std::next(active);
    }
  }
}

void Scheduler::close_group(State& run) {
  std::list<Active> finished;  // the latest first
  for (; !run.group.empty() && !run.halted();
       finished.splice(finished.begin(), run.group, run.group.begin())) {
    const Active& active = run.group.front();
    run.observer.progress(run.done(), active.job().id);
    if (results::Row row; !active.job().stands_in && attempt(run, active.index, [&] {
          row = active.measurement->finish(options_, !dumped_);
        })) {
      dumped_ = true;
      row.details["milliseconds_taken"] = std::int64_t{std::llround(1e3 * run.taken[active.index])};
      run.observer.keep(active.index, std::move(row));
    }
  }
  // The other cases of a lost device are not to blame, and start again.
  for (; !run.group.empty(); run.group.pop_back()) {
    run.waiting.push_front(run.group.back().index);
  }
  // A driver hands out first what was freed last. So every group gets the same places in the same order.
  while (!finished.empty()) {
    finished.pop_front();
  }
  for (Target& target : targets_) {
    target.tidy(run.halted());
  }
  run.taken.clear();
  run.device_lost = false;
}

bool Scheduler::attempt(State& run, std::size_t index, const std::function<void()>& step) {
  const auto record = [&](results::Status status, const std::string& reason) {
    results::Row row = blank_row(run.jobs[index]);
    row.status = status;
    row.reason = reason;
    run.observer.keep(index, std::move(row));
  };
  stop_if_interrupted();
  try {
    const WallClock clock;
    step();
    run.taken[index] += clock.seconds();
    return true;
  } catch (const BadTimestamp& error) {
    // From now on this device's cases get the wall clock, so this happens to a job only once.
    const Job job = run.jobs[index];
    target_of(job).device_for(job)->clock().fault = error.what();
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
