tutti_layer(tools USES base machine kernel coll model scenario toml smpi loader observe pages
  overlay schedules replay report)
