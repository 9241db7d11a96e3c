/* Vorbis files, written bit by bit, whose codebooks or chains are odd but lawful or would bring libvorbis down. */
#include "fixtures.h"

#include <ogg/ogg.h>

enum {
    PAGE_HEAD_BYTES = 27,
    PACKETS = 9,
    FRAMES = (PACKETS - 1) * 128,
    SETUP_BYTES = 400, /* with padding, which lets its books unpack to 102,400 numbers */
};

/* Its codewords are all of one length. */
typedef struct book {
    uint32_t dimensions, entries, length_bits, kind, values;
} book;

static const book plain = {1, 2, 1, 1, 2};

/* Each field is a count of bits and then its value. */
static void put_fields(oggpack_buffer *bits, const uint32_t *fields, size_t count) {
    for (size_t i = 0; i < count; i += 2)
        oggpack_write(bits, fields[i + 1], (int)fields[i]);
}
#define PUT(bits, ...) put_fields(bits, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static void put_signature(oggpack_buffer *bits, uint32_t type) {
    PUT(bits, 8, type, 8, 'v', 8, 'o', 8, 'r', 8, 'b', 8, 'i', 8, 's');
}

static void put_book(oggpack_buffer *bits, book made) {
    uint32_t count_bits = 0;
    while (made.entries >> count_bits)
        count_bits++;
    PUT(bits, 24, 0x564342, 16, made.dimensions, 24, made.entries);
    PUT(bits, 1, 1, 5, made.length_bits - 1, count_bits, made.entries, 4, made.kind);
    if (made.kind)
        PUT(bits, 32, 0, 32, 0, 4, 0, 1, 0);
    for (uint32_t i = 0; i < made.values; i++)
        PUT(bits, 1, 0);
}

/* Lets a stream's three headers share its first page, which libogg would not write but libvorbisfile reads. */
static void join_first_pages(riff *file, size_t at) {
    static uint8_t page[PAGE_HEAD_BYTES + 255], body[255 * 255];
    size_t segments = 0, body_bytes = 0, from = at;
    memcpy(page, file->data + at, PAGE_HEAD_BYTES);
    for (int i = 0; i < 3; i++) {
        const size_t count = file->data[from + PAGE_HEAD_BYTES - 1];
        size_t bytes = 0;
        for (size_t j = 0; j < count; j++)
            bytes += page[PAGE_HEAD_BYTES + segments++] = file->data[from + PAGE_HEAD_BYTES + j];
        memcpy(body + body_bytes, file->data + from + PAGE_HEAD_BYTES + count, bytes);
        body_bytes += bytes;
        from += PAGE_HEAD_BYTES + count + bytes;
    }
    page[PAGE_HEAD_BYTES - 1] = (uint8_t)segments;
    ogg_page_checksum_set(&(ogg_page){page, (long)(PAGE_HEAD_BYTES + segments), body, (long)body_bytes});
    file->bytes = at;
    put_bytes(file, page, PAGE_HEAD_BYTES + segments);
    put_bytes(file, body, body_bytes);
}

static void put_packet(riff *file, ogg_stream_state *stream, oggpack_buffer *bits, int64_t frame) {
    ogg_packet packet = {oggpack_get_buffer(bits), oggpack_bytes(bits), .e_o_s = frame == FRAMES, .granulepos = frame};
    assert_int_equal(ogg_stream_packetin(stream, &packet), 0);
    for (ogg_page page; ogg_stream_flush(stream, &page);) {
        put_bytes(file, page.header, (size_t)page.header_len);
        put_bytes(file, page.body, (size_t)page.body_len);
    }
    oggpack_reset(bits);
}

/* Mono silence at 8,000 Hz, whose residue is read with `tried`. */
static void put_stream(riff *file, int serial, book tried, bool has_one_header_page) {
    const size_t start = file->bytes;
    ogg_stream_state stream;
    oggpack_buffer bits;
    ogg_stream_init(&stream, serial);
    oggpack_writeinit(&bits);
    put_signature(&bits, 1);
    PUT(&bits, 32, 0, 8, 1, 32, 8000, 32, 0, 32, 0, 32, 0, 4, 8, 4, 8, 1, 1);
    put_packet(file, &stream, &bits, 0);
    put_signature(&bits, 3);
    PUT(&bits, 32, 0, 32, 0, 1, 1);
    put_packet(file, &stream, &bits, 0);

    put_signature(&bits, 5);
    PUT(&bits, 8, 1);
    put_book(&bits, (book){1, 2, 1, 0, 0});
    put_book(&bits, tried);
    PUT(&bits, 6, 0, 16, 0);                                                /* a transform */
    PUT(&bits, 6, 0, 16, 1, 5, 0, 2, 0, 4, 7);                              /* a floor */
    PUT(&bits, 6, 0, 16, 0, 24, 0, 24, 128, 24, 7, 6, 0, 8, 0, 4, 1, 8, 1); /* a residue */
    PUT(&bits, 6, 0, 16, 0, 4, 0, 24, 0, 6, 0, 1, 0, 32, 0, 8, 0, 1, 1);    /* a mapping and a mode */
    while (oggpack_bytes(&bits) < SETUP_BYTES)
        PUT(&bits, 8, 0);
    put_packet(file, &stream, &bits, 0);
    if (has_one_header_page) {
        join_first_pages(file, start);
        stream.pageno = 1;
    }

    for (int64_t i = 0; i < PACKETS; i++) {
        PUT(&bits, 32, 2, 32, 0, 32, 0);
        put_packet(file, &stream, &bits, i * 128);
    }
    oggpack_writeclear(&bits);
    ogg_stream_clear(&stream);
}

