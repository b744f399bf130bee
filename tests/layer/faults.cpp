#include "tests/layer/faults.h"

#include <cstdlib>
#include <limits>
#include <map>
#include <mutex>
#include <sstream>

#include "tests/layer/verdict.h"

namespace vkbench::layer {
namespace {

using Values = std::map<std::string, double>;

struct Fault {
  Values values;
  bool counted = true;  // false for one that changes what the device reports, and so holds throughout
  bool set = false;
  double chances = 0;
};

using Faults = std::map<std::string, Fault>;

Faults known_faults() {
  Faults faults = {
      {"count_submissions", {}},
      {"corrupt", {{{"byte", 0}, {"bit", 0}, {"min_size", 0}}}},
      {"crash", {}},
      {"drop_dispatch", {{{"min_groups", 0}}}},
      {"fail_pipeline", {}},
      {"hang", {}},
      {"late", {{{"ms", 100}}}},
      {"large_constant", {{{"word", 0}}}},
      {"lost_device", {}},
      {"lost_in_wait", {}},
      {"out_of_memory", {{{"min_size", 0}}}},
      {"short_dispatch", {{{"min_groups", 0}}}},
      {"skip_flush", {}},
      {"skip_invalidate", {}},
      {"slow", {{{"times", 2}}}},
      {"small_budget", {{{"mib", 64}}, false}},
      {"wrap_timestamps", {{{"bits", 36}}}},
      {"wrong_period", {{{"factor", 50}}, false}},
      {"zero_subgroup_size", {{}, false}},
      {"zero_timestamps", {}},
  };
  for (auto& [name, fault] : faults) {
    if (fault.counted) {
      fault.values.insert({{"at", 0}, {"from", 1}, {"to", std::numeric_limits<double>::infinity()}});
    }
  }
  return faults;
}

void set_value(Values& values, const std::string& setting) {
  std::istringstream stream(setting);
  std::string key;
  std::getline(stream, key, '=');
  if (!values.contains(key) || !(stream >> values[key]) || !stream.eof()) {
    misuse("bad fault setting \"" + setting + "\"; see docs/testing.md");
  }
}

Faults parse(const char* text) {
  Faults faults = known_faults();
  std::istringstream list(text == nullptr ? "" : text);
  for (std::string item; std::getline(list, item, ';');) {
    std::istringstream stream(item);
    std::string name;
    std::getline(stream, name, ':');
    if (!faults.contains(name)) {
      misuse("unknown fault \"" + name + "\"; see docs/testing.md");
    }
    faults[name].set = true;
    for (std::string setting; std::getline(stream, setting, ',');) {
      set_value(faults[name].values, setting);
    }
  }
  return faults;
}

Fault& fault_named(const std::string& name) {
  static Faults faults = parse(std::getenv("VKBENCH_TEST_FAULT"));
  return faults.at(name);
}

}  // namespace

bool fault_is_set(const std::string& name) { return fault_named(name).set; }

bool fault_strikes(const std::string& name) {
  Fault& fault = fault_named(name);
  if (!fault.set) {
    return false;
  }
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const double chance = ++fault.chances;
  const Values& when = fault.values;
  return when.at("at") > 0 ? chance == when.at("at") : when.at("from") <= chance && chance <= when.at("to");
}

double fault_value(const std::string& name, const std::string& key) {
  return fault_named(name).values.at(key);
}

}  // namespace vkbench::layer
