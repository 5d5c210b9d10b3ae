#pragma once

#include "tools/measure/real_job.hpp"
#include "tools/tune/tune.hpp"

namespace tutti::tools {

// Fills in what the options leave open: the job's size and placement, and its library as the one to
// beat. Throws InputError.
void fit_to(const RealJob& job, tune::TuneOptions& options);

// Times each range's winner, its nearest rival and the library's own collective in the real job, at
// up to three sizes. Gives the table of those times beside the predicted ones. Throws InputError.
std::string measure(const tune::Tuning& tuning, const tune::TuneOptions& options, RealJob& job);

}  // namespace tutti::tools
