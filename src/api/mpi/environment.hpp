#pragma once

#include <cstdint>

#include "api/mpi/process.hpp"

namespace tutti::mpi {

// Every level is granted, and all behave as the last.
enum class ThreadLevel : std::uint8_t { single, funneled, serialized, multiple };

void initialize(Process& process, ThreadLevel level);
void finalize(Process& process);
ThreadLevel thread_level(const Process& process);
bool is_main_thread(const Process& process);

double wall_time(Process& process);

// Simulated time is finer, but a double that counts days of it is not.
inline constexpr double wall_tick = 1e-9;

void* allocate_memory(std::int64_t bytes);
void free_memory(void* memory);

}  // namespace tutti::mpi
