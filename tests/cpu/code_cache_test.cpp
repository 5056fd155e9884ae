#include "cpu/code/code_cache.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace cuweft::cpu {
namespace {

namespace fs = std::filesystem;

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
  EXPECT_FALSE(open().find("a"));
  const auto path = open().store("a", object_);
  ASSERT_TRUE(path);
  EXPECT_EQ(open().find("a"), path);
}

TEST_F(Cache, IsPrivate) {
  const fs::path path = open().store("a", object_).value();
  for (const fs::path &each : {root_, folder_, path})
    EXPECT_EQ(fs::status(each).permissions() & ~fs::perms::owner_all, fs::perms::none) << each;
}

TEST_F(Cache, IgnoresTruncatedAlteredAndMisnamedEntries) {
  const CodeCache cache = open();
  for (const uintmax_t size : {0, 10, 1000, 1020}) {
    fs::resize_file(cache.store("a", object_).value(), size);
    EXPECT_FALSE(cache.find("a")) << size;
  }
  std::fstream(cache.store("a", object_).value()).seekp(500) << 'y';
  EXPECT_FALSE(cache.find("a"));
  fs::rename(cache.store("a", object_).value(), folder_ / "b.so");
  EXPECT_FALSE(cache.find("b"));
}

TEST_F(Cache, TrustsNothingThatOthersCanWrite) {
  const CodeCache cache = open();
  fs::permissions(cache.store("a", object_).value(), fs::perms::group_write, fs::perm_options::add);
  EXPECT_FALSE(cache.find("a"));
  fs::permissions(folder_, fs::perms::others_write, fs::perm_options::add);
  EXPECT_FALSE(CodeCache::open(folder_, 1 << 20));
}

TEST_F(Cache, MakesRoomByRemovingWhatWasUsedLongestAgo) {
  const CodeCache cache = open(2500);
  const auto past = fs::file_time_type::clock::now() - std::chrono::hours(1);
  fs::last_write_time(cache.store("a", object_).value(), past - std::chrono::hours(1));
  fs::last_write_time(cache.store("b", object_).value(), past);
  ASSERT_TRUE(cache.find("a"));
  ASSERT_TRUE(cache.store("c", object_));
  EXPECT_TRUE(cache.find("a") && cache.find("c"));
  EXPECT_FALSE(cache.find("b"));
}

TEST_F(Cache, IsAlwaysWholeWhileProcessesRaceToWriteIt) {
  constexpr int kProcesses = 16;
  const CodeCache cache = open();
  for (int process = 0; process < kProcesses; ++process)
    if (fork() == 0) {
      for (int round = 0; round < 20; ++round)
        if (!cache.store("a", object_ + std::to_string(process)) || !cache.find("a")) _exit(1);
      _exit(0);
    }
  for (int process = 0, status = 0; process < kProcesses; ++process) {
    wait(&status);
    EXPECT_EQ(status, 0);
  }
}

} // namespace
} // namespace cuweft::cpu
