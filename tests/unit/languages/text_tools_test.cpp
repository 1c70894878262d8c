#include <gtest/gtest.h>

#include "languages/awk.hpp"
#include "languages/printing.hpp"
#include "languages/regex.hpp"
#include "languages/sed.hpp"
#include "unit/languages/playground.hpp"

namespace heed::languages {

TEST(Sed, FindsTheFilesThatSedWrites) {
  for (const char* script : {"w a; p",          "s/a/b/gw a",   "s/w/w/;y/w/e/",
                             "/w/I,+2!{W a\n}", "s/[/]/w a/",   "s/[[:alpha:]/]/b/w a",
                             "s|a\\|b|c|w a",   ":x;w a",       ":x w a",
                             "bx;:x\nw a",      "{bx};w a\n:x", ":x#;w a",
                             "a w a\nw b",      "a x\\\nw a",   "a\\\nw a\nw b",
                             "a x\\\\\nw a",    "a\\\\\nw a",   "#w a\\\nw b",
                             "r x;w a",         "\\,w,w a",     "1~2 w a",
                             "s/a/b/ ; w a",    "s/a/[/;w ]/",  "y/[/]/;w a",
                             "w /dev/stdout",   "v 4.2;w a",    "l 5;q 0;w a"}) {
    const Playground playground;
    const bool accepted = playground.run({"sed", "-n", script}, "x\n").exit_code == 0;
    const auto read = read_sed(script);
    if (!accepted) continue;
    ASSERT_TRUE(read) << script;
    EXPECT_EQ(read->writes, playground.files()) << script;
  }
}

TEST(Sed, FindsCommandsAndReads) {
  EXPECT_EQ(read_sed("1e date; ls\nr in")->commands, Strings{"date; ls"});
  EXPECT_EQ(read_sed("1e date; ls\nr in")->reads, Strings{"in"});
  EXPECT_TRUE(read_sed("s/a/b/ge")->executes_data);
  EXPECT_TRUE(read_sed("p;e")->executes_data);
  EXPECT_FALSE(read_sed("s/e/e/")->executes_data);
  for (const char* script : {"s/a/b", "{p", "}", "k", "pp", "b nowhere", "e a\\x3bb"})
    EXPECT_FALSE(read_sed(script)) << script;
}

// These scripts keep or drop whole lines of one length, so the real output says how much survives.
TEST(Sed, LosesWhatSedLoses) {
  const std::string content = "a1\nb2\nc3\nd4\ne5\nf6\ng7\n";
  const Playground playground;
  for (const char* script : {"",          "p",        "d",          "1d",
                             "1,$d",      "2,$d",     "5,$d",       "/./d",
                             "s/.*//",    "s/.*/x/",  "s/./x/g",    "1q",
                             "4q",        "4Q",       "c x",        "2c x",
                             "/a/!d",     "/[a-e]/p", "/b/,/d/d",   "/b/,/z/d",
                             "0,/c/d",    "0,/a/d",   "2,+3d",      "2,~4d",
                             "1~2d",      "0~2d",     "n;d",        "$!N;P;D",
                             "1h;g",      "G",        "1!G;h;$!d",  ":a;N;$!ba;s/\\n/\\n/g",
                             "z",         "x",        "s/a/a/;t;d", "4,1d",
                             "2{d};2,4d", "i x",      "/A/I,$d",    "s/\\(.*\\)/\\1/p",
                             "s/.*/&/"}) {
    for (const bool quiet : {false, true}) {
      const std::string output = playground.run({"sed", quiet ? "-ne" : "-e", script}, content).output;
      int kept = 0;
      for (const auto line : text::split(content, "\n")) kept += text::contains(output, line) ? 1 : 0;
      EXPECT_EQ(keeps_most(std::array{SedEdit{script, quiet}}, content), kept >= 4) << script << " " << quiet;
    }
  }
}

TEST(Sed, TellsAnEditFromAReplacement) {
  for (const char* edit : {"s/app/thing/", "s/^ap.*/other/", "s/(a)pp/\\U\\1x/", "y/ap/bq/", "s/$/;/"}) {
    EXPECT_TRUE(keeps_most(std::array{SedEdit{edit, false, true}}, "app\n")) << edit;
  }
  for (const char* loss : {"s/app//", "s/.+/thing/", "s/app/b/;s/.*//", "1d", "s/a/b/e", ":a;ba",
                           ":a;s/.*/&&/;ta", "/(p)\\1/d"}) {
    EXPECT_FALSE(keeps_most(std::array{SedEdit{loss, false, true}}, "app\n")) << loss;
  }
}

TEST(Sed, AddsUpEditsThatFollowOneAnother) {
  const std::string content = "a1\nb2\nc3\nd4\ne5\nf6\ng7\n";
  EXPECT_TRUE(keeps_most(std::array{SedEdit{"1,2d"}, SedEdit{"1d"}}, content));
  EXPECT_FALSE(keeps_most(std::array{SedEdit{"1,2d"}, SedEdit{"1,2d"}}, content));
  EXPECT_TRUE(keeps_most(std::array{SedEdit{"/[ab]/d"}, SedEdit{"/[ab]/d"}}, content));
}

TEST(Regex, AgreesWithGrepOrGivesNoAnswer) {
  const Playground playground;
  const std::string content = "ab+c (x) a{2}\n*star ^up$ 12\ncafé\\\n";
  int answered = 0;
  for (const char* pattern :
       {"",     "zz",       "zz\nup", "b+c",      "b\\+c",  "(x)",  "\\(y\\)*x",  "zz|12",          "zz\\|12",
        "a{2}", "a\\{2\\}", "*star",  "^*",       " ^up$ ", "^up",  "12$",        "[[:digit:]]{2}", "[^]a-z]",
        "[\\]", "\\<up\\>", "\\d",    "caf.\\\\", "CAFÉ",   "STAR", "\\(1\\)\\1", "\\w\\s\\W",      "b+?c",
        "(",    "1{,2}2"}) {
    for (const auto& [option, syntax] : {std::pair{"-qF", RegexSyntax::fixed},
                                         {"-qG", RegexSyntax::basic},
                                         {"-qE", RegexSyntax::extended},
                                         {"-qiP", RegexSyntax::extended}}) {
      const auto answer = matches_a_line(pattern, syntax, text::contains(option, 'i'), content);
      const int status = playground.run({"grep", option, "-e", pattern}, content).exit_code;
      if (!answer || (status == 2 && text::contains(option, 'P'))) continue;
      ++answered;
      EXPECT_EQ(*answer ? 0 : 1, status) << option << " " << pattern;
    }
  }
  EXPECT_GT(answered, 80);
}

TEST(Awk, FindsTheFilesThatAwkWrites) {
  for (const char* program :
       {"NR > 0 { print ($1 > \"a\") }", R"({ print $1 > "a"; print >> "b" })",
        R"(/print > "a"|x/ { n = 4 / 2; print n > "b"; n /= 2 })", "{ printf(\"%s\",\n$1) > (\"a\") }",
        "{ print 1,\n2 > \"a\" }", "{ print\nif (1 > \"a\") x = 1 } # print > \"b\"",
        R"({ if (1) /"/; print > "a" })", R"(/[/"]/ { } { print "\" > \"b" > "a" })",
        R"({ print x[(1 > 0)] > "a" })"}) {
    const Playground playground;
    ASSERT_EQ(playground.run({"gawk", program}, "x\n").exit_code, 0) << program;
    const AwkProgram read = read_awk(program).value();
    EXPECT_EQ(read.writes + read.appends, playground.files()) << program;
    EXPECT_FALSE(read.opaque) << program;
  }
}

