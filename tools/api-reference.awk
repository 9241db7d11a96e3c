# usage: awk -v page=OUT.md -f api-reference.awk HEADER...
# Makes the API reference from the public headers. Declarations with no blank line or comment between them are one
# entry, which the comment above them describes.

function emit(text) {
    body = body text "\n"
}

# Keeps Markdown from reading prose as markup, outside backquotes.
function prose(text,    parts, count, i, out) {
    count = split(text, parts, "`")
    for (i = 1; i <= count; i++) {
        if (i % 2)
            gsub(/[*<\\]/, "\\\\&", parts[i])
        out = out (i > 1 ? "`" : "") parts[i]
    }
    return out
}

function declared_name(line) {
    if (line ~ /^(TOCSIN_API|static inline)/ && match(line, /tocsin_[a-z0-9_]+\(/))
        return substr(line, RSTART, RLENGTH - 1)
    if (line ~ /^typedef / && match(line, /tocsin_[a-z0-9_]+( \{|;$|\)?\()/))
        line = substr(line, RSTART)
    else if (line !~ /^#define /)
        return ""
    match(line, /(tocsin|TOCSIN)_[A-Za-z0-9_]+/)
    return substr(line, RSTART, RLENGTH)
}

function end_entry(    count, each, i, title) {
    count = split(names, each, " ")
    for (i = 1; i <= count; i++) {
        title = title (i > 1 ? ", " : "") "<a id=\"" each[i] "\"></a>`" each[i] "`"
        contents = contents " [`" each[i] "`](#" each[i] ")"
    }
    if (title != "")
        emit("\n### " title)
    if (code != "")
        emit("\n```c\n" code "```")
    if (comment != "")
        emit("\n" prose(comment))
    names = code = comment = ""
}

FNR == 1 {
    end_entry()
    header = FILENAME
    sub(/.*\//, "tocsin/", header)
    anchor = header
    gsub(/[\/.]/, "", anchor)
    contents = contents "\n- **[" header "](#" anchor ")**"
    emit("\n## " header)
}

!depth && (in_comment || /^\/\*/) {
    if (!in_comment)
        end_entry()
    in_comment = !sub(/ *\*\/$/, "")
    sub(/^(\/\*| \*) ?/, "")
    gsub(/^-+ | -+$/, "")
    comment = comment (comment == "" ? "" : "\n") $0
    next
}

# Guards, includes and what differs between compilers are no part of the API.
/^#if/ { conditions++ }
/^#endif/ { conditions-- }
conditions > 1 || /^#(if|endif|include)/ || /^#define TOCSIN_[A-Z_]+_H$/ || /^TOCSIN_(BEGIN|END)_DECLS/ { next }

!depth && /^$/ {
    end_entry()
    next
}

{
    if (!depth)
        names = names " " declared_name($0)
    if (sub(/^TOCSIN_API /, ""))
        indent = "^           "
    else if (indent != "")
        sub(indent, "")
    if (/;/)
        indent = ""
    code = code $0 "\n"
    depth += /^[a-z].*\{( +\/\*.*)?$/ ? 1 : /^\}/ ? -1 : 0
}

END {
    end_entry()
    printf "# API reference\n\nMade from the public headers.\n%s\n%s", contents, body >page
}
