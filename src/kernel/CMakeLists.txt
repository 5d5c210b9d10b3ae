tutti_layer(kernel USES base machine network)
