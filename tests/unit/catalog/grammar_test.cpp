#include <gtest/gtest.h>

#include "unit/catalog/fixture.hpp"

namespace heed::catalog {

constexpr std::string_view remover = R"(
flags = ["-f --force, -r --recursive", "-n --number=, --color[=], --pair==, --ids=..., -nc"]
effects = [
  { do = "delete", on = "$@", force = "-f", recursive = "-r" },
  { do = "read", on = "-n --color --pair --ids", when = "-n|--color|--pair|--ids|-nc" },
]
)";

TEST(Grammar, ReadsFlagsOfEveryArity) {
  expect_rows(remover, {
                           {"-rf a b", "delete(force on=a,b recursive)"},
                           {"a --force b", "delete(force on=a,b)"},
                           {"-- -f --", "delete(on=-f,--)"},
                           {"- -5 -1.5", "delete(on=-,-5,-1.5)"},
                           {"-n5 a", "delete(on=a) read(on=5)"},
                           {"-n=5", "delete read(on=5)"},
                           {"-n=", "delete read(on==)"},
                           {"-fn 5 a", "delete(force on=a) read(on=5)"},
                           {"-fnr", "delete(force) read(on=r)"},
                           {"-n -f --number=a=b", "delete read(on=-f,a=b)"},
                           {"-nc", "delete read"},
                           {"--color a", "delete(on=a) read"},
                           {"--color=a", "delete read(on=a)"},
                           {"--pair a b c", "delete(on=c) read(on=a,b)"},
                           {"--ids a -1 b -f c", "delete(force on=c) read(on=a,-1,b)"},
                           {"--ids=a b", "delete(on=b) read(on=a)"},
                           {"-f --force=false", "delete"},
                           {"-f=false --force=true", "delete(force)"},
                       });
}

TEST(Grammar, DoubtsWhatIsUndeclaredAndGoesOn) {
  expect_rows(remover, {
                           {"--frob -r a", "delete(on=a recursive) DOUBT"},
                           {"-fZr a", "delete(force on=a recursive?) DOUBT"},
                           {"--forc a", "delete(on=a) DOUBT"},
                           {"--no-force a", "delete(on=a) DOUBT"},
                           {"--force=perhaps", "delete(force?) DOUBT"},
                           {"a -n", "delete(on=a) read DOUBT"},
                           {"--pair a", "delete read(on=a) DOUBT"},
                       });
  EXPECT_EQ(match(catalog_of(remover), "t", words_of("--frob=hunter2"))->doubts,
            Strings{"No declaration says what `--frob` does in `t`."});
}

TEST(Grammar, DoubtsAnUnknownWordWhereAFlagCouldBe) {
  expect_rows(remover, {
                           {"$x", "delete(on=$x) DOUBT"},
                           {"./$x $#n", "delete(on=./$x,$#n)"},
                           {"./$*x", "delete(on?=./$*x) DOUBT"},
                           {"$*#n", "delete(on?=$*#n)"},
                           {"-- $*x", "delete(on?=$*x)"},
                           {"-n $x -fn$y --number=$z", "delete(force) read(on=$x,$y,$z)"},
                           {"-n $*x", "delete read(on=$*x) DOUBT"},
                           {"--ids a $x", "delete read(on=a,$x) DOUBT"},
                           {"-r$x", "delete(recursive) DOUBT"},
                           {"--$#n", "delete DOUBT"},
                           {"--force=$x", "delete(force?)"},
                       });
  expect_rows("flags = '-n='\neffects = [{ do = 'print', on = '$@' }]",
              {{"$x -n $*y", "print(on=$x)"}, {"-$x a", "print(on=a)"}, {"-z", "print DOUBT"}});
  expect_rows("flags = '-o='\neffects = [{ do = 'write', on = '-o', when = '-o' }]", {{"$x", "DOUBT"}});
}

TEST(Grammar, AbbreviatesAndNegates) {
  expect_rows(R"(
style = "abbreviations negations"
flags = "--force --forcibly, --format=, --no-verify, --tags, --no-tags, -d="
effects = [{ do = "delete", on = "--format -d", force = "--force", recursive = "--no-verify|--tags" }]
)",
              {
                  {"--forc --form a", "delete(force on=a)"},
                  {"--for", "delete DOUBT"},
                  {"--force --no-force", "delete"},
                  {"--force --no-forc", "delete"},
                  {"--no-force --force", "delete(force)"},
                  {"--no-ver", "delete(recursive)"},
                  {"--no-verify --verify", "delete"},
                  {"--tags --no-tags", "delete(recursive)"},
                  {"--format=a --no-format", "delete"},
                  {"-d=a", "delete(on==a)"},
                  {"--=a", "delete DOUBT"},
              });
}

TEST(Grammar, ReadsSingleDashes) {
  expect_rows(R"(
style = "single-dash"
flags = "-a, -b, -force, -o=, -D=, -Xmx[=]"
effects = [{ do = "delete", on = "-o -D -Xmx", force = "-force" }]
)",
              {
                  {"--force -o=a --o b", "delete(force on=a,b)"},
                  {"-force=false", "delete"},
                  {"-Dk=v -Xmx2g -o./a", "delete(on=k=v,2g,./a)"},
                  {"-overlay=a", "delete DOUBT"},
                  {"-ab", "delete DOUBT"},
                  {"-version", "HELP"},
              });
}

