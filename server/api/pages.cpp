#include "server/api/pages.hpp"

// Linked in by heed_embed.
extern "C" const char heed_index_html[], heed_index_html_end[];
extern "C" const char heed_inbox_js[], heed_inbox_js_end[];
extern "C" const char heed_inbox_css[], heed_inbox_css_end[];
extern "C" const char heed_openapi[], heed_openapi_end[];

namespace heed::server {
namespace {

Response document(const char* type, std::string content) {
  return {200, {{"Content-Type", type}}, std::move(content)};
}

}  // namespace

Response inbox_page(Call& /*call*/) {
  return document("text/html; charset=utf-8", {heed_index_html, heed_index_html_end});
}

Response inbox_script(Call& /*call*/) {
  return document("text/javascript; charset=utf-8", {heed_inbox_js, heed_inbox_js_end});
}

Response inbox_style(Call& /*call*/) {
  return document("text/css; charset=utf-8", {heed_inbox_css, heed_inbox_css_end});
}

Response api_description(Call& /*call*/) {
  return document("application/json", {heed_openapi, heed_openapi_end});
}

Response health(Call& call) {
  call.sql.run("SELECT version FROM schema_version");
  return json_response(data::Value::object({{"status", "ok"}}));
}

Response metrics_page(Call& call) {
  return document("text/plain; version=0.0.4; charset=utf-8",
                  call.service.metrics.text(call.service.waiters.count()));
}

}  // namespace heed::server
