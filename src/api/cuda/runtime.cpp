#include "api/cuda/runtime.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "api/abi/runtime.hpp"
#include "api/cuda/host.hpp"
#include "base/text.hpp"

namespace tutti::cuda {
namespace {

// As in CUDA, the list ends at the first entry that names no GPU, and is void if it repeats one.
std::vector<std::int8_t> visible_gpus(std::uint32_t count) {
  std::vector<std::int8_t> gpus;
  const char* const list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) {
    gpus.resize(count);
    std::iota(gpus.begin(), gpus.end(), std::int8_t{0});
    return gpus;
  }
  for (const std::string_view entry : split(list, ',')) {
    const std::optional<std::uint64_t> gpu = parse_whole_number(entry);
    if (!gpu || *gpu >= count) break;
    if (std::ranges::count(gpus, static_cast<std::int8_t>(*gpu)) > 0) return {};
    gpus.push_back(static_cast<std::int8_t>(*gpu));
  }
  return gpus;
}

}  // namespace

Runtime::Runtime() : rank(abi::current_process->rank()) {
  for (const std::int8_t gpu : visible_gpus(host->gpus.count)) {
    auto legacy = std::make_shared<Stream>();
    legacy->device = static_cast<int>(devices.size());
    devices.push_back({.gpu = gpu, .streams = {std::move(legacy)}});
  }
}

StreamRef Runtime::new_stream(int device, unsigned flags, int priority) {
  std::vector<StreamRef>& others = devices[device].streams;
  std::erase_if(others, [](const StreamRef& stream) {
    return stream.use_count() == 1 && !stream->is_legacy() && !is_pending(stream->last);
  });
  return others.emplace_back(
      std::make_shared<Stream>(Stream{{}, device, ++streams_made, flags, priority}));
}

}  // namespace tutti::cuda
