find_library(PCRE2_LIBRARY pcre2-8 REQUIRED)
tutti_layer(tools USES base machine network kernel coll exec model scenario toml smpi loader observe
  pages overlay schedules trace chakra replay report pmpi deploy LIBRARIES ${PCRE2_LIBRARY})
