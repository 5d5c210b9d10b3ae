#pragma once

// Tutti's own error codes are the classes themselves. A rank's program can add more.

#include <optional>
#include <string>
#include <string_view>

namespace tutti::abi {

int class_of_error(int code);
std::string text_of_error(int code);

// Such as "MPI_ERR_TAG". It takes any number.
std::string name_of_error(int code);

// With no class given, the code is a new class.
int add_error_code(std::optional<int> error_class);
void set_text_of_error(int code, std::string_view text);
int last_error_code();

// A string goes before its code, and a code before its class.
void remove_text_of_error(int code);
void remove_error_code(int code);
void remove_error_class(int error_class);

}  // namespace tutti::abi
