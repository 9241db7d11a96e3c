#include "plot/plot.h"

#include "plot/columns.h"
#include "plot/picture.h"
#include "tocsin/meter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FLOOR_DB 100.0F

enum {
    /* From the left, and then from the top. */
    LEFT = 220,
    PANEL_WIDTH = 1360,
    WIDTH = 1600,
    WAVE_TOP = 44,
    WAVE_HEIGHT = 200,
    SPECTRUM_TOP = 256,
    LANES_TOP = SPECTRUM_TOP + CLI_BANDS + 36,
    LANE_HEIGHT = 22,

    MOST_LANES = 24, /* the last is for all further groups */
    NAME_LETTERS = 16,

    GROUND = 0x131417,
    PANEL = 0x1F2126,
    GRID = 0x3B3F47,
    TEXT = 0xE7E8EA,
    FAINT = 0xA3A7B0,
    WAVE = 0x5FB0EE,
};

/* Of two on one pixel, the later here is seen. */
static const struct {
    const char *name;
    uint32_t colour, events;
} marks[] = {
    {"end", 0x878C96, 1U << TOCSIN_EVENT_END},
    {"other", 0xB48CF2,
     1U << TOCSIN_EVENT_VIRTUAL | 1U << TOCSIN_EVENT_REAL | 1U << TOCSIN_EVENT_SHAKE | 1U << TOCSIN_EVENT_CAPTION},
    {"cue, loop", 0xF2A93B, 1U << TOCSIN_EVENT_CUE | 1U << TOCSIN_EVENT_LOOP},
    {"start", 0x4CD088, 1U << TOCSIN_EVENT_START},
    {"drop, late", 0xFF5C5C, 1U << TOCSIN_EVENT_DROP | 1U << TOCSIN_EVENT_LATE | 1U << TOCSIN_EVENT_STARVED},
};

typedef struct marked_event {
    int64_t frame;
    uint8_t lane, kind;
} marked_event;

struct cli_plot {
    uint32_t rate_hz;
    tocsin_meter *meter;
    cli_columns *columns;
    char *lanes[MOST_LANES];
    size_t lane_count;
    marked_event *events;
    size_t event_count, event_capacity;
    bool failed;
};

cli_plot *cli_plot_create(const tocsin_engine *engine) {
    cli_plot *plot = calloc(1, sizeof *plot);
    if (plot) {
        plot->rate_hz = tocsin_get_desc(engine)->rate_hz;
        plot->columns = cli_columns_create(plot->rate_hz, tocsin_get_channels(engine));
    }
    if (plot && plot->columns &&
        tocsin_meter_create(NULL, plot->rate_hz, tocsin_get_channels(engine), &plot->meter) == TOCSIN_OK)
        return plot;
    cli_plot_close(plot, NULL, NULL);
    cli_bad_data("out of memory");
    return NULL;
}

static size_t lane_of(cli_plot *plot, const char *group) {
    size_t lane = 0;
    while (lane < plot->lane_count && strcmp(plot->lanes[lane], group) != 0)
        lane++;
    if (lane == MOST_LANES)
        return MOST_LANES - 1;
    const char *name = lane == MOST_LANES - 1 ? "all others" : group;
    if (lane == plot->lane_count && (plot->lanes[lane] = malloc(strlen(name) + 1)))
        memcpy(plot->lanes[plot->lane_count++], name, strlen(name) + 1);
    plot->failed |= !plot->lanes[lane];
    return lane;
}

void cli_plot_collect(cli_plot *plot, const tocsin_engine *engine) {
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(engine, &count);
    if (!plot || plot->failed)
        return;
    if (plot->event_count + count > plot->event_capacity) {
        plot->event_capacity = 2 * (plot->event_count + count);
        marked_event *grown = realloc(plot->events, plot->event_capacity * sizeof *grown);
        plot->events = grown ? grown : plot->events;
        plot->failed = !grown;
    }
    for (size_t i = 0; i < count && !plot->failed; i++)
        plot->events[plot->event_count++] =
            (marked_event){events[i].frame, (uint8_t)lane_of(plot, events[i].group), (uint8_t)events[i].kind};
}

void cli_plot_add(cli_plot *plot, const float *samples, size_t frames) {
    if (!plot)
        return;
    plot->failed |= tocsin_meter_add(plot->meter, samples, frames) != TOCSIN_OK;
    cli_columns_add(plot->columns, samples, frames);
}

