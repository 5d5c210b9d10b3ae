tutti_layer(loader USES smpi)
