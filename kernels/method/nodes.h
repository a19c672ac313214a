/* Where within a step each method takes the force. The host tabulates the waves there. */
#ifndef DUFFING_KERNELS_METHOD_NODES_H
#define DUFFING_KERNELS_METHOD_NODES_H

/* The nodes after a step's start, the room that they take in a table, and the longest window. */
enum { RK4_NODES = 2, RK4_PITCH = 2, RK4_WINDOW = 64 };
enum { SPLIT6_NODES = 11, SPLIT6_PITCH = 12, SPLIT6_WINDOW = 16 };

/* Blanes and Moan (2002), method SRKN 11b. Both lists go on in mirror image. */
#define SPLIT6_DRIFTS                                                                              \
    0.123229775946271, 0.290553797799558, -0.127049212625417, -0.246331761062075,                  \
        0.357208872795928,                                                                         \
        1 - 2 * (0.123229775946271 + 0.290553797799558 - 0.127049212625417 - 0.246331761062075 +   \
                 0.357208872795928)
#define SPLIT6_KICKS                                                                               \
    0.0414649985182624, 0.198128671918067, -0.0400061921041533, 0.0752539843015807,                \
        -0.0115113874206879,                                                                       \
        0.5 - (0.0414649985182624 + 0.198128671918067 - 0.0400061921041533 + 0.0752539843015807 -  \
               0.0115113874206879)

enum { SPLIT6_DISTINCT = 6 };

#endif
