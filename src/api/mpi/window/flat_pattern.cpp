#include "api/mpi/window/flat_pattern.hpp"

#include <span>
#include <utility>

namespace tutti::mpi {
namespace {

// In place of the number of parts.
constexpr std::int64_t has_places = -1;

void write_insides(const Pattern& pattern, std::vector<std::int64_t>& words) {
  if (pattern.places) {
    words.push_back(has_places);
    words.insert(words.end(), pattern.places, pattern.places + pattern.count);
    return;
  }
  words.push_back(static_cast<std::int64_t>(pattern.part_count));
  for (const Pattern& part : std::span(pattern.parts, pattern.part_count)) {
    words.insert(words.end(), {part.offset, part.bytes, part.count, part.stride});
    write_insides(part, words);
  }
}

}  // namespace

FlatPattern flatten(const Pattern& pattern, std::vector<std::int64_t>& words) {
  if (!pattern.is_strided_runs()) write_insides(pattern, words);
  return {pattern.offset, pattern.bytes, pattern.count, pattern.stride, std::ssize(words)};
}

RebuiltPattern::RebuiltPattern(const FlatPattern& flat, std::vector<std::int64_t> words)
    : words_(std::move(words)), pattern_{flat.offset, flat.bytes, flat.count, flat.stride} {
  const std::int64_t* word = words_.data();
  if (!words_.empty()) read_insides(pattern_, word);
}

void RebuiltPattern::read_insides(Pattern& pattern, const std::int64_t*& word) {
  const std::int64_t part_count = *word++;
  if (part_count == 0) return;
  if (part_count == has_places) {
    pattern.places = std::exchange(word, word + pattern.count);
    return;
  }
  std::vector<Pattern>& parts = parts_.emplace_front(part_count);
  pattern.parts = parts.data();
  pattern.part_count = parts.size();
  for (Pattern& part : parts) {
    part = {*word++, *word++, *word++, *word++};
    read_insides(part, word);
  }
}

}  // namespace tutti::mpi
