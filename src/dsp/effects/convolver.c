/* The first taps are applied directly. The rest are in two levels of partitions, each a delay line of spectra, with
 * overlap-add. The short level works as soon as it has a block. The long level has a whole block's time for its work.
 *
 * A block of n real samples, padded to 2n, is held as n complex ones: a polynomial modulo x^n - i, in which the second
 * half is the imaginary part. A whole FFT of a long block would make one slow step, so butterflies halve the polynomial
 * until the pieces are small, and the library transforms those. Taken depth first, that is one tile of bins for each
 * step of input. */
#include "dsp/effects/convolver.h"

#include "base/memory.h"
#include "dsp/effects/convolver_loops.h"
#include "dsp/effects/fft.h"

#include <math.h>
#include <string.h>

#define SIDES TOCSIN_CONVOLVER_SIDES
#define HEAD TOCSIN_HEAD_TAPS
_Static_assert(TOCSIN_FFT_POINTS == TOCSIN_STRIP_BINS, "the library transforms a strip at a time");
#define QUARTER_TURN 1.57079632679489661923

enum {
    LEAST_LONG_FRAMES = 1024,
    MOST_LONG_FRAMES = 16384,
};

typedef struct level {
    uint32_t block_frames, partitions; /* no partitions for a level that is not needed */
    uint32_t filled_frames, newest;    /* `newest` is the place of the latest block in each row of `inputs` */
    uint32_t row_strips, block_count;
    tocsin_fft *fft;
    tocsin_turn *turns; /* of each butterfly: node 1 is the whole block, and node k halves into 2k and 2k + 1 */
    tocsin_tile *tiles;
    /* For each strip of the spectrum, a row of `row_strips`: one for each partition, and then zeroes. */
    tocsin_strip *inputs[SIDES], *responses[SIDES][SIDES];
    tocsin_strip *sums[SIDES]; /* for each strip, what is known of the next few blocks */
    /* Each has a block's real parts and then its imaginary ones, for each side. */
    float *filling, *working, *playing;
} level;

struct tocsin_convolver {
    float taps[SIDES][SIDES][HEAD];
    float recent[SIDES][HEAD + TOCSIN_STEP]; /* the input, up to the end of the present step */
    const tocsin_convolver_loops *loops;
    uint32_t sides, phase;
    bool crosses;
    size_t memory_frames;
    level short_level, long_level;
};

static bool reaches(const tocsin_convolver *convolver, uint32_t in, uint32_t out) {
    return in == out || convolver->crosses;
}

static float *side_of(const level *part, float *blocks, uint32_t side) {
    return blocks + (size_t)2 * part->block_frames * side;
}

static size_t node_at(const level *part, size_t first, size_t span) {
    return (uint32_t)(part->block_frames + first) / (uint32_t)span;
}

/* ---- One tile ---- */

/* Makes the butterflies that begin at the tile, from the largest down, and puts its spectrum in its rows. */
static void transform(const tocsin_convolver *convolver, const level *part, float *re, size_t tile,
                      tocsin_strip *rows) {
    const size_t frames = part->block_frames, first = tile * TOCSIN_STEP;
    float *const im = re + frames;
    for (size_t span = first ? first & (0 - first) : frames; span > TOCSIN_STEP; span /= 2)
        convolver->loops->split(re + first, im + first, span / 2, part->turns[node_at(part, first, span)]);
    _Alignas(64) float pairs[2 * TOCSIN_STEP], bins[2 * TOCSIN_STEP];
    convolver->loops->twist(re + first, im + first, &part->tiles[tile], pairs);
    tocsin_fft_run(part->fft, false, pairs, bins, TOCSIN_STEP);
    convolver->loops->from_pairs(bins, rows + tile * TOCSIN_TILE_STRIPS * part->row_strips, part->row_strips);
}

/* The reverse, with the butterflies that end at the tile. */
static void transform_back(const tocsin_convolver *convolver, const level *part, const tocsin_strip *const *in,
                           size_t tile, float *re) {
    const size_t frames = part->block_frames, first = tile * TOCSIN_STEP, end = first + TOCSIN_STEP;
    float *const im = re + frames;
    _Alignas(64) float pairs[2 * TOCSIN_STEP], bins[2 * TOCSIN_STEP];
    convolver->loops->to_pairs(in, bins);
    tocsin_fft_run(part->fft, true, bins, pairs, TOCSIN_STEP);
    convolver->loops->untwist(pairs, &part->tiles[tile], re + first, im + first);
    for (size_t span = (size_t)2 * TOCSIN_STEP; span <= (end & (0 - end)); span *= 2)
        convolver->loops->join(re + end - span, im + end - span, span / 2,
                               part->turns[node_at(part, end - span, span)]);
}

