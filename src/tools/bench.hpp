#pragma once

#include <string>
#include <vector>

#include "scenario/option_table.hpp"
#include "tools/collective_time.hpp"
#include "tools/points/runner.hpp"

namespace tutti::tools {

struct BenchOptions {
  scenario::Options scenario;
  std::string collective;
  std::vector<std::string> algorithms;  // none for all
  std::vector<coll::Count> sizes;
  std::string statistic;  // "max" or "mean"; none for the usual one
  bool with_bound = false;
};

// The time of each algorithm at each size.
struct Comparison {
  struct Row {
    std::string algorithm;
    std::vector<Timing> timings;
  };

  std::string collective;
  std::string platform;
  int ranks = 0;
  std::vector<coll::Count> sizes;
  std::vector<Row> rows;
  std::vector<std::optional<sim::Time>> bounds;  // by size, if they are wanted
};

// Throws InputError.
Comparison compare_algorithms(const BenchOptions& options, Runner& runner);

// With a star on the best of each size.
std::string to_table(const Comparison& comparison);

// One row by itself, while others are still to come.
std::string to_news(const Comparison& comparison, std::size_t row);

// Leaves out the calls that an algorithm cannot take.
std::string to_csv(const Comparison& comparison);

// A line for each thing that the figures do not say, such as why one is missing.
std::string notes_on(const Comparison& comparison);

}  // namespace tutti::tools
