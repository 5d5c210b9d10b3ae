#include <fmt/core.h>
#include <tutti.h>

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "api/abi/runtime.hpp"
#include "api/extensions/configuration.hpp"
#include "os/folding.hpp"

namespace tutti::extensions {
namespace {

std::map<std::pair<std::string, std::string>, void*>& remembered() {
  static auto* const pointers = new std::map<std::pair<std::string, std::string>, void*>;
  return *pointers;
}

void refuse_range(std::size_t start, std::size_t stop, std::size_t size) {
  const abi::Exclusive exclusive;
  if (!abi::current_process) return;
  abi::current_process->job().fail(fmt::format(
      "rank {}: the shared range [{}, {}) must follow the one before it, and lie within "
      "the block of {} bytes",
      abi::current_process->rank(), start, stop, size));
}

}  // namespace
}  // namespace tutti::extensions

using namespace tutti;

void* tutti_shared_malloc(size_t size, const char* file, int line) {
  if (!extensions::configuration.shares) return std::malloc(size);
  if (extensions::configuration.folds) return os::allocate_folded(size);
  return os::allocate_common(fmt::format("{}:{}", file, line), size);
}

void* tutti_partial_shared_malloc(size_t size, const size_t* offsets, int pairs) {
  std::vector<os::Range> ranges;
  for (int pair = 0; pair < pairs; ++pair) {
    const std::size_t start = offsets[2 * pair];
    const std::size_t stop = offsets[2 * pair + 1];
    if (start > stop || stop > size || (pair > 0 && start < ranges.back().end())) {
      extensions::refuse_range(start, stop, size);
      return nullptr;
    }
    ranges.push_back({start, stop - start});
  }
  if (!extensions::configuration.shares) return std::malloc(size);
  if (pairs == 1 && ranges.front().size == size) return os::allocate_folded(size);
  return os::allocate_partly_folded(size, ranges);
}

int tutti_has_remembered(const char* scope, const char* key) {
  const abi::Exclusive exclusive;
  return extensions::remembered().contains({scope, key});
}

void* tutti_recall(const char* scope, const char* key) {
  const abi::Exclusive exclusive;
  const auto found = extensions::remembered().find({scope, key});
  return found == extensions::remembered().end() ? nullptr : found->second;
}

void* tutti_remember(const char* scope, const char* key, void* pointer) {
  const abi::Exclusive exclusive;
  return extensions::remembered()[{scope, key}] = pointer;
}