/* Every few blocks, a pass along the strip's rows gives this block's sum and most of the next ones'. Those then need
 * only the inputs that have come since. The strips of a tile take turns at that. */
static const tocsin_strip *sum_strip(const tocsin_convolver *convolver, const level *part, uint32_t out, size_t strip) {
    const size_t age = (part->block_count + strip) % TOCSIN_BLOCKS_AHEAD;
    const size_t count = age ? TOCSIN_MIN(age, part->partitions) : part->partitions;
    const size_t unwrapped = TOCSIN_MIN(count, part->partitions - part->newest);
    tocsin_strip *const sums = part->sums[out] + strip * TOCSIN_BLOCKS_AHEAD + age;
    void (*const add)(const tocsin_strip *, const tocsin_strip *, size_t, tocsin_strip *) =
        age ? convolver->loops->add_products : convolver->loops->add_products_ahead;
    if (!age)
        tocsin_clear(sums, TOCSIN_BLOCKS_AHEAD * sizeof *sums);
    for (uint32_t in = 0; in < convolver->sides; in++) {
        if (!reaches(convolver, in, out))
            continue;
        const tocsin_strip *const inputs = part->inputs[in] + strip * part->row_strips;
        const tocsin_strip *const responses = part->responses[in][out] + strip * part->row_strips;
        add(inputs + part->newest, responses, unwrapped, sums);
        if (unwrapped < count)
            add(inputs, responses + unwrapped, count - unwrapped, sums);
    }
    return sums;
}

static void work_on_tile(const tocsin_convolver *convolver, const level *part, size_t tile) {
    const tocsin_strip *sums[SIDES][TOCSIN_TILE_STRIPS];
    for (uint32_t in = 0; in < convolver->sides; in++)
        transform(convolver, part, side_of(part, part->working, in), tile, part->inputs[in] + part->newest);
    for (uint32_t out = 0; out < convolver->sides; out++)
        for (size_t i = 0; i < TOCSIN_TILE_STRIPS; i++)
            sums[out][i] = sum_strip(convolver, part, out, tile * TOCSIN_TILE_STRIPS + i);
    for (uint32_t out = 0; out < convolver->sides; out++)
        transform_back(convolver, part, sums[out], tile, side_of(part, part->working, out));
}

/* ---- Running ---- */

static void swap(float **a, float **b) {
    float *const kept = *a;
    *a = *b;
    *b = kept;
}

static void begin_block(level *part) {
    swap(&part->filling, &part->working);
    part->newest = (part->newest ? part->newest : part->partitions) - 1;
    part->block_count++;
    part->filled_frames = 0;
}

/* Takes a step of input. */
static void fill(const tocsin_convolver *convolver, level *part) {
    for (uint32_t side = 0; side < convolver->sides; side++) {
        float *const re = side_of(part, part->filling, side) + part->filled_frames;
        memcpy(re, convolver->recent[side] + HEAD, TOCSIN_STEP * sizeof *re);
        tocsin_clear(re + part->block_frames, TOCSIN_STEP * sizeof *re);
    }
    part->filled_frames += TOCSIN_STEP;
}

/* The block that has been worked on takes the place of the one that has been played, and that one's overlap. */
static void finish_block(const tocsin_convolver *convolver, level *part) {
    for (uint32_t side = 0; side < convolver->sides; side++) {
        float *const re = side_of(part, part->working, side);
        convolver->loops->add(re, side_of(part, part->playing, side) + part->block_frames, re, part->block_frames);
    }
    swap(&part->working, &part->playing);
}

/* The two levels work at the ends of different steps, so that the cost is even from step to step. */
static void end_step(tocsin_convolver *convolver) {
    const size_t tiles = HEAD / TOCSIN_STEP;
    level *part = &convolver->short_level;
    if (part->partitions) {
        fill(convolver, part);
        if (part->filled_frames == HEAD) {
            begin_block(part);
            for (size_t tile = 0; tile < tiles; tile++)
                work_on_tile(convolver, part, tile);
            finish_block(convolver, part);
        }
    }
    part = &convolver->long_level;
    if (part->partitions) {
        for (size_t tile = 0; part->filled_frames % HEAD == 0 && tile < tiles; tile++)
            work_on_tile(convolver, part, part->filled_frames / TOCSIN_STEP + tile);
        fill(convolver, part);
        if (part->filled_frames == part->block_frames) {
            finish_block(convolver, part);
            begin_block(part);
        }
    }
    for (uint32_t side = 0; side < convolver->sides; side++)
        memmove(convolver->recent[side], convolver->recent[side] + TOCSIN_STEP, HEAD * sizeof(float));
    convolver->phase = 0;
}