TEST(Grammar, ReadsTheOlderForms) {
  expect_rows(R"(
style = "bare-first"
flags = "-x, -f=, -C="
effects = [{ do = "fill", on = "-C", from = "-f", keep_existing = "$@" }]
)",
              {
                  {"xfC a d", "fill(from=a on=d)"},
                  {"-xf a x", "fill(from=a keep_existing)"},
                  {"xq", "fill DOUBT"},
                  {"$#n", "fill DOUBT"},
              });
  expect_rows("flags = '-NUM -n=, -v'\neffects = [{ do = 'read', on = '-n' }]",
              {{"-15", "read(on=15)"}, {"-v15v -n 2", "read(on=15,2)"}, {"-NUM", "read DOUBT"}});
  expect_rows(
      "flags = 'of=, bs='\neffects = [{ do = 'write', on = 'of', in = '$@' }]",
      {{"bs=1 of=a x=y", "write(in=x=y on=a)"}, {"of=$x", "write(on=$x)"}, {"o$x", "write(in=o$x) DOUBT"}});
}

TEST(Grammar, LeavesWordsToOtherPrograms) {
  expect_rows("style = 'flags-first'\nflags = '-u='\neffects = [{ do = 'run', on = '$@', unset = '$--' }]",
              {
                  {"-u me rm -u $*x", "run(on=rm,-u,$*x)"},
                  {"git -- a", "run(on=git,--,a unset=a)"},
                  {"$x a", "run(on=$x,a) DOUBT"},
              });
  expect_rows("style = 'literal'\neffects = [{ do = 'builtin', on = '$@' }]",
              {{"-n -- $x", "builtin(on=-n,--,$x)"}});
  expect_rows("style = 'open'\neffects = [{ do = 'project', on = '$@' }]",
              {{"-x --y=1 $x", "project(on=-x,--y=1,$x)"}});
  expect_rows(R"(
style = "open operands"
effects = [{ do = "project" }]
commands.publish.effects = [{ do = "secret" }]
commands."*".effects = [{ do = "unknown" }]
)",
              {{"--x", "project"},
               {"--x publish", "secret DOUBT"},
               {"publish --help", "HELP"},
               {"other --help", "unknown"}});
}

constexpr std::string_view cluster = R"(
flags = "--context= $CONTEXT, -v --verbose, --dry-run"
environment = "{--context|'default'}"
commands."get|show".effects = [{ do = "query" }]
commands."ec2|rds describe-*".effects = [{ do = "query" }]
commands."ec2 describe-key*".effects = [{ do = "secret" }]
commands."ec2 describe-keyboards".effects = []
commands."model delete".effects = [{ do = "unknown" }]
commands."model create".effects = []
commands.model.complete = true
commands."model plugin".complete = false
commands."model plugin list".effects = []
[commands.down]
flags = "-v --volumes, --dry-run, --id="
effects = [{ do = "delete", on = "--id", recursive = "--volumes", when = "!--dry-run" }]
[commands.stash]
style = "operands"
effects = [{ do = "git.stash", on = "$@" }]
[commands."stash drop"]
effects = [{ do = "git.stash-drop" }]
)";

TEST(Subcommands, AreFoundByNameAndPattern) {
  expect_rows(cluster, {
                           {"", "@default"},
                           {"--context prod show", "query @prod"},
                           {"rds --context=a describe-keys", "query @a"},
                           {"ec2 describe-keys", "secret @default"},
                           {"ec2 describe-keyboards", "@default"},
                           {"stash a drop", "git.stash(on=a,drop) @default"},
                           {"stash -- drop", "git.stash(on=drop) @default"},
                           {"stash drop", "git.stash-drop @default"},
                           {"stash ./$x", "git.stash(on=./$x) @default"},
                       });
  EXPECT_EQ(match(catalog_of(cluster), "t", words_of("-v rds describe-x y"))->command, "rds describe-x");
}

TEST(Subcommands, AreDoubtedUnlessCertain) {
  expect_rows(cluster, {
                           {"frob --context prod", "@prod DOUBT"},
                           {"$#n", "@default DOUBT"},
                           {"ec2 describe-$x", "@default DOUBT"},
                           {"stash dr$x", "git.stash(on=dr$x) @default DOUBT"},
                           {"--context $*x get", "query @$*x DOUBT"},
                           {"-- get", "query @default DOUBT"},
                           {"model delet", "@default NO:delete"},
                           {"model annihilate", "@default NO:delete,create,plugin"},
                           {"model plugin other", "@default DOUBT"},
                           {"model --frob 7", "@default DOUBT"},
                       });
}

TEST(Subcommands, TakeFlagsFromAbove) {
  expect_rows(cluster, {
                           {"down -v", "delete(recursive) @default"},
                           {"down --verbose", "delete @default"},
                           {"-v down", "delete(recursive?) @default"},
                           {"--dry-run down", "@default"},
                           {"--id 7 --volumes down", "delete(on=7 recursive) @default DOUBT"},
                       });
  expect_rows(R"(
style = "local-flags"
flags = "-C=, -c="
always = [{ do = "chdir", on = "-C", when = "-C" }]
commands.commit = { flags = "-C=", effects = [{ do = "git.commit", on = "-C" }] }
)",
              {
                  {"-C a commit -C b", "chdir(on=a) git.commit(on=b)"},
                  {"commit -c x", "git.commit DOUBT"},
                  {"-C a frob", "chdir(on=a) DOUBT"},
                  {"-C a commit --help", "chdir(on=a) HELP"},
              });
}

TEST(Subcommands, OnlyPrintForALoneHelpFlag) {
  expect_rows(cluster, {
                           {"--version", "HELP"},
                           {"model delete --help", "HELP"},
                           {"model delete 7 --help", "unknown @default DOUBT"},
                           {"model delete --help 7", "unknown @default DOUBT"},
                           {"frob --help", "@default DOUBT"},
                       });
  expect_rows("flags = '--version'\neffects = [{ do = 'unknown' }]", {{"--version", "unknown"}});
}

}  // namespace heed::catalog
