// Runs awkward scripts in real bash. Their only command of note is `m N`, which reports its number.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>
#include <set>
#include <span>

#include "os/capture.hpp"
#include "os/files.hpp"
#include "shell/parser.hpp"
#include "shell/words.hpp"

namespace heed::shell {
namespace {

using Markers = std::set<std::string>;

struct MarkerSearch {
  Markers found;
  bool doubted = false;
  // Commands that may turn out to be markers.
  std::size_t computed = 0;

  template <typename... Nodes>
  void all(const Nodes&... nodes) {
    ((*this)(nodes), ...);
  }
  template <typename Node>
  void operator()(const std::vector<Node>& nodes) {
    for (const Node& node : nodes) all(node);
  }
  template <typename Node>
  void operator()(const std::optional<Node>& node) {
    if (node) all(*node);
  }
  void operator()(const List& node) { all(node.items); }
  void operator()(const Item& node) { all(node.pipelines); }
  void operator()(const Pipeline& node) { all(node.commands); }
  void operator()(const Command& node) {
    std::visit(*this, node.node);
    for (const Redirection& redirection : node.redirections) all(*redirection.target);
  }
  void operator()(const Simple& node) {
    const auto name = node.words.empty() ? "" : literal_text(node.words[0]);
    const auto number = node.words.size() < 2 ? "" : literal_text(node.words[1]);
    if (name == "m" && number) found.insert(*number);
    if (!name || (name == "m" && !number)) ++computed;
    for (const Assignment& assignment : node.assignments) all(assignment.subscript, assignment.value);
    all(node.words);
  }
  void operator()(const Group& node) { all(node.body); }
  void operator()(const Subshell& node) { all(node.body); }
  void operator()(const If::Branch& node) { all(node.condition, node.body); }
  void operator()(const If& node) { all(node.branches, node.otherwise); }
  void operator()(const While& node) { all(node.condition, node.body); }
  void operator()(const For& node) { all(node.words, node.body); }
  void operator()(const ArithmeticFor& node) { all(node.header, node.body); }
  void operator()(const Case::Arm& node) { all(node.patterns, node.body); }
  void operator()(const Case& node) { all(node.subject, node.arms); }
  void operator()(const shell::Test& node) { all(node.words); }
  void operator()(const ArithmeticCommand& node) { all(node.expression); }
  void operator()(const Function& node) { all(*node.body); }
  void operator()(const Coprocess& node) { all(*node.body); }
  void operator()(const Word& node) { all(node.parts); }
  void operator()(const Part& node) { std::visit(*this, node.node); }
  void operator()(const Literal& /*node*/) {}
  void operator()(const Parameter& node) { all(node.subscript, node.operand, node.replacement); }
  void operator()(const ProcessSubstitution& node) { all(node.body); }
  void operator()(const Arithmetic& node) { all(node.expression); }
  void operator()(const ArrayLiteral& node) { all(node.elements); }
  void operator()(const Substitution& node) {
    doubted = doubted || node.malformed;
    all(node.body);
  }
};

// With an empty PATH and in a scratch directory, so that a misquoted script can do nothing.
Markers run_by_bash(const std::string& script) {
  const auto scratch = os::ScratchDirectory::create();
  const std::string prelude = "m() { echo \"${1//[[:space:]]}\" >&9; }; x=a; exec 9>&1 >/dev/null\n";
  const auto answer =
      os::capture({.arguments = {os::find_program("bash").value(), "--norc", "-c", prelude + script},
                   .directory = scratch->path(),
                   .environment = Strings{"PATH=/nonexistent", "FUNCNEST=20"},
                   .deadline = os::Deadline::after_milliseconds(10000)});
  Markers ran;
  for (const std::string_view line : text::split(answer.value().output, "\n")) ran.emplace(line);
  return ran;
}

MarkerSearch search(const std::string& script) {
  MarkerSearch result;
  const auto tree = parse(script);
  result.doubted = !tree;
  if (tree) result(*tree);
  return result;
}

// % stands for a script, and ¤ for a word. Nothing prints, so no output is ever run.
constexpr std::string_view command_forms[] = {
    ": ¤",
    ": ¤ ¤",
    "v=¤",
    "v=(¤\n¤)",
    "v[¤]=1",
    "v=([¤]=1)",
    "declare v=(¤)",
    ": <<<¤",
    "%\n%",
    "{ %\n}",
    "( %\n)",
    "( (%\n) )",
    "((%\n) )",
    "if %\nthen %\nfi",
    "for v in ¤ 1; do %\ndone",
    "for v in 1; { %\n}",
    "case ¤ in ¤) ;; *) %\n;; esac",
    "case a in (a) %\n;& b) %\nesac",
    "f~() { %\n}; f~",
    "function g~ (%\n); g~",
    "[[ ¤ == ¤ ]]",
    "[[ a =~ (b|¤) ]]",
    "[[ a == @(b|¤) ]]",
    "(( ¤ ))",
    ": <<E~\n¤\nE~\n:",
    ": <<-E~ <<'F~'\n\t¤\n\tE~\n) ' \"\nF~\n%",
    ": # ) ' `\n%",
    "! time { %\n} |& :",
};
constexpr std::string_view word_forms[] = {
    "$( %\n)",     "\"$( %\n)\"",   "$( %\n)",        "`§`",       "\"`§`\"",     "`§``§`",
    "<( %\n)",     "$((%\n) )",     "\"¤\"",          "'¤'",       "¤¤",          "${u:-¤}",
    "\"${u:-¤}\"", "\"${u:-'¤'}\"", "\"${u-\"¤\"}\"", "${x#¤}",    "\"${x%%¤}\"", "\"${x/a/¤}\"",
    "${x//¤/¤}",   "${x:¤:¤}",      "${x[¤]}",        "${x['¤']}", "$((¤))",      "$[¤]",
    "$(('¤'))",    "$\"¤\"",        "$'\\''¤",        "\\\\¤",
};

class ScriptGenerator {
 public:
  explicit ScriptGenerator(unsigned seed) : random_(seed) {}

