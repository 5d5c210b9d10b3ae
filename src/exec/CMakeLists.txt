tutti_layer(exec USES base machine kernel coll)
