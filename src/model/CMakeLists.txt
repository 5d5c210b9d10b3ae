tutti_layer(model USES support platform network kernel)
