tutti_layer(report USES observe pages schedules replay)
