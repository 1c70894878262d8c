#include "languages/find.hpp"

#include <gtest/gtest.h>

#include <ctime>
#include <set>

#include "unit/languages/playground.hpp"

namespace heed::languages {
namespace {

// A word that is `?` is unknown.
Result<FindCommand> find_command(std::string_view line) {
  std::vector<FindWord> words;
  for (const std::string& word : words_of(line)) words.push_back({word, word != "?"});
  return read_find(words);
}

void collect_printed(const Playground& playground, const FindCommand& command, const std::string& path,
                     int depth, std::set<std::string>& printed) {
  const os::FileInfo info = os::file_info(playground.file(path)).value();
  const bool is_directory = info.type == os::FileType::directory;
  const auto children =
      is_directory ? os::list_directory(playground.file(path)).value() : std::vector<os::DirectoryEntry>{};
  const FindOutcome outcome =
      evaluate_find(command, {path, depth, is_directory ? 'd' : 'f', info.size, info.modified / 1'000'000'000,
                              is_directory ? children.empty() : info.size == 0, std::time(nullptr)});
  for (const Truth reached : outcome.reached) {
    if (reached != Truth::no) printed.insert(reached == Truth::yes ? path : "maybe");
  }
  if (outcome.prunes) return;
  for (const auto& child : children)
    collect_printed(playground, command, path + "/" + child.name, depth + 1, printed);
}

}  // namespace

TEST(Find, SelectsWhatFindSelects) {
  const Playground playground;
  playground.run(
      {"sh", "-c", "mkdir -p a/b e; touch a/x.c a/b/.y.C; seq 999 >z.o; touch -d '-60 hours' z.o"});
  for (const char* line : {"",
                           "-name *.c",
                           "-iname *.c -o -type d",
                           "-type f,d ! -empty",
                           "-path ./a -prune -o -print",
                           "-name b -prune",
                           "-depth -name a -prune -o -print",
                           "-mindepth 1 -maxdepth 1",
                           "-mindepth 2 -name a -prune -o -print",
                           "( -name a -o -name e ) -a -not -empty",
                           "-false , -name e",
                           "-name e -print -o -name b",
                           "-size -1M",
                           "-size +3k -type f",
                           "-size 8 -type f",
                           "-mtime 2",
                           "-mtime +1",
                           "-mtime +2",
                           "-mtime -3",
                           "-mmin -5",
                           "-mmin +5",
                           "-regex .*\\.\\(c\\|o\\)",
                           "-regextype posix-extended -iregex .*/.{3}",
                           "-name -print"}) {
    std::set<std::string> printed;
    collect_printed(playground, find_command(line).value(), ".", 0, printed);
    const std::string output = playground.run(Strings{"find"} + words_of(line)).output;
    const auto real = text::split(output, "\n");
    EXPECT_EQ(printed, std::set<std::string>(real.begin(), real.end())) << line;
  }
}

TEST(Find, LocatesStartsAndActions) {
  const FindCommand command =
      find_command("-L a ? -name ? -execdir b + ? {} + -o -fprintf f %p -delete").value();
  EXPECT_EQ(command.follow, FindCommand::Follow::always);
  EXPECT_EQ(command.starts, (std::vector<std::size_t>{1, 2}));
  ASSERT_EQ(command.actions.size(), 3);
  const FindAction& execute = command.actions[0];
  EXPECT_TRUE(execute.begin == 6 && execute.end == 10 && execute.batched && execute.in_entry_directory);
  EXPECT_EQ(command.actions[1].begin, 13);
  EXPECT_TRUE(command.depth_first && !command.needs_status);
  EXPECT_EQ(evaluate_find(command, {.path = "a"}).reached, std::vector(3, Truth::maybe));
}

TEST(Find, FailsOnWhatItCannotTell) {
  for (const char* line : {"-type f ?", "-name", "( -true", "-true )", "-exec a", "-exec ;", "-files0-from f",
                           "-o", "-true a", "-exec a ? -delete -exec b ;"}) {
    EXPECT_FALSE(find_command(line)) << line;
  }
  EXPECT_FALSE(read_find(std::vector<FindWord>(100000, {"("})));
}

}  // namespace heed::languages
