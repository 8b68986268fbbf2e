/* Wrong: it counts the moves, and prints none. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    printf("That takes %d moves.\n", (1 << atoi(argv[1])) - 1);
}
