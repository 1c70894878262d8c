#include "registry.hpp"

#include <sqlite3.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace models {
namespace {

constexpr const char* schema = R"(
  BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS models (
    environment TEXT, id INTEGER, name TEXT NOT NULL, public BOOLEAN NOT NULL DEFAULT 0, file_url TEXT NOT NULL,
    PRIMARY KEY (environment, id));
  CREATE TABLE IF NOT EXISTS deployments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, environment TEXT NOT NULL, model INTEGER NOT NULL, device TEXT NOT NULL,
    FOREIGN KEY (environment, model) REFERENCES models ON DELETE CASCADE);
  CREATE TABLE IF NOT EXISTS keys (environment TEXT PRIMARY KEY, key TEXT NOT NULL);
  PRAGMA user_version = 1;
  COMMIT)";

std::filesystem::path registry_file() {
  const char* data = std::getenv("XDG_DATA_HOME");
  if (data != nullptr && *data == '/') return std::filesystem::path(data) / "models/registry.sqlite";
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home != '/') throw std::runtime_error("neither XDG_DATA_HOME nor HOME is set");
  return std::filesystem::path(home) / ".local/share/models/registry.sqlite";
}

Value column_value(sqlite3_stmt* statement, int column) {
  const char* type = sqlite3_column_decltype(statement, column);
  if (type != nullptr && std::string_view(type) == "BOOLEAN")
    return sqlite3_column_int(statement, column) != 0;
  if (sqlite3_column_type(statement, column) == SQLITE_INTEGER)
    return sqlite3_column_int64(statement, column);
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  return text == nullptr ? Value() : Value(text);
}

}  // namespace

Registry::Registry(Access access) : connection_(nullptr, sqlite3_close) {
  const std::filesystem::path file = registry_file();
  if (access == Access::write && std::filesystem::create_directories(file.parent_path())) {
    std::filesystem::permissions(file.parent_path(), std::filesystem::perms::owner_all);
  }
  const bool is_absent = !std::filesystem::exists(file) || std::filesystem::is_empty(file);
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(access == Access::read && is_absent ? ":memory:" : file.c_str(), &opened);
  connection_.reset(opened);
  check(status == SQLITE_OK);
  sqlite3_busy_timeout(opened, 10'000);
  const auto version = query("PRAGMA user_version").at(0)["user_version"].integer();
  if (version > 1) throw std::runtime_error(file.string() + " was written by a newer version of models");
  if (version == 0) check(sqlite3_exec(opened, schema, nullptr, nullptr, nullptr) == SQLITE_OK);
  query(access == Access::read ? "PRAGMA query_only = ON" : "PRAGMA foreign_keys = ON");
}

std::vector<Value> Registry::query(const std::string& sql, std::initializer_list<std::string> parameters) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr) == SQLITE_OK);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  int position = 0;
  for (const std::string& parameter : parameters) {
    check(sqlite3_bind_text(statement, ++position, parameter.c_str(), -1, nullptr) == SQLITE_OK);
  }
  std::vector<Value> rows;
  int status = SQLITE_ROW;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    Value& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      row.set(sqlite3_column_name(statement, column), column_value(statement, column));
    }
  }
  check(status == SQLITE_DONE);
  return rows;
}

void Registry::check(bool succeeded) const {
  if (!succeeded)
    throw std::runtime_error(std::string("the registry failed: ") + sqlite3_errmsg(connection_.get()));
}

}  // namespace models
