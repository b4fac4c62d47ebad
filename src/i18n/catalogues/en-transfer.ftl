### Import and export

source-unreadable = cannot read { $file }: { $cause }.
    .hint = Check the path and its permissions.
source-unnamed = the manuscript
source-too-large = the manuscript is larger than { $limit } MiB.
    .hint = Import it in batches.
too-many-lines = the manuscript has more than { $limit } lines.
    .hint = Import it in batches.
too-many-files = there are more than { $limit } files to import.
    .hint = Import only the book's own folder.
too-many-chapters = a book has at most { $limit } chapters.
    .hint = Preview the import (dryRun) to see how it is split. If that is wrong, set the headings or the first chapter's number (headings, first).
piece-too-long = { $chapter } would be longer than { $limit } characters, so some headings were probably not recognised.
    .hint = Add headings to the text, or give a regular expression that they match (headings).
file-binary = { $file } is a binary file, and not text.
    .hint = Save it as TXT, Markdown, DOCX or EPUB. If it is text in UTF-16 with no byte order mark, pass utf-16le or utf-16be as encoding (--encoding).
format-unsupported = this is a binary { $format } file, which cannot be imported.
    .hint = Save it as TXT, Markdown, DOCX or EPUB, with no password; pack a folder as a zip.
encoding-unknown = { $given } is no encoding that is known.
    .hint = Try utf-8, utf-16, gb18030, big5 or shift_jis.
file-garbled = { $file } is garbled when it is read as { $encoding }. It may have damaged bytes near its start.
    .hint = Pass its encoding (--encoding), such as utf-8, gb18030, big5 or shift_jis, or save the file again as UTF-8.
encoding-wrong = { $file } has { $count } bad byte sequences as { $encoding }, first on lines { $lines }. It has another encoding, or more than one.
    .hint = Pass the right one as encoding (--encoding), or import its parts one by one.
bad-bytes = Bad byte sequences in { $file } as { $encoding }: { $count }, first on lines { $lines }. Each became �.
archive-broken = the archive is broken: { $cause }.
    .hint = Copy, download or pack it again.
archive-lacks = the archive is broken: it lacks { $file }.
    .hint = Save or pack it again.
archive-escapes = the archive has a path that leads outside it: { $file }.
    .hint = Pack the folder again, from inside it.
archive-encrypted = the archive has a password.
    .hint = Pack it again without one.
archive-too-large = the archive unpacks to more than the limit of { $limit } MiB, or to more than its stated size.
    .hint = Leave out pictures and other files, or import it in batches.
markup-broken = { $file } is broken: { $cause }.
    .hint = Open the book in its editor, and save it again.
epub-locked = the EPUB is encrypted (DRM).
    .hint = Import the manuscript that it was made from.
json-unreadable = this JSON file is not a webnoveld export: { $cause }.
    .hint = Import a file that webnoveld exported, or the whole folder of another tool's project.
json-bad-chapter = in the export, { $chapter } is out of order, misnamed or empty.
    .hint = Correct it, or export the book again.
json-bad-entity = a fact in the export refers to entity { $id }, which is missing or of the wrong kind.
    .hint = Correct it, or export the book again.
export-newer = the export has version { $version }, and this webnoveld reads only versions up to { $known }.
    .hint = Upgrade webnoveld.
no-chapter-files = there are no chapter files in it.
    .hint = They must be TXT, Markdown, DOCX or HTML. Import an EPUB on its own.
manuscript-empty = the manuscript has no text.
    .hint = Check that it is the right file.
project-empty = the project has no chapters, outlines or settings.
    .hint = Check that it is the whole folder.
no-headings = no chapter headings with text under them were found, such as 第1章, Chapter 1 or # Title.
    .hint = Set headings (--headings) to a regular expression that they match, or to none to import the text as one chapter.
pattern-unmatched = no line with text under it matches the heading pattern { $given }.
    .hint = The pattern is matched against each line, ignoring the indent.
bad-heading-pattern = the heading pattern { $given } is not a valid regular expression: { $cause }.
    .hint = Write one such as ^Scene [0-9]+.
url-unreadable = the URL has a parameter that cannot be used, so nothing was done.
    .hint = Correct it. Values must be percent-encoded.
upload-is-form = the file was sent as a form, which this address does not accept.
    .hint = Send the file itself as the body, as curl --data-binary @FILE does.
import-needs-book = an import needs the id of a book (bookId).
    .hint = If no book has that id, the import creates it.
import-again = the book changed while the import was being prepared, so nothing was imported.
    .hint = Import it again.
import-dry = Dry run: nothing was changed in { $book }.
import-created = Imported as the new book { $book }: { $title }
import-done = Imported into { $book }.
import-found = { $source }, { $encoding }: { $chapters }, { $length }
import-fates = New: { $added }. In the book already: { $unchanged }. Different from the book's: { $differing }.
import-account = The manuscript has { $total } characters, not counting spaces: { $chapters } in chapters, { $extras } in extras, { $headings } in headings, { $notes } in the journal, { $repeated } repeated, { $markup } markup.
import-notes = These are kept in the journal (webnovel_outline action=read scope=note, with name): { $names }
import-renumbered = { $count ->
        [one] 1 chapter was
       *[other] { $count } chapters were
    } renumbered to count through the whole book, and the printed labels are kept. The first is { $printed }, now { $chapter }. For other numbers, undo the import and set the first chapter's number (first).
