/* Integers as files store them. */
#ifndef TOCSIN_FILES_BYTES_H
#define TOCSIN_FILES_BYTES_H

#include "tocsin/base.h"

static inline uint64_t tocsin_get_integer(const uint8_t *data, size_t bytes, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value = value << 8 | data[big_endian ? i : bytes - 1 - i];
    return value;
}

static inline uint32_t tocsin_get_u32(const uint8_t *data, bool big_endian) {
    return (uint32_t)tocsin_get_integer(data, 4, big_endian);
}

/* Each returns where it stopped. */
static inline uint8_t *tocsin_put_integer(uint8_t *data, uint64_t value, size_t bytes, bool big_endian) {
    for (size_t i = 0; i < bytes; i++)
        data[big_endian ? bytes - 1 - i : i] = (uint8_t)(value >> 8 * i);
    return data + bytes;
}

static inline uint8_t *tocsin_put_tag(uint8_t *data, const char tag[4]) {
    for (size_t i = 0; i < 4; i++)
        data[i] = (uint8_t)tag[i];
    return data + 4;
}

#endif
