/* Legal but long: every disk goes by way of the middle peg. */
#include <stdio.h>
#include <stdlib.h>

void hanoi(int n, char from, char to, char spare) {
    if (n == 0) return;
    hanoi(n - 1, from, to, spare);
    printf("%c -> %c\n", from, spare);
    hanoi(n - 1, to, from, spare);
    printf("%c -> %c\n", spare, to);
    hanoi(n - 1, from, to, spare);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    hanoi(atoi(argv[1]), 'A', 'C', 'B');
}
