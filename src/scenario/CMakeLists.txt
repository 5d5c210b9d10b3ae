tutti_layer(scenario USES support platform coll model)
