#include <gtest/gtest.h>

#include "base/text.hpp"
#include "data/json.hpp"
#include "data/toml.hpp"

namespace heed::data {

TEST(Json, SurvivesARoundTrip) {
  const std::string text = R"({"z":[1,-2,1.50,18446744073709551615,true,null],"a":"é\n\u001b\"","e":{}})";
  EXPECT_EQ(to_json(parse_json(text).value()), text);
}

TEST(Json, WritesInvalidBytesAsReplacementCharacters) { EXPECT_EQ(to_json("a\xff"), "\"a\xEF\xBF\xBD\""); }

TEST(Json, RefusesBadText) {
  for (const std::string& bad : {std::string(), std::string("{} x"), std::string("\"\xff\""),
                                 std::string("{}\0x", 4), std::string(1000, '[') + std::string(1000, ']')}) {
    EXPECT_FALSE(parse_json(bad)) << bad;
  }
  EXPECT_EQ(parse_json("\"hunter2").error().message.find("hunter2"), std::string::npos);
}

TEST(Toml, ReadsAFileAsWindowsSavesIt) {
  const Value saved = parse_toml("\xEF\xBB\xBFz = 1\r\na = '''x\r\né'''\r\n", "f").value();
  EXPECT_EQ(to_json(saved), R"({"z":1,"a":"x\né"})");
  EXPECT_EQ(saved["a"].line(), 2);
}

TEST(Toml, RefusesWhatItsLibraryDoesNotExpect) {
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "a . '.'.";
  for (const std::string& bad : Strings{"[=]", "é = 1", "a = [1, Ж]", deep + "b = 1"}) {
    EXPECT_TRUE(parse_toml(bad, "f").error().message.starts_with("f:1: ")) << bad.substr(0, 20);
  }
}

TEST(Toml, NamesTheFileAndLine) {
  EXPECT_TRUE(parse_toml("a = 1\nb = \n", "f.toml").error().message.starts_with("f.toml:2: "));
  EXPECT_EQ(parse_toml("a = 'caf\xE9'", "f").error().hint, "Save the file as UTF-8.");
}

}  // namespace heed::data
