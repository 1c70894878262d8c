#include "catalog/describe.hpp"
#include "catalog/match.hpp"
#include "fuzz/targets.hpp"

namespace heed::fuzz {
namespace {

// A word with `$` is unknown from there on: `$*x` splits, and `$#x` is plain.
catalog::Argument argument_of(std::string_view word) {
  const std::size_t unknown = word.find('$');
  if (unknown == std::string_view::npos) return {.text = word == "''" ? "" : std::string(word)};
  return {.text = std::string(word),
          .known = false,
          .known_prefix = unknown,
          .splits = text::contains(word, "$*"),
          .plain = text::contains(word, "$#")};
}

// Variables as NAME=VALUE, a program and its arguments, between spaces.
void match_line(const catalog::Catalog& declared, std::string_view line) {
  std::vector<catalog::Variable> variables;
  std::string_view program;
  catalog::Arguments words;
  for (std::string_view word : text::split(line, " ")) {
    if (!program.empty()) {
      words.push_back(argument_of(word));
    } else if (text::contains(word, '=')) {
      const std::string name(take_field(word, "="));
      variables.push_back({name, argument_of(word)});
    } else {
      program = word;
    }
  }
  const auto found = catalog::match(declared, program, words, variables);
  require(found.has_value() == declared.declares(program), "exactly the declared programs match");
  if (!found) return;
  for (const catalog::Step& step : found->steps) {
    for (const catalog::Step::Parameter& parameter : step.parameters) {
      for (const catalog::Argument& value : parameter.values) {
        require(value.known || value.known_prefix <= value.text.size(), "the certain part lies in the word");
      }
    }
  }
}

}  // namespace

// One command a line.
void arguments(std::string_view input) {
  static const catalog::Catalog builtin;
  for (const std::string_view line : text::split(input, "\n")) match_line(builtin, line);
}

// A declaration's file. Its own examples are then matched against it.
void declaration(std::string_view input) {
  static const std::string empty = catalog::build_table({}).value();
  catalog::Catalog declared(empty);
  const auto added =
      input.size() % 2 == 0 ? declared.add(input, "t.toml") : declared.add_tightening(input, "t.toml");
  if (!added) return require(added.error().message.starts_with("t.toml:"), "an error names the file");
  for (const catalog::Tool& tool : declared.tools()) {
    require(catalog::describe(tool).has_value(), "what was read can be described");
    for (const catalog::Example& example : catalog::examples_of(tool)) match_line(declared, example.command);
  }
}

}  // namespace heed::fuzz
