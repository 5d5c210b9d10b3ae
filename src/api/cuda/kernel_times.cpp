#include "api/cuda/kernel_times.hpp"

#include <cxxabi.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::cuda {
namespace {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      __cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = text ? text.get() : symbol;
  constexpr std::string_view nameless = "(anonymous namespace)::";
  for (std::size_t at; (at = name.find(nameless)) != std::string::npos;)
    name.erase(at, nameless.size());
  return name;
}

// "f(g(), h)" becomes "f".
std::string_view without_last_brackets(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return text;
  for (std::size_t at = text.size(), depth = 0; at-- > 0;) {
    if (text[at] == close) ++depth;
    if (text[at] == open && --depth == 0) return text.substr(0, at);
  }
  return text;
}

}  // namespace

KernelName::KernelName(std::string symbol)
    : mangled(std::move(symbol)),
      signature(demangled(mangled)),
      instance(without_last_brackets(signature, '(', ')')) {
  if (instance.starts_with("void ")) instance.erase(0, 5);
  family = without_last_brackets(instance, '<', '>');
}

KernelTimes::KernelTimes(std::span<const std::string> texts) {
  for (const std::string_view text : texts) {
    const std::size_t equals = text.rfind('=');
    const std::string_view pattern = trim(text.substr(0, equals));
    if (equals == std::string_view::npos || pattern.empty())
      throw InputError("--kernel: {} is not NAME=TIME, such as scale=120us", quote(text));
    try {
      const double seconds = parse_duration(trim(text.substr(equals + 1)));
      rules_.push_back({std::string(pattern), sim::from_seconds(seconds)});
    } catch (const InputError& error) {
      throw InputError("--kernel {}: {}", quote(text), error.what());
    }
  }
}

std::int32_t KernelTimes::rule_for(const KernelName& name) const {
  const std::string& family = name.family;
  const char* const unqualified = family.c_str() + (family.rfind(':') + 1);
  const auto spellings = {name.mangled.c_str(), name.signature.c_str(), name.instance.c_str(),
                          family.c_str(), unqualified};
  for (auto rule = static_cast<std::int32_t>(rules_.size()); rule-- > 0;) {
    const auto matches = [&](const char* spelling) {
      return fnmatch(rules_[rule].pattern.c_str(), spelling, 0) == 0;
    };
    if (std::ranges::any_of(spellings, matches)) return rule;
  }
  return no_rule;
}

}  // namespace tutti::cuda
