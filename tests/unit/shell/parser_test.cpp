#include "shell/parser.hpp"

#include <gtest/gtest.h>

#include "base/limits.hpp"
#include "os/capture.hpp"
#include "shell/arithmetic.hpp"
#include "shell/braces.hpp"
#include "shell/words.hpp"

namespace heed::shell {
namespace {

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

Command only_command(const std::string& script) {
  return parse(script).value().items.at(0).pipelines.at(0).commands.at(0);
}

Word only_word(const std::string& written) {
  return std::get<Simple>(only_command(": " + written).node).words.at(1);
}

os::Answer bash(const std::string& option, const std::string& script) {
  return os::capture({.arguments = {"bash", option, script}}).value();
}

}  // namespace

TEST(Parser, AcceptsWhatBashAccepts) {
  for (const char* script : {
           "",
           "#",
           ";",
           "a;;",
           "a &;",
           "a & b &",
           "a &&",
           "a &&\n\nb",
           "a | ! b",
           "a | time b",
           "!",
           "time",
           "! ;",
           "{ a }",
           "{ a; }",
           "{a; }",
           "{ }",
           "()",
           "(a) b",
           "{ (a) }",
           "{ (a) >f }",
           "a (b)",
           "a() b",
           "a()\n{ b; }",
           "function a { b; }",
           "function a() (b)",
           "function a",
           "v=1 a() { b; }",
           "if a; then fi",
           "in",
           "]]",
           "for a do b; done",
           "for a in; do b; done",
           "for a in b do c; done",
           "for a; { b; }",
           "for ((;)); do a; done",
           "while a; { b; }",
           "case a in esac",
           "case a in a) esac",
           "case a in a) b esac",
           "case a\nin\n(a)\n;;\nesac",
           "a >",
           "a > 1>f",
           "a >&1>f",
           "a 2<(b)",
           "a <<E",
           "a <<",
           "a=(",
           "a=(b;c)",
           "a=(b #)\n)",
           "a b=(c)",
           "export b=(c)",
           "a[",
           "a[1 2]",
           "a !(b)",
           "!(b)",
           "a $(",
           "a $()",
           "a $(;)",
           "a `;`",
           "a ${",
           "a ${}",
           "a $((1)",
           "a '",
           "a \"",
           "a \\",
           "a $'\\'",
           "a \"${b:-'}\"",
           "[[ a\n]]x",
           "[[ a &&\nb ]]",
           "coproc",
       }) {
    const os::Answer checked = bash("-nc", script);
    const bool accepted = checked.exit_code == 0 && !text::contains(checked.errors, "expected");
    EXPECT_EQ(parse(script).has_value(), accepted) << script;
  }
}

TEST(Parser, SaysWhatIsWrongAndWhere) {
  EXPECT_EQ(parse("a\nb )").error().message, "Syntax error on line 2: unexpected `)`.");
  EXPECT_EQ(parse("if a; then b").error().message, "Syntax error on line 1: `fi` is missing.");
  EXPECT_EQ(parse(std::string_view("a\0b", 3)).error().message, "The command contains a NUL byte.");
}

TEST(Parser, NamesTheLimitThatWasPassed) {
  for (const char* opener :
       {"(", "$(", "$((", "${a:-", "\"$(", "{ ", "a[", "a=($(", "if ", "f() { ", "<(", "$["}) {
    EXPECT_TRUE(text::contains(parse(repeated(opener, 20000)).error().message, "nesting limit")) << opener;
  }
  EXPECT_TRUE(text::contains(parse(std::string(limits::command_bytes + 1, 'a')).error().message, "1 MiB"));
  const std::string reread = repeated("${a:-", 50) + std::string(100000, '.') + repeated("}", 50);
  EXPECT_TRUE(text::contains(parse(reread).error().message, "of its length"));
}

// Each would not finish, or would use up the allowance, if its cost doubled with each level.
TEST(Parser, ReadsNestedAmbiguitiesAndLongScripts) {
  EXPECT_TRUE(parse(repeated("$((a ", 40) + repeated(") )", 40)));
  EXPECT_TRUE(parse(repeated("\"${a:-$(b ", 24) + repeated(")}\"", 24)));
  EXPECT_TRUE(parse(repeated("(( $( ", 24) + "a" + repeated(") ) )", 24)));
  EXPECT_TRUE(parse("a" + repeated(" <<E", 5000) + repeated("\n$b\nE", 5000)));
  EXPECT_TRUE(parse(std::string(limits::command_bytes, 'a')));
}

TEST(Parser, TakesParametersApart) {
  const auto parameter = [](const char* written) {
    return std::get<Parameter>(only_word(written).parts.at(0).node);
  };
  const Parameter replace = parameter("${!a[1]//b\\/c/d/e}");
  EXPECT_TRUE(replace.indirect);
  EXPECT_EQ(replace.name + replace.op, "a//");
  EXPECT_EQ(literal_text(*replace.subscript), "1");
  EXPECT_EQ(literal_text(replace.operand), "b/c");
  EXPECT_EQ(literal_text(*replace.replacement), "d/e");
  EXPECT_EQ(literal_text(parameter("${a:1?2:3:4}").operand), "1?2:3");
  EXPECT_TRUE(parameter("${##}").length);
  EXPECT_EQ(parameter("${#:-1}").name, "#");
  EXPECT_EQ(parameter("$12").name, "1");
  EXPECT_EQ(parameter("${a b}").name, "");
}

TEST(Parser, ReadsRedirections) {
  const auto redirections = only_command("a 3<>b {c}>&- <<-'E' |& d\n\t$e\n\tE").redirections;
  ASSERT_EQ(redirections.size(), 4);
  EXPECT_EQ(redirections[0].kind, Redirection::Kind::read_write);
  EXPECT_EQ(redirections[0].descriptor, 3);
  EXPECT_EQ(redirections[1].variable, "c");
  EXPECT_EQ(literal_text(*redirections[2].target), "$e\n");
  EXPECT_EQ(redirections[3].descriptor, 2);
}

TEST(Words, UnquoteAndExpandBracesAsBashDoes) {
  for (const std::string written : {
           R"(a\ b'\'"\a\"\\"$'\t\101\x41\cA\q\x{41}')",
           "a{b,c}d{1..3}",
           "{a,b{c,d}}",
           "{,}",
           "a{,}",
           "{'',a}",
           "{a}",
           "{}",
           "{},a}",
           "x{},a}",
           "{a}{b,c}",
           "{a{b,c}}",
           "{a,b",
           "{{a,b}",
           "{a\\,b}",
           "{a,'b,c'}",
           "\\{a,b}",
           "{05..-3..4}",
           "{e..a..2}",
           "{1..a}",
           "{1..3..0}",
           "{1..}",
           "{1...3}",
           "{a..b,c}",
           "{'1'..3}",
           "{+1..2}",
       }) {
    std::string printed = "<>";
    const auto words = expand_braces(only_word(written), 100);
    for (const Word& word : words.value()) printed += "<" + *literal_text(word) + ">";
    EXPECT_EQ(printed, bash("-c", "printf '<%s>' '' " + written).output) << written;
  }
}

