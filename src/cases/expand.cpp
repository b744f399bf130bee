#include "cases/expand.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "cases/options.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"
#include "workload/source.h"
#include "workload/sweep.h"

namespace vkbench::cases {
namespace {

/// Far more than any device holds, and little enough that no byte count overflows.
constexpr std::uint64_t kLargestSize = std::uint64_t{1} << 48U;

std::vector<const Variant*> chosen_variants(const Benchmark& benchmark, const Settings& settings) {
  std::vector<std::string> names;
  names.reserve(benchmark.variants.size());
  for (const Variant& variant : benchmark.variants) {
    names.push_back(variant.name);
  }
  std::vector<const Variant*> variants;
  for (const std::string& name : parse_choices(settings, "variant", names)) {
    variants.push_back(&benchmark.variants[std::find(names.begin(), names.end(), name) - names.begin()]);
  }
  return variants;
}

std::vector<std::string> chosen_types(const std::vector<const Variant*>& variants, const Settings& settings) {
  std::vector<std::string> types;
  for (const Variant* variant : variants) {
    std::copy_if(variant->types.begin(), variant->types.end(), std::back_inserter(types),
                 [&](const std::string& type) { return std::count(types.begin(), types.end(), type) == 0; });
  }
  return parse_choices(settings, "type", types);
}

/// The text of each parameter that was given, by its flag or by --tune.
std::map<std::string, std::string> given_parameters(const Benchmark& benchmark, const Settings& settings,
                                                    const std::vector<const Variant*>& variants) {
  std::map<std::string, std::string> given;
  for (const Variant* variant : variants) {
    for (const Parameter& p : variant->parameters) {
      if (settings.has(option_name(p.name))) {
        given[p.name] = join(settings.all(option_name(p.name)), ",");
      }
    }
  }
  for (const Variant& variant : benchmark.variants) {
    for (const Parameter& p : variant.parameters) {
      if (settings.has(option_name(p.name)) && !given.contains(p.name)) {
        throw UsageError(fmt::format("{} applies to the variant {}, which is not chosen", option_name(p.name),
                                     variant.name));
      }
    }
  }
  const std::vector<std::string> tunable = tunable_keys(benchmark, settings);
  for (const std::string& setting : settings.all("tune")) {
    if (tunable.empty()) {
      throw UsageError("tune: the chosen variants have nothing to tune");
    }
    const std::string key = parse_choice("tuning", tuning_key(setting), tunable);
    if (!given.emplace(key, setting.substr(setting.find('=') + 1)).second) {
      throw UsageError(fmt::format("{0} is given twice; to try several values, write {0}=A,B", key));
    }
  }
  return given;
}

[[noreturn]] void refuse_beside_input(const std::string& option) {
  throw UsageError(option + " cannot be given with an input file, which is used whole and as it is");
}

std::vector<std::uint64_t> values_of(const Parameter& parameter, const std::string& text) {
  if (parameter.choices.empty()) {
    return parse_counts(parameter.name, text, {parameter.least, parameter.most});
  }
  std::vector<std::uint64_t> indices;
  for (const std::string& word :
       parse_choices({{{parameter.name, {text}}}}, parameter.name, parameter.choices)) {
    indices.push_back(std::find(parameter.choices.begin(), parameter.choices.end(), word) -
                      parameter.choices.begin());
  }
  return indices;
}

results::Value in_id(const Parameter& parameter, std::uint64_t value) {
  if (parameter.choices.empty()) {
    return static_cast<std::int64_t>(value);
  }
  return parameter.is_toggle() ? results::Value(value == 1) : parameter.choices[value];
}

void multiply_by_parameter(std::vector<Case>& cases, const Parameter& parameter,
                           const std::map<std::string, std::string>& given) {
  const bool is_work = parameter.role == Parameter::Role::kWork;
  const auto text = given.find(parameter.name);
  if (!is_work && text == given.end()) {
    return;
  }
  const std::string standard = parameter.choices.empty() ? std::to_string(parameter.standard)
                               : parameter.always_named  ? join(parameter.choices)
                                                         : parameter.choices.front();
  const auto values = values_of(parameter, text != given.end() ? text->second : standard);
  multiply(cases, values, [&](Case& c, std::uint64_t value) {
    if (!parameter.allows(value)) {
      throw UsageError(fmt::format("{}: {} is not a power of two", parameter.name, value));
    }
    if (parameter.makes_input && c.input && text != given.end()) {
      refuse_beside_input(parameter.name);
    }
    (is_work ? c.arguments : c.pins)[parameter.name] = static_cast<std::uint32_t>(value);
    if (!is_work || value != parameter.standard || parameter.always_named) {
      c.params[parameter.name] = in_id(parameter, value);
    }
  });
}

/// A .npy file narrows `types` to its own.
void take_input(Case& c, const Settings& settings, std::vector<std::string>& types) {
  const std::string path = (settings.folder / *settings.one("input")).string();
  if (types.size() != 1) {
    const auto own = std::ranges::find(types, ArrayFile::element_in(path),
                                       [](const auto& type) { return std::optional(Element::named(type)); });
    if (own == types.end() || settings.has("type")) {
      throw UsageError(fmt::format("\"{}\" could hold {}; say which with --type", path, join(types, " or ")));
    }
    types = {*own};
  }
  for (const char* other : {"size", "seed"}) {
    if (settings.has(other)) {
      refuse_beside_input(other);
    }
  }
  c.type = types.front();
  c.input = std::make_shared<const ArrayFile>(c.files.emplace_back(path), Element::named(c.type));
  c.n = c.input->bytes() / Element::named(c.type).bytes();
  c.params["input"] = fmt::format("{:016x}", hash_file(*c.input));
  c.benchmark->check_input(c);
}

void require_one_output(const std::vector<Case>& cases) {
  const Case& first = cases.front();
  if (std::any_of(cases.begin(), cases.end(),
                  [&](const Case& c) { return c.type != first.type || c.n != first.n; })) {
    throw UsageError("dump saves one output; choose one --type, and one --size or an --input");
  }
}

std::vector<Case> cases_of(const Benchmark& benchmark, const Settings& settings) {
  const std::vector<const Variant*> variants = chosen_variants(benchmark, settings);
  std::vector<std::string> types = chosen_types(variants, settings);
  const auto parameters = given_parameters(benchmark, settings, variants);
  const auto caches = settings.has("cache") ? parse_choices(settings, "cache", {"warm", "cold"})
                                            : std::vector<std::string>{"warm"};

  Case base{.benchmark = &benchmark,
            .seed = parse_count("seed", settings.one("seed").value_or("1"), {.least = 0})};
  if (settings.has("input")) {
    take_input(base, settings, types);
  }

  std::vector<Case> all;
  for (const Variant* variant : variants) {
    base.variant = variant;
    std::vector<Case> cases{base};
    std::vector<std::string> own_types = types;
    std::erase_if(own_types, [&](const auto& t) {
      return std::count(variant->types.begin(), variant->types.end(), t) == 0;
    });
    multiply(cases, own_types, [](Case& c, const std::string& type) { c.type = type; });
    multiply(cases, caches, [](Case& c, const std::string& cache) {
      c.cold = cache == "cold";
      if (c.cold) {
        c.params["cache"] = cache;
      }
    });
    if (variant->takes_size && !base.input && (settings.has("size") || !variant->sizes.empty())) {
      const std::string sizes = settings.has("size") ? join(settings.all("size"), ",") : variant->sizes;
      multiply(cases, parse_counts("size", sizes, {.most = kLargestSize}),
               [](Case& c, std::uint64_t n) { c.n = n; });
    }
    for (const Parameter& parameter : variant->parameters) {
      multiply_by_parameter(cases, parameter, parameters);
    }
    std::copy_if(cases.begin(), cases.end(), std::back_inserter(all),
                 [&](const Case& c) { return variant->exists == nullptr || variant->exists(c); });
  }
  if (all.empty()) {
    throw UsageError("no case has that type together with those options");
  }
  if (settings.has("size") && std::none_of(all.begin(), all.end(), std::mem_fn(&Case::n))) {
    throw UsageError("the variant " + variants.front()->name + " has no size");
  }
  limit_cases(all.size());
  return all;
}

}  // namespace

std::vector<std::string> tunable_keys(const Benchmark& benchmark, const Settings& settings) {
  std::set<std::string> keys;
  for (const Variant* variant : chosen_variants(benchmark, settings)) {
    for (const Parameter& parameter : variant->parameters) {
      if (parameter.role != Parameter::Role::kWork) {
        keys.insert(parameter.name);
      }
    }
  }
  return {keys.begin(), keys.end()};
}

std::string tuning_key(const std::string& setting) {
  if (!setting.contains('=')) {
    throw UsageError("tune: \"" + setting + "\" is not KEY=VALUE, such as local_size=64");
  }
  std::string key = lower_case(split(setting, '=').front());
  std::replace(key.begin(), key.end(), '-', '_');
  return key;
}

std::vector<Job> expand(const Benchmark& benchmark, const Settings& settings) {
  const Method method = parse_method(settings);
  std::vector<Case> cases = cases_of(benchmark, settings);
  if (benchmark.elaborate != nullptr) {
    benchmark.elaborate(cases, settings);
  }
  const std::optional<std::filesystem::path> dump = settings.one("dump");
  if (dump) {
    require_one_output(cases);
  }
  std::vector<Job> jobs;
  std::set<std::string> ids;
  for (Case& c : cases) {
    if (!ids.insert(lower_case(id_of(c))).second) {
      throw UsageError("a value is listed twice, and so is the case " + id_of(c));
    }
    const bool sized_by_user = settings.has("size") || c.input || c.program;
    const bool only_if_it_fits = !dump && (settings.is_on("fit") || !sized_by_user);
    jobs.push_back({.id = id_of(c),
                    .what = std::move(c),
                    .method = method,
                    .dump = dump,
                    .only_if_it_fits = only_if_it_fits});
  }
  return jobs;
}

}  // namespace vkbench::cases
