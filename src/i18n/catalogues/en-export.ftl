### Exports, and files in rich formats.

footnotes-noted = Paragraphs of footnotes, comments and back matter, which are kept in the notes and not in the chapters: { $count }.
front-matter-noted = Paragraphs of title pages, contents and other front matter, which are kept in the notes and not in the chapters: { $count }.
project-commits-unknown = Commit files in a form that this version does not know: { $count } ({ $files }). Their facts were not imported, and the files' contents are kept in the notes. Record those chapters with webnovel_next.
export-title-withheld = The title of { $division } gives away a hidden secret, so the export has only its number. Pass spoilers to keep the title.
