tutti_layer(schedules USES engine)
