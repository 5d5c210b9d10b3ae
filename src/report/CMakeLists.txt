tutti_layer(report USES base machine kernel coll exec scenario trace observe pages schedules replay)
