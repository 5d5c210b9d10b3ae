tutti_layer(network USES base machine)
