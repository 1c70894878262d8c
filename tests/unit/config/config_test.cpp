#include "config/config.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "base/path.hpp"
#include "config/list_editor.hpp"
#include "config/server_address.hpp"
#include "config/trust.hpp"
#include "os/files.hpp"

namespace heed::config {
namespace {

class Layered : public testing::Test {
 protected:
  void write(const std::string& name, std::string_view content) const {
    const std::string file = path::join(root, name);
    ASSERT_TRUE(os::make_directories(std::string(path::parent(file))));
    ASSERT_TRUE(os::write_file(file, text::replace_all(content, "ROOT", root)));
  }
  Config loaded() const { return load(sources).value(); }
  void trust() const { ASSERT_TRUE(grant_trust(sources, read_workspace_folder(sources.workspace).value())); }

  os::ScratchDirectory scratch = os::ScratchDirectory::create().value();
  std::string root = scratch.path();
  Sources sources{root, root + "/work", root + "/work", root + "/user", root + "/admin"};
};

constexpr std::string_view loose_settings =
    "mode = 'audit'\npreset = 'ci'\ntrusted_workspaces = ['ROOT/work']\n"
    "approval = {by = 'token', pending_seconds = 5000}\nexternal.command = ['check']\n"
    "[[rules]]\ntool = 'x'\ntier = 'L1'\n";

TEST_F(Layered, AnUntrustedWorkspaceLoosensNothing) {
  write("work/.heed/config.toml", loose_settings);
  write("work/.heed/tools/x.toml", "");
  const Config config = loaded();
  EXPECT_EQ(config.mode, Mode::enforce);
  EXPECT_EQ(config.preset, Preset::standard);
  EXPECT_EQ(config.approval.by, ApprovalBy::person);
  EXPECT_EQ(config.approval.pending_seconds, 900);
  EXPECT_TRUE(config.rules.empty() && config.external_commands.empty());
  EXPECT_TRUE(config.has_untrusted_files && !config.workspace_trusted);
  EXPECT_TRUE(config.declarations.at(0).tighten_only);
}

TEST_F(Layered, TrustCoversTheExactBytesOfEveryFile) {
  write("work/.heed/config.toml", loose_settings);
  write("work/.heed/bin/check", "one");
  trust();
  EXPECT_EQ(loaded().mode, Mode::audit);
  EXPECT_EQ(loaded().external_commands.size(), 1);
  write("work/.heed/bin/check", "two");
  EXPECT_EQ(loaded().mode, Mode::enforce);
  EXPECT_TRUE(loaded().workspace_trusted);
  trust();
  EXPECT_EQ(loaded().mode, Mode::audit);
  EXPECT_EQ(revoke_trust(sources), true);
  EXPECT_TRUE(loaded().has_untrusted_files && !loaded().workspace_trusted);
  EXPECT_EQ(revoke_trust(sources), false);
}

TEST_F(Layered, TheAdministratorsWordStands) {
  write("admin/config.toml", "preset = 'strict'\ntrusted_workspaces = []\napproval.pending_seconds = 60\n");
  write("admin/tools/x.toml", "");
  write("user/config.toml", loose_settings);
  write("user/tools/x.toml", "");
  const Config config = loaded();
  EXPECT_EQ(config.mode, Mode::enforce);
  EXPECT_EQ(config.preset, Preset::strict);
  EXPECT_EQ(config.approval.by, ApprovalBy::person);
  EXPECT_EQ(config.approval.pending_seconds, 60);
  EXPECT_FALSE(config.workspace_trusted || config.workspace_trustable);
  EXPECT_EQ(config.declarations.back().path, root + "/admin/tools/x.toml");
}

TEST_F(Layered, TrustFollowsSymlinksAndLinkedWorktreesButNotNesting) {
  write("work/file", "");
  ASSERT_EQ(symlink("work", (root + "/link").c_str()), 0);
  write("user/config.toml", "trusted_workspaces = ['~/link/']");
  sources.workspace = root + "/linked";
  EXPECT_TRUE(loaded().workspace_trusted);
  sources.workspace = sources.main_workspace = root + "/work/vendor";
  EXPECT_FALSE(loaded().workspace_trusted);
  write("user/config.toml", "preset = 'ci'\ntrusted_workspaces = ['ROOT/link/*']");
  EXPECT_TRUE(loaded().workspace_trusted);
}

TEST_F(Layered, ASymlinkInTheWorkspaceWidensOnlyARuleThatTightens) {
  write("work/file", "");
  ASSERT_EQ(symlink("..", (root + "/work/logs").c_str()), 0);
  write("user/config.toml", "rules = [{path = './logs/*', tier = 'L1'}, {path = 'logs/*', tier = 'L4'}]");
  EXPECT_EQ(loaded().rules.at(0).conditions.at(0).any_of, Strings{root + "/work/logs/*"});
  EXPECT_EQ(loaded().rules.at(1).conditions.at(0).any_of, Strings{root + "/*"});
}

TEST_F(Layered, AMistakeNamesItsLine) {
  const std::vector<std::pair<std::string_view, std::string_view>> mistakes{
      {"\nmdoe = 'audit'", ":2: unknown key `mdoe`; did you mean `mode`?"},
      {"preset = 'strcit'", ":1: unknown `preset` value `strcit`; did you mean `strict`?"},
      {"[aproval]", ":1: unknown key `aproval`; did you mean `approval`?"},
      {"approval = 'token'", ":1: `approval` must be a table"},
      {"[approval]\nmode = 'audit'", ":2: `mode` does not belong in `approval`"},
      {"approval.pending_seconds = 0", "must be a whole number"},
      {"trusted_workspaces = [1]", "must be a list of strings"},
      {"trusted_workspaces = ['work']", "not an absolute path"},
      {"trusted_workspaces = ['/*']", "is a pattern"},
      {"[[rules]]\ntool = 'git push'\ntier = 'L4'", ":2: `tool` is the program's name alone"},
      {"[[rules]]\npath = '$HOME/a'\ntier = 'L4'", ":2: `path` does not expand variables"},
      {"version = 2\nnovelty = 1", ":1: version 2 is for a newer heed"},
      {"[rules]\ntier = 'L2'", "`rules` must be a list"},
      {"[[rules]]\ntool = 'x'", ":1: the rule has no `tier`"},
      {"[[rules]]\ntier = 'L1'", "would let everything run"},
      {"[[rules]]\ntier = 'L1'\ntool = []", ":3: `tool` is an empty list"},
      {"[[rules]]\ntier = 'L2'\nlevel = '!irreversable'", "did you mean `irreversible`?"},
      {"[external]\ncommand = 'opa eval'", "as a list of words"},
  };
  for (const auto& [toml, message] : mistakes) {
    write("user/config.toml", toml);
    const auto config = load(sources);
    ASSERT_FALSE(config) << toml;
    EXPECT_EQ(config.error().code, ErrorCode::bad_config);
    EXPECT_TRUE(text::contains(config.error().message, message)) << config.error().message;
  }
}

TEST(EditList, KeepsEveryOtherByte) {
  const std::vector<std::pair<std::string, std::string>> edits{
      {"", "k = [\n  \"/new\",\n]\n"},
      {"\xEF\xBB\xBF# é\r\n[t]\r\nk = 1", "\xEF\xBB\xBFk = [\r\n  \"/new\",\r\n]\r\n# é\r\n[t]\r\nk = 1"},
      {"k = [] # none", "k = [\"/new\"] # none"},
      {"k = '/a'", "k = [\"/new\", '/a']"},
      {"# k = ['/old']\nk = ['/old', \"/a]\\\"\"]", "# k = ['/old']\nk = [\"/new\", \"/a]\\\"\"]"},
      {"k = [ # it's\n  '/a', # ]\n  '/old'\n]", "k = [ # it's\n  \"/new\",\n  '/a', # ]\n]"},
  };
  const ListEdit edit{"k", [](const std::string& item) { return item == "/old"; }, "/new"};
  for (const auto& [before, after] : edits) EXPECT_EQ(edit_list(before, "f", edit).value_or("failed"), after);
  EXPECT_FALSE(edit_list("k = 3", "f", edit));
}

TEST_F(Layered, TheAdministratorsServerAndKeyStand) {
  const std::string key(64, 'a');
  write("admin/config.toml", "approval = {server = 'https://team', server_key = '" + key + "'}");
  for (const std::string server : {"https://team", "https://mine"}) {
    write("user/config.toml", "mode = 'audit'\napproval = {server = '" + server +
                                  "', server_for = 'rules', server_key = '" + std::string(64, 'b') + "'}");
    const Config config = loaded();
    EXPECT_EQ(config.approval.server.url, "https://team");
    EXPECT_EQ(config.approval.server.key, key);
    EXPECT_EQ(config.approval.server_for, ServerFor::all);
    EXPECT_EQ(config.mode, Mode::enforce);
  }
}

TEST_F(Layered, AWorkspaceChoosesTheServerOnlyOnceTrusted) {
  write("user/config.toml", "[approval]\nserver = 'https://mine'\nserver_ca = '/mine.pem'\n");
  write("work/.heed/config.toml",
        "approval = {server = 'https://project', server_for = 'rules'}\nrules = [{reviewers = 2}]");
  EXPECT_EQ(loaded().approval.server.url, "https://mine");
  EXPECT_EQ(loaded().approval.server_for, ServerFor::all);
  EXPECT_EQ(loaded().rules.at(0).reviewers, 2);
  trust();
  EXPECT_EQ(loaded().approval.server.url, "https://project");
  EXPECT_EQ(loaded().approval.server.authority, "");
}

TEST(ServerAddress, HasOneSpellingAndIsPlainOnlyToThisMachine) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {" HTTPS://Heed.Example.com:443/ ", "https://heed.example.com"},
      {"https://example.com:8443/Heed/", "https://example.com:8443/Heed"},
      {"http://127.0.0.1:8080", "http://127.0.0.1:8080"},
      {"http://localhost:80", "http://localhost"},
      {"http://[::1]:8080", "http://[::1]:8080"},
      {"http://example.com", ""},
      {"http://127.0.0.1.example.com", ""},
      {"http://127.0.0.256", ""},
      {"http://127.0.0.1:80@example.com", ""},
      {"https://user:password@example.com", ""},
      {"https://example.com/?a", ""},
      {"https://example.com:0", ""},
      {"https://", ""},
      {"file:///etc/passwd", ""},
      {"example.com", ""},
  };
  for (const auto& [written, address] : cases)
    EXPECT_EQ(server_address(written).value_or(""), address) << written;
}

}  // namespace
}  // namespace heed::config