  std::string script() {
    std::string text = command(4);
    for (auto breaks = random_() % 3; breaks > 0; --breaks) text.insert(random_() % text.size(), "\\\n");
    return text;
  }

  // With stray syntax, which may pair up in ways that no form foresees.
  std::string damaged_script() {
    constexpr std::string_view strays = "'\"`\\(){}[]$#\n;";
    std::string text = command(3);
    const char stray = strays[random_() % strays.size()];
    for (auto count = 1 + random_() % 2; count > 0; --count) text.insert(random_() % text.size(), 1, stray);
    return text;
  }

 private:
  std::string command(int depth) {
    return depth <= 0 ? fmt::format("m {}", ++next_) : fill(command_forms, depth);
  }
  std::string word(int depth) { return depth <= 0 ? "$(" + command(0) + ")" : fill(word_forms, depth); }

  // § is a script escaped for backticks, and ~ a number that keeps names apart.
  std::string fill(std::span<const std::string_view> forms, int depth) {
    const std::string number = std::to_string(++next_);
    std::string text;
    for (std::string_view form = forms[random_() % forms.size()]; !form.empty(); form.remove_prefix(1)) {
      const int inner = depth - 1 - static_cast<int>(random_() % 2);
      if (form.starts_with("=~") || form.starts_with("%%")) {
        text += form.substr(0, 2);
        form.remove_prefix(1);
      } else if (form.starts_with("¤")) {
        text += word(inner);
        form.remove_prefix(1);
      } else if (form.starts_with("§")) {
        text += text::replace_all(text::replace_all(command(inner), "\\", "\\\\"), "`", "\\`");
        form.remove_prefix(1);
      } else {
        text += form[0] == '%' ? command(inner) : form[0] == '~' ? number : std::string(1, form[0]);
      }
    }
    return text;
  }

