/* Binary PGM and PPM files of 8 bits, which most image viewers open. Failures are printed. */
#ifndef SAMPLES_NETPBM_H
#define SAMPLES_NETPBM_H

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    size_t height, width, channels; /* 1 for grey, or 3 for red, green and blue */
    unsigned char *samples;
} Image;

static inline Image image_new(size_t height, size_t width, size_t channels)
{
    Image image = {height, width, channels, (unsigned char *)calloc(height * width, channels)};
    if (!image.samples)
        perror("image");
    return image;
}

static inline bool image_save(Image image, const char *path)
{
    FILE *file = fopen(path, "wb");
    size_t pixels = image.height * image.width;
    bool saved = file &&
                 fprintf(file, "P%d\n%zu %zu\n255\n", image.channels == 1 ? 5 : 6, image.width,
                         image.height) > 0 &&
                 fwrite(image.samples, image.channels, pixels, file) == pixels;
    saved = file && fclose(file) == 0 && saved;
    if (!saved)
        perror(path);
    return saved;
}

/* The header's next number, or 0. */
static inline size_t netpbm_number(FILE *file)
{
    size_t number = 0;
    char comment[2];
    while (fscanf(file, " %1[#]%*[^\n]", comment) == 1)
        continue;
    return fscanf(file, "%6zu", &number) == 1 ? number : 0;
}

/* After a failure there are no samples. */
static inline Image image_load_grey(const char *path)
{
    Image image = {0};
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return image;
    }
    bool is_pgm = getc(file) == 'P';
    is_pgm &= getc(file) == '5';
    size_t width = netpbm_number(file), height = netpbm_number(file);
    if (is_pgm && width && height && netpbm_number(file) == 255 && getc(file) != EOF)
        image = image_new(height, width, 1);
    else
        fprintf(stderr, "%s: not a binary PGM file of 8 bits\n", path);
    if (image.samples && fread(image.samples, width, height, file) != height) {
        fprintf(stderr, "%s: the picture is cut short\n", path);
        free(image.samples);
        image.samples = NULL;
    }
    fclose(file);
    return image;
}

#endif
