/* So many variables that their module is mapped once for each rank. */
char ballast[1 << 20] = {1};
