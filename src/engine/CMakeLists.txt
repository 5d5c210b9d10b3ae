tutti_layer(engine USES network kernel exec scenario)