  std::mt19937 random_;
  int next_ = 0;
};

}  // namespace

TEST(Markers, TheTreeHoldsExactlyWhatBashRuns) {
  for (const char* script : {
           R"sh(: "${u:-'$(m 1)'}" ${u:-'$(m 2)'} "${u:-'}'}$(m 3)")sh",
           R"sh(: "${x#'$(m 1)'}" "${x/'$(m 2)'/$(m 3)}" "${x#<(m 4)}" "${u:-<(m 5)}" ${u:-<(m 6)})sh",
           R"sh((: ${a['$(m 1)']}); (a['$(m 2)']=1); (: ${x:'$(m 3)'}); (: $(( '$(m 4)' ))))sh",
           R"sh(a=(['$(m 1)']=1 [\$(m 2)]=1 '$(m 3)' $(m 4)); declare b=($(m 5)) c+=(`m 6`))sh",
           R"sh([[ 'a[$(m 1)]' -eq 1 ]]; [[ -v 'a[`m 2`]' ]]; [[ 'a[$(m 3)]' == 1 ]]; m 4)sh",
           R"sh([[ a == @(a|$(m 1)) && a =~ (a b|;$(m 2))|a && ! ( -z <(m 3) || a < `m 4` ) ]])sh",
           R"sh(: `m 1``m 2` `: \`m 3; : \\\`m 4\\\`\`` "`m \"5\"`" "${u:-`: \"; m 6; : \"`}")sh",
           R"sh(: $((m 1) ) $((m 2);(m 3)) $[ $(m 4) ] <((m 5)); ((m 6) ); ((m + 7)))sh",
           R"sh(: $(case a in a) m 1;; esac) $(case a in (b) ;; a|esac) m 2; esac))sh",
           R"sh(>&-m 1; (a[;m 2;]=1); {fd}>f m 3; 2>f m 4; : a#$(m 5) # $(m 6))sh",
           R"sh(: ${u:-{}; m 1; : }; : $'\'' $(m 2) '\' $(m 3) "\\$(m 4)" "\$(m 5)"; $'\x6d\0z' 6)sh",
           R"sh(until m 1; do :; done; while m 2; do m 3; break; done; for ((i=$(m 4)0;i<1;i++)) { m 5; })sh",
           R"sh(coproc m 1; wait; coproc name { m 2; }; wait; time -p ! m 3; if (m 4) then { m 5; } fi)sh",
           ": <<A <<'B' <<-C\n$(m 1) '`m 2`' \\$(m 3)\nA\n$(m 4)\\\nB\n\t$(m 5)\n\tC\nm 6",
           ": <<E\na\nE\\\n\nm 1\n: <<E\na\\\nE\nm 2\nE\n: <<E\\\nF\n$(m 3)\nEF",
           ": <<E; : $(\nm 1\n)\nm 2\nE\n: <<$x\n$(m 3)\n$x\n: <<''\nm 4\n\nm 5",
           ": $(: <<E\n)'\nE\nm 1\n) $(: <<E\na\nE m 2)\nm 3",
           "i\\\nf m\\\n 1 &\\\n& : $\\\n(m 2) \"$\\\n{u:\\\n-`m 3`}\"; then : # \\\nm 4; fi",
       }) {
    const MarkerSearch tree = search(script);
    EXPECT_FALSE(tree.doubted) << script;
    EXPECT_FALSE(tree.found.empty()) << script;
    EXPECT_EQ(tree.found, run_by_bash(script)) << script;
  }
}

TEST(Markers, TextThatBashRewritesIsDoubted) {
  for (const char* script : {
           R"sh(: "${u:-$'\x24'(m 1)}")sh",
           R"sh(: "${u:-"$"(m 1)}")sh",
           R"sh(: "${u:-"$\(m 1)"}")sh",
           R"sh(: "${u:-'$(m '1')'}")sh",
           R"sh(: ${a[}'$(m 1)']})sh",
           R"sh(: {a['$(m 1)']}>f)sh",
           R"sh(: $(( m 1 $(case a in (a) ;; esac) )))sh",
           ": `m 1\n(`",
       }) {
    EXPECT_EQ(run_by_bash(script), Markers{"1"}) << script;
    EXPECT_TRUE(search(script).doubted) << script;
  }
}

TEST(Markers, NoGeneratedScriptHidesACommand) {
  constexpr unsigned scripts = 600;
  unsigned compared = 0;
  for (unsigned seed = 0; seed < scripts; ++seed) {
    const std::string script = ScriptGenerator(seed).script();
    const MarkerSearch tree = search(script);
    if (tree.doubted) continue;
    const Markers ran = run_by_bash(script);
    compared += ran.empty() ? 0 : 1;
    for (const std::string& marker : ran)
      EXPECT_TRUE(tree.found.contains(marker)) << marker << " in\n" << script;
  }
  EXPECT_GT(compared, scripts * 3 / 4);
}

// Damage can change what a marker prints, or which word names it, so this only counts them.
TEST(Markers, NoDamagedScriptHidesACommand) {
  constexpr unsigned scripts = 1500;
  unsigned compared = 0;
  for (unsigned seed = 0; seed < scripts; ++seed) {
    const std::string script = ScriptGenerator(seed).damaged_script();
    const MarkerSearch tree = search(script);
    if (tree.doubted) continue;
    ++compared;
    EXPECT_LE(run_by_bash(script).size(), tree.found.size() + tree.computed) << script;
  }
  EXPECT_GT(compared, scripts / 4);
}

}  // namespace heed::shell
