/* The textbook program, printing what `hanoi solve -n N` prints. */
#include <stdio.h>
#include <stdlib.h>

static void solve(int disks, char from, char to, char spare) {
    if (disks == 0) return;
    solve(disks - 1, from, spare, to);
    printf("Move disk %d from %c to %c\n", disks, from, to);
    solve(disks - 1, spare, to, from);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    solve(atoi(argv[1]), 'A', 'C', 'B');
    return 0;
}
