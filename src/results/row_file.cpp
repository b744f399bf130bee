#include "results/row_file.h"

#include <algorithm>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>
#include <tuple>

namespace nlohmann {

template <typename T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

template <>
struct adl_serializer<vkbench::results::Value> {
  using Value = vkbench::results::Value;

  static void to_json(json& out, const Value& value) {
    std::visit([&](const auto& held) { out = held; }, value);
  }
  static void from_json(const json& in, Value& value) {
    value = in.is_boolean()        ? Value(in.get<bool>())
            : in.is_string()       ? Value(in.get<std::string>())
            : in.is_number_float() ? Value(in.get<double>())
                                   : Value(in.get<std::int64_t>());
  }
};

}  // namespace nlohmann

namespace vkbench::results {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interval, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Seconds, median, mean, min, max, interval)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metric, unit, ceiling, time_of, may_fit_cache, shows_working_set,
                                   ranks_variants, headline, share_of)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Phase, name, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Moment, elapsed, rate, temperature)

namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostHeld = 256U << 10U;  // bytes

/// The binding stops compiling when a member is added, so that none can be lost on the way.
auto members(Row& row) {
  auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, ab] = row;
  return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, ab);
}

Row decode(const std::string& bytes) {
  const Json list = Json::from_cbor(bytes);
  Row row;
  std::apply([next = list.begin()](auto&... member) mutable { (next++->get_to(member), ...); }, members(row));
  return row;
}

}  // namespace

void RowFile::put(std::size_t place, Row row) {
  const std::size_t start = latest_.size();
  Json::to_cbor(
      std::apply([](const auto&... member) { return Json::array({Json(member)...}); }, members(row)),
      latest_);
  places_.resize(std::max(places_.size(), place + 1));

  places_[place] = {spilled_ + start, latest_.size() - start};
  if (can_spill_ && latest_.size() > kMostHeld) {
    spill();
  }
}

/// A full or read-only disk costs memory, and no rows.
void RowFile::spill() {
  if (!file_) {
    file_.reset(std::tmpfile());
  }
  can_spill_ = file_ && std::fseek(file_.get(), 0, SEEK_END) == 0 &&
               std::fwrite(latest_.data(), latest_.size(), 1, file_.get()) == 1 &&
               std::fflush(file_.get()) == 0;
  if (can_spill_) {
    spilled_ += latest_.size();
    latest_.clear();
  }
}

Row RowFile::read(const Extent& extent) const {
  if (extent.offset >= spilled_) {
    return decode(latest_.substr(extent.offset - spilled_, extent.bytes));
  }
  std::string bytes(extent.bytes, '\0');
  if (std::fseek(file_.get(), static_cast<long>(extent.offset), SEEK_SET) != 0 ||
      std::fread(bytes.data(), extent.bytes, 1, file_.get()) != 1) {
    throw std::system_error(errno, std::generic_category(), "cannot read the rows' temporary file");
  }
  return decode(bytes);
}

Rows RowFile::rows() const {
  const auto filled = filtered(lazy_list(places_), [](const Extent& extent) { return extent.bytes > 0; });
  return lazy_list<Row>(filled.size(), [this, filled](std::size_t index) { return read(filled[index]); });
}

}  // namespace vkbench::results
