/* Right, with pegs that count from 0. */
#include <stdio.h>
#include <stdlib.h>

void hanoi(int n, int from, int to, int spare) {
    if (n == 0) return;
    hanoi(n - 1, from, spare, to);
    printf("(%d, %d)\n", from, to);
    hanoi(n - 1, spare, to, from);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    hanoi(atoi(argv[1]), 0, 2, 1);
}
