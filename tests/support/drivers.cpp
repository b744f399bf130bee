#include "tests/support/drivers.h"

#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/text.h"

namespace vkbench::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDrivers = VKBENCH_SOURCE_DIR "/build/drivers";
constexpr const char* kProfiles = VKBENCH_SOURCE_DIR "/tests/profiles";
constexpr const char* kTestLayer = VKBENCH_BINARY_DIR "/tests/layer/manifest";

Environment only_driver(const fs::path& manifest) {
  // Mesa's implicit device-select layer complains where there is no desktop scheduler.
  return {{"VK_ICD_FILENAMES", manifest}, {"NODEVICE_SELECT", "1"}};
}

void set_lanes(Environment& environment, int lanes) {
  environment["LP_NATIVE_VECTOR_WIDTH"] = std::to_string(32 * lanes);
  // Tests share compiled shaders, but only at one width: Mesa 22.3 leaves it out of the cache's key.
  environment["MESA_SHADER_CACHE_DIR"] = VKBENCH_SOURCE_DIR "/build/shader-cache-" + std::to_string(lanes);
}

Environment lavapipe_in(const fs::path& prefix, int lanes) {
  utsname system{};
  uname(&system);
  const fs::path folder = prefix / "share/vulkan/icd.d";
  const fs::path plain = folder / "lvp_icd.json";  // newer packages leave the architecture out of the name
  Environment environment =
      only_driver(fs::exists(plain) ? plain : folder / ("lvp_icd." + std::string(system.machine) + ".json"));
  set_lanes(environment, lanes);
  return environment;
}

void append(std::string& list, char separator, const std::string& item) {
  list += list.empty() ? item : separator + item;
}

/// The test layer goes first, so that validation sees only calls that are right for the host's driver.
Environment with_layers_enabled(Environment environment) {
  std::string layers = environment.contains("VK_ADD_LAYER_PATH") ? "VK_LAYER_VKBENCH_test" : "";
  if (environment.contains("VK_LAYER_PATH")) {
    append(layers, ':', "VK_LAYER_KHRONOS_validation");
  }
  environment["VK_INSTANCE_LAYERS"] = layers;
  return environment;
}

Environment with_test_layer(Environment environment, const char* variable, char separator,
                            const std::string& item) {
  environment["VK_ADD_LAYER_PATH"] = kTestLayer;
  append(environment[variable], separator, item);
  return with_layers_enabled(std::move(environment));
}

}  // namespace

Environment lavapipe() { return lavapipe_in("/usr", 8); }

Environment current_lavapipe(int lanes) {
  const fs::path prefix = fs::path(kDrivers) / "lavapipe";
  Environment environment = lavapipe_in(prefix, lanes);
  // The driver needs a newer C++ library than the one that the program would have loaded by then.
  environment["LD_PRELOAD"] = prefix / "lib/libstdc++.so.6";
  return environment;
}

Environment swiftshader() { return only_driver(fs::path(kDrivers) / "chromium/vk_swiftshader_icd.json"); }

std::vector<std::string> profile_names() {
  std::vector<std::string> names;
  for (const fs::directory_entry& file : fs::directory_iterator(kProfiles)) {
    names.push_back(file.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

Environment with_profile(Environment environment, const std::string& name) {
  const fs::path file = fs::path(kProfiles) / (name + ".json");
  const int lanes = nlohmann::json::parse(std::ifstream(file)).at("subgroup").at("size");
  if (lanes <= 16 && environment.contains("LP_NATIVE_VECTOR_WIDTH")) {
    set_lanes(environment, std::max(lanes, 4));
  }
  return with_test_layer(std::move(environment), "VKBENCH_TEST_PROFILE", ':', file);
}

Environment two_phones(const std::string& first, const std::string& second) {
  Environment environment = lavapipe();
  std::string& drivers = environment["VK_ICD_FILENAMES"];
  drivers += ":/." + drivers;  // the loader takes one manifest twice only under two spellings
  return with_profile(with_profile(environment, first), second);
}

Environment with_fault(Environment environment, const std::string& fault) {
  return with_test_layer(std::move(environment), "VKBENCH_TEST_FAULT", ';', fault);
}

Environment with_strict_validation(Environment environment) {
  // This replaces the loader's whole search path, where the system's layer of the same name would win.
  environment["VK_LAYER_PATH"] = std::string(kTestLayer) + ":" + kDrivers + "/chromium/layer";
  environment["VK_LAYER_VALIDATE_SYNC"] = "1";
  environment["VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC"] = "1";
  environment["VK_LAYER_REPORT_FLAGS"] = "error";
  environment["VK_LAYER_DEBUG_ACTION"] = "VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK";
  return with_layers_enabled(std::move(environment));
}

std::string missing_from(const Environment& environment) {
  for (const char* variable : {"VK_ICD_FILENAMES", "VK_LAYER_PATH"}) {
    if (!environment.contains(variable)) {
      continue;
    }
    for (const std::string& path : split(environment.at(variable), ':')) {
      if (!fs::exists(path)) {
        return path + " is missing; scripts/test.sh installs the test drivers";
      }
    }
  }
  return "";
}

bool in_ci() {
  const char* value = std::getenv("CI");
  return value != nullptr && std::string(value) == "true";
}

}  // namespace vkbench::test
