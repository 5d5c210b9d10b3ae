tutti_layer(model USES base network kernel)