/* What the level gives for the present step. */
static const float *output_of(const level *part, uint32_t side) {
    static const float silence[TOCSIN_STEP];
    return part->partitions ? side_of(part, part->playing, side) + part->filled_frames : silence;
}

/* A whole step is worked out each time, so a frame is rounded alike wherever the call began. */
void tocsin_convolver_run(tocsin_convolver *convolver, float samples[][TOCSIN_STEP], uint32_t frames) {
    for (uint32_t in = 0; in < convolver->sides; in++)
        memcpy(convolver->recent[in] + HEAD + convolver->phase, samples[in], frames * sizeof(float));
    for (uint32_t out = 0; out < convolver->sides; out++) {
        _Alignas(64) float sum[TOCSIN_STEP];
        convolver->loops->add(output_of(&convolver->long_level, out), output_of(&convolver->short_level, out), sum,
                              TOCSIN_STEP);
        for (uint32_t in = 0; in < convolver->sides; in++)
            if (reaches(convolver, in, out))
                convolver->loops->add_head(convolver->recent[in] + HEAD, convolver->taps[in][out], sum);
        memcpy(samples[out], sum + convolver->phase, frames * sizeof(float));
    }
    convolver->phase += frames;
    if (convolver->phase == TOCSIN_STEP)
        end_step(convolver);
}

size_t tocsin_convolver_memory_frames(const tocsin_convolver *convolver) {
    return convolver->memory_frames;
}

/* ---- Making one ---- */

bool tocsin_convolver_is_supported(void) {
    return tocsin_fft_bytes() != 0;
}

static uint32_t partitions_between(size_t first, size_t end, uint32_t block_frames) {
    return end > first ? (uint32_t)((end - first + block_frames - 1) / block_frames) : 0;
}

/* The long level begins two of its blocks into the response: one to gather the input, and one to work on it. This takes
 * the length that needs the fewest products. A level's transforms cost as much as LEVEL_COST partitions. */
static uint32_t choose_long_frames(size_t frames) {
    enum {
        LEVEL_COST = 64
    };
    uint32_t best = 0;
    size_t least = frames / HEAD;
    for (uint32_t length = LEAST_LONG_FRAMES; length <= MOST_LONG_FRAMES; length *= 2) {
        const size_t cost = 2 * length / HEAD + frames / length + LEVEL_COST;
        if (cost < least) {
            least = cost;
            best = length;
        }
    }
    return best;
}

/* Hands out the memory; or, while `start` is NULL, only counts it. */
typedef struct layout {
    char *start;
    size_t bytes;
} layout;

static void *take(layout *memory, size_t count, size_t item_bytes) {
    void *const taken = memory->start ? memory->start + memory->bytes : NULL;
    memory->bytes += tocsin_whole_lines(count * item_bytes);
    return taken;
}

static void lay_out_level(const tocsin_convolver *convolver, level *part, layout *memory) {
    if (!part->partitions)
        return;
    const size_t tiles = part->block_frames / TOCSIN_STEP, floats = (size_t)2 * part->block_frames * convolver->sides;
    const size_t strips = tiles * TOCSIN_TILE_STRIPS;
    /* An odd length keeps the rows from competing for one set of the cache. */
    part->row_strips = (part->partitions + TOCSIN_BLOCKS_AHEAD - 1) | 1;
    part->fft = take(memory, 1, tocsin_fft_bytes());
    part->turns = take(memory, part->block_frames / TOCSIN_FFT_POINTS, sizeof(tocsin_turn));
    part->tiles = take(memory, tiles, sizeof(tocsin_tile));
    part->filling = take(memory, floats, sizeof(float));
    part->working = take(memory, floats, sizeof(float));
    part->playing = take(memory, floats, sizeof(float));
    for (uint32_t in = 0; in < convolver->sides; in++) {
        part->sums[in] = take(memory, strips * TOCSIN_BLOCKS_AHEAD, sizeof(tocsin_strip));
        part->inputs[in] = take(memory, strips * part->row_strips, sizeof(tocsin_strip));
        for (uint32_t out = 0; out < convolver->sides; out++)
            if (reaches(convolver, in, out))
                part->responses[in][out] = take(memory, strips * part->row_strips, sizeof(tocsin_strip));
    }
}

