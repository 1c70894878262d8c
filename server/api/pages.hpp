#pragma once

#include "server/api/call.hpp"

// What anyone may fetch.
namespace heed::server {

Response inbox_page(Call& call);
Response inbox_script(Call& call);
Response inbox_style(Call& call);
Response api_description(Call& call);
Response health(Call& call);
Response metrics_page(Call& call);

}  // namespace heed::server
