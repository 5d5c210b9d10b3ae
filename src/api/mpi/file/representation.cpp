#include "api/mpi/file/representation.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "api/mpi/datatype/constructors.hpp"
#include "api/mpi/datatype/derived_type.hpp"
#include "api/mpi/datatype/external32.hpp"
#include "api/mpi/datatype/packing.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

class External32 final : public FileRepresentation {
  std::int64_t size_in_file(const Datatype& predefined) const override {
    return predefined.shape().external_size;
  }

  void encode(const FileData& data, Items all, std::byte* to) const override {
    pack(data.buffer, data.count, *data.type, {to, all.in_file, 0}, Representation::external32);
  }

  void decode(std::byte* from, Items first, const FileData& data) const override {
    const std::int64_t begun = (first.in_memory - 1) / data.type->size() + 1;
    std::vector<std::byte> native(data.type->bytes(begun));
    from_external32(from, begun, *data.type, native.data());
    data.type->unpack(native.data(), first.in_memory, data.buffer, data.count);
  }
};

struct Representations {
  std::map<std::string, RepresentationRef, std::less<>> by_name{
      {"native", {}}, {"internal", {}}, {"external32", make_ref<External32>()}};
};

// The same constructor again, with other members.
TypeRef rebuilt(const Contents& contents, const std::vector<TypeRef>& members) {
  const auto list = [&](int index) { return Numbers(contents.arguments[index].values); };
  const auto number = [&](int index) { return list(index).front(); };
  if (contents.combiner == Combiner::structure) return type_struct(list(1), list(2), members);

  const Datatype& old = *members.front();
  switch (contents.combiner) {
    case Combiner::contiguous:
      return type_contiguous(number(0), old);
    case Combiner::vector:
      return type_vector(number(0), number(1), number(2), old);
    case Combiner::hvector:
      return type_hvector(number(0), number(1), number(2), old);
    case Combiner::indexed:
      return type_indexed(list(1), list(2), old);
    case Combiner::hindexed:
      return type_hindexed(list(1), list(2), old);
    case Combiner::indexed_block:
      return type_indexed_block(number(1), list(2), old);
    case Combiner::hindexed_block:
      return type_hindexed_block(number(1), list(2), old);
    case Combiner::resized:
      return type_resized(old, number(0), number(1));
    case Combiner::subarray:
      return type_subarray(list(1), list(2), list(3), static_cast<Order>(number(4)), old);
    case Combiner::darray: {
      std::vector<Distribution> distributions;
      for (const std::int64_t each : list(4))
        distributions.push_back(static_cast<Distribution>(each));
      return type_darray(number(0), number(1), list(3), distributions, list(5), list(6),
                         static_cast<Order>(number(7)), old);
    }
    default:
      return members.front();
  }
}

}  // namespace

TypeRef FileRepresentation::layout_of(const Datatype& type) const {
  const DerivedType* derived = as_derived(type);
  if (!derived && type.size() == 0) return TypeRef(type);
  if (!derived) return type_contiguous(size_in_file(type), Datatype::of(Predefined::byte));

  std::vector<TypeRef> members;
  for (const TypeRef& member : derived->contents().types)
    members.push_back(layout_of(*member));
  return rebuilt(derived->contents(), members);
}

Items FileRepresentation::items_of(const FileData& data, std::int64_t room) const {
  Items items;
  if (data.type->bytes(data.count) > 0) add_items(items, *data.type, data.count, room);
  return items;
}

// Gives whether all the copies fitted.
bool FileRepresentation::add_items(Items& items, const Datatype& type, std::int64_t copies,
                                   std::int64_t room) const {
  const DerivedType* derived = as_derived(type);
  const auto add_members = [&](Items& sum, std::int64_t limit) {
    derived->for_each_member([&](const Datatype& member, std::int64_t member_copies) {
      return add_items(sum, member, member_copies, limit);
    });
  };
  Items one;
  if (derived) {
    add_members(one, INT64_MAX);
  } else {
    one = {1, type.size(), size_in_file(type)};
  }

  const std::int64_t whole = std::min(copies, (room - items.in_file) / one.in_file);
  items.count += whole * one.count;
  items.in_memory += whole * one.in_memory;
  items.in_file += whole * one.in_file;
  if (whole < copies && derived) add_members(items, room);
  return whole == copies;
}

RepresentationRef find_representation(Process& process, std::string_view name) {
  if (name == "native") return {};
  const auto& known = process.local<Representations>().by_name;
  const auto found = known.find(name);
  if (found == known.end()) {
    fail(ErrorClass::unsupported_datarep,
         R"(datarep is "{}": it must be "native", "internal", "external32" or a registered one)",
         name);
  }
  return found->second;
}

void register_representation(Process& process, std::string_view name, RepresentationRef added) {
  if (!process.local<Representations>().by_name.emplace(name, std::move(added)).second)
    fail(ErrorClass::dup_datarep, "there is already a data representation \"{}\"", name);
}

}  // namespace tutti::mpi
