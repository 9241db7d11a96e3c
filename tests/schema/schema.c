#include "schema.h"

#include "bank/effects.h"
#include "base/text.h"
#include "support/support.h"

#define NUMBER "[+\\-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+\\-]?\\d+)?"

/* A value with a unit is matched as text, so its bounds are left to the reader. */
static const char *const units[TOCSIN_VALUE_TEXT] = {
    [TOCSIN_VALUE_GAIN] = "[dD][bB]",       [TOCSIN_VALUE_DECIBELS] = "[dD][bB]", [TOCSIN_VALUE_PITCH] = "st",
    [TOCSIN_VALUE_HERTZ] = "[kK]?[hH][zZ]", [TOCSIN_VALUE_SECONDS] = "m?s",       [TOCSIN_VALUE_TIME] = "m?s",
};

bool is_required(const tocsin_key_row *row) {
    return tocsin_name_ends(row->help, "Required.");
}

size_t first_in(uint64_t elements) {
    size_t first = 0;
    while (!(elements & TOCSIN_IN(first)))
        first++;
    return first;
}

static bool falls_back_on(const tocsin_key_row *row, const char *word) {
    return row->fallback && strcmp(row->fallback, word) == 0;
}

static void put_help(FILE *out, const char *indent, const char *text) {
    fprintf(out, "%s<xs:annotation><xs:documentation>", indent);
    for (; *text; text++)
        fputs(*text == '<' ? "&lt;" : *text == '&' ? "&amp;" : (char[]){*text, '\0'}, out);
    fputs("</xs:documentation></xs:annotation>\n", out);
}

/* ---- Values: each key's type is a union of the forms that it takes ---- */

static void put_form(FILE *out, const char *base, const char *facets) {
    fprintf(out, "    <xs:simpleType><xs:restriction base=\"xs:%s\">%s</xs:restriction></xs:simpleType>\n", base,
            facets);
}

static void put_pattern(FILE *out, const char *pattern) {
    put_form(out, "token", text_of("<xs:pattern value=\"%s\"/>", pattern));
}

static void put_words(FILE *out, const char *words) {
    const char *facets = "";
    while (*words) {
        const int length = (int)strcspn(words, " ");
        facets = text_of("%s<xs:enumeration value=\"%.*s\"/>", facets, length, words);
        words += length + (words[length] == ' ');
    }
    put_form(out, "token", facets);
}

static void put_bounded(FILE *out, const tocsin_key_row *row, bool is_whole) {
    char least[TOCSIN_NUMBER_BYTES], most[TOCSIN_NUMBER_BYTES];
    put_form(out, is_whole ? "integer" : "double",
             text_of("<xs:minInclusive value=\"%s\"/><xs:maxInclusive value=\"%s\"/>",
                     is_whole ? text_of("%.0f", row->least) : tocsin_write_double(row->least, least),
                     is_whole ? text_of("%.0f", row->most) : tocsin_write_double(row->most, most)));
}

static void put_quantities(FILE *out, const tocsin_key_row *row) {
    const char *unit = units[row->kind];
    put_bounded(out, row, row->kind == TOCSIN_VALUE_WHOLE || row->kind == TOCSIN_VALUE_METRE);
    if (falls_back_on(row, "none") && row->least > 0)
        put_pattern(out, "0");
    if (unit)
        put_pattern(out, text_of("%s ?%s", NUMBER, unit));
    if (row->kind == TOCSIN_VALUE_TIME)
        put_pattern(out, "\\d+ ?f");
    if (row->kind == TOCSIN_VALUE_METRE)
        put_pattern(out, "\\d+ ?/ ?\\d+");
    if (row->field == TOCSIN_FIELD_RANGE) {
        const char *end = unit ? text_of("%s( ?%s)?", NUMBER, unit) : NUMBER;
        put_pattern(out, text_of("%s ?\\.\\. ?%s", end, end));
    }
}

static void put_forms(FILE *out, const tocsin_key_row *row) {
    if (falls_back_on(row, "none") || falls_back_on(row, "unbounded"))
        put_words(out, row->fallback);
    switch (row->kind) {
    case TOCSIN_VALUE_WORD:
        put_words(out, row->words);
        if (tocsin_name_starts(row->words, "no yes")) /* a pattern, so that editors do not offer these too */
            put_pattern(out, "n|y|false|true|0|1|off|on");
        break;
    case TOCSIN_VALUE_TRIPLE:
        put_pattern(out, NUMBER "(,? " NUMBER "){2}");
        break;
    case TOCSIN_VALUE_CONDITIONS:
        put_pattern(out, "([^=]+=.*)?");
        break;
    case TOCSIN_VALUE_TEXT:
    case TOCSIN_VALUE_NAME:
    case TOCSIN_VALUE_SENDS:
        put_form(out, "string", "");
        break;
    default:
        put_quantities(out, row);
    }
}

/* ---- Attributes and elements ---- */

/* Keys of several elements share a name, so each is known by the first element that takes it. */
static const char *id_of(const tocsin_key_row *row) {
    return row->fallback ? row->name : text_of("%s.%s", tocsin_elements[first_in(row->elements)].name, row->name);
}

static void put_key(FILE *out, const char *id, const tocsin_key_row *row) {
    fprintf(out, "  <xs:attributeGroup name=\"%s\"><xs:attribute name=\"%s\"%s>\n", id, row->name,
            is_required(row) ? " use=\"required\"" : "");
    put_help(out, "    ", row->fallback ? text_of("%s Default: %s.", row->help, row->fallback) : row->help);
    fputs("    <xs:simpleType><xs:union>\n", out);
    put_forms(out, row);
    fputs("    </xs:union></xs:simpleType>\n  </xs:attribute></xs:attributeGroup>\n", out);
}

