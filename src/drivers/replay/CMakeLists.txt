tutti_layer(replay USES base machine kernel coll exec scenario engine trace)
