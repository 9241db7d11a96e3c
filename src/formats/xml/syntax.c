#include "base/text.h"
#include "codec/label.h"

#ifdef TOCSIN_HAVE_EXPAT

#include "formats/xml/syntax.h"

#include <string.h>

static int XMLCALL on_unknown_encoding(void *user, const char *name, XML_Encoding *encoding) {
    (void)user;
    if (!tocsin_name_equals(name, "windows-1252") && !tocsin_name_equals(name, "cp1252"))
        return XML_STATUS_ERROR;
    for (size_t byte = 0; byte < TOCSIN_COUNT(encoding->map); byte++)
        encoding->map[byte] = (int)tocsin_windows_1252((uint8_t)byte);
    return XML_STATUS_OK;
}

/* An editor that saves a file in Unicode marks it so, and leaves the old declaration as it was. Expat would follow
 * the declaration, and so garble every accent. */
bool tocsin_xml_set_encodings(XML_Parser expat, const char *head, size_t bytes) {
    if (bytes >= 3 && memcmp(head, "\xEF\xBB\xBF", 3) == 0)
        return XML_SetEncoding(expat, "UTF-8") == XML_STATUS_OK;
    if (bytes >= 2 && ((unsigned char)head[0] >= 0xFE || !head[0] || !head[1]))
        return XML_SetEncoding(expat, "UTF-16") == XML_STATUS_OK;
    XML_SetUnknownEncodingHandler(expat, on_unknown_encoding, NULL);
    return true;
}

/* Whether the file's first `bytes` end with two hyphens inside a comment. This passes over the zeroes of UTF-16. */
static bool ends_in_comment_with_hyphens(tocsin_reader *reader, uint64_t bytes) {
    char block[1024], last[4] = {0};
    bool in_comment = false;
    for (uint64_t offset = 0; offset < bytes; offset += sizeof block) {
        const size_t count = (size_t)TOCSIN_MIN(bytes - offset, sizeof block);
        if (tocsin_reader_read(reader, offset, block, count) != (int64_t)count)
            return false;
        for (size_t i = 0; i < count; i++) {
            if (!block[i])
                continue;
            memmove(last, last + 1, 3);
            last[3] = block[i];
            if (!in_comment && memcmp(last, "<!--", 4) == 0) {
                in_comment = true;
                memset(last, 0, sizeof last);
            } else if (memcmp(last + 1, "-->", 3) == 0) {
                in_comment = false;
            }
        }
    }
    return in_comment && memcmp(last + 2, "--", 2) == 0;
}

void tocsin_xml_describe_error(XML_Parser expat, tocsin_reader *reader, uint64_t skipped_bytes,
                               tocsin_failure *failure) {
    const enum XML_Error error = XML_GetErrorCode(expat);
    const char *cause = XML_ErrorString(error), *advice = "";
    if (error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING) {
        advice = "; save the file as UTF-8, and declare that or no encoding";
    } else if (error == XML_ERROR_INVALID_TOKEN) {
        const XML_Index index = XML_GetCurrentByteIndex(expat);
        if (index > 0 && ends_in_comment_with_hyphens(reader, skipped_bytes + (uint64_t)index))
            cause = "a comment may not hold \"--\" before the \"-->\" that ends it, nor another comment";
        else
            advice = "; a value needs plain quotes, & is written &amp;, and a file that is not UTF-8 must declare its "
                     "encoding";
    }
    tocsin_failure_set(failure, error == XML_ERROR_NO_MEMORY ? TOCSIN_ERROR_MEMORY : TOCSIN_ERROR_DATA, "%s%s", cause,
                       advice);
}

#endif
