tutti_layer(loader USES base machine coll model scenario toml smpi)
