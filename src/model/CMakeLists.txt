tutti_layer(model USES machine network kernel)
