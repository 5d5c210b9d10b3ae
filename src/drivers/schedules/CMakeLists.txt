tutti_layer(schedules USES kernel coll exec engine)
