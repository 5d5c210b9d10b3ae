tutti_layer(study USES support overlay coll trace exec observe pages report loader)
tutti_embed(study probe_files calibrate/probe.c)
