/* The tests change this, to see that the kernel is rebuilt. */
#define GAIN 2
