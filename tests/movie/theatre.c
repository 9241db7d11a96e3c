#include "theatre.h"

static double read_clock(void *self) {
    return ((theatre *)self)->real_seconds;
}

int theatre_open(void **state) {
    theatre *self = *state = calloc(1, sizeof *self);
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.context = watch(&self->watched);
    desc.rate_hz = REEL_RATE_HZ;
    desc.output = TOCSIN_OUTPUT_MONO;
    desc.threads = false;
    self->folder = make_folder();
    self->desc = tocsin_movie_defaults();
    self->desc.clock_seconds = read_clock;
    self->desc.clock_user = self;
    self->real_seconds = 1000;
    self->device_speed = 1;
    tocsin_movie_silence_ffmpeg();
    return tocsin_create(&desc, &self->engine) != TOCSIN_OK;
}

int theatre_close(void **state) {
    theatre *self = *state;
    tocsin_movie_close(self->movie);
    tocsin_movie_sequence_close(self->sequence);
    tocsin_destroy(self->engine);
    const bool leaked = self->watched.live_blocks != 0;
    free(self);
    return leaked;
}

void theatre_show(theatre *self, const char *path) {
    tocsin_movie_close(self->movie);
    self->movie = NULL;
    self->pictures = self->beeps = 0;
    self->watched.text[0] = '\0';
    self->watched.errors = self->watched.warnings = 0;
    if (tocsin_movie_open(self->engine, path, &self->desc, &self->movie) != TOCSIN_OK)
        fail_msg("%s", self->watched.text);
    theatre_step(self, 0);
}

static void listen(theatre *self, const float *samples, size_t frames) {
    for (size_t i = 0; i < frames; i++, self->frames++) {
        const float level = fabsf(samples[i]);
        if (level > self->peak)
            self->peak = level;
        if (level > REEL_BEEP / 2 && !self->is_beeping) {
            self->beeps++;
            self->beep_frame = self->frames;
        }
        self->is_beeping = level > REEL_BEEP / 2;
    }
}

void theatre_step(theatre *self, double seconds) {
    float samples[60];
    const size_t frames = COUNT(samples);
    self->real_seconds += seconds;
    self->owed_frames += seconds * self->device_speed * REEL_RATE_HZ;
    while (self->owed_frames > (double)frames - 1e-6) {
        tocsin_render(self->engine, samples, frames);
        listen(self, samples, frames);
        self->owed_frames -= (double)frames;
    }
    self->status = self->sequence ? tocsin_movie_sequence_update(self->sequence) : tocsin_movie_update(self->movie);
    self->pictures += self->status.is_new_picture;
    tocsin_update(self->engine);
}

void theatre_wait(theatre *self, double seconds) {
    self->peak = 0;
    for (long i = lround(seconds / STEP_SECONDS); i > 0; i--)
        theatre_step(self, STEP_SECONDS);
}

double theatre_finish(theatre *self) {
    const double start_seconds = self->real_seconds;
    self->peak = 0;
    while (!self->status.is_ended) {
        assert_true(self->real_seconds < start_seconds + 100);
        theatre_step(self, STEP_SECONDS);
    }
    return self->real_seconds - start_seconds;
}

uint32_t picture_rgb(const tocsin_picture *picture, size_t x, size_t y) {
    assert_non_null(picture);
    assert_int_equal(picture->format, TOCSIN_PICTURE_RGBA);
    const uint8_t *pixel = picture->planes[0].bytes + (ptrdiff_t)y * picture->planes[0].stride_bytes + x * 4;
    assert_int_equal(pixel[3], 255);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

int theatre_picture(const theatre *self) {
    return (int)((picture_rgb(self->status.picture, 0, 0) & 255) << 8 |
                 (picture_rgb(self->status.picture, 4, 0) & 255));
}
