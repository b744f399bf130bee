#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "support/exact_number.h"

namespace vkbench {

/// Each name stands for an expression, which may use the others.
using Variables = std::map<std::string, std::string>;

/// Arithmetic on real numbers: + - * / % ^, brackets, ceil, floor, sqrt, log2, min and max. Numbers may be
/// hexadecimal, or end in K, M or G; true and false are 1 and 0. Throws UsageError unless the result is
/// finite.
double evaluate(const std::string& text, const Variables& variables);

/// The same, keeping whole numbers of up to 64 bits exact.
Number evaluate_exactly(const std::string& text, const Variables& variables);

/// The same for a whole number from 1 to 2^53.
std::uint64_t evaluate_count(const std::string& text, const Variables& variables);

/// `text` with each {NAME} of a variable replaced by its value.
std::string substitute(std::string text, const Variables& variables);

}  // namespace vkbench
