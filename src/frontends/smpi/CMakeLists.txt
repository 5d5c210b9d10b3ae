tutti_layer(smpi USES scenario)
