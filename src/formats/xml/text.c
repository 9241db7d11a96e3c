#include "formats/xml/text.h"

#include "codec/label.h"

#include <string.h>

static void put_bytes(tocsin_xml_text *xml, const char *text, size_t length) {
    if (!TOCSIN_RESERVE(xml->context, xml->bytes, xml->bytes.count + length + 1)) {
        xml->is_refused = true;
        return;
    }
    memcpy(xml->bytes.items + xml->bytes.count, text, length);
    xml->bytes.count += length;
    xml->bytes.items[xml->bytes.count] = '\0';
}

void tocsin_xml_put(tocsin_xml_text *xml, const char *text) {
    put_bytes(xml, text, strlen(text));
}

void tocsin_xml_put_escaped(tocsin_xml_text *xml, const char *text) {
    static const char marks[] = "&<>\"\t\n\r";
    static const char *const escapes[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#9;", "&#10;", "&#13;"};
    xml->is_unspellable |= !tocsin_is_utf8(text) || strstr(text, "\xEF\xBF\xBE") || strstr(text, "\xEF\xBF\xBF");
    for (; *text; text++) {
        const char *mark = strchr(marks, *text);
        xml->is_unspellable |= !mark && (unsigned char)*text < ' ';
        if (mark)
            tocsin_xml_put(xml, escapes[mark - marks]);
        else
            put_bytes(xml, text, 1);
    }
}

void tocsin_xml_put_attribute(tocsin_xml_text *xml, const char *name, const char *value) {
    tocsin_xml_put(xml, " ");
    tocsin_xml_put(xml, name);
    tocsin_xml_put(xml, "=\"");
    tocsin_xml_put_escaped(xml, value);
    tocsin_xml_put(xml, "\"");
}
