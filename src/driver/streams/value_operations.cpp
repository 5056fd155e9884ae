#include "driver/streams/value_operations.h"

namespace cuweft::driver {
namespace {

constexpr unsigned kMaxSteps = 255;

Reach wordOf(const CUstreamBatchMemOpParams &step) {
  const auto reachWord = [&](size_t bytes, cpu::Access access, unsigned knownFlags) {
    requireFlags(step.waitValue.flags, knownFlags);
    require(step.waitValue.address % bytes == 0);
    return reach(step.waitValue.address, bytes, access);
  };
  constexpr unsigned kWaitFlags = CU_STREAM_WAIT_VALUE_NOR;
  constexpr unsigned kWriteFlags = CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER;
  switch (step.operation) {
  case CU_STREAM_MEM_OP_WAIT_VALUE_32: return reachWord(4, cpu::Access::Read, kWaitFlags);
  case CU_STREAM_MEM_OP_WAIT_VALUE_64: return reachWord(8, cpu::Access::Read, kWaitFlags);
  case CU_STREAM_MEM_OP_WRITE_VALUE_32: return reachWord(4, cpu::Access::ReadWrite, kWriteFlags);
  case CU_STREAM_MEM_OP_WRITE_VALUE_64: return reachWord(8, cpu::Access::ReadWrite, kWriteFlags);
  case CU_STREAM_MEM_OP_BARRIER: return {};
  case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES: fail(CUDA_ERROR_NOT_SUPPORTED);
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

template <class Word> std::atomic_ref<Word> wordAt(const Reach &word) {
  return std::atomic_ref(*reinterpret_cast<Word *>(word.data));
}

template <class Word> bool satisfies(Word found, Word value, unsigned condition) {
  switch (condition) {
  case CU_STREAM_WAIT_VALUE_EQ: return found == value;
  case CU_STREAM_WAIT_VALUE_AND: return (found & value) != 0;
  case CU_STREAM_WAIT_VALUE_NOR: return Word(~(found | value)) != 0;
  default: return std::make_signed_t<Word>(found - value) >= 0; // So that counters may wrap.
  }
}

template <class Word>
void await(const Reach &word, Word value, unsigned condition, const Queue &queue) {
  while (!satisfies(wordAt<Word>(word).load(), value, condition) && pauseWhilePolling(queue)) {
  }
}

} // namespace

ValueOperations::ValueOperations(const CUDA_BATCH_MEM_OP_NODE_PARAMS &parameters)
    : parameters_(parameters) {
  require(parameters.paramArray && parameters.count <= kMaxSteps && parameters.flags == 0);
  steps_.assign(parameters.paramArray, parameters.paramArray + parameters.count);
  parameters_.paramArray = steps_.data();
  for (const CUstreamBatchMemOpParams &step : steps_) words_.push_back(wordOf(step));
}

void ValueOperations::run(const Queue &queue) const {
  for (size_t index = 0; index < steps_.size(); ++index) {
    const auto &step = steps_[index].waitValue;
    const Reach &word = words_[index];
    switch (step.operation) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32: await(word, step.value, step.flags, queue); break;
    case CU_STREAM_MEM_OP_WAIT_VALUE_64: await(word, step.value64, step.flags, queue); break;
    case CU_STREAM_MEM_OP_WRITE_VALUE_32: wordAt<uint32_t>(word) = step.value; break;
    case CU_STREAM_MEM_OP_WRITE_VALUE_64: wordAt<uint64_t>(word) = step.value64; break;
    default: break; // The accesses are sequentially consistent, so a barrier adds nothing.
    }
  }
}

} // namespace cuweft::driver
