#include "effects/registry.h"

#include "base/memory.h"
#include "base/text.h"
#include "dsp/effects/convolver.h"
#include "effects/chorus.h"
#include "effects/compressor.h"
#include "effects/convolution.h"
#include "effects/delay.h"
#include "effects/distortion.h"
#include "effects/equaliser.h"
#include "effects/reverb.h"
#include "effects/settings.h"

#include <math.h>
#include <string.h>

static const tocsin_effect_type *const built_in[] = {&tocsin_equaliser, &tocsin_compressor,  &tocsin_delay,
                                                     &tocsin_reverb,    &tocsin_convolution, &tocsin_distortion,
                                                     &tocsin_chorus};

const tocsin_effect_registry tocsin_built_in_effects = {built_in, TOCSIN_COUNT(built_in)};

const tocsin_effect_type *tocsin_built_in_effect(size_t index) {
    return index < TOCSIN_COUNT(built_in) ? built_in[index] : NULL;
}

const tocsin_effect_type *tocsin_effect_find(const tocsin_effect_registry *registry, const char *name) {
    for (size_t i = 0; i < registry->count; i++)
        if (tocsin_name_equals(registry->types[i]->name, name))
            return registry->types[i];
    return NULL;
}

const char *tocsin_effect_lack(const tocsin_effect_type *type) {
    return type == &tocsin_convolution && !tocsin_convolver_is_supported() ? "KISS FFT" : NULL;
}

/* ---- Checking a type ---- */

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define NAME_RULE "must begin with a lower-case letter, and have at most 47 of those, digits and `_`"

bool tocsin_effect_is_name(const char *name) {
    return name && *name >= 'a' && *name <= 'z' && !name[strspn(name, NAME_LETTERS)] &&
           strlen(name) < TOCSIN_EFFECT_NAME_BYTES;
}

static bool is_taken(const tocsin_effect_type *type, const tocsin_effect_setting *setting) {
    const char *name = setting->name;
    for (const tocsin_effect_setting *earlier = type->settings; earlier < setting; earlier++)
        if (strcmp(earlier->name, name) == 0)
            return true;
    return strcmp(name, "name") == 0 || strcmp(name, "preset") == 0 || strcmp(name, "side_chain") == 0 ||
           tocsin_name_ends(name, "_by");
}

/* Each of these two returns what is wrong, or NULL. */

static const char *fault_of_setting(const tocsin_effect_type *type, const tocsin_effect_setting *setting) {
    if (!tocsin_effect_is_name(setting->name))
        return "its name " NAME_RULE;
    if (is_taken(type, setting))
        return "its name is taken: so are `name`, `preset`, `side_chain` and all that end with `_by`";
    if ((unsigned)setting->unit > TOCSIN_EFFECT_FILE)
        return "there is no such unit";
    if (setting->unit == TOCSIN_EFFECT_FILE)
        return setting->most > 0 && setting->most <= TOCSIN_EFFECT_MAX_FILE_SECONDS
                   ? NULL
                   : "a file's `most` must be its greatest length, of up to 60 seconds";
    const char *choices = setting->choices;
    if (setting->unit == TOCSIN_EFFECT_CHOICE && (!choices || !*choices || choices[strspn(choices, NAME_LETTERS " ")]))
        return "its `choices` must be lower-case words, parted by blanks";
    const float least = tocsin_effect_least(setting), most = tocsin_effect_most(setting);
    if (!isfinite(most - least) || !(least <= setting->initial && setting->initial <= most))
        return "its `initial` must be from `least` to `most`, and all must be finite";
    return tocsin_effect_goes_by_ratio(setting->unit) && least <= 0 ? "with that unit, its `least` must be above 0"
                                                                    : NULL;
}

static const char *fault_of_type(const tocsin_effect_registry *registry, const tocsin_effect_type *type) {
    if (!tocsin_effect_is_name(type->name))
        return "its name " NAME_RULE;
    if (tocsin_effect_find(registry, type->name))
        return "its name is taken";
    if (!type->state_bytes || !type->init || !type->process)
        return "it needs `state_bytes`, `init` and `process`";
    if ((type->setting_count && !type->settings) || (type->preset_count && !type->presets))
        return "it counts settings or presets that it does not have";
    if (type->setting_count > TOCSIN_EFFECT_MAX_SETTINGS || tocsin_effect_file_count(type) > TOCSIN_EFFECT_MAX_FILES)
        return "it has more than 256 settings, or more than 4 files";
    for (uint32_t i = 0; i < type->preset_count; i++)
        if (!tocsin_effect_is_name(type->presets[i].name) || !type->presets[i].settings)
            return "each preset needs its settings, and a name that " NAME_RULE;
    return registry->count < TOCSIN_MAX_EFFECT_TYPES ? NULL : "there may be at most 256 types";
}

bool tocsin_effect_check_type(const tocsin_effect_registry *registry, const tocsin_effect_type *type,
                              tocsin_failure *failure) {
    if (!type || type->struct_bytes < sizeof *type)
        return !tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT,
                                   "a type of effect needs its `struct_bytes`: sizeof(tocsin_effect_type)");
    const char *fault = fault_of_type(registry, type);
    if (fault)
        return !tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT, "the effect \"%.48s\" is refused: %s",
                                   type->name ? type->name : "", fault);
    for (const tocsin_effect_setting *setting = type->settings;
         setting && setting < type->settings + type->setting_count; setting++)
        if ((fault = fault_of_setting(type, setting)))
            return !tocsin_failure_set(failure, TOCSIN_ERROR_ARGUMENT,
                                       "the setting \"%.48s\" of the effect \"%s\" is refused: %s",
                                       setting->name ? setting->name : "", type->name, fault);
    return true;
}
