#include "observe/traces/chakra/record.hpp"

#include <array>
#include <utility>

namespace tutti::chakra {

std::optional<double>* Record::number(std::string_view attribute) {
  using Named = std::pair<std::string_view, std::optional<double> Record::*>;
  static constexpr std::array<Named, 10> numbers{{{"is_cpu_op", &Record::is_cpu_op},
                                                  {"tid", &Record::tid},
                                                  {"stream", &Record::stream},
                                                  {"num_ops", &Record::num_ops},
                                                  {"tensor_size", &Record::tensor_size},
                                                  {"comm_type", &Record::comm_type},
                                                  {"comm_size", &Record::comm_size},
                                                  {"comm_src", &Record::comm_src},
                                                  {"comm_dst", &Record::comm_dst},
                                                  {"comm_tag", &Record::comm_tag}}};
  for (const auto& [known, member] : numbers) {
    if (attribute == known) return &(this->*member);
  }
  return nullptr;
}

}  // namespace tutti::chakra
