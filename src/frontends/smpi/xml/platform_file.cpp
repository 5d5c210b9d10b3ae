#include "frontends/smpi/xml/platform_file.hpp"

#include "frontends/smpi/xml/document.hpp"
#include "frontends/smpi/xml/properties.hpp"
#include "frontends/smpi/xml/reading.hpp"

namespace tutti::machine {

PlatformFile::PlatformFile(const std::string& path)
    : document_(std::make_unique<xml::Document>(path)) {
  const xml::Element root = document_->root();
  if (root.name() != "platform")
    root.refuse("this is not a platform file, whose outermost element is <platform>");
  root.allow_attributes({"version"});
  root.choose("version", {"4.1", "4", "4.0", "3", "3.0"});
}

PlatformFile::~PlatformFile() = default;

std::vector<Setting> PlatformFile::config() const {
  return xml::read_config(document_->root());
}

std::unique_ptr<Machine> PlatformFile::build(const BuildOptions& options, Remarks& remarks) const {
  return make_platform(xml::read_world(document_->root(), options, remarks), options, remarks);
}

}  // namespace tutti::machine