/* ---- Drawing ---- */

static int x_of(const cli_plot *plot, double frame) {
    return LEFT + (int)fmin(frame * PANEL_WIDTH / fmax((double)plot->columns->frames, 1), PANEL_WIDTH - 1);
}

static void label_row(cli_picture *picture, int middle, const char *text) {
    const size_t length = strlen(text), shown = length < NAME_LETTERS ? length : NAME_LETTERS;
    cli_picture_text(picture, LEFT - 10 - (int)shown * CLI_LETTER_WIDTH, middle - CLI_LETTER_HEIGHT / 2, FAINT,
                     text + length - shown);
}

/* From black through purple and orange to near white. */
static uint32_t heat_of(float power) {
    static const float stops[][3] = {{8, 8, 14}, {48, 22, 96}, {150, 44, 110}, {238, 116, 58}, {252, 244, 176}};
    const float place = fminf(fmaxf(1 + 10 * log10f(power + 1e-20F) / FLOOR_DB, 0), 0.9999F) * 4;
    const int stop = (int)place;
    uint32_t colour = 0;
    for (int part = 0; part < 3; part++)
        colour = colour << 8 |
                 (uint32_t)(stops[stop][part] + (stops[stop + 1][part] - stops[stop][part]) * (place - (float)stop));
    return colour;
}

static void draw_sound(const cli_plot *plot, cli_picture *picture) {
    const cli_columns *columns = plot->columns;
    for (int x = 0; x < PANEL_WIDTH && columns->frames; x++) {
        const int64_t first = x * columns->frames / PANEL_WIDTH / columns->column_frames;
        const int64_t last = ((x + 1) * columns->frames - 1) / PANEL_WIDTH / columns->column_frames;
        cli_column sum = {0};
        for (int64_t i = first; i <= last; i++)
            cli_column_merge(&sum, &columns->items[i]);
        const int top = (int)lroundf((1 - sum.most) * (WAVE_HEIGHT - 1) / 2);
        const int bottom = (int)lroundf((1 - sum.least) * (WAVE_HEIGHT - 1) / 2);
        cli_picture_fill(picture, LEFT + x, WAVE_TOP + top, 1, bottom - top + 1, WAVE);
        for (int band = 0; band < CLI_BANDS; band++)
            cli_picture_fill(picture, LEFT + x, SPECTRUM_TOP + CLI_BANDS - 1 - band, 1, 1,
                             heat_of(sum.powers[band] / fmaxf((float)sum.spectra, 1)));
    }
}

static void draw_scales(const cli_plot *plot, cli_picture *picture) {
    label_row(picture, WAVE_TOP + CLI_LETTER_HEIGHT / 2, "0 dBFS");
    label_row(picture, WAVE_TOP + WAVE_HEIGHT / 4, "-6");
    for (int quarter = 1; quarter < 4; quarter += 2)
        cli_picture_fill(picture, LEFT, WAVE_TOP + quarter * WAVE_HEIGHT / 4, PANEL_WIDTH, 1, GRID);
    char text[32];
    static const int pitches_hz[] = {50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000, 50000};
    for (size_t i = 0; i < COUNT(pitches_hz) && 2U * (unsigned)pitches_hz[i] < plot->rate_hz; i++) {
        const double share = log(pitches_hz[i] / CLI_LOWEST_HZ) / log(plot->rate_hz / 2.0 / CLI_LOWEST_HZ);
        const int y = SPECTRUM_TOP + (int)((1 - share) * CLI_BANDS);
        snprintf(text, sizeof text, "%d Hz", pitches_hz[i]);
        label_row(picture, y, text);
        cli_picture_fill(picture, LEFT - 6, y, 6, 1, FAINT);
    }
    const double seconds = fmax((double)plot->columns->frames, 1) / plot->rate_hz;
    double step = pow(10, floor(log10(seconds / 10)));
    step *= seconds / step > 50 ? 10 : seconds / step > 24 ? 5 : 2;
    for (int tick = 0; tick * step < seconds; tick++) {
        const int x = x_of(plot, tick * step * plot->rate_hz), y = SPECTRUM_TOP + CLI_BANDS;
        snprintf(text, sizeof text, "%g s", tick * step);
        cli_picture_fill(picture, x, y, 1, 24, FAINT);
        if (x + 6 + (int)strlen(text) * CLI_LETTER_WIDTH < WIDTH)
            cli_picture_text(picture, x + 6, y + 10, FAINT, text);
    }
}

