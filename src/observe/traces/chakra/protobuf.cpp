// The fields' numbers are those of Chakra's et_def.proto.

#include "base/input_error.hpp"
#include "observe/traces/chakra/record.hpp"

#ifdef TUTTI_HAS_PROTOZERO

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <protozero/pbf_reader.hpp>

#include "base/files_in_use.hpp"

namespace tutti::chakra {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

constexpr std::uint64_t longest_message = 64 << 20;

constexpr std::uint32_t varint(std::uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::varint);
}
constexpr std::uint32_t delimited(std::uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::length_delimited);
}
constexpr std::uint32_t fixed32(std::uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::fixed32);
}
constexpr std::uint32_t fixed64(std::uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::fixed64);
}

std::string_view text_of(pbf_reader& field) {
  const protozero::data_view view = field.get_view();
  return {view.data(), view.size()};
}

// A repeated number may be packed or not.
void append_numbers(pbf_reader& field, std::vector<std::uint64_t>& numbers) {
  if (field.wire_type() == pbf_wire_type::varint) return numbers.push_back(field.get_uint64());
  for (const std::uint64_t number : field.get_packed_uint64())
    numbers.push_back(number);
}

// Writers differ in the type that they give an attribute.
std::optional<double> number_of(pbf_reader& field) {
  switch (field.tag_and_type()) {
    case fixed64(3):
      return field.get_double();
    case fixed32(5):
      return field.get_float();
    case varint(7):
    case varint(9):
      return field.get_int64();
    case varint(11):
    case varint(13):
    case varint(27):
      return field.get_uint64();
    case varint(15):
    case varint(17):
      return field.get_sint64();
    case fixed32(19):
      return field.get_fixed32();
    case fixed64(21):
      return field.get_fixed64();
    case fixed32(23):
      return field.get_sfixed32();
    case fixed64(25):
      return field.get_sfixed64();
    default:
      field.skip();
      return std::nullopt;
  }
}

bool has_false(pbf_reader list) {
  std::vector<std::uint64_t> values;
  while (list.next()) {
    if (list.tag_and_type() == varint(1) || list.tag_and_type() == delimited(1))
      append_numbers(list, values);
    else
      list.skip();
  }
  return std::ranges::count(values, 0) > 0;
}

void read_attribute(pbf_reader attribute, Record& record, std::string& numbered_group) {
  std::string_view name, text;
  std::optional<double> number;
  pbf_reader booleans;
  while (attribute.next()) {
    if (attribute.tag_and_type() == delimited(1))
      name = text_of(attribute);
    else if (attribute.tag_and_type() == delimited(29))
      text = text_of(attribute);
    else if (attribute.tag_and_type() == delimited(28))
      booleans = attribute.get_message();
    else if (const std::optional<double> value = number_of(attribute))
      number = value;
  }
  if (std::optional<double>* const known = record.number(name)) {
    if (!number && name != "tid" && name != "stream")
      throw InputError("the attribute {} of node {} is no number", name, record.id);
    *known = number;
  } else if (name == "pg_name") {
    record.pg_name = number ? numbered_group = fmt::format("{}", *number) : text;
  } else if (name == "involved_dim") {
    record.skips_a_dimension = has_false(booleans);
  }
}

void read_node(pbf_reader node, const TakeRecord& take) {
  Record record;
  std::string numbered_group;
  while (node.next()) {
    switch (node.tag_and_type()) {
      case varint(1):
        record.id = node.get_uint64();
        break;
      case delimited(2):
        record.name = text_of(node);
        break;
      case varint(3):
        record.type = node.get_uint64();
        break;
      case varint(4):
      case delimited(4):
        append_numbers(node, record.control_dependencies);
        break;
      case varint(5):
      case delimited(5):
        append_numbers(node, record.data_dependencies);
        break;
      case varint(7):
        record.microseconds = node.get_uint64();
        break;
      case delimited(8):
        if (pbf_reader inputs = node.get_message(); inputs.next(1, pbf_wire_type::length_delimited))
          record.input_values = text_of(inputs);
        break;
      case delimited(10):
        read_attribute(node.get_message(), record, numbered_group);
        break;
      default:
        node.skip();
    }
  }
  take(record);
}

// Nothing in it matters, but it shows whether this is a trace at all.
void check_metadata(pbf_reader metadata) {
  for (; metadata.next(); metadata.skip()) {
    if (metadata.tag() <= 3 && metadata.wire_type() != pbf_wire_type::length_delimited)
      throw InputError("it does not start with Chakra's GlobalMetadata");
  }
}

// Each stands after its length. The file may be compressed with gzip.
class Messages {
 public:
  explicit Messages(const std::string& path) : file_(gzopen(path.c_str(), "rbe"), gzclose) {
    if (!file_) throw InputError("{}", std::strerror(errno));
  }

  // False at the end of the file.
  bool next(std::string& message) {
    start_ = gztell(file_.get());
    message.clear();
    for (char byte = 0; message.empty() || (byte < 0 && message.size() < 10); message += byte) {
      if (!read(&byte, 1, message.empty())) return false;
    }
    const char* begin = message.data();
    const std::uint64_t length = protozero::decode_varint(&begin, begin + message.size());
    if (length > longest_message) throw protozero::invalid_length_exception();
    message.resize(length);
    return read(message.data(), length, false);
  }

  std::int64_t start() const { return start_; }

 private:
  bool read(char* data, std::size_t bytes, bool may_end) {
    if (gzfread(data, 1, bytes, file_.get()) == bytes) return true;
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (error == Z_OK && may_end) return false;
    if (error == Z_ERRNO) throw InputError("{}", std::strerror(errno));
    throw InputError("it is {} in the message at byte {}, or no Chakra trace",
                     error == Z_DATA_ERROR ? "damaged" : "cut short", start_);
  }

  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::int64_t start_ = 0;
};

}  // namespace

void read_protobuf(const std::string& path, const TakeRecord& take) {
  note_input(path, "trace");
  Messages messages(path);
  try {
    std::string message;
    if (!messages.next(message)) throw InputError("it is empty");
    check_metadata(pbf_reader(message));
    while (messages.next(message))
      read_node(pbf_reader(message), take);
  } catch (const protozero::exception&) {
    throw InputError("it is damaged in the message at byte {}, or no Chakra trace",
                     messages.start());
  }
}

}  // namespace tutti::chakra

#else

void tutti::chakra::read_protobuf(const std::string& /*path*/, const TakeRecord& /*take*/) {
  throw InputError("this Tutti was built without protozero, which Chakra's traces need");
}

#endif
