#include "suites/user/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "suites/user/program_step.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::user {
namespace {

using enum Option::Kind;
using enum Option::Value;

constexpr std::size_t kMostSteps = 1000;
constexpr std::array<std::pair<const char*, const char*>, 3> kWorkUnits{
    {{"bytes", "B/s"}, {"flops", "FLOP/s"}, {"operations", "OP/s"}}};

Option expressions(const char* name, const char* help) {
  return {.name = name, .kind = kRepeated, .value = kExpressions, .value_name = "EXPRESSIONS", .help = help};
}

/// Those that a step may have for itself.
std::vector<Option> step_options() {
  const Option file{.name = "file",
                    .kind = kArgument,
                    .value = kPath,
                    .value_name = "FILE",
                    .help = "A compute shader: SPIR-V or GLSL"};
  const Option constant{.name = "constant",
                        .kind = kNamed,
                        .value = kConstants,
                        .value_name = "NAME=EXPRESSIONS",
                        .help = "A push or specialization constant; each value of a list is a case",
                        .aliases = "-c"};
  const Option bind{.name = "bind",
                    .kind = kNamed,
                    .value = kExpressions,
                    .value_name = "BINDING=BUFFER",
                    .help = "Bind a buffer whose name differs from the shader's"};
  return joined<Option>({{file},
                         glsl_options(),
                         {constant, bind, expressions("grid", "Workgroups in x; default ceil(n/local_x)"),
                          expressions("grid-y", "Workgroups in y; default 1"),
                          expressions("grid-z", "Workgroups in z; default 1")}});
}

void require_known(const std::string& kind, const Point::Named& given, const std::set<std::string>& known) {
  for (const auto& [name, value] : given) {
    if (!known.contains(name)) {
      throw UsageError(fmt::format("there is no {} \"{}\"{}", kind, name,
                                   known.empty() ? "" : "; " + suggest(name, {known.begin(), known.end()})));
    }
  }
}

/// What the cases of one entry share.
struct Shared {
  const Settings& settings;
  Shaders shaders;
  DataFiles files;
};

class Builder {
 public:
  Builder(Case& c, const Point& point, Shared& shared)
      : case_(c), point_(point), shared_(shared), settings_(shared.settings) {
    if (c.n) {
      variables_["n"] = std::to_string(*c.n);
    }
    if (point.named("let").contains("n")) {
      throw UsageError("let: n is the size; give it with --size");
    }
    variables_.merge(point.named("let"));
    everywhere_ = variables_;
    everywhere_.merge(point.named("constant"));
    everywhere_.merge(point.named("define"));
  }

  void build() {
    if (settings_.groups.contains("dispatches") && settings_.has("file")) {
      throw UsageError("give either a file or dispatches");
    }
    add_steps("dispatches", settings_.all("file"), program_.steps);
    add_steps("reference", settings_.all("reference"), program_.reference);
    require_known("constant", point_.named("constant"), names_.constants);
    require_known("binding", point_.named("buffer"), names_.buffers);
    require_known("binding", point_.named("bind"), names_.buffers);
    mark_restored();
    mark_uses();
    take_checks();
    drop_own_reference();
    mark_outputs();
    take_work();
    point_.add_to(case_);
    case_.params["shader"] = shader_name(settings_, program_.steps.front().shader->module->files.front());
    take_input_hash();
    case_.program = std::make_shared<const Program>(std::move(program_));
  }

 private:
  void add_steps(const std::string& key, const std::vector<std::string>& file,
                 std::vector<Program::Step>& steps) {
    if (!settings_.groups.contains(key)) {
      if (!file.empty() || key == "dispatches") {
        steps.push_back(make(file.empty() ? Settings{} : Settings{.values = {{"file", file}}}));
      }
      return;
    }
    if (settings_.groups.at(key).size() > kMostSteps) {
      throw UsageError(fmt::format("{}: there are more than the limit of {}", key, kMostSteps));
    }
    for (const Settings& given : settings_.groups.at(key)) {
      steps.push_back(at(fmt::format("{}[{}]", key, steps.size()), [&] { return make(given); }));
    }
  }

