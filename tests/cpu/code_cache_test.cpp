#include "cpu/code/code_cache.h"

#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuweft::cpu {
namespace {

namespace fs = std::filesystem;

const std::string kA = digestOf("a"), kB = digestOf("b"), kC = digestOf("c");

class Cache : public testing::Test {
protected:
  ~Cache() override { fs::remove_all(root_); }

  CodeCache open(uint64_t maxBytes = 1 << 20) { return CodeCache::open(folder_, maxBytes).value(); }

  const fs::path root_ =
      fs::path(testing::TempDir()) / ("cuweft-cache-" + std::to_string(getpid()));
  const fs::path folder_ = root_ / "not" / "yet there";
  const std::string object_ = std::string(1000, 'x');
};

TEST_F(Cache, FindsWhatItStored) {
  EXPECT_FALSE(open().find(kA));
  const auto path = open().store(kA, object_);
  ASSERT_TRUE(path);
  EXPECT_EQ(open().find(kA), path);
}

TEST_F(Cache, IsPrivate) {
  const fs::path path = open().store(kA, object_).value();
  for (const fs::path &each : {root_, folder_, path})
    EXPECT_EQ(fs::status(each).permissions() & ~fs::perms::owner_all, fs::perms::none) << each;
}

TEST_F(Cache, IgnoresTruncatedAlteredAndMisnamedEntries) {
  const CodeCache cache = open();
  for (const uintmax_t size : {0, 10, 1000, 1020}) {
    fs::resize_file(cache.store(kA, object_).value(), size);
    EXPECT_FALSE(cache.find(kA)) << size;
  }
  std::fstream(cache.store(kA, object_).value()).seekp(500) << 'y';
  EXPECT_FALSE(cache.find(kA));
  fs::rename(cache.store(kA, object_).value(), folder_ / (kB + ".so"));
  EXPECT_FALSE(cache.find(kB));
}

TEST_F(Cache, TrustsNothingThatOthersCanWrite) {
  const CodeCache cache = open();
  fs::permissions(cache.store(kA, object_).value(), fs::perms::group_write, fs::perm_options::add);
  EXPECT_FALSE(cache.find(kA));
  fs::permissions(folder_, fs::perms::others_write, fs::perm_options::add);
  EXPECT_FALSE(CodeCache::open(folder_, 1 << 20));
}

TEST_F(Cache, MakesRoomByRemovingWhatWasUsedLongestAgo) {
  const CodeCache cache = open(2500);
  const auto past = fs::file_time_type::clock::now() - std::chrono::hours(1);
  fs::last_write_time(cache.store(kA, object_).value(), past - std::chrono::hours(1));
  fs::last_write_time(cache.store(kB, object_).value(), past);
  ASSERT_TRUE(cache.find(kA));
  ASSERT_TRUE(cache.store(kC, object_));
  EXPECT_TRUE(cache.find(kA) && cache.find(kC));
  EXPECT_FALSE(cache.find(kB));
}

TEST_F(Cache, RemovesAbandonedDraftsButNoFileOfTheUser) {
  const CodeCache cache = open(1500);
  const fs::path thesis = folder_ / "thesis.so", abandoned = folder_ / (kB + ".so.a1B2c3"),
                 inProgress = folder_ / (kC + ".so.a1B2c3");
  for (const fs::path &file : {thesis, abandoned, inProgress}) std::ofstream(file) << object_;
  for (const fs::path &file : {thesis, abandoned})
    fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
  ASSERT_TRUE(cache.store(kA, object_));
  EXPECT_TRUE(cache.find(kA) && fs::exists(thesis) && fs::exists(inProgress));
  EXPECT_FALSE(fs::exists(abandoned));
}

// To `write`, a limit on the size of files is a disk that fills up.
TEST_F(Cache, KeepsNothingOfAnEntryThatDoesNotFit) {
  const CodeCache cache = open();
  if (fork() == 0) {
    const rlimit small{500, 500};
    _exit(setrlimit(RLIMIT_FSIZE, &small) || cache.store(kA, object_));
  }
  int status = -1;
  wait(&status);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(fs::is_empty(folder_));
}

TEST_F(Cache, StaysWholeWhenItsWriterIsKilled) {
  const CodeCache cache = open(1 << 30);
  const std::string large(1 << 20, 'x');
  ASSERT_TRUE(cache.store(kA, large));
  for (int round = 0; round < 20; ++round) {
    const pid_t writer = fork();
    if (writer == 0)
      for (;;) cache.store(kA, large);
    ASSERT_GT(writer, 0);
    usleep(1000 + 150 * round);
    kill(writer, SIGKILL);
    wait(nullptr);
    EXPECT_TRUE(cache.find(kA));
  }
}

TEST_F(Cache, IsAlwaysWholeWhileProcessesRaceToWriteIt) {
  constexpr int kProcesses = 16;
  const CodeCache cache = open();
  for (int process = 0; process < kProcesses; ++process)
    if (fork() == 0) {
      for (int round = 0; round < 20; ++round)
        if (!cache.store(kA, object_ + std::to_string(process)) || !cache.find(kA)) _exit(1);
      _exit(0);
    }
  for (int process = 0, status = 0; process < kProcesses; ++process) {
    wait(&status);
    EXPECT_EQ(status, 0);
  }
}

} // namespace
} // namespace cuweft::cpu
