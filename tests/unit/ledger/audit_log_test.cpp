#include "ledger/audit_log.hpp"

#include <gtest/gtest.h>

#include "ledger/chain.hpp"
#include "os/files.hpp"

namespace heed::ledger {
namespace {

TEST(AuditLog, TheChainRunsThroughRotatedFiles) {
  const auto scratch = os::ScratchDirectory::create();
  const std::string& directory = scratch->path();
  for (int number = 0; number < 10; ++number) {
    ASSERT_TRUE(
        LogAppender(directory).append(data::Value::object({{"number", number}}), {.rotate_bytes = 400}));
  }
  int expected = 0;
  ASSERT_TRUE(read_log(directory, [&](const data::Value& record) {
    EXPECT_EQ(record["number"].integer(), expected++);
    return Result<>();
  }));
  EXPECT_EQ(expected, 10);
  EXPECT_EQ(verify_log(directory)->fault, "");

  const std::string second_file = directory + "/" + chain::rotated_name(6);
  ASSERT_TRUE(os::file_info(second_file));
  ASSERT_TRUE(os::remove_all(second_file));
  EXPECT_EQ(
      verify_log(directory)->fault,
      "audit-000000000009.jsonl:1: record 7 stands where record 4 should, so records were removed or moved");
}

TEST(AuditLog, AppendersThatStayOpenShareOneChain) {
  const auto scratch = os::ScratchDirectory::create();
  LogAppender first(scratch->path());
  LogAppender second(scratch->path());
  for (int number = 0; number < 40; ++number) {
    LogAppender& appender = number % 7 < 4 ? first : second;
    ASSERT_TRUE(appender.append(data::Value::object({{"number", number}}), {.rotate_bytes = 700}));
    // This takes the lock, so it also shows that an open appender does not hold it.
    const auto verified = verify_log(scratch->path());
    ASSERT_EQ(verified->fault, "");
    ASSERT_EQ(verified->records, number + 1);
  }
}

TEST(AuditLog, AnOpenAppenderWritesNothingIntoDeletedFiles) {
  const auto scratch = os::ScratchDirectory::create();
  const std::string directory = scratch->path() + "/state";
  const data::Value record = data::Value::object({{"event", "allowed"}});
  LogAppender appender(directory);
  ASSERT_TRUE(appender.append(record, {}));
  ASSERT_TRUE(os::remove_all(directory));
  ASSERT_TRUE(appender.append(record, {}));
  EXPECT_EQ(verify_log(directory)->records, 1);

  ASSERT_TRUE(os::remove_all(directory + "/" + std::string(chain::head_name)));
  ASSERT_TRUE(appender.append(record, {}));
  EXPECT_EQ(verify_log(directory)->records, 2);
  EXPECT_EQ(verify_log(directory)->fault, "");
}

}  // namespace
}  // namespace heed::ledger
