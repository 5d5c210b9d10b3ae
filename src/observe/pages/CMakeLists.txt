tutti_layer(pages USES base machine observe)
tutti_embed(pages layout_files frame.html style.css)
tutti_embed(pages script_files scripts/*.js)
