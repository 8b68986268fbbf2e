/* Wrong: the move comes before the first call. */
#include <stdio.h>
#include <stdlib.h>

void hanoi(int n, char from, char to, char spare) {
    if (n == 0) return;
    printf("%c -> %c\n", from, to);
    hanoi(n - 1, from, spare, to);
    hanoi(n - 1, spare, to, from);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    hanoi(atoi(argv[1]), 'A', 'C', 'B');
}
