#include "measure/instruments/host.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/utsname.h>
#endif
#if defined(__ANDROID__)
#include <sys/system_properties.h>
#elif defined(__APPLE__)
#include <sys/sysctl.h>
#endif

#include "support/text.h"

namespace vkbench::measure {
namespace {

namespace fs = std::filesystem;

/// The rest of the first line of a system file that starts with `key`, without separator or quotes.
std::string field(const fs::path& path, std::string_view key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) {
      std::erase_if(line, [](char c) { return c == '"' || c == '\0'; });
      return std::string(trim(key.empty() ? line : line.substr(line.find_first_of(":=") + 1)));
    }
  }
  return "";
}

#if defined(__ANDROID__)
std::string property(const char* name) {
  std::array<char, PROP_VALUE_MAX> value{};
  __system_property_get(name, value.data());
  return value.data();
}
#elif defined(__APPLE__)
template <typename T = std::array<char, 256> >
T system_value(const char* name) {
  T value{};
  std::size_t size = sizeof(value);
  sysctlbyname(name, &value, &size, nullptr, 0);
  return value;
}
#endif

#if !defined(_WIN32)
std::string kernel() {
  utsname system{};
  uname(&system);
  // The rest of a release can be a builder's own text.
  return std::string(system.sysname) + " " + split(system.release, '-').front() + " " + system.machine;
}
#endif

struct Sensor {
  fs::path reading;  // in thousandths of a degree
  bool on_gpu;
};

std::vector<Sensor> find_sensors() {
  std::vector<Sensor> sensors;
  const auto add = [&](const char* folder, const char* name_file, const char* reading) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
      const std::string name = lower_case(field(entry.path() / name_file));
      const std::array words{"gpu", "g3d", "mali", "nouveau"};
      const auto in_name = [&](const char* word) { return name.contains(word); };
      if (!field(entry.path() / reading).empty()) {
        sensors.push_back({entry.path() / reading, std::ranges::any_of(words, in_name)});
      }
    }
  };
  add("/sys/class/thermal", "type", "temp");
  add("/sys/class/hwmon", "name", "temp1_input");
  if (std::ranges::any_of(sensors, [](const Sensor& s) { return s.on_gpu; })) {
    std::erase_if(sensors, [](const Sensor& s) { return !s.on_gpu; });
  }
  return sensors;
}

}  // namespace

results::Host describe_host() {
  results::Host host{.threads = std::thread::hardware_concurrency()};
#if defined(_WIN32)
  const char* processor = std::getenv("PROCESSOR_IDENTIFIER");
  host.os = "Windows";
  host.cpu = processor != nullptr ? processor : "";
#elif defined(__ANDROID__)
  host.os = "Android " + property("ro.build.version.release") + ", " + kernel();
  host.cpu = property("ro.soc.model").empty() ? property("ro.board.platform") : property("ro.soc.model");
  host.model = property("ro.product.manufacturer") + " " + property("ro.product.model");
#elif defined(__APPLE__)
  host.os = std::string("macOS ") + system_value("kern.osproductversion").data() + ", " + kernel();
  host.cpu = system_value("machdep.cpu.brand_string").data();
  host.model = system_value("hw.model").data();
#else
  const std::string distribution = field("/etc/os-release", "PRETTY_NAME=");
  host.os = distribution.empty() ? kernel() : distribution + ", " + kernel();
  // Arm boards describe themselves in the device tree.
  host.cpu = field("/proc/cpuinfo", "model name");
  host.cpu = host.cpu.empty() ? field("/sys/devices/soc0/machine") : host.cpu;
  host.model = field("/sys/class/dmi/id/product_name");
  host.model = host.model.empty() ? field("/proc/device-tree/model") : host.model;
#endif
  return host;
}

std::uint64_t available_host_memory() {
#if defined(_WIN32)
  MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
  GlobalMemoryStatusEx(&status);
  return status.ullAvailPhys;
#elif defined(__APPLE__)
  return system_value<std::uint64_t>("hw.memsize") / 4 * 3;
#else
  // /proc/meminfo shows the whole machine even inside a container that may use far less of it.
  const std::uint64_t machine =
      std::strtoull(field("/proc/meminfo", "MemAvailable").c_str(), nullptr, 10) * 1024;
  const std::uint64_t container = std::strtoull(field("/sys/fs/cgroup/memory.max").c_str(), nullptr, 10);
  constexpr std::uint64_t kUnknown = ~std::uint64_t{0};
  return std::min(machine > 0 ? machine : kUnknown, container > 0 ? container / 10 * 9 : kUnknown);
#endif
}

std::optional<double> temperature() {
  static const std::vector<Sensor> sensors = find_sensors();
  std::optional<double> hottest;
  for (const Sensor& sensor : sensors) {
    // Phones list voltages and unplugged sensors among their thermal zones.
    if (const double degrees = std::strtod(field(sensor.reading).c_str(), nullptr) / 1000;
        degrees > 5 && degrees < 150) {
      hottest = std::max(hottest.value_or(0), degrees);
    }
  }
  return hottest;
}

}  // namespace vkbench::measure
