/* Random points in a square, in plain C that kernels, host code and the benchmark's peers share.
   The generator is Philox4x32-10, by Salmon, Moraes, Dror and Shaw. */
#ifndef SAMPLES_DARTS_H
#define SAMPLES_DARTS_H

#include <stdint.h>

#ifndef DARTS_FUNCTION
#define DARTS_FUNCTION static inline
#endif

enum { DARTS_PER_BLOCK = 2 };

typedef struct {
    uint32_t a, b, c, d;
} Block;

/* It has no state: each counter gives four random words, so instances need share nothing. */
DARTS_FUNCTION Block philox(Block counter, uint32_t key0, uint32_t key1)
{
    for (int round = 0; round < 10; round++) {
        uint64_t first = UINT64_C(0xD2511F53) * counter.a,
                 second = UINT64_C(0xCD9E8D57) * counter.c;
        counter.a = (uint32_t)(second >> 32) ^ counter.b ^ key0;
        counter.b = (uint32_t)second;
        counter.c = (uint32_t)(first >> 32) ^ counter.d ^ key1;
        counter.d = (uint32_t)first;
        key0 += 0x9E3779B9;
        key1 += 0xBB67AE85;
    }
    return counter;
}

/* In integers, so that every device counts the same points. */
DARTS_FUNCTION uint32_t is_in_circle(uint32_t x, uint32_t y)
{
    return (uint64_t)x * x <= UINT64_MAX - (uint64_t)y * y;
}

/* How many of one player's darts land in the quarter circle. */
DARTS_FUNCTION uint32_t hits_of(uint32_t player, uint32_t blocks)
{
    uint32_t hits = 0;
    for (uint32_t i = 0; i < blocks; i++) {
        Block counter = {i, 0, 0, 0}, words = philox(counter, player, 0);
        hits += is_in_circle(words.a, words.b) + is_in_circle(words.c, words.d);
    }
    return hits;
}

#endif
