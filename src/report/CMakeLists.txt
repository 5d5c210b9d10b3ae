tutti_layer(report USES base kernel coll exec scenario trace observe pages schedules replay)
