// Zeroed words, which take up memory only once they are touched.
#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>

namespace cuweft::check {

// Ends the program if there is no room.
void *allocateZeroed(size_t count, size_t size);

template <class T> class Zeroed {
public:
  Zeroed() = default;
  explicit Zeroed(size_t count) : words_(static_cast<T *>(allocateZeroed(count + 1, sizeof(T)))) {}

  explicit operator bool() const { return bool(words_); }
  // Other threads may use the same word.
  T get(size_t index) const { return at(index).load(std::memory_order_acquire); }
  void set(size_t index, T value) { at(index).store(value, std::memory_order_release); }
  std::atomic_ref<T> at(size_t index) const { return std::atomic_ref(words_.get()[index]); }
  T *data() const { return words_.get(); }

private:
  struct Free {
    void operator()(T *words) const { std::free(words); }
  };

  std::unique_ptr<T, Free> words_;
};

} // namespace cuweft::check
