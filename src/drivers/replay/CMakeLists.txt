tutti_layer(replay USES engine trace)
