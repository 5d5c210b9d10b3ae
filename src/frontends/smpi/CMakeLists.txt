find_package(pugixml REQUIRED)
set(pugixml pugixml::pugixml)
if(TARGET pugixml::static)
  set(pugixml pugixml::static)  # so that a user's program does not see it
endif()

tutti_layer(smpi USES base machine network kernel model scenario toml LIBRARIES ${pugixml})
