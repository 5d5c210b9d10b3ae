tutti_layer(trace USES base kernel coll)
