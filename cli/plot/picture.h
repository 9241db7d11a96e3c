/* Rectangles and lettering, for a PNG file. What falls outside the picture is left out. */
#ifndef TOCSIN_CLI_PICTURE_H
#define TOCSIN_CLI_PICTURE_H

#include <stdint.h>

#define CLI_LETTER_WIDTH 12 /* with the gap after it */
#define CLI_LETTER_HEIGHT 14

typedef struct cli_picture {
    int width, height;
    uint8_t *pixels; /* red, green and blue */
} cli_picture;

/* A colour is 0xRRGGBB. */
void cli_picture_fill(cli_picture *picture, int x, int y, int width, int height, uint32_t colour);

/* In capitals, with '?' for what the font lacks. Returns the x after it. */
int cli_picture_text(cli_picture *picture, int x, int y, uint32_t colour, const char *text);

/* Returns an exit status. */
int cli_picture_write(const cli_picture *picture, const char *path);

#endif
