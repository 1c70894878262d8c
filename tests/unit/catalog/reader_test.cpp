#include <gtest/gtest.h>

#include "unit/catalog/fixture.hpp"

namespace heed::catalog {
namespace {

std::string mistakes_in(std::string_view toml) {
  const auto read = read_declaration(toml, "t.toml");
  return read ? "" : read.error().message;
}

void expect_mistakes(std::initializer_list<Row> rows) {
  for (const auto& [body, expected] : rows) {
    const std::string found = mistakes_in(declared(body));
    EXPECT_TRUE(text::contains(found, expected)) << body << "\n" << found;
  }
}

}  // namespace

TEST(Reader, NamesTheLineAndTheLikelyWord) {
  expect_mistakes({
      {"flgs = ''", "t.toml:3: unknown key `flgs`; did you mean `flags`?"},
      {"[commands.a]\nefects = []", ":4: unknown key `efects`; did you mean `effects`?"},
      {"[commands.a]\nversion = '1'", ":4: `version` is a key of the file"},
      {"[commands.a.b]\neffects = []", "is written [commands.\"a b\"]"},
      {"style = 'literall'", ":3: unknown style `literall`; did you mean `literal`?"},
      {"effects = [\n{ do = 'delet' }]", ":4: unknown action `delet`; did you mean `delete`?"},
      {"effects = [{ do = 'delete', forse = true }]",
       "unknown `delete` parameter `forse`; did you mean `force`?"},
      {"effects = [{ do = 'change', level = 'none' }]",
       "`none`; use one of: reversible, irreversible, unknown"},
      {"effects = [{ do = 'change', place = 'remot' }]", "did you mean `remote`?"},
      {"effects = [{ do = 'change', scope = 'hosts' }]", "did you mean `host`?"},
      {"effects = [{ do = 'read', tier = 'L5' }]", "unknown `tier` value `L5`"},
      {"effects = [{ do = 'recipe', runner = 'maek' }]", "did you mean `make`?"},
      {"effects = [{ do = 'output', as = 'word' }]", "did you mean `words`?"},
      {"flags = '--force'\neffects = [{ do = 'read', when = '--forse' }]",
       ":4: `--forse` is no flag of this"},
      {"flags = '--host='\nenvironment = '{--hots}'", "did you mean `--host`?"},
      {"effects = [{ do = 'read', on = '.' }]", "for that text itself, write '.'"},
      {"flag_sets.common = '-a'\nflags = '@comon'", ":4: unknown flag set `comon`; did you mean `common`?"},
  });
}

TEST(Reader, RefusesWhatIsMalformed) {
  expect_mistakes({
      {"format = 2", ":3: format 2 is newer than this heed reads"},
      {"format = '1'", "`format` must be 1"},
      {"version = 2.4", "`version` must be a string"},
      {"complete = 'true'", "must be true or false"},
      {"aliases = ['/bin/t']", "is no program's name"},
      {"api_hosts = ['https://a.example']", "is no host"},
      {"variables = 'A, B'", "with spaces, not commas"},
      {"commands = 1", "`commands` must be a table"},
      {"flags = [1]", "must be a string or a list of strings"},
      {"flags = 'force'", "`force` is no spelling"},
      {"flags = '--out=FILE'", "is no spelling"},
      {"flags = '--out= --force'", "is a comma missing?"},
      {"flag_sets.a = '@b'\nflag_sets.b = '@a'", "includes itself"},
      {"effects = { do = 'read' }", "must be a list of tables"},
      {"effects = [{ on = '$1' }]", "needs `do`"},
      {"effects = [{ do = 'read', on = true }]", "`on` must be a string"},
      {"effects = [{ do = 'read', on = '$0' }]", "picks no operands"},
      {"effects = [{ do = 'read', on = '$3..2' }]", "picks no operands"},
      {"effects = [{ do = 'read', on = '!$1' }]", "only in a condition"},
      {"effects = [{ do = 'read', on = '$1 | $2' }]", "no spaces around `|`"},
      {"effects = [{ do = 'read', on = \"'a\" }]", "quote is not closed"},
      {"effects = [{ do = 'read', on = '$1=' }]", "needs a pattern"},
      {"effects = [{ do = 'read', on = '$1=(a,b)' }]", "one pair of parentheses"},
      {"effects = [{ do = 'query', object = '{$1' }]", "is not closed"},
      {"effects = [{ do = 'query', object = '}' }]", "closes nothing"},
      {"commands.'a | b'.effects = []", "an alternative is empty"},
      {"commands.'a* b'.effects = []", "only the last word may be a pattern"},
  });
}

TEST(Reader, RefusesWhatWouldHideAnEffect) {
  expect_mistakes({
      {"flags = '-f --force, -f --file='", ":3: `-f` is declared twice"},
      {"flag_sets.s = '-f'\nflags = '-f, @s'", ":4: `-f` is declared twice"},
      {"commands.'a|b'.effects = []\ncommands.'b|c'.effects = []",
       ":4: the subcommand `b` is already declared on line 3"},
      {"commands.a.flags = '-f'", ":3: `effects` is missing"},
      {"effects = [{ do = 'change', object = 'x' }]", "`change` needs `level`"},
      {"effects = [{ do = 'change', level = 'unknown' }]", "`change` needs `object`"},
      {"flags = '-o'\neffects = [{ do = 'write', on = '-o' }]", "`-o` takes no value"},
      {"commands.a.flags = '-f'\ncommands.'a|b c'.effects = [{ do = 'read', when = '-f' }]",
       ":4: `-f` is no flag"},
      {"style = 'open'\neffects = [{ do = 'query' }]", "the style `open` needs"},
      {"style = 'open'\neffects = [{ do = 'project', when = '$1' }]", "the style `open` needs"},
      {"style = 'open'\neffects = [{ do = 'change', level = 'unknown', object = 'x', place = 'workspace' }]",
       "`open` needs"},
      {"style = 'open'\ncommands.a.effects = []", ":4: the inherited style `open` needs"},
  });
}

TEST(Reader, ReportsEveryMistakeInOrder) {
  EXPECT_EQ(mistakes_in("effects = []\nflgs = ''\n[examples]\na = 'L1 non'\nb = 'L1'\n"),
            "t.toml:1: `tool` is missing; give the program's name\n"
            "t.toml:2: unknown key `flgs`; did you mean `flags`?\n"
            "t.toml:4: unknown level `non`; did you mean `none`?\n"
            "t.toml:5: an example is a quoted command, `=`, and a tier and a level such as \"L1 none\"");
  EXPECT_TRUE(mistakes_in("tool = 't'\neffects = []").starts_with("t.toml:1: there are no examples"));
}

TEST(Reader, ReadsAFileAsPeopleSaveIt) {
  const std::string clean = declared(
      "[commands.'détruire']\nflags = '''\n--modèle=\n-f\n'''\n"
      "effects = [{ do = 'unknown', says = 'Détruit {--modèle}.' }]\n");
  const std::string saved = "\xEF\xBB\xBF" + text::replace_all(clean, "\n", "\r\n");
  const auto table = [](std::string_view toml) {
    return build_table({read_declaration(toml, "f").value()}).value();
  };
  const std::string bytes = table(saved);
  EXPECT_EQ(bytes, table(clean));
  EXPECT_EQ(spell(*match(Catalog(bytes), "t", words_of("détruire -f --modèle é"))),
            "unknown(says=Détruit é.)");
  EXPECT_EQ(read_declaration(declared("version = 'caf\xE9'"), "f").error().hint, "Save the file as UTF-8.");
}

TEST(Reader, RefusesAMisspeltList) {
  const std::string message = read_lists("rebuildabel = []", "lists.toml").error().message;
  EXPECT_TRUE(text::contains(message, "did you mean `rebuildable`?")) << message;
  EXPECT_TRUE(text::contains(message, "the list `rebuildable` is missing")) << message;
}

}  // namespace heed::catalog