TEST(Awk, FindsCommandsReadsAndVariables) {
  const auto read =
      read_awk(R"({ system("a"); print | "b"; while (("c" | getline x) > 0) getline y[1] < "in" })");
  EXPECT_EQ(read->commands, words_of("a b c"));
  EXPECT_EQ(read->reads, Strings{"in"});
  EXPECT_FALSE(read->opaque);
  EXPECT_EQ(read_awk(R"({ print > "/dev/stderr" })")->writes, Strings{});
  EXPECT_EQ(read_awk(R"(FILENAME == ARGV[1] { print ENVIRON["HOME"] })")->variables, Strings{"HOME"});
  EXPECT_TRUE(read_awk("BEGIN { for (k in ENVIRON) print k }")->reads_environment);
  for (const char* program :
       {"{ system($0) }", R"({ system("a" $1) })", "{ print > $1 }", R"({ print > "a" "b" })",
        R"({ $1 "a" | getline })", "{ getline < f }", R"(BEGIN { ARGV[1] = "a" })", R"(@load "x")",
        R"({ f = "system"; @f("a") })", R"({ print |& "/inet/tcp/0/h/1" })", R"({ system("\141") })"}) {
    EXPECT_TRUE(read_awk(program).value().opaque) << program;
  }
  for (const char* program : {"{ print \"a }", "/a", "{ a++ /2/ 1 }", "{ 1system(\"a\") }"})
    EXPECT_FALSE(read_awk(program)) << program;
}

TEST(Printing, AgreesWithBash) {
  const Playground playground;
  for (const char* line :
       {"a b", "-n a", "-e a\\tb\\0101\\101\\x41\\q", "-ne a\\cb c", "-eE a\\n", "-- -n", "-x"}) {
    const Strings words = words_of(line);
    EXPECT_EQ(echo_output(words), playground.run(Strings{"bash", "-c", "echo \"$@\"", "-"} + words).output)
        << line;
  }
  for (const char* line : {"%s\\n a b", "%s-%s\\0 a b c", "a b", "-- %%%5s|%-3.1s| a bc", "%03d,%i -7",
                           "%b. \\0101\\101 a\\cb c", "\\101\\\"\\c\\u00e9"}) {
    const Strings words = words_of(line);
    EXPECT_EQ(printf_output(words),
              playground.run(Strings{"bash", "-c", "printf \"$@\"", "-"} + words).output)
        << line;
  }
  for (const char* line : {"-v x a", "%q a", "%d 010", "%999999999s a", "%"})
    EXPECT_FALSE(printf_output(words_of(line))) << line;
}

TEST(Printing, SplitsAsXargsDoes) {
  const Playground playground;
  for (const char* input :
       {"a b\n\n  c\t d \n", "'a b'c \"d'\" e\\ f\\\ng", "'' a ''", "a,,b,", "a\r\nb", "it's\n"}) {
    for (const std::string option : {"-n1", "-d,", "-I@"}) {
      const bool lines = option == "-I@";
      const auto real = playground.run(
          Strings{"xargs", option, "printf", "<%s>"} + (lines ? Strings{"@"} : Strings{}), input);
      const auto items = xargs_items(input, option == "-d," ? std::optional(',') : std::nullopt, lines);
      ASSERT_EQ(items.has_value(), real.exit_code == 0) << option << input;
      EXPECT_TRUE(!items || "<" + text::join(*items, "><") + ">" == real.output)
          << option << input << real.output;
    }
  }
}

}  // namespace heed::languages
