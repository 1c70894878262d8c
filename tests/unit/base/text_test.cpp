#include "base/text.hpp"

#include <gtest/gtest.h>

#include "base/digest.hpp"
#include "base/glob.hpp"
#include "base/path.hpp"

namespace heed {

TEST(Text, EscapesWhatCouldDeceiveAReader) {
  EXPECT_EQ(text::printable("a\x1b[2J\n\xff caf\xC3\xA9"), "a\\x1b[2J\\n\\xff caf\xC3\xA9");
  EXPECT_EQ(text::printable(std::string{'\xE2', '\x80', '\xAE'}), "\\u202e");
  EXPECT_EQ(text::printable("\xC0\xAF"), "\\xc0\\xaf");
}

TEST(Text, QuotesWordsForAShell) {
  EXPECT_EQ(text::shell_join({"rm", "a b", "it's", "", "~", "x=1"}), "rm 'a b' 'it'\\''s' '' '~' x=1");
  EXPECT_EQ(text::shell_join({"x=1", "ls"}), "'x=1' ls");
  EXPECT_EQ(text::shell_join({"time", "ls"}), "'time' ls");
}

TEST(Text, SpellsAmounts) {
  EXPECT_EQ(text::count_of(1, "file"), "1 file");
  EXPECT_EQ(text::count_of(1234567, "file"), "1,234,567 files");
  EXPECT_EQ(text::byte_size(34), "34 B");
  EXPECT_EQ(text::byte_size(1'250'000), "1.2 MB");
}

TEST(Text, SuggestsOnlyNearWords) {
  EXPECT_EQ(text::nearest("delte", {"list", "delete"}), Strings{"delete"});
  EXPECT_TRUE(text::nearest("frobnicate", {"list", "delete"}).empty());
}

TEST(Text, ShortensBetweenCharacters) { EXPECT_EQ(text::shorten("aé", 2), "a…"); }

TEST(Path, ComparesWholeComponents) {
  EXPECT_TRUE(path::is_within("/a/b", "/a"));
  EXPECT_TRUE(path::is_within("/a", "/"));
  EXPECT_FALSE(path::is_within("/ab", "/a"));
  EXPECT_FALSE(path::is_within("/a", ""));
  EXPECT_EQ(path::normalize("/a/./b//../../../c/"), "/c");
  EXPECT_EQ(path::parent("/a/"), "/");
  EXPECT_EQ(path::abbreviate("/home/a/x", "/home/a"), "~/x");
}

TEST(Glob, DoubleStarSpansComponents) {
  EXPECT_TRUE(glob::matches_path("/a/**/c*", "/a/cat"));
  EXPECT_TRUE(glob::matches_path("/a/**/c*", "/a/b/c/cat"));
  EXPECT_FALSE(glob::matches_path("/a/*", "/a/b/c"));
  EXPECT_FALSE(glob::has_wildcard(glob::escape("a*[b]")));
}

TEST(Glob, AQuestionMarkMatchesAnAccentedLetter) {
  EXPECT_TRUE(glob::matches("caf?.txt", "café.txt"));
  EXPECT_FALSE(glob::matches("caf[è].txt", "café.txt"));
}

TEST(Digest, KeepsFieldsApart) {
  EXPECT_NE(Digest().add("ab").add("c").hex(), Digest().add("a").add("bc").hex());
}

}  // namespace heed