import-strays = { $count ->
        [one] 1 chapter has
       *[other] { $count } chapters have
    } a number that is repeated or out of order: { $names }. Each stays in its place, outside the numbering, and is exported under its published number. The other chapters keep their numbers.
import-two-numbers = { $count ->
        [one] 1 heading has
       *[other] { $count } headings have
    } two different numbers. The first number was used, and the full headings are in the journal.
import-reordered = The manuscript has { $early } before { $late }. The chapters were sorted by their numbers.
import-held-count = Waiting as drafts: { $count }.
import-held = This book needs a verdict on every new chapter, so these come in as drafts and are not committed ({ $count }): { $chapters }. webnovel_next guides you through review and commit. If a chapter already has a draft, the imported text is in the journal. To bring in published chapters without review, the author imports them with the owner token or webnovelctl.
import-held-facts = The summaries and facts that came with those drafts are in the journal, by chapter. Record them when each chapter is committed.
invisible-dropped = The import removed { $count ->
        [one] 1 invisible character
       *[other] { $count } invisible characters
    }, such as zero-width spaces and watermarks.
import-language = The text looks like { $found }, but the book is counted and checked as { $own }. Change the book's language with webnovel_init.
import-gaps = The numbering has gaps, which are kept: { $gaps }.
import-differs = The book already has a different text for these chapters, and keeps it: { $chapters }. The imported text becomes each chapter's draft (commit it with useDraft), or goes to the journal if the chapter already has a draft.
import-document-kept = { $file } already exists or is too long, so the imported version is kept in the journal.
import-refused-facts = Some facts could not be recorded, for example because they name a pronoun or a name that two people share. They are kept in the journal, by chapter.
headings-empty = These headings have no text under them, so they did not become chapters ({ $count }): { $headings }
lines-joined = The text had line breaks inside its paragraphs, so { $count ->
        [one] 1 line was
       *[other] { $count } lines were
    } joined up. To prevent that, choose to keep wrapped lines (verbatim).
aozora-stripped = Aozora Bunko's readings and notes were left out. Turn on verbatim to keep them.
pictures-left = The import leaves out { $count ->
        [one] 1 picture
       *[other] { $count } pictures
    }.
list-marks-left = The import leaves out the automatic number or bullet of { $count ->
        [one] 1 list item
       *[other] { $count } list items
    }. Type in any that the text needs.
hidden-text-noted = The journal keeps { $count ->
        [one] 1 character
       *[other] { $count } characters
    } of hidden text, outside the chapters.
deleted-text-left = The import leaves out { $count ->
        [one] 1 character
       *[other] { $count } characters
    } that tracked changes mark as deleted.
embedded-left = The import leaves out { $count ->
        [one] 1 inserted document
       *[other] { $count } inserted documents
    }. Saving the file in Word merges them into its text.
files-noted = These files were kept in the journal, not as chapters ({ $count }): { $files }. To make one a chapter, put a number in its name.
files-left = These files were not imported ({ $count }): { $files }
project-unmapped = Parts of these files fit nowhere in the book, and are kept in the journal ({ $count }): { $files }
project-file-broken = { $file } is empty or broken, so no facts were taken from it.
project-doubled = These chapters each had several files. One was used, and the others are in the journal; check which is right: { $chapters }
project-things = These were among the project's people but seem to be things, so they are terms here ({ $count }): { $names }
project-ahead = The project has records up to chapter { $until }, but its text ends at chapter { $last }. Later threads are imported as plans, and other later records are kept in the note.
project-outlines-moved = Some chapters' outlines have other numbers than their prose, and were matched to it by title ({ $count }, from { $first }).
project-has-several = The project has several books: { $folders }
    .hint = Import the folder of one of them.
project-deaths = These characters were recorded as dead because of how they are described; check them ({ $count }): { $names }
project-edited = For these characters, the project's latest state differs from its history, and the latest state was used: { $names }
project-deleted = These characters had been deleted from the project, so they get no card, and their history is in the journal ({ $count }): { $names }
project-revised = These chapters were revised, and may still have the facts of an earlier text: { $chapters }
pending-none = No chapter is waiting for its facts.
pending-batch = { $count ->
        [one] 1 chapter has
       *[other] { $count } chapters have
    } no facts yet. The next batch is below.
    .hint = For each in order, read it with webnovel_outline action=read scope=text, then call webnovel_commit with its chapter, a summary and deltas, and no text. Then ask for the next batch.
pending-names = These look like characters, and are not on file: { $names }
finding-gone = the chapter no longer has this finding.
export-without-drafts = Drafts are not exported.
link-made = Give the author this link. It downloads { $chapters } as { $format } for anybody who has it, for { $minutes } minutes:
link-expired = this link is unknown or has expired; a link lasts { $minutes } minutes.
    .hint = Ask your model for a new one, or export from the dashboard.
link-needs-server = a link needs the HTTP server, which is not running.
    .hint = The author can run: webnovelctl export { $book } --format { $format } --out FILE
doc-memo = Note “{ $name }”
label-divisions = Parts and volumes
label-printed = printed
word-waive = waiver
word-import = import
word-imported = imported
word-unchanged = in the book already
word-differs = different from the book's
word-held = draft, awaiting review
word-folder = chapter files
word-webnovel_mcp = webnovel-mcp project
word-webnovel_writer = webnovel-writer project
word-novelforge = NovelForge project
word-inkos = InkOS project
word-oh_story = oh-story project
word-ainovel = ainovel-cli project
word-txt = TXT
word-markdown = Markdown
word-html = HTML
word-docx = DOCX
word-epub = EPUB
word-json = JSON
