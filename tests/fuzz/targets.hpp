#pragma once

#include <string_view>

// Each target takes any bytes. It has seeds/NAME.txt and a dictionary in words/NAME.txt.
namespace heed::fuzz {

void shell_text(std::string_view input);
void sed_script(std::string_view input);
void awk_program(std::string_view input);
void find_words(std::string_view input);
void patch_text(std::string_view input);
void recipes(std::string_view input);
void arguments(std::string_view input);
void declaration(std::string_view input);
void masker(std::string_view input);
void host_message(std::string_view input);
void mcp_exchange(std::string_view input);
void whole_analysis(std::string_view input);

// Ends the run, so that libFuzzer saves the input.
void require(bool holds, std::string_view promise);

// Takes what comes before the next `separator` off the front of `input`; everything, if there is none.
std::string_view take_field(std::string_view& input, std::string_view separator = "\n@@\n");

}  // namespace heed::fuzz