TEST(Braces, CanLengthenAName) {
  EXPECT_EQ(std::get<Parameter>(expand_braces(only_word("$a{b,c}"), 2)->at(1).parts.at(0).node).name, "ac");
  EXPECT_EQ(expand_braces(only_word("${a}{b,c}"), 2)->at(1).parts.size(), 2);
}

TEST(Braces, GiveNoAnswerPastTheLimitOrForNewSyntax) {
  for (const std::string& written : Strings{"{1..101}", "{1..99999999999}", repeated("{a,b}", 64), "{$,a}b",
                                            "{Z..a}", repeated("{a,", 200) + repeated("}", 200)}) {
    EXPECT_FALSE(expand_braces(only_word(written), 100)) << written;
  }
  EXPECT_FALSE(has_braces(only_word("'{a,b}'{}")));
}

TEST(Arithmetic, AgreesWithBash) {
  for (const std::string expression : {"",
                                       "1+2*3-4",
                                       "-2**2",
                                       "2**3**2",
                                       "7/-2",
                                       "-7%3",
                                       "1<<65",
                                       "010+0x1F+2#11+64#_+36#Z",
                                       "1?2:3?4:5",
                                       "0?2:0?4:5",
                                       "1,2",
                                       "!0+~5",
                                       "1<2==1",
                                       "1|2^3&4",
                                       "0||2&&3",
                                       "9223372036854775807+1",
                                       "(-9223372036854775807-1)/-1",
                                       "1--1",
                                       "1/0",
                                       "08",
                                       "2**-1",
                                       "1 2",
                                       "1+",
                                       "1=1",
                                       "1?2"}) {
    const auto value = evaluate(expression);
    EXPECT_EQ(value ? std::to_string(*value) : "", bash("-c", "printf %s $((" + expression + "))").output)
        << expression;
  }
  EXPECT_FALSE(evaluate("a+1"));
  EXPECT_FALSE(evaluate(repeated("(", 100000)));
}

}  // namespace heed::shell
