tutti_layer(smpi USES base machine network kernel model scenario toml LIBRARIES ${pugixml})
