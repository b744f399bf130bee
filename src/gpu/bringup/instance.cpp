#include "gpu/bringup/instance.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "support/error.h"
#include "support/files.h"

namespace vkbench::gpu {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

/// Sets an environment variable, or removes it if `value` is empty.
void set_variable(const char* name, const std::string& value) {
#ifdef _WIN32
  _putenv_s(name, value.c_str());
#else
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
#endif
}

void use_only(const std::filesystem::path& manifest) {
#ifdef __ANDROID__
  throw UsageError("--driver cannot be used on Android, whose loader always takes the system's driver");
#endif
  // The loader would take a folder for all of the manifests in it, and say nothing of a missing file.
  constexpr std::uint64_t kLargestManifest = 1U << 20U;
  read_file(manifest, kLargestManifest);
  // Loaders before 1.3.207 know only the second name.
  for (const char* name : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    set_variable(name, std::filesystem::absolute(manifest).string());
  }
  for (const char* name : {"VK_ADD_DRIVER_FILES", "VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE"}) {
    set_variable(name, "");
  }
}

bool offers_extension(std::string_view name) {
  const auto offered = enumerate<VkExtensionProperties>(
      "vkEnumerateInstanceExtensionProperties",
      [](auto* count, auto* items) { return vkEnumerateInstanceExtensionProperties(nullptr, count, items); });
  return std::ranges::any_of(offered, [&](const auto& e) { return name == e.extensionName; });
}

VKAPI_ATTR VkBool32 VKAPI_CALL report_finding(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                              VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                              const VkDebugUtilsMessengerCallbackDataEXT* data,
                                              void* findings) {
  ++*static_cast<std::atomic<int>*>(findings);
  std::cerr << "validation: " << data->pMessage << '\n';
  return VK_FALSE;
}

}  // namespace

Instance::Instance(const InstanceOptions& options)
    : no_driver_(options.driver
                     ? "the driver \"" + options.driver->string() + "\" does not load or finds no device"
                     : "no Vulkan driver finds a device; install your GPU's driver, or lavapipe "
                       "(mesa-vulkan-drivers) for a software device") {
  if (options.driver) {
    use_only(*options.driver);
  }
  // This Mesa layer only reorders the devices, and looks for a display to do so, noisily if there is none.
  set_variable("NODEVICE_SELECT", "1");
  if (volkInitialize() != VK_SUCCESS) {
    throw NoDevice("no Vulkan loader was found; install one (libvulkan1 on Debian and Ubuntu)");
  }
  version_ = std::min(volkGetInstanceVersion(), VK_API_VERSION_1_3);
  if (version_ < VK_API_VERSION_1_1) {
    throw NoDevice("the Vulkan loader supports only version 1.0, and vkbench needs 1.1");
  }

  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "vkbench", .apiVersion = version_};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  std::vector<const char*> extensions;
  // The loader hides drivers such as MoltenVK unless asked.
  if (offers_extension(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  VkValidationFeaturesEXT validation{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                     .enabledValidationFeatureCount = 1,
                                     .pEnabledValidationFeatures = &synchronization};
  if (options.validate) {
    extensions.insert(extensions.end(),
                      {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &kValidationLayer;
    chain(info, validation);
  }
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result == VK_ERROR_LAYER_NOT_PRESENT && options.validate) {
    throw UsageError("--validate needs the Khronos validation layer (vulkan-validationlayers on Debian)");
  }
  try {
    check(result, "vkCreateInstance");
  } catch (const Error& error) {
    throw NoDevice(no_driver_ + " (" + error.what() + ")");
  }
  volkLoadInstanceOnly(instance_);

  if (options.validate) {
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = report_finding,
        .pUserData = &findings_};
    check(vkCreateDebugUtilsMessengerEXT(instance_, &messenger, nullptr, &messenger_),
          "vkCreateDebugUtilsMessengerEXT");
  }
}

Instance::~Instance() {
  if (abandoned_) {
    return;
  }
  if (messenger_ != VK_NULL_HANDLE) {
    vkDestroyDebugUtilsMessengerEXT(instance_, messenger_, nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

std::vector<Adapter> Instance::adapters() const {
  std::vector<Adapter> adapters;
  try {
    const auto list = [&](auto* count, auto* items) {
      return vkEnumeratePhysicalDevices(instance_, count, items);
    };
    for (VkPhysicalDevice physical : enumerate<VkPhysicalDevice>("vkEnumeratePhysicalDevices", list)) {
      adapters.emplace_back(instance_, version_, physical);
    }
  } catch (const Error& error) {
    throw NoDevice(no_driver_ + " (" + error.what() + ")");
  }
  if (adapters.empty()) {
    throw NoDevice(no_driver_);
  }
  return adapters;
}

}  // namespace vkbench::gpu
