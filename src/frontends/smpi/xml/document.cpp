#include "frontends/smpi/xml/document.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tutti::machine::xml {
namespace {

std::vector<std::string> as_strings(std::initializer_list<std::string_view> names) {
  return {names.begin(), names.end()};
}

std::size_t unit_bytes(pugi::xml_encoding encoding) {
  if (encoding == pugi::encoding_utf8 || encoding == pugi::encoding_latin1) return 1;
  return encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be ? 2 : 4;
}

}  // namespace

Document::Document(const std::string& path)
    : path_(path), bytes_(read_file(path, "platform file")) {
  const pugi::xml_parse_result result =
      tree_.load_buffer(bytes_.data(), bytes_.size(), pugi::parse_default | pugi::parse_doctype);
  encoding_ = result.encoding;
  if (result.status == pugi::status_no_document_element)
    throw InputError("{}: there is no XML element in this file; it needs a <platform>", path);
  if (!result) {
    const bool attribute = result.status == pugi::status_bad_attribute;
    throw InputError("{}: malformed XML: {}{}", place(result.offset), result.description(),
                     attribute ? "; write name=\"value\", with straight quotes" : "");
  }
  for (const pugi::xml_node node : tree_.children()) {
    if (std::string_view(node.value()).find("<!ENTITY") != std::string_view::npos)
      throw InputError("{}: entities are not expanded; write their text in place",
                       place(node.offset_debug()));
  }
  if (const pugi::xml_node second = tree_.document_element().next_sibling())
    Element(*this, second).refuse("an XML file has only one outermost element");
}

Element Document::root() const {
  return {*this, tree_.document_element()};
}

// The parser's offsets count bytes of the text once it is UTF-8, so this walks the file's own code
// units and adds up what each becomes.
std::string Document::place(std::ptrdiff_t offset) const {
  const bool big_endian =
      encoding_ == pugi::encoding_utf16_be || encoding_ == pugi::encoding_utf32_be;
  const std::size_t width = unit_bytes(encoding_);
  Walk& walk = last_walk_;
  if (offset < walk.offset) walk = {};
  for (; walk.offset < offset && walk.byte + width <= bytes_.size(); walk.byte += width) {
    char32_t unit = 0;
    for (std::size_t i = 0; i < width; ++i)
      unit = unit << 8 |
             static_cast<unsigned char>(bytes_[walk.byte + (big_endian ? i : width - 1 - i)]);
    walk.line += unit == '\r' || (unit == '\n' && walk.previous != '\r');
    walk.offset += encoding_ == pugi::encoding_utf8 ? 1 : 1 + (unit >= 0x80) + (unit >= 0x800);
    walk.previous = unit;
  }
  return fmt::format("{}:{}", path_, walk.line);
}

std::vector<Element> Element::children() const {
  std::vector<Element> elements;
  for (const pugi::xml_node child : node_.children()) {
    if (child.type() != pugi::node_element)
      refuse(fmt::format("the text {} does not belong in it", quote(trim(child.value()))));
    elements.emplace_back(*document_, child);
  }
  return elements;
}

void Element::allow_no_children() const {
  if (!children().empty()) refuse("nothing belongs inside it");
}

std::string Element::content() const {
  std::string text;
  for (const pugi::xml_node child : node_.children()) {
    if (child.type() == pugi::node_element) refuse("only text belongs inside it");
    text += child.value();
  }
  return text;
}

void Element::allow_attributes(std::initializer_list<std::string_view> names) const {
  for (const pugi::xml_attribute attribute : node_.attributes()) {
    if (std::ranges::find(names, attribute.name()) == names.end()) {
      throw InputError("{}: <{}> has no attribute {}; {}", place(attribute), name(),
                       quote(attribute.name()), offer_choices(attribute.name(), as_strings(names)));
    }
    if (node_.attribute(attribute.name()) != attribute)
      throw InputError("{}: <{}> has '{}' twice", place(attribute), name(), attribute.name());
  }
}

std::string_view Element::text(const char* attribute) const {
  if (!has(attribute)) refuse(fmt::format("the attribute '{}' is missing", attribute));
  return trim(node_.attribute(attribute).value());
}

std::string_view Element::choose(const char* attribute,
                                 std::initializer_list<std::string_view> choices) const {
  if (!has(attribute)) return *choices.begin();
  const std::string_view given = text(attribute);
  for (const std::string_view choice : choices)
    if (same_but_for_case(given, choice)) return choice;
  refuse(attribute, offer_choices(given, as_strings(choices)));
}

void Element::refuse(std::string_view reason) const {
  throw InputError("{}: <{}>: {}", place(), name(), reason);
}

void Element::refuse(const char* attribute, std::string_view reason) const {
  const pugi::xml_attribute found = node_.attribute(attribute);
  throw InputError("{}: <{}> {}={}: {}", place(found), name(), attribute, quote(found.value()),
                   reason);
}

std::string Element::place() const {
  return document_->place(node_.offset_debug());
}

// Names point into the parsed text.
std::string Element::place(pugi::xml_attribute attribute) const {
  return document_->place(node_.offset_debug() + (attribute.name() - node_.name()));
}

}  // namespace tutti::machine::xml
