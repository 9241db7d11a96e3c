/* Fails the Nth allocation, read or write of a scenario: that one alone, and then all from there on. The
 * game must be told unless it makes no difference, nothing may leak, and the same engine must work afterwards.
 * N goes up by TOCSIN_FAULT_STEP, which CI sets to 1. */
#include "files/host.h"
#include "fuzz/bundle.h"
#include "genie/install.h"
#include "support/rig.h"
#include "tocsin/audio_file.h"
#include "tocsin/bank.h"
#include "tocsin/movie.h"
#include "tocsin/npc.h"
#include "tocsin/scene.h"

#include <glob.h>

typedef enum fault {
    FAULT_NONE,
    FAULT_ALLOCATION,
    FAULT_READ,
    FAULT_WRITE
} fault;

typedef struct trial {
    fault fault;
    long nth;
    bool lasts;
    long chances, live_blocks;
    long complaints;  /* failed calls, diagnostics and drops */
    uint64_t outcome; /* a hash of all else that the game could see or hear */
    tocsin_engine *engine;
    float peak;
    char last_message[256];
} trial;

typedef struct scenario {
    tocsin_source_desc source;
    const char *name; /* of something in it that sounds */
    void (*run)(const struct scenario *plan);
    const char *detail;
    const char *recording; /* where the engine records, if it does */
} scenario;

static trial now;

static bool strikes(fault kind) {
    return kind == now.fault && (++now.chances == now.nth || (now.lasts && now.chances > now.nth));
}

static void *reallocate(void *user, void *memory, size_t bytes) {
    (void)user;
    if (bytes && strikes(FAULT_ALLOCATION))
        return NULL;
    now.live_blocks += (bytes != 0) - (memory != NULL);
    if (bytes)
        return realloc(memory, bytes);
    free(memory);
    return NULL;
}

static void report(void *user, const tocsin_diagnostic *diagnostic) {
    (void)user;
    tocsin_diagnostic_format(diagnostic, now.last_message, sizeof now.last_message);
    now.complaints++;
}

static const tocsin_context context = {reallocate, report, NULL};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names for --wrap */
__typeof__(tocsin_host_read) __real_tocsin_host_read, __wrap_tocsin_host_read;
__typeof__(tocsin_host_write) __real_tocsin_host_write, __wrap_tocsin_host_write;

int64_t __wrap_tocsin_host_read(tocsin_host_file file, uint64_t offset, void *data, size_t bytes,
                                tocsin_failure *failure) {
    if (!strikes(FAULT_READ))
        return __real_tocsin_host_read(file, offset, data, bytes > 700 ? 700 : bytes, failure); /* for more chances */
    tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the disk is failing");
    return -1;
}