static void put_children(FILE *out, tocsin_element element) {
    fputs("    <xs:choice minOccurs=\"0\" maxOccurs=\"unbounded\">\n", out);
    bool any = false;
    for (const tocsin_element_row *child = tocsin_elements; child < tocsin_elements + TOCSIN_ELEMENT_COUNT; child++) {
        if (child->parents & TOCSIN_IN(element)) {
            fprintf(out, "      <xs:element name=\"%s\" type=\"%s\"/>\n", child->name, child->name);
            any = true;
        }
    }
    for (size_t i = 0; element == TOCSIN_ELEMENT_BUS && tocsin_built_in_effect(i); i++)
        fprintf(out, "      <xs:element name=\"%s\" type=\"%s\"/>\n", tocsin_built_in_effect(i)->name,
                tocsin_built_in_effect(i)->name);
    /* With no particle at all, even blanks between the tags would be refused. */
    fprintf(out, "%s    </xs:choice>\n", any ? "" : "      <xs:sequence/>\n");
}

static void put_element(FILE *out, tocsin_element element) {
    const tocsin_element_row *own = &tocsin_elements[element];
    fprintf(out, "  <xs:complexType name=\"%s\"%s>\n", own->name,
            own->naming == TOCSIN_BY_CONTENT ? " mixed=\"true\"" : "");
    put_help(out, "    ", own->help);
    put_children(out, element);
    if (own->naming == TOCSIN_NAMED || own->naming == TOCSIN_LABELLED)
        fprintf(out, "    <xs:attribute name=\"name\" type=\"xs:token\"%s/>\n",
                own->naming == TOCSIN_NAMED ? " use=\"required\"" : "");
    for (tocsin_key key = 0; key < TOCSIN_KEY_COUNT; key++) {
        const char *id = tocsin_keys[key].elements & TOCSIN_IN(element) ? id_of(&tocsin_keys[key]) : NULL;
        if (id)
            fprintf(out, "    <xs:attributeGroup ref=\"%s\"/>\n", id);
        if (tocsin_key_elements(TOCSIN_KEY_BY(key)) & TOCSIN_IN(element))
            fprintf(out, "    <xs:attribute name=\"%s\" type=\"curves\"/>\n", tocsin_keys[TOCSIN_KEY_BY(key)].name);
    }
    if (element == TOCSIN_ELEMENT_AUDIO)
        fputs("    <xs:attribute name=\"version\" type=\"xs:decimal\" fixed=\"1\"/>\n"
              "    <xs:anyAttribute namespace=\"##other\" processContents=\"skip\"/>\n",
              out);
    fputs("  </xs:complexType>\n", out);
}

static void put_effect(FILE *out, const tocsin_effect_type *type) {
    fprintf(out, "  <xs:complexType name=\"%s\">\n", type->name);
    put_help(out, "    ", type->help);
    put_children(out, TOCSIN_ELEMENT_EFFECT);
    fputs("    <xs:attribute name=\"name\" type=\"xs:token\"/>\n", out);
    tocsin_effect_key key;
    for (uint32_t i = 0; i < tocsin_effect_key_count(type); i++) {
        if (!tocsin_effect_key_at(type, i, &key))
            continue;
        if (key.role == TOCSIN_EFFECT_KEY_CURVES)
            fprintf(out, "    <xs:attribute name=\"%s\" type=\"curves\"/>\n", key.name);
        else
            fprintf(out, "    <xs:attributeGroup ref=\"%s.%s\"/>\n", type->name, key.name);
    }
    fputs("  </xs:complexType>\n", out);
    for (uint32_t i = 0; i < tocsin_effect_key_count(type); i++)
        if (tocsin_effect_key_at(type, i, &key) && key.role != TOCSIN_EFFECT_KEY_CURVES)
            put_key(out, text_of("%s.%s", type->name, key.name), &key.row);
}

void write_schema(FILE *out) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<!-- Made from src/bank/keys.def and elements.def by: TOCSIN_WRITE_DOCS=1 ctest -R test_reference -->\n"
          "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n"
          "  <xs:element name=\"audio\" type=\"audio\">\n",
          out);
    for (const tocsin_element_row *row = tocsin_elements; row < tocsin_elements + TOCSIN_ELEMENT_COUNT; row++)
        if (row->naming == TOCSIN_NAMED)
            fprintf(out,
                    "    <xs:unique name=\"one_%s_of_a_name\"><xs:selector xpath=\"%s\"/><xs:field xpath=\"@name\"/>"
                    "</xs:unique>\n",
                    row->name, row->name);
    fputs("  </xs:element>\n\n", out);
    for (tocsin_element element = 0; element < TOCSIN_ELEMENT_COUNT; element++)
        if (element != TOCSIN_ELEMENT_EFFECT)
            put_element(out, element);
    for (size_t i = 0; tocsin_built_in_effect(i); i++)
        put_effect(out, tocsin_built_in_effect(i));
    fputc('\n', out);
    for (const tocsin_key_row *row = tocsin_keys; row < tocsin_keys + TOCSIN_KEY_COUNT; row++)
        if (row != &tocsin_keys[TOCSIN_KEY_EFFECT_SETTING])
            put_key(out, id_of(row), row);
    fputs("  <xs:simpleType name=\"curves\">\n", out);
    put_help(out, "    ", "Curves by which a number follows parameters: `parameter x:y x:y`, with `;` before another.");
    fputs("    <xs:union>\n", out);
    put_words(out, "none");
    put_pattern(out, "([^: ]+ .+:.+)?");
    fputs("    </xs:union>\n  </xs:simpleType>\n", out);
    fputs("</xs:schema>\n", out);
}
