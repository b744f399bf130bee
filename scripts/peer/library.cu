#include <cublas_v2.h>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <map>
#include <stdexcept>

#include "library.h"

namespace vkbench::peer {
namespace {

void check(cudaError_t result) {
  if (result != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(result));
  }
}

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
  }
}

/// Holds the stream until the host has queued what follows, or for a second if the host is waiting for the
/// stream.
__global__ void wait_for_host(const volatile int* released) {
  constexpr long long kPatience = 2'000'000'000;
  for (const long long start = clock64(); *released == 0 && clock64() - start < kPatience;) {
  }
}

/// CUB's calls are made twice: with no scratch memory, they only say how much they need.
template <typename Call>
Operation with_scratch(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  return [call, bytes, scratch = DeviceBytes(bytes + 1)]() mutable { check(call(scratch.get(), bytes)); };
}

template <typename T>
Operation scan_of(const void* input, void* output, int n) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, static_cast<const T*>(input),
                                         static_cast<T*>(output), n);
  });
}

template <typename T>
Operation sort_keys(bool radix, const void* from, void* to, int n) {
  const auto* input = static_cast<const T*>(from);
  auto* output = static_cast<T*>(to);
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return radix ? cub::DeviceRadixSort::SortKeys(scratch, bytes, input, output, n)
                 : cub::DeviceMergeSort::SortKeysCopy(scratch, bytes, input, output, n, cuda::std::less<T>());
  });
}

template <typename T>
Operation sort_pairs(bool radix, const void* from, void* to, int n) {
  const auto* input = static_cast<const T*>(from);
  auto* output = static_cast<T*>(to);
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return radix ? cub::DeviceRadixSort::SortPairs(scratch, bytes, input, output, input + n, output + n, n)
                 : cub::DeviceMergeSort::SortPairsCopy(scratch, bytes, input, input + n, output, output + n,
                                                       n, cuda::std::less<T>());
  });
}

}  // namespace

std::string device_name() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

std::string cuda_version() {
  return std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}

DeviceBytes::DeviceBytes(std::uint64_t size) : size_(size) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, size));
  memory_ = {memory, cudaFree};
}

void DeviceBytes::write(std::uint64_t offset, const void* from, std::size_t size) const {
  check(cudaMemcpy(static_cast<char*>(get()) + offset, from, size, cudaMemcpyHostToDevice));
}

void DeviceBytes::read(std::uint64_t offset, void* to, std::size_t size) const {
  check(cudaMemcpy(to, static_cast<char*>(get()) + offset, size, cudaMemcpyDeviceToHost));
}

void DeviceBytes::poison() const { check(cudaMemset(get(), 0xfd, size_)); }

double time_on_device(const Operation& operation) {
  static const struct Instruments {
    Instruments() {
      check(cudaEventCreate(&start));
      check(cudaEventCreate(&end));
      check(cudaHostAlloc(&released, sizeof(int), cudaHostAllocMapped));
    }
    cudaEvent_t start{};
    cudaEvent_t end{};
    int* released = nullptr;
  } instruments;
  volatile int& released = *instruments.released;
  released = 0;
  wait_for_host<<<1, 1>>>(&released);
  check(cudaEventRecord(instruments.start));
  operation();
  check(cudaEventRecord(instruments.end));
  released = 1;
  check(cudaEventSynchronize(instruments.end));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, instruments.start, instruments.end));
  return milliseconds * 1e-3;
}

Operation saxpy(float a, const DeviceBytes& x, const DeviceBytes& y, std::uint64_t n) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) {
    check(cublasCreate(&handle));
  }
  return [=] {
    check(cublasSaxpy(handle, static_cast<int>(n), &a, static_cast<float*>(x.get()), 1,
                      static_cast<float*>(y.get()), 1));
  };
}

Operation copy(const DeviceBytes& input, const DeviceBytes& output, std::uint64_t bytes) {
  return [=] { check(cudaMemcpyAsync(output.get(), input.get(), bytes, cudaMemcpyDeviceToDevice)); };
}

Operation scan(const std::string& type, const DeviceBytes& input, const DeviceBytes& output,
               std::uint64_t n) {
  return (type == "f32" ? scan_of<float> : scan_of<std::uint32_t>)(input.get(), output.get(),
                                                                   static_cast<int>(n));
}

Operation sort(const std::string& algorithm, const std::string& type, const DeviceBytes& input,
               const DeviceBytes& output, std::uint64_t n) {
  static const std::map<std::string, Operation (*)(bool, const void*, void*, int)> sorts{
      {"u32", sort_keys<std::uint32_t>},        {"u64", sort_keys<std::uint64_t>},
      {"i32", sort_keys<std::int32_t>},         {"f32", sort_keys<float>},
      {"u32-pairs", sort_pairs<std::uint32_t>}, {"u64-pairs", sort_pairs<std::uint64_t>}};
  return sorts.at(type)(algorithm == "radix", input.get(), output.get(), static_cast<int>(n));
}

}  // namespace vkbench::peer
