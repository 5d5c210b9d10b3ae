#include "tools/tune/formats/mpich_tree.hpp"

#include <cctype>
#include <nlohmann/json.hpp>
#include <optional>

namespace tutti::tools::tune::mpich {
namespace {

using Tree = nlohmann::ordered_json;

std::string without_negation(const std::string& test) {
  return test.substr(test.starts_with('!') ? 1 : 0);
}

std::string variable_of(const std::string& test) {
  return test.substr(0, test.find_first_of("<="));
}

std::optional<long> bound_of(const std::string& test) {
  const std::size_t sign = test.find("<=");
  if (sign == std::string::npos) return std::nullopt;
  return std::stol(test.substr(sign + 2));
}

// The key that takes all calls that fail the test.
std::string alternative_to(const std::string& test) {
  if (test == "comm_type=inter") return "comm_type=intra";
  return variable_of(test) + (test.ends_with("=yes") ? "=no" : "=any");
}

// What follows for `test`, if anything, from the answer to `asked`.
std::optional<bool> inferred(const std::string& test, const std::string& asked, bool answer) {
  if (test == asked) return answer;
  const std::optional<long> bound = bound_of(test);
  const std::optional<long> asked_bound = bound_of(asked);
  if (!bound || !asked_bound || variable_of(test) != variable_of(asked)) return std::nullopt;
  if (answer == (*bound > *asked_bound)) return answer;
  return std::nullopt;
}

// The rules that can still fit, with the tests that are still open.
std::vector<Rule> given(const std::vector<Rule>& rules, const std::string& asked, bool answer) {
  std::vector<Rule> left;
  for (const Rule& rule : rules) {
    Rule rest{.algorithm = rule.algorithm};
    bool fails = false;
    for (const std::string& test : rule.tests) {
      const std::optional<bool> known = inferred(without_negation(test), asked, answer);
      if (!known) rest.tests.push_back(test);
      fails = fails || known == test.starts_with('!');
    }
    if (!fails) left.push_back(std::move(rest));
  }
  return left;
}

Tree branch_for(const std::vector<Rule>& rules, const std::string& leaf_prefix) {
  const Rule& first = rules.front();
  if (first.tests.empty()) return {{leaf_prefix + first.algorithm, Tree::object()}};
  const std::string test = without_negation(first.tests.front());
  Tree if_so = branch_for(given(rules, test, true), leaf_prefix);
  Tree if_not = branch_for(given(rules, test, false), leaf_prefix);
  if (if_so == if_not) return if_so;
  return {{test, std::move(if_so)}, {alternative_to(test), std::move(if_not)}};
}

}  // namespace

std::string to_tree(const std::vector<Section>& sections, std::string_view note) {
  Tree tree = Tree::object();
  for (const Section& section : sections) {
    std::string function = section.collective;
    function.front() = static_cast<char>(std::toupper(function.front()));
    tree["collective=" + section.collective] =
        branch_for(section.rules, "algorithm=MPIR_" + function + "_");
  }
  tree.front().front()["note=" + std::string(note)] = Tree::object();
  return tree.dump(1) + "\n";
}

}  // namespace tutti::tools::tune::mpich
