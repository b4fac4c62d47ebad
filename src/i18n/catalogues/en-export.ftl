### Exports, and files in rich formats.

footnotes-noted = The journal keeps { $count ->
        [one] 1 paragraph
       *[other] { $count } paragraphs
    } of footnotes, comments and back matter, outside the chapters.
front-matter-noted = The journal keeps { $count ->
        [one] 1 paragraph
       *[other] { $count } paragraphs
    } of title pages, contents and other front matter, outside the chapters.
project-commits-unknown = { $count ->
        [one] 1 commit file is
       *[other] { $count } commit files are
    } in an unknown format ({ $files }). The facts were not imported, and the contents are kept in the journal. To record those chapters: webnovel_next action=redo step=catch_up
export-title-withheld = The title of { $division } gives away a hidden secret, so the export has only its number. Pass spoilers to keep the title.
