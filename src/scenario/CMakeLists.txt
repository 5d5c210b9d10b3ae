tutti_layer(scenario USES base machine coll model)
