#pragma once

#include <string>

namespace vkbench::test {

/// A file as numpy.save writes it. `type` and `shape` are Python, such as "'<u4'" and "(2, 3)".
inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       bool fortran_order = false, char version = 1) {
  std::string header = "{'descr': " + type + ", 'fortran_order': " + (fortran_order ? "True" : "False") +
                       ", 'shape': " + shape + ", }";
  const std::size_t digits = version == 1 ? 2 : 4;
  header.append(63 - (8 + digits + header.size()) % 64, ' ').push_back('\n');
  const std::string length{static_cast<char>(header.size()), static_cast<char>(header.size() >> 8U), 0, 0};
  return "\x93NUMPY" + std::string{version, 0} + length.substr(0, digits) + header + data;
}

}  // namespace vkbench::test
