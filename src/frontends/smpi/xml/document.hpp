#pragma once

#include <initializer_list>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.hpp"

// XML for strict readers: whatever is wrong is reported with its file, line and value.
namespace tutti::machine::xml {

class Element;

class Document {
 public:
  // Throws InputError unless the file is XML with one root.
  explicit Document(const std::string& path);

  Element root() const;
  const std::string& path() const { return path_; }

  // "FILE:LINE" of one of the parser's offsets.
  std::string place(std::ptrdiff_t offset) const;

 private:
  // How far lines have been counted, so that places in the file's order cost one pass in all.
  struct Walk {
    std::size_t byte = 0;
    std::ptrdiff_t offset = 0;
    std::size_t line = 1;
    char32_t previous = 0;
  };

  mutable Walk last_walk_;
  std::string path_;
  std::string bytes_;
  pugi::xml_document tree_;
  pugi::xml_encoding encoding_;
};

class Element {
 public:
  Element(const Document& document, pugi::xml_node node) : document_(&document), node_(node) {}

  std::string_view name() const { return node_.name(); }

  const Document& document() const { return *document_; }
  std::string place() const;  // "FILE:LINE"

  // Refuses text between the children.
  std::vector<Element> children() const;
  void allow_no_children() const;

  // The text inside it. Refuses children.
  std::string content() const;

  // Refuses any other attribute, and one that is given twice.
  void allow_attributes(std::initializer_list<std::string_view> names) const;

  bool has(const char* attribute) const { return node_.attribute(attribute); }

  // Older files write an empty value for what they leave out.
  bool has_text(const char* attribute) const { return has(attribute) && !text(attribute).empty(); }

  // The value of a required attribute, without blanks around it.
  std::string_view text(const char* attribute) const;

  // Passes a required attribute to a parser, and adds the place to the InputError that it throws.
  template <class Parser>
  auto parse(const char* attribute, Parser parser) const {
    const std::string_view value = text(attribute);
    try {
      return parser(value);
    } catch (const InputError& error) {
      refuse(attribute, error.what());
    }
  }

  template <class Parser, class Value>
  Value parse_or(const char* attribute, Parser parser, Value absent) const {
    return has(attribute) ? parse(attribute, parser) : absent;
  }

  // The one of `choices` that the attribute names in any letter case, or the first if it is absent.
  std::string_view choose(const char* attribute,
                          std::initializer_list<std::string_view> choices) const;

  [[noreturn]] void refuse(std::string_view reason) const;
  [[noreturn]] void refuse(const char* attribute, std::string_view reason) const;

 private:
  std::string place(pugi::xml_attribute attribute) const;

  const Document* document_;
  pugi::xml_node node_;
};

}  // namespace tutti::machine::xml