/* A chain of three streams, with the book in one of them. */
static decoded *decode_chain(book tried, int place, bool has_one_header_page) {
    static riff file;
    file.bytes = 0;
    for (int link = 0; link < 3; link++)
        put_stream(&file, link, link == place ? tried : plain, has_one_header_page);
    return decode(write_bytes(make_folder(), "books.ogg", file.data, file.bytes));
}

static void lawful_books_play(void **state) {
    (void)state;
    static const book books[] = {
        {1, 1, 1, 1, 1},       /* one codeword */
        {1, 0, 1, 1, 0},       /* none */
        {2, 4, 2, 2, 8},       /* every value listed */
        {2, 8, 3, 1, 2},       /* more entries than its lattice has */
        {2, 32768, 15, 1, 181} /* the largest */
    };
    for (size_t i = 0; i < COUNT(books); i++) {
        decoded *audio = decode_chain(books[i], 0, false);
        assert_string_equal(audio->watched.text, "");
        assert_int_equal(audio->frames, 3 * FRAMES);
        release(audio);
    }
}

static void no_stream_with_harmful_books_is_played(void **state) {
    (void)state;
    static const struct {
        book tried;
        tocsin_result result;
        const char *cause;
    } cases[] = {
        {{1, 3, 1, 1, 3}, TOCSIN_ERROR_DATA, "codebooks are damaged"}, /* too many for its tree */
        {{1, 3, 2, 1, 3}, TOCSIN_ERROR_DATA, "codebooks are damaged"}, /* too few */
        {{0, 2, 1, 1, 0}, TOCSIN_ERROR_DATA, "codebooks are damaged"},
        {{0, 2, 1, 2, 0}, TOCSIN_ERROR_DATA, "codebooks are damaged"},
        {{1, 65536, 16, 1, 65536}, TOCSIN_ERROR_LIMIT, "32768 codewords"},
        {{3, 1 << 21, 21, 1, 128}, TOCSIN_ERROR_LIMIT, "32768 codewords"},
        {{255, 32768, 15, 1, 1}, TOCSIN_ERROR_LIMIT, "256 numbers"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (int layout = 0; layout < 6; layout++) {
            const int place = layout % 3;
            decoded *audio = decode_chain(cases[i].tried, place, layout >= 3);
            assert_int_equal(audio->result, place ? TOCSIN_OK : cases[i].result);
            /* Of such a stream the library drops the first page of audio. */
            assert_int_equal(audio->frames, place * (layout >= 3 ? FRAMES - 128 : FRAMES));
            assert_contains(audio->watched.text, "books.ogg");
            assert_contains(audio->watched.text, cases[i].cause);
            release(audio);
        }
    }
}

static decoded *decode_long_chain(int links, bool has_one_header_page) {
    static riff link;
    const char *path = text_of("%s/chain.ogg", make_folder());
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    for (int serial = 1; serial <= links; serial++) {
        link.bytes = 0;
        put_stream(&link, serial, plain, has_one_header_page);
        assert_int_equal(fwrite(link.data, 1, link.bytes, file), link.bytes);
    }
    assert_int_equal(fclose(file), 0);
    return decode(path);
}

static void a_chain_may_have_a_thousand_streams_and_no_more(void **state) {
    (void)state;
    decoded *audio = decode_long_chain(1000, false);
    assert_string_equal(audio->watched.text, "");
    assert_int_equal(audio->frames, 1000 * FRAMES);
    release(audio);
    audio = decode_long_chain(1001, false);
    assert_int_equal(audio->result, TOCSIN_ERROR_LIMIT);
    assert_contains(audio->watched.text, "more than 1000 streams");
    release(audio);
}

static void a_chain_is_seen_behind_books_on_the_first_page(void **state) {
    (void)state;
    decoded *one = decode_long_chain(1, true), *two = decode_long_chain(2, true);
    assert_true(one->frames > 0);
    assert_int_equal(two->frames, 2 * one->frames);
    release(one);
    release(two);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lawful_books_play),
        cmocka_unit_test(no_stream_with_harmful_books_is_played),
        cmocka_unit_test(a_chain_may_have_a_thousand_streams_and_no_more),
        cmocka_unit_test(a_chain_is_seen_behind_books_on_the_first_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
