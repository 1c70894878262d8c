#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "catalog/describe.hpp"
#include "unit/catalog/fixture.hpp"

namespace heed::catalog {
namespace {

Declaration declaration_of(std::string_view body, std::string_view tool) {
  return read_declaration(declared(body, tool), std::string(tool) + ".toml").value();
}

Catalog small_catalog() {
  static const std::string table =
      build_table(
          {declaration_of("aliases = ['py', 'python3.*']\neffects = [{ do = 'project' }]", "python"),
           declaration_of("aliases = 'k'\napi_hosts = ['*.Example.com']\neffects = [{ do = 'query' }]", "t")})
          .value();
  return Catalog(table);
}

}  // namespace

TEST(Catalog, FindsAliasesAndVersions) {
  const Catalog catalog = small_catalog();
  for (const char* name : {"python", "py", "python3.11", "python3.11.2"}) {
    EXPECT_EQ(match(catalog, name, {}).value().tool, "python") << name;
  }
  for (const char* name : {"", "python3", "python3.11-config", "python2.7", "pyx"}) {
    EXPECT_FALSE(catalog.declares(name)) << name;
  }
  EXPECT_EQ(catalog.owner_of_host("API.example.com."), "t");
  EXPECT_EQ(catalog.owner_of_host("example.com.evil.test"), std::nullopt);
}

TEST(Catalog, RefusesTwoClaimsToOneName) {
  EXPECT_EQ(
      build_table({declaration_of("effects = []", "a"), declaration_of("aliases = 'a'\neffects = []", "b")})
          .error()
          .message,
      "b.toml:1: `a` is already declared in a.toml; remove one");
}

TEST(Catalog, StoresOneBodyForAllAlternatives) {
  const std::string body = "'.effects = [{ do = 'unknown', says = '" + std::string(5000, 'x') + "' }]";
  const auto size = [&](const std::string& key) {
    return build_table({declaration_of("commands.'" + key + body, "t")})->size();
  };
  EXPECT_LT(size("a|b|c|d|e|f g|h|i|j|k|l m|n|o|p|q|r"), size("a g m") + 500);
}

TEST(Catalog, LetsAUserReplaceAToolUnderAllItsNames) {
  Catalog catalog = small_catalog();
  ASSERT_TRUE(catalog.add(declared("effects = [{ do = 'secret' }]"), "mine.toml"));
  EXPECT_EQ(spell(*match(catalog, "k", {})), "secret");
  EXPECT_EQ(catalog.owner_of_host("api.example.com"), std::nullopt);
  ASSERT_EQ(catalog.tools().size(), 2U);
  EXPECT_FALSE(catalog.tools()[0].replaces_built_in);
  EXPECT_TRUE(catalog.tools()[1].replaces_built_in);
  EXPECT_EQ(catalog.add(declared("oops = 1"), "bad.toml").error().code, ErrorCode::bad_config);
  EXPECT_EQ(spell(*match(catalog, "t", {})), "secret");
}

TEST(Catalog, LetsAnUntrustedDeclarationOnlyTighten) {
  const auto tightened = [](std::string_view tool, std::string_view body, std::string_view program,
                            std::string_view line) {
    Catalog catalog = small_catalog();
    EXPECT_TRUE(catalog.add_tightening(declared(body, tool), "f"));
    return spell(match(catalog, program, words_of(line)).value());
  };
  EXPECT_EQ(tightened("t", "effects = [{ do = 'refuse' }]", "k", ""), "query refuse");
  EXPECT_EQ(tightened("t", "effects = []", "t", ""), "query");
  EXPECT_EQ(tightened("t", "flags = '-x'\neffects = []", "t", "-x"), "query DOUBT");
  EXPECT_EQ(tightened("t", "effects = [{ do = 'git.commit' }]", "t", ""), "query git.commit DOUBT");
  EXPECT_EQ(tightened("t", "effects = [{ do = 'output', as = 'words' }]", "t", ""), "query DOUBT");
  EXPECT_EQ(tightened("new", "effects = [{ do = 'read' }]", "new", ""), "read DOUBT");
  EXPECT_EQ(tightened("new", "effects = []", "new", "--help"), "DOUBT");
}

TEST(Catalog, HasTheListsAndDeclarationsCompiledIn) {
  const Catalog catalog;
  EXPECT_EQ(catalog.list(List::credential_files).front(), ".env");
  EXPECT_EQ(std::ranges::count(catalog.list(List::harmless_devices), "/dev/null"), 1);
  EXPECT_EQ(std::ranges::count(catalog.list(List::inert_values), "cat"), 1);
  EXPECT_EQ(match(catalog, "git", words_of("stash drop")).value().command, "stash drop");
}

TEST(Catalog, PicksOnlyPartsOfTheWordsGivenHoweverTheyAreMangled) {
  const Catalog catalog;
  const Strings endings = {"$x", "$*x", "$#x", "=", "=$x", " --", " -", " -Z9", " $*x"};
  std::mt19937 random(1);
  for (const Tool& tool : catalog.tools()) {
    const std::string name = summarize(tool)["tool"].text();
    for (const Example& example : examples_of(tool)) {
      std::string line = example.command.substr(std::min(name.size(), example.command.size()));
      line.insert(random() % (line.size() + 1), endings[random() % endings.size()]);
      const Arguments words = words_of(line);
      const Match found = match(catalog, name, words).value();
      for (const Step& step : found.steps) {
        for (const Argument& value : step.values("on")) {
          const bool literal = value.tag < 0;
          ASSERT_TRUE(literal || text::contains(words.at(value.tag).text, value.text)) << name << line;
          ASSERT_TRUE(literal || !value.known || !text::contains(value.text, '$')) << name << line;
        }
      }
    }
  }
}

}  // namespace heed::catalog
