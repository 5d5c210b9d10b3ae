tutti_layer(deploy USES base coll pmpi)
