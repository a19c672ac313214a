#include "cli/cli.h"

int main(int count, char **words) {
    return cli_main(words + (count > 0), NULL);
}
