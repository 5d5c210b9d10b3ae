tutti_layer(loader USES base machine model scenario toml smpi)
