#include "codec/codec.h"

#ifdef TOCSIN_HAVE_VORBIS

#include "codec/codebooks.h"

#include <string.h>
#include <vorbis/codec.h>

enum {
    SIGNATURE_BYTES = 7,
    MOST_CODEWORDS = 32768,      /* in one book; each takes 12 bytes of the stack */
    MOST_NUMBERS_PER_BYTE = 256, /* that the books of a header unpack to */
    MOST_CODEWORD_BITS = 32,
};

typedef struct codebook {
    int64_t dimensions, entries;
    int64_t codewords; /* the entries that have one */
    uint64_t leaves;   /* how much of the tree they fill, in codewords of the greatest length */
} codebook;

/* Past the end of a packet every read gives -1, so it is enough to test the last. */
static int64_t take(oggpack_buffer *bits, int count) {
    return oggpack_read(bits, count);
}

static int bits_of(int64_t number) {
    int count = 0;
    while (number >> count)
        count++;
    return count;
}

static bool add_codewords(codebook *book, int64_t count, int64_t length_bits) {
    if (count < 0 || length_bits < 1 || length_bits > MOST_CODEWORD_BITS)
        return false;
    book->codewords += count;
    book->leaves += (uint64_t)count << (MOST_CODEWORD_BITS - length_bits);
    return true;
}

static bool read_lengths(oggpack_buffer *bits, codebook *book) {
    const bool is_ordered = take(bits, 1) == 1;
    bool is_good = true;
    if (is_ordered) {
        for (int64_t length_bits = take(bits, 5) + 1; is_good && book->codewords < book->entries; length_bits++)
            is_good = add_codewords(book, take(bits, bits_of(book->entries - book->codewords)), length_bits);
        return is_good && book->codewords == book->entries;
    }
    const bool is_sparse = take(bits, 1) == 1;
    for (int64_t i = 0; is_good && i < book->entries; i++)
        if (!is_sparse || take(bits, 1))
            is_good = add_codewords(book, 1, take(bits, 5) + 1);
    return is_good;
}

/* The one tree that may have a gap is that of a single codeword of one bit. */
static bool has_whole_tree(const codebook *book) {
    return book->codewords == 0 || book->leaves == UINT64_C(1) << (MOST_CODEWORD_BITS - (book->codewords == 1));
}

/* The greatest whole number whose power of `dimensions` is at most `entries`. */
static int64_t lattice_side(const codebook *book) {
    int64_t side = 0;
    for (int64_t step = INT64_C(1) << 23; step; step /= 2) {
        int64_t power = 1;
        for (int64_t i = 0; i < book->dimensions && power <= book->entries && side + step > 1; i++)
            power *= side + step;
        side += power <= book->entries ? step : 0;
    }
    return side;
}

static bool pass_values(oggpack_buffer *bits, const codebook *book) {
    const int64_t kind = take(bits, 4);
    if (kind != 1 && kind != 2)
        return kind == 0;
    if (book->dimensions == 0 && book->codewords)
        return false;
    take(bits, 32); /* the least value */
    take(bits, 32); /* the step */
    const int value_bits = (int)take(bits, 4) + 1;
    bool is_good = take(bits, 1) >= 0;
    int64_t count = kind == 1 && book->dimensions ? lattice_side(book) : book->entries * book->dimensions;
    for (; is_good && count; count--)
        is_good = take(bits, value_bits) >= 0;
    return is_good;
}

static void check_books(const ogg_packet *setup, tocsin_failure *failure) {
    oggpack_buffer bits;
    oggpack_readinit(&bits, setup->packet + SIGNATURE_BYTES, (int)(setup->bytes - SIGNATURE_BYTES));
    int64_t numbers = 0;
    for (int64_t left = take(&bits, 8) + 1; left && !failure->result; left--) {
        codebook book = {0};
        take(&bits, 24); /* a mark, which the library checks */
        book.dimensions = take(&bits, 16);
        book.entries = take(&bits, 24);
        const bool is_good =
            book.entries >= 0 && read_lengths(&bits, &book) && has_whole_tree(&book) && pass_values(&bits, &book);
        numbers += book.entries + book.codewords * book.dimensions;
        if (!is_good)
            tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "its Vorbis codebooks are damaged");
        else if (book.codewords > MOST_CODEWORDS || numbers > (int64_t)setup->bytes * MOST_NUMBERS_PER_BYTE)
            tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT,
                               "its Vorbis codebooks are too large: the limits are %d codewords in one, and %d "
                               "numbers for each byte of their header",
                               MOST_CODEWORDS, MOST_NUMBERS_PER_BYTE);
    }
}

/* Of streams that begin together, the library takes the first that is Vorbis. */
static void check_page(tocsin_codebook_check *check, ogg_page *page) {
    if (check->books_offset >= 0) {
        if (ogg_page_bos(page) && check->offset > check->books_offset)
            tocsin_failure_set(&check->failure, TOCSIN_ERROR_DATA, "it has an Ogg stream inside another");
        return;
    }
    ogg_packet packet;
    if (check->awaits_books) {
        ogg_stream_pagein(&check->stream, page); /* it refuses another stream's */
    } else if (ogg_page_bos(page)) {
        ogg_stream_reset_serialno(&check->stream, ogg_page_serialno(page));
        ogg_stream_pagein(&check->stream, page);
        check->awaits_books = ogg_stream_packetout(&check->stream, &packet) > 0 && vorbis_synthesis_idheader(&packet);
    }
    while (check->awaits_books && ogg_stream_packetout(&check->stream, &packet) > 0) {
        if (packet.bytes >= SIGNATURE_BYTES && memcmp(packet.packet, "\5vorbis", SIGNATURE_BYTES) == 0) {
            check->awaits_books = false;
            check->books_offset = check->offset;
            check_books(&packet, &check->failure);
        }
    }
}

void tocsin_codebook_check_begin(tocsin_codebook_check *check) {
    *check = (tocsin_codebook_check){.books_offset = -1};
    ogg_sync_init(&check->sync);
    ogg_stream_init(&check->stream, 0);
}

void tocsin_codebook_check_end(tocsin_codebook_check *check) {
    ogg_stream_clear(&check->stream);
    ogg_sync_clear(&check->sync);
}

bool tocsin_codebook_check_read(tocsin_codebook_check *check, const void *data, size_t bytes) {
    char *buffer = ogg_sync_buffer(&check->sync, (long)bytes);
    if (buffer) {
        memcpy(buffer, data, bytes);
        ogg_sync_wrote(&check->sync, (long)bytes);
    }
    ogg_page page;
    for (long passed; buffer && (passed = ogg_sync_pageseek(&check->sync, &page)) != 0;) {
        if (passed > 0 && !check->failure.result)
            check_page(check, &page);
        check->offset += passed < 0 ? -passed : passed;
    }
    /* libogg clears a stream for which it has no memory. */
    if (!check->failure.result && (!buffer || ogg_stream_check(&check->stream)))
        tocsin_failure_memory(&check->failure);
    return !check->failure.result;
}

void tocsin_codebook_check_seek(tocsin_codebook_check *check, int64_t offset) {
    check->offset = offset;
    ogg_sync_reset(&check->sync);
    check->awaits_books = false;
}

#endif
