#include "languages/recipes.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "unit/languages/playground.hpp"

namespace heed::languages {
namespace {

Strings steps_of(Runner runner, const RecipeRequest& request) {
  Strings texts;
  for (const RecipeStep& step : read_recipe(runner, request).steps) {
    const std::string text =
        text::replace_all(step.shell_text, fmt::format("${{{}}}", unknown_variable), "?");
    texts.push_back(step.directory.empty() ? text : step.directory + ": " + text);
  }
  return texts;
}

std::string as_saved_on_windows(std::string_view text) {
  return "\xef\xbb\xbf" + text::replace_all(text, "\n", "\r\n");
}

}  // namespace

TEST(Npm, RunsHooksAndAppendsArguments) {
  const std::string file =
      as_saved_on_windows(R"({"scripts": {"posta": "3", "a": "2", "prea": "1", "preb": "0"}})");
  EXPECT_EQ(steps_of(Runner::npm, {file, "a", {"x y"}}), (Strings{"1", "2 'x y'", "3"}));
  EXPECT_EQ(steps_of(Runner::npm, {.file_text = file, .name = "a", .skip_hooks = true}), Strings{"2"});
  EXPECT_FALSE(read_recipe(Runner::npm, {file, "b"}).found);
  EXPECT_TRUE(read_recipe(Runner::npm, {"{", "b"}).may_be_elsewhere);
}

TEST(Make, ListsWhatADryRunLists) {
  for (const char* file : {
           ".PHONY: a\na: b c | d\n\t@-echo $@ $< $^ $$x # c\n\n# note\n\t+true\nb: d ; echo b\nc d:\n\techo "
           "$(@F) $(@D)\n",
           "A = $(B)\nB := 1\nC := $(B)\nB += 2\nD ?= 3\nD ?= 4\nO = no\nE = x \\\n   y # z\na:\n\t$(RM) $A "
           "${C} $D $O $E.\n",
           "S = a.c d/b.c\na:\n\techo $(S:.c=.o) $(patsubst %.c,o/%,$S) $(addprefix p,$(notdir $S)) "
           "$(filter-out a%,$S)\n",
           "define say\necho $(1)\n@echo $(foreach x,1 2,$x$2)\nendef\na:\n\t$(call say,hi,z)\n\techo 1 "
           "\\\n\t  2\n",
           ".DEFAULT_GOAL := b\na:\n\techo a $V\nb: V = 1;2\nb: a x.q\nx.q: %.q: %.r\n\techo $* "
           "$<\nx.r::\n\techo $(subst a,b,aa)\n",
           ".RECIPEPREFIX = >\nN = V\nV = 1\na:\n>echo $($N)\n",
       }) {
    const Playground playground;
    const os::Answer real = playground.run({"make", "-nf-", "O=yes"}, file);
    EXPECT_EQ(real.errors, "");
    for (const std::string& saved : {std::string(file), as_saved_on_windows(file)}) {
      const RecipeRequest request{.file_text = saved, .overrides = {"O=yes"}};
      EXPECT_EQ(text::join(steps_of(Runner::make, request), "\n") + "\n", real.output);
      EXPECT_TRUE(read_recipe(Runner::make, request).complete) << file;
    }
  }
}

TEST(Make, ShowsEverythingThatMayRun) {
  const std::vector<std::pair<const char*, Strings>> cases{
      {"ifdef X\nD = 1\nelse\nD = 2\nendif\na:\n\trm $D\nifeq ($X,y)\n\tb\nelse\n\tc\nendif",
       {"rm 1", "rm 2", "b", "c"}},
      {"ifdef X\nD = 1\nendif\na:\n\trm $D '$U'", {"rm 1 '?'?''", "rm ? '?'?''"}},
      {"A := $(shell b)\nC != d\nE = $(shell f)\na:\n\trm $A", {"b", "d", "rm ?"}},
      {".ONESHELL:\na:\n\tcd b\n\t@rm c", {"cd b\nrm c"}},
      {"export D = x\na:\n\trm $$D", {"export D=\"x\"\nrm $D"}},
      {"a:\n\trm $(CURDIR)/b", {"HEED_RECIPE_DIRECTORY=$PWD\nrm ${HEED_RECIPE_DIRECTORY}/b"}},
      {"a: db-x\ndb-%:\n\tdrop $*\nMakefile:\n\tb", {"b", "drop x"}},
      {"a: b\n\t1\nb: a\n\t2", {"2", "1"}},
  };
  for (const auto& [file, steps] : cases) EXPECT_EQ(steps_of(Runner::make, {file}), steps) << file;
}

TEST(Make, SaysWhenItDoesNotSeeEverything) {
  std::string bomb = "V0 = x\n";
  for (int i = 0; i < 60; ++i) bomb += fmt::format("V{0} = $(V{1})$(V{1})\n", i + 1, i);
  for (const std::string& file :
       Strings{"include b\na:", "a: b.o", "a:\n\t$(file >b,c)", "SHELL = python3\na:\n\tb",
               "A = $A\na:\n\t$A", bomb + "a:\n\t$(V60)"}) {
    const Recipe recipe = read_recipe(Runner::make, {file, "a"});
    EXPECT_TRUE(recipe.found && !recipe.complete) << file;
  }
  EXPECT_TRUE(read_recipe(Runner::make, {"%:\n\tb", "a"}).may_be_elsewhere);
  const Recipe absent = read_recipe(Runner::make, {"b:\n\tc", "a"});
  EXPECT_TRUE(!absent.found && !absent.may_be_elsewhere && absent.steps.empty());
}

TEST(Just, FollowsDependenciesParametersAndVariables) {
  const std::string file = as_saved_on_windows(R"(set shell := ["bash", "-c"]
out := "build" / 'x' + suffix # note
suffix := if "a" == "b" { "1" } else { "2" }
alias c := clean

first: (clean out "-v") && last
  @echo {{{{a}} \
    b

[working-directory: 'sub']
[private]
clean dir=(out + "y") *flags:
  -rm {{ flags }} {{dir}}

last $who=`whoami`:
  #!/usr/bin/env bash
  echo $who

other:
  #!/usr/bin/env python3
  print(1)
)");
  EXPECT_EQ(steps_of(Runner::just, {file}), (Strings{"sub: rm -v build/x2", "echo {{a}} b", "whoami",
                                                     "export who=\"?\"\n#!/usr/bin/env bash\necho $who\n"}));
  EXPECT_EQ(steps_of(Runner::just, {file, "c", {}, {"out=o"}}), Strings{"sub: rm  oy"});
  EXPECT_TRUE(read_recipe(Runner::just, {file}).complete);
  EXPECT_FALSE(read_recipe(Runner::just, {file, "other"}).complete);
  EXPECT_FALSE(read_recipe(Runner::just, {file, "absent"}).may_be_elsewhere);
  EXPECT_TRUE(read_recipe(Runner::just, {"import 'b.just'\n", "absent"}).may_be_elsewhere);
  EXPECT_FALSE(read_recipe(Runner::just, {"a x: (a (x + x)) (a (x + 'y'))\n", "a", {"x"}}).complete);
}

TEST(Mise, FollowsDependenciesAliasesAndTemplates) {
  const std::string file = as_saved_on_windows(R"([vars]
out = "dist"
[tasks]
one = "1"
last = ["8", { task = "one" }, "9"]
loose = { depends = ["absent"] }
[tasks.build]
alias = "b"
depends = ["one", "build -j"]
depends_post = "last"
dir = "{{config_root}}/web"
run = ["rm {{ vars.out }} {{env.X}}", "make"]
)");
  EXPECT_EQ(steps_of(Runner::mise, {file, "b", {"-j"}}),
            (Strings{"1", "./web: rm dist ?", "./web: make -j", "8", "9"}));
  EXPECT_TRUE(read_recipe(Runner::mise, {file, "b"}).complete);
  EXPECT_FALSE(read_recipe(Runner::mise, {file, "loose"}).complete);
  EXPECT_FALSE(read_recipe(Runner::mise, {file, "absent"}).found);
  EXPECT_EQ(steps_of(Runner::mise, {"tasks.default = { dir = 'a', run = 'rm {{config_root}}/b' }"}),
            Strings{"HEED_RECIPE_DIRECTORY=$PWD\ncd \"a\" || exit\nrm ${HEED_RECIPE_DIRECTORY}/b"});
}

}  // namespace heed::languages
