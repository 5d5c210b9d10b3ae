// The data representations that a program registers.

#include <utility>

#include "api/abi/arguments.hpp"
#include "api/abi/files.hpp"

namespace tutti::abi {
namespace {

// The program may have freed its own handle.
class LentDatatype {
 public:
  explicit LentDatatype(const mpi::TypeRef& type)
      : handle_(new_handle(type)), derived_(!type->is_predefined()) {}
  LentDatatype(const LentDatatype&) = delete;
  LentDatatype& operator=(const LentDatatype&) = delete;
  ~LentDatatype() {
    if (derived_) free_datatype(handle_);
  }

  MPI_Datatype handle() const { return handle_; }

 private:
  MPI_Datatype handle_;
  bool derived_;
};

template <class Count>
class ProgramRepresentation final : public mpi::FileRepresentation {
 public:
  ProgramRepresentation(ConversionFunction<Count>* read, ConversionFunction<Count>* write,
                        MPI_Datarep_extent_function* extent, void* state)
      : read_(read), write_(write), extent_(extent), state_(state) {}

  void encode(const mpi::FileData& data, mpi::Items all, std::byte* to) const override {
    if (!convert(write_, data, all, to)) data.type->pack(data.buffer, data.count, to);
  }

  void decode(std::byte* from, mpi::Items first, const mpi::FileData& data) const override {
    if (!convert(read_, data, first, from))
      data.type->unpack(from, first.in_memory, data.buffer, data.count);
  }

 private:
  std::int64_t size_in_file(const mpi::Datatype& predefined) const override {
    MPI_Aint extent = 0;
    if (extent_(value_of(*predefined.id()), &extent, state_) != MPI_SUCCESS || extent <= 0) {
      mpi::fail(mpi::ErrorClass::conversion, "the data representation gives no extent for {}",
                predefined.name());
    }
    return extent;
  }

  // False if there is no function, and the bytes are only to be copied.
  bool convert(ConversionFunction<Count>* function, const mpi::FileData& data, mpi::Items items,
               std::byte* stored) const {
    if (!function && items.in_file != items.in_memory) {
      mpi::fail(mpi::ErrorClass::conversion, "{} bytes must become {}, but there is no function",
                items.in_memory, items.in_file);
    }
    if (!function) return false;
    if (!std::in_range<Count>(items.count)) {
      mpi::fail(mpi::ErrorClass::value_too_large,
                "{} items are too many for an int: use MPI_Register_datarep_c", items.count);
    }
    const LentDatatype type(data.type);
    const auto count = static_cast<Count>(items.count);
    if (const int code = function(data.buffer, type.handle(), count, stored, 0, state_))
      mpi::fail(mpi::ErrorClass::conversion, "the conversion function returned {}", code);
    return true;
  }

  ConversionFunction<Count>* read_;
  ConversionFunction<Count>* write_;
  MPI_Datarep_extent_function* extent_;
  void* state_;
};

}  // namespace

template <class Count>
void register_conversions(std::string_view name, ConversionFunction<Count>* read,
                          ConversionFunction<Count>* write, MPI_Datarep_extent_function* extent,
                          void* state) {
  if (name.empty() || name.size() >= MPI_MAX_DATAREP_STRING) {
    mpi::fail(mpi::ErrorClass::arg, "datarep has {} characters: it must have 1 to {}", name.size(),
              MPI_MAX_DATAREP_STRING - 1);
  }
  required(extent, "dtype_file_extent_fn");
  mpi::register_representation(
      process(), name, mpi::make_ref<ProgramRepresentation<Count>>(read, write, extent, state));
}

template void register_conversions(std::string_view, MPI_Datarep_conversion_function*,
                                   MPI_Datarep_conversion_function*, MPI_Datarep_extent_function*,
                                   void*);
template void register_conversions(std::string_view, MPI_Datarep_conversion_function_c*,
                                   MPI_Datarep_conversion_function_c*, MPI_Datarep_extent_function*,
                                   void*);

}  // namespace tutti::abi