static size_t lay_out(tocsin_convolver *convolver, const tocsin_convolver_desc *desc, void *start) {
    const uint32_t long_frames = choose_long_frames(desc->frames);
    const size_t long_start = long_frames ? (size_t)2 * long_frames : desc->frames;
    *convolver = (tocsin_convolver){
        .sides = desc->sides,
        .crosses = desc->crosses,
        .memory_frames = desc->frames + (size_t)5 * TOCSIN_MAX(long_frames, HEAD),
        .short_level = {.block_frames = HEAD, .partitions = partitions_between(HEAD, long_start, HEAD)},
        .long_level = {.block_frames = long_frames,
                       .partitions = partitions_between(long_start, desc->frames, long_frames)}};
    layout memory = {start, tocsin_whole_lines(sizeof *convolver)};
    lay_out_level(convolver, &convolver->short_level, &memory);
    lay_out_level(convolver, &convolver->long_level, &memory);
    return memory.bytes;
}

size_t tocsin_convolver_bytes(const tocsin_convolver_desc *desc) {
    tocsin_convolver convolver;
    return lay_out(&convolver, desc, NULL);
}

/* The node stands for a polynomial modulo x^span - e^(i angle). A twist makes that of a leaf x^span - 1, which is what
 * an FFT takes. */
static void make_turns(level *part, size_t node, size_t span, double angle) {
    if (span > TOCSIN_FFT_POINTS) {
        part->turns[node] = (tocsin_turn){(float)cos(angle / 2), (float)sin(angle / 2)};
        make_turns(part, 2 * node, span / 2, angle / 2);
        make_turns(part, 2 * node + 1, span / 2, angle / 2 + 2 * QUARTER_TURN);
        return;
    }
    for (size_t i = 0, at = node * span - part->block_frames; i < span; i++, at++) {
        part->tiles[at / TOCSIN_STEP].re[at % TOCSIN_STEP] = (float)cos(angle * (double)i / (double)span);
        part->tiles[at / TOCSIN_STEP].im[at % TOCSIN_STEP] = (float)sin(angle * (double)i / (double)span);
    }
}

static void transform_response(const tocsin_convolver *convolver, level *part, const tocsin_convolver_desc *desc,
                               uint32_t in, uint32_t out, size_t frame) {
    const size_t frames = part->block_frames;
    for (size_t partition = 0; partition < part->partitions; partition++) {
        memset(part->working, 0, 2 * frames * sizeof(float));
        for (size_t i = 0; i < frames && frame < desc->frames; i++)
            part->working[i] = desc->response(desc->user, in, out, frame++) / (float)frames;
        for (size_t tile = 0; tile < frames / TOCSIN_STEP; tile++)
            transform(convolver, part, part->working, tile, part->responses[in][out] + partition);
    }
    memset(part->working, 0, 2 * frames * sizeof(float));
}

static void init_level(const tocsin_convolver *convolver, level *part, const tocsin_convolver_desc *desc,
                       size_t first_frame) {
    if (!part->partitions)
        return;
    tocsin_fft_init(part->fft);
    make_turns(part, 1, part->block_frames, QUARTER_TURN);
    for (size_t tile = 0, node = node_at(part, 0, TOCSIN_STEP); tile < part->block_frames / TOCSIN_STEP;
         tile++, node++) {
        part->tiles[tile].turns[0] = part->turns[node];
        memcpy(&part->tiles[tile].turns[1], &part->turns[2 * node], 2 * sizeof(tocsin_turn));
    }
    for (uint32_t in = 0; in < desc->sides; in++)
        for (uint32_t out = 0; out < desc->sides; out++)
            if (reaches(convolver, in, out))
                transform_response(convolver, part, desc, in, out, first_frame);
}

tocsin_convolver *tocsin_convolver_init(void *memory, const tocsin_convolver_desc *desc,
                                        const tocsin_effect_loops *loops) {
    tocsin_convolver *const convolver = memset(memory, 0, tocsin_convolver_bytes(desc));
    lay_out(convolver, desc, memory);
    convolver->loops = tocsin_convolver_loops_for(loops);
    for (uint32_t in = 0; in < desc->sides; in++)
        for (uint32_t out = 0; out < desc->sides; out++)
            for (size_t i = 0; reaches(convolver, in, out) && i < HEAD && i < desc->frames; i++)
                convolver->taps[in][out][i] = desc->response(desc->user, in, out, i);
    init_level(convolver, &convolver->short_level, desc, HEAD);
    init_level(convolver, &convolver->long_level, desc, (size_t)2 * convolver->long_level.block_frames);
    return convolver;
}