  Program::Step make(Settings given) {
    const std::vector<Point> points = sweep(given, step_options());
    if (points.size() > 1) {
      throw UsageError("a dispatch takes single values; sweep a variable of \"let\", and use that here");
    }
    Point point = points.front();
    for (const auto& [option, named] : point_.values) {
      point.values[option].insert(named.begin(), named.end());
    }
    given.folder = settings_.folder;
    for (const std::string& folder : settings_.all("include")) {
      given.values["include"].push_back(folder);
    }
    NamesInUse names;
    Program::Step step = make_step(given, point, variables_, shared_.shaders, names);
    names.buffers = step.shader->unused_names;
    for (const spirv::Binding& binding : step.shader->bindings) {
      names.buffers.insert(binding.names.begin(), binding.names.end());
      step.buffers.push_back(buffer_for(binding, point.named("bind"), *step.shader->module));
    }
    require_known("constant", points.front().named("constant"), names.constants);
    require_known("binding", points.front().named("bind"), names.buffers);
    names_.constants.merge(names.constants);
    names_.buffers.merge(names.buffers);
    const auto& files = step.shader->module->files;
    case_.files.insert(case_.files.end(), files.begin(), files.end());
    return step;
  }

  std::size_t buffer_for(const spirv::Binding& binding, const Point::Named& binds,
                         const spirv::Module& module) {
    const Point::Named given = point_.named("buffer");
    const auto found = std::ranges::find_if(
        binding.names, [&](const std::string& name) { return binds.contains(name) || given.contains(name); });
    const std::string name = found == binding.names.end() ? binding.names.front()
                             : binds.contains(*found)     ? binds.at(*found)
                                                          : *found;
    if (!given.contains(name)) {
      throw UsageError(
          fmt::format("{0} needs a buffer for \"{1}\" (set {2}, binding {3}); add --buffer {1}=BYTES",
                      module.quoted(), name, binding.slot.set, binding.slot.binding));
    }
    const std::size_t index = index_of(name);
    if (index == program_.buffers.size()) {
      const Contents initial = at("buffer " + name, [&] {
        return parse_contents(substitute(given.at(name), everywhere_), binding.layout, everywhere_,
                              shared_.files);
      });
      const bool retyped = initial.layout.is_array() && initial.layout.stride != binding.layout.stride;
      program_.buffers.push_back(
          {.name = name, .initial = initial, .members = retyped ? initial.layout : binding.members});
      names_.buffers.insert(name);
    }
    const std::uint64_t least = std::max<std::uint64_t>(binding.least_bytes, 1);
    if (const std::uint64_t bytes = program_.buffers[index].initial.bytes; bytes < least) {
      throw UsageError(fmt::format("buffer {} has {} bytes, {} too short for the {} that {} declares", name,
                                   bytes, least - bytes, least, module.quoted()));
    }
    return index;
  }

  /// The count of buffers if there is none of that name.
  std::size_t index_of(const std::string& name) const {
    const auto& buffers = program_.buffers;
    return std::ranges::find_if(buffers, [&](const auto& b) { return b.name == name; }) - buffers.begin();
  }

  /// The buffers that `steps` may write, and those that they may read before any step has written them.
  static std::pair<std::set<std::size_t>, std::set<std::size_t>> accesses(
      const std::vector<Program::Step>& steps) {
    std::set<std::size_t> written;
    std::set<std::size_t> read_first;
    for (const Program::Step& step : steps) {
      std::set<std::size_t> writes;
      for (std::size_t i = 0; i < step.buffers.size(); ++i) {
        if (step.shader->bindings[i].readable && !written.contains(step.buffers[i])) {
          read_first.insert(step.buffers[i]);
        }
        if (step.shader->bindings[i].writable) {
          writes.insert(step.buffers[i]);
        }
      }
      written.merge(writes);
    }
    return {written, read_first};
  }

