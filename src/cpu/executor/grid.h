// What all blocks of a launch have in common.
#pragma once

#include "abi/kernel.h"
#include "cpu/executor/observer.h"
#include "cpu/memory/view.h"
#include "cpu/program/launch.h"

#include <chrono>

namespace cuweft::cpu {

class GridServices;

struct Grid {
  const Launch &launch;
  const abi::KernelInfo &code;
  View view;
  GridServices &services;
  uint64_t id;
  GridObserver *observer; // Usually null.
  std::span<const abi::Site> sites;

  // A stepper may change these, and the view.
  std::optional<std::chrono::duration<double>> timeLimit;
  unsigned mostWorkers = 1;
  size_t fewestResidentClusters = 1; // Of each worker.
  Stepper *stepper = nullptr;
};

} // namespace cuweft::cpu
