tutti_layer(toml USES base machine LIBRARIES ${pugixml})

# toml++ is used as headers alone, and its speed does not matter.
set_source_files_properties(parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O1)

tutti_embed(toml machine::presets presets/*.toml)
tutti_embed(toml machine::technologies technologies/*.toml)
tutti_embed(toml machine::libraries libraries/*.toml)
tutti_embed(toml machine::gpu_models gpu_models/*.toml)
