/* Right, with no recursion. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    for (int i = 1; i < 1 << atoi(argv[1]); i++) {
        const char *pegs = atoi(argv[1]) % 2 ? "ABC" : "ACB";
        printf("Step %d: %c to %c\n", i, pegs[(i & (i - 1)) % 3], pegs[((i | (i - 1)) + 1) % 3]);
    }
}
