// An array in device memory that frees itself, for the examples that have more to say than that.
#pragma once

#include <vector>

#include "check.h"

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t count) : count_(count) {
    CHECK(cudaMalloc(&data_, bytes()));
    CHECK(cudaMemset(data_, 0, bytes()));
  }
  explicit DeviceArray(const std::vector<T> &values) : DeviceArray(values.size()) {
    CHECK(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T *data() const { return data_; }

  // Waits for the kernels that were launched before.
  std::vector<T> toHost() const {
    std::vector<T> values(count_);
    CHECK(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

private:
  size_t bytes() const { return count_ * sizeof(T); }

  size_t count_;
  T *data_ = nullptr;
};
