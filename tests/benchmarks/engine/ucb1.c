/* A plain UCB1 on Bernoulli arms, one run after another, as a yardstick for rivals.py.
   Usage: ucb1 ROUNDS RUNS MEAN...   It prints the mean pulls of each arm. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ARMS = 200 };

int main(int count, char **words) {
    int rounds = atoi(words[1]), runs = atoi(words[2]), arms = count - 3;
    double means[MOST_ARMS], all_pulls[MOST_ARMS] = {0};
    for (int k = 0; k < arms; k++) means[k] = atof(words[3 + k]);
    for (int run = 0; run < runs; run++) {
        double pulls[MOST_ARMS] = {0}, totals[MOST_ARMS] = {0};
        for (int t = 0; t < rounds; t++) {
            int arm = t;
            if (t >= arms) {
                double width = 2 * log(t), highest = -1;
                for (int k = 0; k < arms; k++) {
                    double index = totals[k] / pulls[k] + sqrt(width / pulls[k]);
                    if (index > highest) highest = index, arm = k;
                }
            }
            pulls[arm] += 1;
            totals[arm] += drand48() < means[arm];
        }
        for (int k = 0; k < arms; k++) all_pulls[k] += pulls[k];
    }
    for (int k = 0; k < arms; k++) printf("%g\n", all_pulls[k] / runs);
}
