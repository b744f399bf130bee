#include "cases/expand.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "cases/options.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/sweep.h"
#include "support/text.h"
#include "workload/source.h"

namespace vkbench::cases {
namespace {

/// Far more than any device holds, and little enough that no byte count overflows.
constexpr std::uint64_t kLargestSize = std::uint64_t{1} << 48U;

std::vector<const Variant*> chosen_variants(const Benchmark& benchmark, const Settings& settings) {
  return to_vector(
      parse_choices(settings, "variant", to_vector(benchmark.variants, &Variant::name)),
      [&](const std::string& name) { return &*std::ranges::find(benchmark.variants, name, &Variant::name); });
}

std::vector<std::string> names_of(const std::vector<Element>& types) {
  return to_vector(types, [](const Element& type) { return std::string(type.name); });
}

std::vector<Element> chosen_types(const std::vector<const Variant*>& variants, const Settings& settings) {
  std::vector<Element> types;
  for (const Variant* variant : variants) {
    std::ranges::copy_if(variant->types, std::back_inserter(types),
                         [&](const Element& type) { return !contains(types, type); });
  }
  return to_vector(parse_choices(settings, "type", names_of(types)),
                   [&](const std::string& name) { return *std::ranges::find(types, name, &Element::name); });
}

/// The lists of each parameter that was given, by its flag or by --tune.
Settings::Lists given_parameters(const Benchmark& benchmark, const Settings& settings,
                                 const std::vector<const Variant*>& variants) {
  Settings::Lists given;
  for (const Variant* variant : variants) {
    for (const Parameter& p : variant->parameters) {
      if (settings.has(option_name(p.name))) {
        given[p.name] = settings.all(option_name(p.name));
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
  for (const auto& [name, lists] : settings.by_name("tune")) {
    if (tunable.empty()) {
      throw UsageError("tune: the chosen variants have nothing to tune");
    }
    const std::string key = parse_choice("tuning", name, tunable);
    if (!given.emplace(key, lists).second) {
      throw UsageError(fmt::format("{0} is given twice; to try several values, write {0}=A,B", key));
    }
  }
  return given;
}

[[noreturn]] void refuse_beside_input(const std::string& option) {
  throw UsageError(option + " cannot be given with an input file, which is used whole and as it is");
}

results::Value in_id(const Parameter& parameter, std::uint64_t value) {
  if (parameter.choices.empty()) {
    return static_cast<std::int64_t>(value);
  }
  return parameter.is_toggle() ? results::Value(value == 1) : parameter.choices[value];
}

void multiply_by_parameter(std::vector<Case>& cases, const Parameter& parameter,
                           const Settings::Lists& given) {
  const bool is_work = parameter.role == Parameter::Role::kWork;
  const auto text = given.find(parameter.name);
  if (!is_work && text == given.end()) {
    return;
  }
  const std::string standard = parameter.choices.empty() ? std::to_string(parameter.standard)
                               : parameter.always_named  ? join(parameter.choices)
                                                         : parameter.choices.front();
  const std::vector<std::string> lists = text != given.end() ? text->second : std::vector{standard};
  const auto values =
      parameter.choices.empty()
          ? list_counts(parameter.name, lists, {.least = parameter.least, .most = parameter.most})
          : list_choices(parameter.name, lists, parameter.choices);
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
void take_input(Case& c, const Settings& settings, std::vector<Element>& types) {
  const std::string path = (settings.folder / *settings.one("input")).string();
  if (types.size() != 1) {
    const std::optional<Element> held = ArrayFile::element_in(path);
    if (!held || !contains(types, *held) || settings.has("type")) {
      throw UsageError(
          fmt::format("\"{}\" could hold {}; say which with --type", path, join(names_of(types), " or ")));
    }
    types = {*held};
  }
  for (const char* other : {"size", "seed"}) {
    if (settings.has(other)) {
      refuse_beside_input(other);
    }
  }
  c.type = types.front();
  c.input = std::make_shared<const ArrayFile>(c.files.emplace_back(path), c.type);
  c.n = c.input->bytes() / c.type.bytes();
  c.params["input"] = fmt::format("{:016x}", hash_file(*c.input));
  c.benchmark->check_input(c);
}

void require_one_output(const std::vector<Case>& cases) {
  const Case& first = cases.front();
  if (std::ranges::any_of(cases, [&](const Case& c) { return c.type != first.type || c.n != first.n; })) {
    throw UsageError("dump saves one output; choose one --type, and one --size or an --input");
  }
}

std::vector<Case> cases_of(const Benchmark& benchmark, const Settings& settings) {
  const std::vector<const Variant*> variants = chosen_variants(benchmark, settings);
  std::vector<Element> types = chosen_types(variants, settings);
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
    std::vector<Element> offered = types;
    std::erase_if(offered, [&](const Element& type) { return !contains(variant->types, type); });
    multiply(cases, offered, [](Case& c, const Element& type) { c.type = type; });
    multiply(cases, caches, [](Case& c, const std::string& cache) {
      c.cold = cache == "cold";
      if (c.cold) {
        c.params["cache"] = cache;
      }
    });
    if (variant->takes_size && !base.input && (settings.has("size") || !variant->sizes.empty())) {
      const auto sizes = settings.has("size") ? settings.all("size") : std::vector{variant->sizes};
      multiply(cases, list_counts("size", sizes, {.most = kLargestSize}),
               [](Case& c, std::uint64_t n) { c.n = n; });
    }
    for (const Parameter& parameter : variant->parameters) {
      multiply_by_parameter(cases, parameter, parameters);
    }
    std::ranges::copy_if(cases, std::back_inserter(all),
                         [&](const Case& c) { return variant->exists == nullptr || variant->exists(c); });
  }
  if (all.empty()) {
    throw UsageError("no case has that type together with those options");
  }
  if (settings.has("size") && std::ranges::none_of(all, [](const Case& c) { return c.n.has_value(); })) {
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

std::string tuning_key(const std::string& name) {
  std::string key = lower_case(name);
  std::ranges::replace(key, '-', '_');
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