/* Each is marked in its group's lane, and along the waveform's lower edge. */
static void draw_events(const cli_plot *plot, cli_picture *picture) {
    for (size_t lane = 0; lane < plot->lane_count; lane++) {
        const int top = LANES_TOP + (int)lane * LANE_HEIGHT;
        cli_picture_fill(picture, LEFT, top, PANEL_WIDTH, LANE_HEIGHT - 2, PANEL);
        label_row(picture, top + LANE_HEIGHT / 2 - 1, plot->lanes[lane]);
    }
    int x = LEFT;
    for (size_t mark = 0; mark < COUNT(marks); mark++) {
        const int y = picture->height - 26;
        cli_picture_fill(picture, x, y, 4, CLI_LETTER_HEIGHT, marks[mark].colour);
        x = cli_picture_text(picture, x + 12, y, FAINT, marks[mark].name) + 2 * CLI_LETTER_WIDTH;
        for (size_t i = 0; i < plot->event_count; i++) {
            const marked_event *event = &plot->events[i];
            if (!(marks[mark].events >> event->kind & 1))
                continue;
            const int at = x_of(plot, (double)event->frame);
            cli_picture_fill(picture, at, LANES_TOP + event->lane * LANE_HEIGHT, 2, LANE_HEIGHT - 2,
                             marks[mark].colour);
            cli_picture_fill(picture, at, WAVE_TOP + WAVE_HEIGHT + 1, 1, SPECTRUM_TOP - WAVE_TOP - WAVE_HEIGHT - 2,
                             marks[mark].colour);
        }
    }
}

static void summarise(const cli_plot *plot, char *text, size_t text_bytes) {
    const tocsin_measurement measured = tocsin_meter_read(plot->meter);
    char loudness[64] = "loudness unknown without libebur128";
    if (!isnan(measured.loudness_lufs))
        snprintf(loudness, sizeof loudness, "loudness %.1f LUFS, loudest %.1f LUFS", measured.loudness_lufs,
                 measured.loudest_lufs);
    const double seconds = (double)measured.frames / plot->rate_hz;
    if (measured.peak > 0)
        snprintf(text, text_bytes, "%.2f s, peak %.1f dBFS, %s", seconds, 20 * log10f(measured.peak), loudness);
    else
        snprintf(text, text_bytes, "%.2f s of silence", seconds);
}

static int write_plot(cli_plot *plot, const char *path, const char *wav_path) {
    cli_picture picture = {WIDTH, LANES_TOP + (int)plot->lane_count * LANE_HEIGHT + 38, NULL};
    picture.pixels = plot->failed ? NULL : calloc((size_t)picture.width * (size_t)picture.height, 3);
    if (!picture.pixels)
        return cli_bad_data("%s: out of memory", path);
    char summary[160];
    summarise(plot, summary, sizeof summary);
    cli_columns_finish(plot->columns);
    cli_picture_fill(&picture, 0, 0, picture.width, picture.height, GROUND);
    cli_picture_fill(&picture, LEFT, WAVE_TOP, PANEL_WIDTH, WAVE_HEIGHT, PANEL);
    cli_picture_text(&picture, LEFT, 16, TEXT, summary);
    draw_scales(plot, &picture);
    draw_sound(plot, &picture);
    draw_events(plot, &picture);
    const int status = cli_picture_write(&picture, path);
    free(picture.pixels);
    cli_progress_clear();
    const bool is_piped = tocsin_same_file(path, "/dev/stdout") || tocsin_same_file(wav_path, "/dev/stdout");
    fprintf(is_piped ? stderr : stdout, "%s\n", summary);
    return status;
}

int cli_plot_close(cli_plot *plot, const char *path, const char *wav_path) {
    if (!plot)
        return CLI_OK;
    const int status = path ? write_plot(plot, path, wav_path) : CLI_OK;
    tocsin_meter_destroy(plot->meter);
    cli_columns_destroy(plot->columns);
    for (size_t i = 0; i < plot->lane_count; i++)
        free(plot->lanes[i]);
    free(plot->events);
    free(plot);
    return status;
}
