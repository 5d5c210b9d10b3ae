tutti_layer(schedules USES base kernel coll exec engine)
