/* The convolver against direct convolution in double precision. */
#include "signals.h"

#include "base/cpu.h"
#include "dsp/effects/convolver.h"
#include "dsp/effects/convolver_loops.h"

typedef struct trial {
    tocsin_convolver_desc desc;
    float *response; /* by input, then output */
    float *in, *out; /* side after side */
    size_t frames;
} trial;

static float response_at(const void *user, uint32_t in, uint32_t out, size_t frame) {
    const trial *const self = user;
    return self->response[(in * 2 + out) * self->desc.frames + frame];
}

/* Noise for long enough that every row of spectra goes round, and then silence until the tail has ended. */
static void begin(trial *self, uint32_t sides, bool crosses, size_t response_frames) {
    if (!tocsin_convolver_is_supported())
        skip();
    const size_t sounding = response_frames * 5 / 4 + 700;
    *self = (trial){.desc = {sides, crosses, response_frames, response_at, self},
                    .response = make_noise(4 * response_frames, response_frames),
                    .frames = sounding + response_frames + 300};
    self->in = make_noise(2 * self->frames, 1);
    self->out = make_silence(2 * self->frames);
    for (size_t side = 0; side < 2; side++)
        memset(self->in + side * self->frames + sounding, 0, (self->frames - sounding) * sizeof(float));
}

static void end(trial *self) {
    free(self->response);
    free(self->in);
    free(self->out);
}

/* Returns how much it still gave after its own measure of silence. */
static double run(trial *self, const char *kernels_name, bool cuts) {
    const tocsin_kernels kernels = kernels_named(kernels_name);
    const size_t bytes = tocsin_convolver_bytes(&self->desc);
    void *const memory = memset(tocsin_allocate_uncleared(NULL, 1, bytes), 0xFF, bytes);
    tocsin_convolver *const convolver = tocsin_convolver_init(memory, &self->desc, tocsin_effect_loops_for(&kernels));
    const size_t quiet = self->frames - self->desc.frames - 300 + tocsin_convolver_memory_frames(convolver);
    tocsin_random random = {7};
    double left = 0;
    for (size_t at = 0, count; at < quiet + 5000; at += count) {
        count = TOCSIN_STEP - at % TOCSIN_STEP;
        count = cuts ? random_cut(&random, count) : count;
        const size_t kept = at < self->frames ? TOCSIN_MIN(count, self->frames - at) : 0;
        float samples[2][TOCSIN_STEP] = {{0}};
        for (size_t side = 0; kept && side < self->desc.sides; side++)
            memcpy(samples[side], self->in + side * self->frames + at, kept * sizeof(float));
        tocsin_convolver_run(convolver, samples, (uint32_t)count);
        for (size_t side = 0; kept && side < self->desc.sides; side++)
            memcpy(self->out + side * self->frames + at, samples[side], kept * sizeof(float));
        left += at >= quiet ? energy_of(samples[0], count) : 0;
    }
    tocsin_free_aligned(NULL, memory);
    return left;
}

static double direct(const trial *self, uint32_t out, size_t frame) {
    double sum = 0;
    for (uint32_t in = 0; in < self->desc.sides; in++) {
        const float *const response = self->response + (in * 2 + out) * self->desc.frames;
        for (size_t k = 0; (in == out || self->desc.crosses) && k <= frame && k < self->desc.frames; k++)
            sum += (double)response[k] * self->in[in * self->frames + frame - k];
    }
    return sum;
}

/* The lengths lie about each change of plan: the head alone, one level, and each size of long partition. */
static void it_is_direct_convolution_to_within_rounding(void **state) {
    (void)state;
    static const size_t lengths[] = {1, 127, 128, 129, 256, 257, 700, 9000, 12289, 40000, 96000, 300000};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        trial it;
        begin(&it, i % 3 ? 2 : 1, i % 3 == 2 && i < 9, lengths[i]);
        for (int is_plain = 0; is_plain < (i < 10 ? 2 : 1); is_plain++) {
            assert_near(run(&it, is_plain ? "plain" : NULL, false), 0, 0);
            const double usual_level = sqrt((double)lengths[i]) / 12;
            for (uint32_t out = 0; out < it.desc.sides; out++)
                for (size_t frame = 0; frame < it.frames; frame += frame < 300 ? 1 : it.frames / 151 | 1)
                    assert_near(it.out[out * it.frames + frame], direct(&it, out, frame), 4e-6 * usual_level);
        }
        end(&it);
    }
}

static void cuts_change_no_bit(void **state) {
    (void)state;
    trial whole, cut;
    begin(&whole, 2, true, 15000);
    begin(&cut, 2, true, 15000);
    run(&whole, NULL, false);
    run(&cut, NULL, true);
    assert_memory_equal(whole.out, cut.out, 2 * whole.frames * sizeof(float));
    end(&whole);
    end(&cut);
}

#ifdef TOCSIN_CPU_X86_64
static float *use_each_loop(const tocsin_convolver_loops *loops) {
    enum {
        FLOATS = 4096
    };
    float *const in = make_noise(FLOATS, 3), *const out = make_noise(FLOATS, 4);
    const tocsin_strip *const strips = (const tocsin_strip *)in;
    tocsin_tile tile;
    memcpy(&tile, in, sizeof tile);
    loops->add(in, out, out, 128);
    loops->add_head(in + 200, in + 500, out);
    loops->split(out, out + 256, 128, tile.turns[0]);
    loops->join(out + 128, out + 512, 64, tile.turns[1]);
    loops->twist(out + 64, out + 256, &tile, out + 1024);
    loops->untwist(out + 1024, &tile, out + 1280, out + 1408);
    loops->from_pairs(out + 1280, (tocsin_strip *)(out + 1536), 2);
    loops->to_pairs((const tocsin_strip *[]){strips + 5, strips, strips + 9, strips + 2}, out + 2048);
    loops->add_products(strips, strips + 40, 3, (tocsin_strip *)(out + 2304));
    loops->add_products_ahead(strips, strips + 40, 23, (tocsin_strip *)(out + 2560));
    free(in);
    return out;
}
#endif

/* A recording must replay alike on any machine with the same kernels. */
static void the_two_widths_of_x86_give_the_same_bits(void **state) {
    (void)state;
    if (!(tocsin_cpu_features() & TOCSIN_CPU_AVX512))
        skip();
#ifdef TOCSIN_CPU_X86_64
    float *const narrow = use_each_loop(&tocsin_convolver_loops_avx2);
    float *const wide = use_each_loop(&tocsin_convolver_loops_avx512);
    float *const plain = use_each_loop(&tocsin_convolver_loops_plain);
    assert_memory_equal(narrow, wide, 4096 * sizeof(float));
    assert_near(greatest_difference(narrow, plain, 4096), 0, 1e-5);
    free(narrow);
    free(wide);
    free(plain);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_direct_convolution_to_within_rounding),
        cmocka_unit_test(cuts_change_no_bit),
        cmocka_unit_test(the_two_widths_of_x86_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
