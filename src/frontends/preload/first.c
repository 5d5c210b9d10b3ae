/* libmpi itself cannot be the first to be constructed, since it relies on the C library's
 * constructor. */
void tutti_before_constructors(void);

__attribute__((constructor)) static void hold_constructors(void) {
  tutti_before_constructors();
}
