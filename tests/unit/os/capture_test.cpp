#include "os/capture.hpp"

#include <gtest/gtest.h>

#include "os/files.hpp"

namespace heed::os {

TEST(Capture, ReturnsBothStreamsAndTheStatus) {
  const Answer answer =
      capture({.arguments = {"sh", "-c", "cat; echo no >&2; exit 3"}, .input = "yes"}).value();
  EXPECT_EQ(answer.output, "yes");
  EXPECT_EQ(answer.errors, "no\n");
  EXPECT_EQ(answer.exit_code, 3);
}

TEST(Capture, GivesUpAtTheDeadlineAndTheLimit) {
  EXPECT_FALSE(capture({.arguments = {"sleep", "600"}, .deadline = Deadline::after_milliseconds(20)}));
  EXPECT_FALSE(capture({.arguments = {"yes"}, .output_limit = 1000}));
}

TEST(Files, ReadsOnlyRegularFilesWithinTheLimit) {
  const auto scratch = ScratchDirectory::create();
  const std::string file = scratch->path() + "/file";
  EXPECT_EQ(read_file(file, 10).value(), std::nullopt);
  ASSERT_TRUE(write_file(file, "four"));
  EXPECT_EQ(read_file(file, 4).value(), "four");
  EXPECT_FALSE(read_file(file, 3));
  ASSERT_EQ(capture({.arguments = {"mkfifo", file + ".fifo"}})->exit_code, 0);
  EXPECT_FALSE(read_file(file + ".fifo", 10));
}

}  // namespace heed::os
