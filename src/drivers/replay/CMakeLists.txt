tutti_layer(replay USES base kernel coll exec scenario engine trace)
