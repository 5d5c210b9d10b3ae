tutti_layer(estimate USES base machine kernel scenario os)
