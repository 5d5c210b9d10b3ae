#include "standard/callbacks.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/interned.hpp"

namespace tutti::standard {
namespace {

constexpr std::size_t most_trampolines = 256;

// Ops take four pointers, and error handlers no more than that.
using Arguments = std::array<void*, 4>;

struct Route {
  Function callback = nullptr;
  void (*translate)(Function callback, const Arguments& arguments) = nullptr;
};

std::mutex routes_mutex;
std::array<Route, most_trampolines> routes;

template <std::size_t index>
void follow_route(void* first, void* second, void* third, void* fourth) {
  routes[index].translate(routes[index].callback, {first, second, third, fourth});
}

template <std::size_t... index>
constexpr auto list_trampolines(std::index_sequence<index...>) {
  return std::array{&follow_route<index>...};
}

template <class Callback>
Function trampoline_to(Callback* callback, decltype(Route::translate) translate) {
  static constexpr auto all = list_trampolines(std::make_index_sequence<most_trampolines>());
  const Route wanted{reinterpret_cast<Function>(callback), translate};
  const std::lock_guard lock(routes_mutex);
  const auto route = std::ranges::find_if(routes, [&](const Route& one) {
    return !one.callback || (one.callback == wanted.callback && one.translate == translate);
  });
  if (callback == nullptr || route == routes.end()) return nullptr;
  *route = wanted;
  return reinterpret_cast<Function>(all[route - routes.begin()]);
}

void call_op(Function callback, const Arguments& arguments) {
  const auto [in, inout, length, type] = arguments;
  auto datatype = outer<MPI_Datatype>(*static_cast<int*>(type));
  reinterpret_cast<void (*)(void*, void*, void*, MPI_Datatype*)>(callback)(in, inout, length,
                                                                           &datatype);
}

template <class Owner>
void call_handler(Function callback, const Arguments& arguments) {
  auto owner = outer<Owner>(*static_cast<Inner<Owner>*>(arguments[0]));
  int& code = *static_cast<int*>(arguments[1]);
  code = errors.outer(code);
  reinterpret_cast<void (*)(Owner*, int*, ...)>(callback)(&owner, &code);
  code = errors.inner(code);
}

}  // namespace

bool Closure::operator<(const Closure& other) const {
  return std::memcmp(this, &other, sizeof(Closure)) < 0;
}

void* keep(const Closure& closure) {
  return Interned<Closure>::address_of(closure);
}

Function trampoline(MPI_User_function* op) {
  return trampoline_to(op, call_op);
}

Function trampoline(MPI_User_function_c* op) {
  return trampoline_to(op, call_op);
}

Function trampoline(MPI_Comm_errhandler_function* handler) {
  return trampoline_to(handler, call_handler<MPI_Comm>);
}

Function trampoline(MPI_File_errhandler_function* handler) {
  return trampoline_to(handler, call_handler<MPI_File>);
}

Function trampoline(MPI_Session_errhandler_function* handler) {
  return trampoline_to(handler, call_handler<MPI_Session>);
}

Function trampoline(MPI_Win_errhandler_function* handler) {
  return trampoline_to(handler, call_handler<MPI_Win>);
}

}  // namespace tutti::standard