tocsin_result __wrap_tocsin_host_write(tocsin_host_file file, const void *data, size_t bytes, tocsin_failure *failure) {
    return strikes(FAULT_WRITE) ? tocsin_failure_set(failure, TOCSIN_ERROR_IO, "the disk is full")
                                : __real_tocsin_host_write(file, data, bytes, failure);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */

static void note(const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        now.outcome = (now.outcome ^ ((const uint8_t *)data)[i]) * 0x100000001B3U;
}

static void note_contents(const char *path) {
    size_t bytes = 0;
    char *data = read_file(path, &bytes);
    note(data, bytes);
    free(data);
}

static bool went_well(tocsin_result result) {
    now.complaints += result != TOCSIN_OK;
    return result == TOCSIN_OK;
}

static void hear(size_t frames) {
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(now.engine, &count);
    for (size_t i = 0; i < count; i++)
        now.complaints += events[i].reason == TOCSIN_REASON_MEMORY || events[i].reason == TOCSIN_REASON_LOAD;
    float samples[2 * 800];
    tocsin_render(now.engine, samples, frames);
    note(samples, 2 * frames * sizeof *samples);
    for (size_t i = 0; i < 2 * frames; i++) {
        if (!(fabsf(samples[i]) <= 1))
            fail_msg("a sample is %g", samples[i]);
        now.peak = samples[i] > now.peak ? samples[i] : now.peak;
    }
}

static void advance(int steps) {
    while (steps--) {
        tocsin_update(now.engine);
        hear(300);
    }
}

static bool load_source(const scenario *plan) {
    tocsin_bank *bank = NULL;
    bool loaded = went_well(tocsin_bank_load(&context, tocsin_get_bank(now.engine), &plan->source, &bank));
    loaded &= bank && went_well(tocsin_set_bank(now.engine, bank));
    tocsin_bank_release(bank);
    return loaded;
}

static void require(bool holds, const scenario *plan, fault kind, const char *promise) {
    static const char *const names[] = {"nothing", "allocation", "read", "write"};
    if (!holds)
        fail_msg("%s (%s), failing %s %ld%s: %s. The last diagnostic: %s", plan->name, plan->source.path, names[kind],
                 now.nth, now.lasts ? " and all later" : "", promise, now.last_message);
}

static void recover(const scenario *plan, fault kind) {
    for (int step = 0; step < 4; step++) {
        tocsin_stop(now.engine, tocsin_on_bus("master"), 0.001F, TOCSIN_NOW);
        advance(1);
    }
    require(tocsin_get_stats(now.engine).sounds == 0, plan, kind, "a sound cannot be stopped");
    require(load_source(plan), plan, kind, "the source does not load afterwards");
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "bus=movie";
    tocsin_play(now.engine, plan->name, &desc);
    now.peak = 0;
    advance(2);
    require(now.peak > 0.001, plan, kind, "it is silent afterwards");
}

static trial attempt(const scenario *plan, fault kind, long nth, bool lasts) {
    now = (trial){kind, nth, lasts, .outcome = 1};
    tocsin_engine_desc desc = rig_defaults();
    desc.context = context;
    desc.rate_hz = 22050;
    desc.voices = 8;
    if (went_well(plan->recording ? tocsin_create_recording(&desc, plan->recording, &now.engine)
                                  : tocsin_create(&desc, &now.engine)))
        plan->run(plan);
    if (now.engine && plan->recording && went_well(tocsin_stop_recording(now.engine)))
        note_contents(plan->recording);
    const trial result = now;
    now.fault = FAULT_NONE;
    if (now.engine)
        recover(plan, kind);
    tocsin_destroy(now.engine);
    require(now.live_blocks == 0, plan, kind, "memory leaks");
    return result;
}

static void fail_each(const scenario *plan, fault kind) {
    const trial clean = attempt(plan, kind, 0, false);
    require(clean.chances > 0, plan, kind, "there is nothing to fail");
    for (long nth = 1; nth <= clean.chances; nth += setting("TOCSIN_FAULT_STEP", 11)) {
        for (int lasts = 0; lasts < 2; lasts++) {
            const trial tried = attempt(plan, kind, nth, lasts);
            require(tried.outcome == clean.outcome || tried.complaints != clean.complaints ||
                        strcmp(tried.last_message, clean.last_message) != 0,
                    plan, kind, "the outcome differs, and nobody was told");
        }
    }
}

static void fail_allocations_and_reads(scenario plan) {
    fail_each(&plan, FAULT_ALLOCATION);
    fail_each(&plan, FAULT_READ);
}

/* ---- Scenes, on the game's own file system ---- */

static bool list_bundle(void *user, void (*add)(void *listing, const char *path), void *listing) {
    const bundle *tree = user;
    for (size_t i = 0; i < tree->count; i++)
        add(listing, tree->files[i].path);
    return !strikes(FAULT_READ);
}

static void *open_in_bundle(void *user, const char *path, uint64_t *bytes) {
    tocsin_memory_file *file = ((bundle *)user)->files;
    while (strcmp(file->path, path) != 0)
        file++;
    *bytes = file->bytes;
    if (strikes(FAULT_READ))
        return NULL;
    now.live_blocks++;
    return file;
}

static int64_t read_in_bundle(void *user, void *file, uint64_t offset, void *data, size_t bytes) {
    (void)user;
    memcpy(data, (const char *)((tocsin_memory_file *)file)->data + offset, bytes);
    return strikes(FAULT_READ) ? -1 : (int64_t)bytes;
}

static void close_in_bundle(void *user, void *file) {
    (void)user, (void)file;
    now.live_blocks--;
}

static void run_scene(const scenario *plan) {
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.path = plan->detail;
    desc.sources = &plan->source;
    desc.source_count = 1;
    tocsin_scene *scene = NULL;
    if (!went_well(tocsin_scene_open(now.engine, &desc, &scene)))
        return;
    tocsin_scene_status status;
    while ((status = tocsin_scene_step(scene)).state == TOCSIN_SCENE_RUNNING)
        hear(status.step_frames);
    went_well(status.result);
    tocsin_scene_close(scene);
}

static void every_verb_of_a_scene(void **state) {
    (void)state;
    const tocsin_file_callbacks callbacks = {.struct_bytes = sizeof callbacks,
                                             .user = (void *)bundle_sample("tocsin"),
                                             .list = list_bundle,
                                             .open = open_in_bundle,
                                             .read = read_in_bundle,
                                             .close = close_in_bundle};
    const tocsin_source_desc source = {"sounds", .callbacks = &callbacks};
    fail_allocations_and_reads((scenario){source, "a.wav", run_scene, .detail = SAMPLES "sounds.scene"});
    fail_allocations_and_reads((scenario){source, "b.wav", run_scene, .detail = SAMPLES "strategy.scene"});
}

/* ---- Sources ---- */

static void note_file(void *user, const char *path, bool present) {
    (void)user;
    note(path, strlen(path) + present);
}

static void note_row(void *user, const tocsin_explanation *row) {
    (void)user;
    note(row->value, row->value ? strlen(row->value) : 0);
}

static void run_ogre(tocsin_bank *bank) {
    tocsin_npc_type type = tocsin_npc_type_defaults();
    went_well(tocsin_npc_type_load(&context, bank, "ogre", &type));
    note(&type.traits, sizeof type.traits);
    tocsin_npc_world *world = NULL;
    if (!went_well(
            tocsin_npc_world_create(&(tocsin_npc_world_desc){.context = context, .bank = bank, .seed = 1}, &world)))
        return;
    tocsin_npc ogre = {0}, player = {0};
    went_well(tocsin_npc_add(world, &(tocsin_npc_desc){.type = &type, .skin = "red"}, &ogre));
    went_well(tocsin_npc_add(world, &(tocsin_npc_desc){.pose.position = {100, 0, 0}}, &player));
    went_well(tocsin_npc_hurt(world, ogre, player));
    const tocsin_npc_intent *intents = NULL;
    size_t count = 0;
    if (went_well(tocsin_npc_tick(world, 50, &intents, &count)) && count)
        note(&intents->reaction.action, sizeof intents->reaction.action);
    tocsin_npc_get_skin(world, ogre, &count);
    note(&count, sizeof count);
    tocsin_npc_world_destroy(world);
}

static void use_source(const scenario *plan) {
    load_source(plan);
    tocsin_bank *bank = tocsin_get_bank(now.engine);
    for (tocsin_definition_kind kind = 0; kind <= TOCSIN_DEFINITION_PORTAL; kind++)
        for (size_t i = 0; tocsin_bank_name(bank, kind, i); i++)
            note_file(NULL, tocsin_bank_name(bank, kind, i), true);
    went_well(tocsin_bank_list_files(&context, bank, NULL, note_file, NULL));
    went_well(tocsin_bank_list_files(&context, bank, plan->name, note_file, NULL));
    went_well(tocsin_bank_explain(&context, bank, plan->name, note_row, NULL));
    went_well(tocsin_bank_check(&context, bank, NULL, NULL));
    went_well(tocsin_bank_check_audio(&context, bank, plan->name, NULL, NULL));
    if (plan->detail)
        run_ogre(bank);
    tocsin_play(now.engine, plan->name, NULL);
    advance(2);
}

static tocsin_source_desc on_disk(const char *sample) {
    return (tocsin_source_desc){.path = bundle_write(bundle_sample(sample), make_folder())};
}

static void every_format_of_definitions(void **state) {
    (void)state;
    fail_allocations_and_reads((scenario){on_disk("tocsin"), "forest", .run = use_source});
    fail_allocations_and_reads((scenario){on_disk("0ad"), "unit/chop.xml", .run = use_source});
    fail_allocations_and_reads((scenario){on_disk("quake"), "ogre_death", use_source, .detail = "with an NPC"});
    fail_allocations_and_reads((scenario){{.path = SEEDS "/archives/0.zip"}, "radio", .run = use_source});
    fail_allocations_and_reads((scenario){{.path = SEEDS "/archives/64.zip"}, "radio", .run = use_source});
    const char *install = make_folder();
    const dat_bytes dat = small_dat(32);
    write_dat(install, "Data/empires2.dat", dat);
    free(dat.data);
    write_drs(install, "Data/sounds.drs", 5299, 5300, TONE_LEVEL);
    fail_allocations_and_reads((scenario){{.path = install}, "sound/299", .run = use_source});
}

static void generate_level(const scenario *plan) {
    load_source(plan);
    tocsin_room_desc room = tocsin_room_defaults();
    room.name = "cell";
    room.boxes = &(tocsin_turned_box){.corner = {-1, -1, -1}, .opposite = {1, 1, 1}};
    room.box_count = 1;
    room.ambience = plan->name;
    tocsin_level_desc level = tocsin_level_defaults();
    level.rooms = &room;
    level.room_count = 1;
    went_well(tocsin_define_level(now.engine, "floor", &level));
    advance(3);
    went_well(tocsin_unload(now.engine, "floor"));
    advance(2);
}

static void a_generated_level_and_its_ambience(void **state) {
    (void)state;
    fail_each(&(scenario){on_disk("tocsin"), "forest", .run = generate_level}, FAULT_ALLOCATION);
}

/* ---- Audio files and movies ---- */

static void play_file(const scenario *plan) {
    load_source(plan);
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "stream=yes";
    desc.offset_seconds = 0.005;
    tocsin_play(now.engine, plan->name, &desc);
    tocsin_play(now.engine, plan->name, NULL);
    advance(8);
    tocsin_audio_file *file = NULL;
    if (!went_well(tocsin_audio_file_open(&context, plan->source.path, &file)))
        return;
    const tocsin_audio_info *info = tocsin_audio_file_info(file);
    note((const int64_t[]){info->frames, info->loop_end_frame, (int64_t)info->cue_count}, 3 * sizeof(int64_t));
    tocsin_audio_file_close(file);
}

static double rendered_seconds(void *user) {
    (void)user;
    return (double)tocsin_get_clock(now.engine).rendered_frame / 22050;
}

static void play_movie(const scenario *plan) {
    const tocsin_movie_desc desc = {sizeof desc, .clock_seconds = rendered_seconds};
    tocsin_movie *movie = NULL;
    if (!went_well(tocsin_movie_open(now.engine, plan->detail, &desc, &movie)))
        return;
    for (int step = 0; step < 20; step++) {
        const tocsin_movie_status status = tocsin_movie_update(movie);
        note(&status.is_new_picture, 1);
        went_well(status.result);
        advance(1);
    }
    tocsin_movie_close(movie);
}

static void every_format_of_audio_and_movies(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(SEEDS "/audio/*", 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++)
        fail_allocations_and_reads((scenario){{.path = *path}, strrchr(*path, '/') + 1, .run = play_file});
    globfree(&found);
    tocsin_movie_silence_ffmpeg();
    assert_int_equal(glob(SEEDS "/movie/*", 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++)
        fail_allocations_and_reads(
            (scenario){{.path = SEEDS "/audio/cues.wav"}, "cues.wav", play_movie, .detail = *path});
    globfree(&found);
}

/* ---- Writing ---- */

static void convert_and_edit(const scenario *plan) {
    static int count;
    const char *folder = text_of("%s/%d", plan->detail, count++);
    if (!load_source(plan) ||
        !went_well(tocsin_bank_convert(&context, tocsin_get_bank(now.engine), folder, NULL, NULL)))
        return;
    note_contents(text_of("%s/audio_class.xml", folder));
    note_contents(text_of("%s/audio_group.xml", folder));
    const char *path = text_of("%s/sound/a.wav", folder);
    const tocsin_cue_edit edit = {.add = &(tocsin_cue){1, 5, 0, "new"}, .add_count = 1};
    const bool edited = went_well(tocsin_wav_edit_cues(&context, path, &edit));
    note_contents(path);
    size_t bytes = 0;
    free(read_file(path, &bytes));
    assert_int_equal(bytes == bundle_sample("doom")->files[0].bytes, !edited);
}

static void converting_and_editing_cues(void **state) {
    (void)state;
    const scenario plan = {on_disk("doom"), "radio", convert_and_edit, .detail = make_folder()};
    fail_allocations_and_reads(plan);
    fail_each(&plan, FAULT_WRITE);
}

static void watch_and_play(const scenario *plan) {
    went_well(tocsin_set_live_reload(now.engine, true));
    went_well(tocsin_load(now.engine, plan->source.path));
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = tocsin_emitter_create(now.engine, (tocsin_vec3){1, 0, -1});
    const tocsin_sound sound = tocsin_play(now.engine, plan->name, &desc);
    advance(2);
    went_well(tocsin_stop(now.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    advance(2);
}

static void recording_while_it_watches_the_sources(void **state) {
    (void)state;
    char path[512];
    snprintf(path, sizeof path, "%s/recorded.scene", make_folder());
    const scenario plan = {on_disk("tocsin"), "forest", watch_and_play, .recording = path};
    fail_allocations_and_reads(plan);
    fail_each(&plan, FAULT_WRITE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_verb_of_a_scene),
        cmocka_unit_test(every_format_of_definitions),
        cmocka_unit_test(a_generated_level_and_its_ambience),
        cmocka_unit_test(every_format_of_audio_and_movies),
        cmocka_unit_test(converting_and_editing_cues),
        cmocka_unit_test(recording_while_it_watches_the_sources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