  void mark_restored() {
    const auto [written, read_first] = accesses(program_.steps);
    for (const std::size_t index : written) {
      program_.buffers[index].restored = read_first.contains(index);
    }
  }

  void take_expected(const std::string& name, const std::string& file) {
    if (index_of(name) == program_.buffers.size()) {
      throw UsageError("no shader uses a buffer of that name");
    }
    Program::Buffer& buffer = program_.buffers[index_of(name)];
    const std::string text = substitute(file.substr(file.starts_with('@') ? 1 : 0), everywhere_);
    const Contents expected = shared_.files.open(text, buffer.initial.layout);
    if (const std::uint64_t bytes = buffer.initial.bytes; expected.bytes != bytes) {
      throw UsageError(fmt::format("\"{}\" has {} bytes of data, {} too {} for the buffer's {}",
                                   expected.file->path().string(), expected.bytes,
                                   std::max(bytes, expected.bytes) - std::min(bytes, expected.bytes),
                                   expected.bytes < bytes ? "short" : "long", bytes));
    }
    buffer.expected = expected.file;
    case_.files.push_back(expected.file->path());
    buffer.compared = true;
  }

  void mark_uses() {
    const auto mark = [&](const std::vector<Program::Step>& steps, spirv::Use Program::Buffer::* member) {
      for (const Program::Step& step : steps) {
        for (std::size_t i = 0; i < step.buffers.size(); ++i) {
          spirv::Use& use = program_.buffers[step.buffers[i]].*member;
          use.loads = use.loads || step.shader->bindings[i].use.loads;
          use.stores = use.stores || step.shader->bindings[i].use.stores;
        }
      }
    };
    mark(program_.steps, &Program::Buffer::by_kernel);
    mark(program_.reference, &Program::Buffer::by_reference);
  }

  /// A buffer that only one side knows of is that side's scratch space. One that the reference only reads
  /// must come out of the kernel as it went in.
  bool is_compared_with_reference(const Program::Buffer& buffer) const {
    const bool declared = std::ranges::any_of(
        program_.steps, [&](const auto& step) { return step.shader->unused_names.contains(buffer.name); });
    return buffer.by_reference.stores
               ? buffer.by_kernel.stores || buffer.by_kernel.loads || (declared && !buffer.by_reference.loads)
               : buffer.by_reference.loads && buffer.by_kernel.stores;
  }

  void drop_own_reference() {
    program_.is_own_reference =
        std::ranges::equal(program_.steps, program_.reference, [](const auto& a, const auto& b) {
          return a.shader->fingerprint == b.shader->fingerprint && a.push_constants == b.push_constants &&
                 a.buffers == b.buffers;
        });
    if (program_.is_own_reference) {
      program_.reference.clear();
      for (Program::Buffer& buffer : program_.buffers) {
        buffer.compared = buffer.expected != nullptr;
      }
    }
  }

  /// Those that are checked as outputs. Without a check, those that the last step to use them writes.
  void mark_outputs() {
    for (const Program::Step& step : program_.steps) {
      for (const bool stores : {false, true}) {
        for (std::size_t i = 0; i < step.buffers.size(); ++i) {
          if (step.shader->bindings[i].use.stores == stores) {
            program_.buffers[step.buffers[i]].is_output = stores;
          }
        }
      }
    }
    if (std::ranges::any_of(program_.buffers, &Program::Buffer::compared)) {
      for (Program::Buffer& buffer : program_.buffers) {
        buffer.is_output =
            buffer.compared && (buffer.by_reference.stores || (buffer.expected && buffer.by_kernel.stores));
      }
    }
  }

