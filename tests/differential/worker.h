// Each executor lives in a process of its own: the driver reads its settings once, and a crash
// or a hang must become a result.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

namespace cuweft::differential {

struct Outcome {
  std::string error; // Empty if the kernel ran to its end.
  std::string output;
};

struct Executor {
  std::string name;
  std::vector<std::string> settings; // Of the environment.
  std::string driver;
};

class Worker {
public:
  Worker(Executor executor, std::chrono::seconds patience);
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker() { stop(); }

  void submit(const std::string &ptx);
  Outcome collect();

private:
  void start();
  int stop();

  Executor executor;
  std::chrono::seconds patience;
  std::filesystem::path cache;
  pid_t process = 0;
  int socket = -1;
  unsigned served = 0;
};

// A worker's process is this program, with this option and the driver's path.
inline constexpr char kServeOption[] = "--serve";
int serve(const char *driver);

} // namespace cuweft::differential
