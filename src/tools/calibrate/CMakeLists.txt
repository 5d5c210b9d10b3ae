find_package(Eigen3 REQUIRED NO_MODULE)
tutti_layer(calibrate USES base machine coll model scenario toml smpi loader schedules tools
  LIBRARIES Eigen3::Eigen)
tutti_embed(calibrate probe_files probe/*)

# Eigen is slow to compile, and its speed does not matter.
set_source_files_properties(fit/least_squares.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O1)