  void take_checks() {
    for (Program::Buffer& buffer : program_.buffers) {
      buffer.compared = is_compared_with_reference(buffer);
    }
    const auto compares = [&] { return std::ranges::any_of(program_.buffers, &Program::Buffer::compared); };
    if (!program_.reference.empty() && std::ranges::none_of(program_.buffers, [](const auto& buffer) {
          return buffer.compared && buffer.by_reference.stores;
        })) {
      throw UsageError("the reference writes none of the kernel's buffers");
    }
    for (const auto& expected : point_.named("expect")) {
      at("expect " + expected.first, [&] { take_expected(expected.first, expected.second); });
    }
    const auto tolerance = [&](const std::string& option) -> std::optional<double> {
      const auto text = settings_.one(option);
      if (!text) {
        return std::nullopt;
      }
      const double value = at(option, [&] { return evaluate(*text, everywhere_); });
      if (value < 0 || !compares()) {
        throw UsageError(option + (value < 0 ? " cannot be negative" : " needs --expect or --reference"));
      }
      return value;
    };
    program_.tolerance = {tolerance("tolerance"), tolerance("absolute-tolerance").value_or(0)};
  }

  void take_work() {
    for (const auto& work : kWorkUnits) {
      if (const auto expression = point_.one(work.first)) {
        if (std::exchange(case_.user_metric, results::metric_of_unit(work.second))) {
          throw UsageError("give one of bytes, flops and operations");
        }
        program_.work = at(work.first, [&] { return evaluate_count(*expression, everywhere_); });
      }
    }
  }

  void take_input_hash() {
    std::uint64_t hash = 0;
    for (const auto& [name, text] : point_.named("buffer")) {
      if (index_of(name) < program_.buffers.size()) {
        if (const Contents& contents = program_.buffers[index_of(name)].initial; contents.file) {
          case_.files.push_back(contents.file->path());
          hash = mix(hash) ^ contents.file_hash;
          case_.params["input"] = fmt::format("{:016x}", hash);
        }
      }
    }
  }

  Case& case_;
  const Point& point_;
  Shared& shared_;
  const Settings& settings_;
  Variables variables_;   // those that every step starts with
  Variables everywhere_;  // for what belongs to no step
  NamesInUse names_;
  Program program_;
};

}  // namespace

std::vector<Option> program_options() {
  const std::vector<Option> of_program{
      {.name = "buffer",
       .kind = kNamed,
       .value = kContents,
       .value_name = "NAME=CONTENTS",
       .help = "BYTES[:zeros|random|random(LOW,HIGH)][:TYPE], or @FILE[:TYPE|raw]",
       .aliases = "-b"},
      {.name = "let",
       .kind = kNamed,
       .value = kVariables,
       .value_name = "NAME=EXPRESSIONS",
       .help = "A variable for other expressions; each value of a list is a case"},
      expressions("bytes", "The bytes that a launch moves, for a rate in B/s"),
      expressions("flops", "Its floating-point operations, for a rate in FLOP/s"),
      expressions("operations", "Its other operations, for OP/s; with none of these, launches/s"),
      {.name = "expect",
       .kind = kNamed,
       .value = kArrayFiles,
       .value_name = "BUFFER=FILE",
       .help = "What a buffer must hold after one launch"},
      {.name = "reference",
       .value = kPath,
       .value_name = "FILE",
       .help = "A shader that must give the same output",
       .members = step_options()},
      {.name = "tolerance",
       .value_name = "FRACTION",
       .help = "The relative error allowed in each float; default 1e-5 for f32"},
      {.name = "absolute-tolerance",
       .value_name = "NUMBER",
       .help = "The error allowed on top of that; default 0"},
      {.name = "dispatches", .kind = kGroups, .members = step_options()},
      name_option()};
  return joined<Option>({step_options(), of_program});
}

void take_programs(std::vector<Case>& cases, const Settings& settings) {
  Shared shared{.settings = settings, .files = DataFiles(settings.folder)};
  multiply(cases, sweep(settings, program_options()),
           [&](Case& c, const Point& point) { Builder(c, point, shared).build(); });
  // One point of a sweep, or one side of `ab`, may be the reference of the others. Its row is unverified.
  if (!settings.has(kBesideAnotherShader) &&
      std::ranges::all_of(cases, [](const Case& c) { return c.program->is_own_reference; })) {
    throw UsageError(
        "the reference has the same code and constants as the kernel, so it checks nothing; give a shader "
        "that computes the result in another way, or --expect");
  }
}

}  // namespace vkbench::user
