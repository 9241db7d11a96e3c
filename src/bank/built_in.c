/* What every bank begins with. A source replaces any of these by defining its name. */
#include "bank/source.h"
#include "bank/words.h"

static const struct {
    tocsin_element element;
    const char *name, *settings;
} definitions[] = {
    {TOCSIN_ELEMENT_BUS, "master", ""},
    {TOCSIN_ELEMENT_BUS, "sound", "parent=master"},
    {TOCSIN_ELEMENT_BUS, "music", "parent=master"},
    {TOCSIN_ELEMENT_BUS, "movie", "parent=master"},
    {TOCSIN_ELEMENT_BUS, "effects", "parent=sound"},
    {TOCSIN_ELEMENT_BUS, "interface", "parent=sound"},
    {TOCSIN_ELEMENT_BUS, "narration", "parent=sound"},
    {TOCSIN_ELEMENT_CHANNEL, "narration", "limit=1 when_full=replace"},
    {TOCSIN_ELEMENT_PARAMETER, "distance", ""},
    {TOCSIN_ELEMENT_PARAMETER, "occlusion", ""},
    /* Three equal sounds at once are 9.5 dB over one. */
    {TOCSIN_ELEMENT_CLASS, "interface", "burst=3 priority=80 bus=interface positioned=no"},
    {TOCSIN_ELEMENT_CLASS, "attack", "burst=3 priority=70"},
    {TOCSIN_ELEMENT_CLASS, "human", "burst=3 priority=60"},
    {TOCSIN_ELEMENT_CLASS, "resource", "burst=3 priority=50"},
    {TOCSIN_ELEMENT_CLASS, "soundscapes", "burst=3 priority=40"},
    {TOCSIN_ELEMENT_CLASS, "fauna", "burst=3 priority=30"},
    {TOCSIN_ELEMENT_CLASS, "music", "bus=music"},
    {TOCSIN_ELEMENT_CLASS, "narration", "bus=narration channel=narration"},
    {TOCSIN_ELEMENT_CLASS, "playlist", "parent=music order=sequence"},
};

void tocsin_source_define_built_in(tocsin_source *source) {
    for (size_t i = 0; i < TOCSIN_COUNT(definitions); i++) {
        const tocsin_element element = definitions[i].element;
        tocsin_node *node = tocsin_source_define(source, element, definitions[i].name, TOCSIN_IN_FILE(source->path));
        const char *text = definitions[i].settings;
        tocsin_failure failure;
        for (tocsin_pair pair; tocsin_next_pair(&text, false, &pair, &failure);) {
            char word[32];
            tocsin_key key;
            if (tocsin_key_find(element, tocsin_span_copy(pair.key, word, sizeof word), &key, &failure))
                tocsin_node_set(source, node, key, tocsin_span_copy(pair.value, word, sizeof word), TOCSIN_NOWHERE);
        }
    }
}
