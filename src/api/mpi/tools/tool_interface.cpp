#include "api/mpi/tools/tool_interface.hpp"

#include <charconv>

namespace tutti::mpi {
namespace {

std::optional<double> number_in_text(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

void ToolInterface::start(const Job& job) {
  if (starts_++ > 0) return;
  for (const auto& [name, text] : job.parameters())
    variables_.push_back({name, text, number_in_text(text)});
}

void ToolInterface::stop() {
  if (--starts_ > 0) return;
  variables_.clear();
  bound_.clear();
  sessions_.clear();
}

std::optional<int> ToolInterface::index_of(std::string_view name) const {
  for (int index = 0; index < variable_count(); ++index) {
    if (variables_[index].name == name) return index;
  }
  return std::nullopt;
}

const ControlVariable* ToolInterface::variable(int index) const {
  return index >= 0 && index < variable_count() ? &variables_[index] : nullptr;
}

const ControlVariable* ToolInterface::bound_to(Handle handle) const {
  const auto found = bound_.find(handle);
  return found == bound_.end() ? nullptr : variable(found->second);
}

ToolInterface::Handle ToolInterface::bind(int index) {
  return bound_.emplace(++last_handle_, index).first->first;
}

}  // namespace tutti::mpi
