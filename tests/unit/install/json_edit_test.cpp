#include "install/json_edit.hpp"

#include <gtest/gtest.h>

#include <array>

namespace heed::install {
namespace {

TEST(JsonText, AppendsInTheFilesOwnStyleAndRemovesWithoutATrace) {
  const std::array<std::pair<std::string, std::string>, 6> cases{{
      {"{}", "{\n  \"k\": [\n    1\n  ]\n}"},
      {R"({"a":"\"}"})", R"({"a":"\"}", "k": [1]})"},
      {R"({ "a": 1/*,*/ })", R"({ "a": 1,/*,*/ "k": [1] })"},
      {"{\r\n\t\"a\": 1 // c\r\n}", "{\r\n\t\"a\": 1, // c\r\n\t\"k\": [\r\n\t\t1\r\n\t]\r\n}"},
      {"\uFEFF{\n  // c\n}", "\uFEFF{\n  // c\n  \"k\": [\n    1\n  ]\n}"},
      {"{\"a\": 1, \"a\": {}}\n// end", "{\"a\": 1, \"a\": {}, \"k\": [1]}\n// end"},
  }};
  for (const auto& [before, after] : cases) {
    JsonText json = JsonText::parse(before).value();
    ASSERT_TRUE(json.append({}, "k", data::Value::array({1})));
    EXPECT_EQ(json.text(), after);
    ASSERT_TRUE(json.remove({"k"}));
    EXPECT_EQ(json.text(), before);
  }
}

TEST(JsonText, RemovesFromAnyPositionAndKeepsComments) {
  const std::array<std::pair<std::string, std::string>, 4> cases{{
      {"{\n  \"k\": 1,\n  \"a\": 2\n}", "{\n  \"a\": 2\n}"},
      {R"({"a": 1, "k": {"k": []} , "b": 2})", R"({"a": 1,  "b": 2})"},
      {"{\"a\": 1, // c\n \"k\": 2}", "{\"a\": 1 // c\n }"},
      {"{\"a\": 1, // c\n \"k\": 2, \"b\": 3}", "{\"a\": 1, // c\n  \"b\": 3}"},
  }};
  for (const auto& [before, after] : cases) {
    JsonText json = JsonText::parse(before).value();
    ASSERT_TRUE(json.remove({"k"}));
    EXPECT_EQ(json.text(), after);
  }
}

TEST(JsonText, TakesABlankFileAndRefusesABrokenOne) {
  EXPECT_EQ(JsonText::parse("// c").value().text(), "// c\n{}\n");
  for (const char* broken : {"/* open", "/", "{", "[]", "{} {}"})
    EXPECT_FALSE(JsonText::parse(broken)) << broken;
}

}  // namespace
}  // namespace heed::install
