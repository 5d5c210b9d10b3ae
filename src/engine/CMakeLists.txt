tutti_layer(engine USES kernel exec scenario)
