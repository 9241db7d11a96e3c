/* An audio file: its header, cues and loop, its samples from several places, its playing, and the editing of cues. */
#include "fuzz/harness.h"

#include "tocsin/audio_file.h"

#include <ogg/ogg.h>

/* Otherwise every mutation of an Ogg file would stop at its page's checksum. */
static void mend_checksums(uint8_t *data, long bytes) {
    for (long at = 0; at + 27 <= bytes && memcmp(data + at, "OggS", 4) == 0;) {
        ogg_page page = {.header = data + at, .header_len = 27 + data[at + 26]};
        for (long i = 27; i < page.header_len && at + i < bytes; i++)
            page.body_len += page.header[i];
        at += page.header_len + page.body_len;
        if (at > bytes)
            return;
        page.body = page.header + page.header_len;
        ogg_page_checksum_set(&page);
    }
}

static bool read_through(tocsin_audio_file *file) {
    enum {
        FRAMES = 600
    };
    const tocsin_audio_info *info = tocsin_audio_file_info(file);
    REQUIRE(0 <= info->loop_start_frame && info->loop_start_frame <= info->loop_end_frame &&
            info->loop_end_frame <= info->frames);
    for (size_t i = 0; i < info->cue_count; i++) {
        REQUIRE(info->cues[i].frame >= 0 && info->cues[i].length_frames >= 0);
        touch(info->cues[i].label);
    }
    const int64_t places[] = {0, info->frames / 2, info->frames - FRAMES / 2, 1, info->frames};
    size_t read_frames = 0;
    for (size_t i = 0; i < COUNT(places); i++) {
        static float samples[FRAMES * 8];
        const size_t frames = tocsin_audio_file_read(file, places[i], samples, FRAMES);
        REQUIRE(frames <= FRAMES);
        for (size_t at = frames * tocsin_audio_file_channels(file); at--;)
            REQUIRE(isfinite(samples[at]));
        read_frames += frames;
    }
    return read_frames > 0;
}

static void edit_cues(const uint8_t *data, size_t bytes) {
    static const char *folder;
    folder = folder ? folder : make_folder();
    const char *path = write_bytes(folder, "edited.wav", data, bytes);
    const tocsin_cue_edit edit = {.add = &(tocsin_cue){77777, 0, 1, "new"}, .add_count = 1};
    if (!explained(tocsin_wav_edit_cues(&fuzz_context, path, &edit)))
        return;
    tocsin_audio_file *file = NULL;
    REQUIRE(tocsin_audio_file_open(&fuzz_context, path, &file) == TOCSIN_OK);
    const tocsin_audio_info *info = tocsin_audio_file_info(file);
    bool has_it = false;
    for (size_t i = 0; i < info->cue_count; i++)
        has_it |= info->cues[i].id == edit.add->id;
    REQUIRE(has_it);
    tocsin_audio_file_close(file);
}

bool fuzz(const uint8_t *data, size_t bytes) {
    uint8_t *mended = memcpy(malloc(bytes + 1), data, bytes);
    mend_checksums(mended, (long)bytes);
    tocsin_engine *engine = fuzz_engine();
    fuzz_load(engine, (tocsin_source_desc){"mod", &(tocsin_memory_file){"sound.wav", mended, bytes}, .file_count = 1});
    free(mended);
    tocsin_audio_file *file = NULL;
    bool used = explained(tocsin_audio_file_open_in_bank(&fuzz_context, tocsin_get_bank(engine), "sound.wav", &file));
    if (used) {
        used = read_through(file);
        tocsin_audio_file_close(file);
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.properties = bytes % 2 ? "looping=yes stream=yes" : "looping=yes pitch=1.5";
        tocsin_play(engine, "sound.wav", &desc);
        for (int step = 0; step < 2; step++) {
            tocsin_update(engine);
            fuzz_render(engine, 300);
        }
        if (memcmp(data, "RIFF", 4) == 0)
            edit_cues(data, bytes);
    }
    tocsin_destroy(engine);
    return used;
}
