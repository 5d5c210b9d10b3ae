#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Commands for users to paste into a shell.
namespace tutti {

// Quoted only if it has to be. The result is printable UTF-8, whatever bytes the word has.
std::string shell_word(std::string_view word);

std::string shell_command(std::span<const std::string> words);

// The command line of this process. Throws InputError.
std::vector<std::string> own_command_line();

}  // namespace tutti
