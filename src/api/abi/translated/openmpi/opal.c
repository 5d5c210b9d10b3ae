/* What libmpi_cxx needs of libopen-pal in order to load. It uses them only for what is refused. */

char opal_list_item_t_class[64];
char opal_uses_threads;
int opal_class_init_epoch;

void opal_class_initialize(void) {}
