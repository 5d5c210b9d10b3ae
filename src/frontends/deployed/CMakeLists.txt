tutti_layer(deployed USES base coll pmpi deploy)

# What `tutti deploy` preloads. It has none of the simulator's layers.
tutti_interceptor(deployed)
