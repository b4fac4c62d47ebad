### Storage

internal-error = something went wrong inside the server.
    .hint = Repeating the call is safe. If it fails again, please report it with the server's log.
storage-failed = the library could not be read or written: { $cause }.
    .hint = Check free space and permissions on the server, then try again.
recorded-all-the-same = Your change is saved. Only the cache was not updated.
cache-unusable = The cache could not be used ({ $cause }).
    .hint = It is rebuilt from the book's history, and nothing is lost.
cache-other-version = webnoveld has changed version, so the book's cache was rebuilt. Nothing is lost.
cache-empty = The cache was empty.
    .hint = It is rebuilt from the book's history, and nothing is lost.
cache-rebuilt = The cache was rebuilt from the book's history.
cache-differs = The cache does not match the book's history, so look-ups may be wrong ({ $tables }).
    .hint = Rebuild it with webnovel_doctor action=rebuild.
chain-replaced = The latest changes are missing from the book's history, which can happen after a sync, a restore or a git checkout. The book now follows the history on disk, and the missing changes are kept separately.
other-copy-found = Two copies of this book were changed separately after change #{ $record }. The book follows one of them. The other has { $count ->
        [one] 1 more change
       *[other] { $count } more changes
    }, and none of its text is lost.
other-copy-taken = These chapters came from the other copy, with their summaries and facts: { $chapters }.
other-copy-drafts = The other copy's versions of these chapters were saved as drafts: { $chapters }.
    .hint = Ask the author which version to keep. webnovel_status says how to take or drop each draft.
other-copy-texts = These texts from the other copy were not added to the book, and are kept in { $folder }: { $files }.
other-copy-unreadable = { $count ->
        [one] 1 change
       *[other] { $count } changes
    } from another copy of this book cannot be read, because its earlier history is missing or damaged.
other-copy-kept = { $folder } holds the texts that were written in another copy of this book.
    .hint = Take what you still want from it, then delete it.
chain-copy-kept = { $file } holds the history of another copy of this book.
    .hint = Delete it once you have what you want from that copy.
todo-other-copy = Another copy of the book has a different text of { $chapter }, which is now its draft. If the author wants that text, commit it with useDraft: true, replaceFacts: true and its own summary and deltas. To drop it: webnovel_outline action=discard_draft chapter={ $argument }
cache-not-written = The cache could not be written: { $cause }.
    .hint = Check free space and permissions on the server. You can still read the book, more slowly.
torn-record = The last save was interrupted, so that change was not made. What was left of it is kept in { $file }.
chain-missing = The book's history, in .webnovel/chain, is missing or empty.
    .hint = Restore that folder from a backup or from git, or see what webnovel_doctor action=repair can save. The Markdown files are untouched.
chain-damaged = The book is read-only, because its history is damaged: line { $line } of .webnovel/chain/{ $segment } { $fault }.
    .hint = webnovel_doctor action=repair shows what it can fix, and deletes nothing. Or restore that file from a backup. The Markdown files are untouched.
fault-hash = has changed since it was written
fault-link = does not follow from the line before it
fault-unreadable = cannot be read
newer-format = the book is in format { $format }, and this version knows only format { $known }.
    .hint = Upgrade webnoveld. The book was not touched.
cache-and-chain-damaged = Both the book's history and its cache are damaged. The cache was kept, because it may hold the only copy of some changes.
    .hint = Restore .webnovel/chain from a backup, or try webnovel_doctor action=repair. If that fails, use action=rebuild with confirm: true, and then repair.
rebuild-needs-confirm = the book's history is damaged, and a rebuild would lose the later changes that only the cache still holds.
    .hint = Use action=repair, which saves those too, or restore .webnovel/chain first. To rebuild anyway, pass confirm: true.
repair-whole = The repair recovers every change exactly as it was made.
repair-lost = { $count ->
        [one] Change number { $first } cannot be recovered
       *[other] { $count } changes cannot be recovered, starting with number { $first }
    }. The repair keeps the others, and takes the texts from the Markdown files.
    .hint = A backup may have more. Otherwise record the lost facts again: webnovel_status lists the chapters that came back from their files.
repair-orphaned = The repair also leaves out { $count ->
        [one] 1 later change
       *[other] { $count } later changes
    } to chapters that a lost change had created.
repair-stand-ins = The names of these were lost, but their later facts are kept: { $names }.
    .hint = Name them again with webnovel_revise action=rename or merge.
repair-foreign = { $count ->
        [one] 1 change belongs to another copy of the book, and is
       *[other] { $count } changes belong to another copy of the book, and are
    } kept separately.
repair-kept = The damaged history is kept in { $folder }.
repair-previewed = Nothing has changed yet.
    .hint = To repair the book, call again with confirm: true. The damaged files are kept.
word-repair = repair
only-checked = confirm was false, so the book was only checked.
doctor-ok = { $book } is sound: { $records ->
        [one] 1 saved change was
       *[other] { $records } saved changes were
    } checked, and no damage was found.
doctor-not-ok = { $book } has problems; { $records ->
        [one] 1 saved change was
       *[other] { $records } saved changes were
    } checked.
file-adopted = { $file } was edited by hand, and is now revision { $revision }.
file-not-adopted = { $file } cannot be read as text, and is not part of the book.
    .hint = Save it as a plain UTF-8 file of at most { $limit } characters.
file-duplicate = { $file } was not added, because the book already has a file for that text: { $own }.
    .hint = Put what you want to keep in that file, and remove the other.
file-renamed-back = { $file } was renamed back to { $own }.
    .hint = Renaming a file can change only a chapter's title. To change its number, use webnovel_revise action=move.
locked-but-edited = { $chapter } is locked, but the edit was accepted because it was made by hand.
renumbering-stuck = The chapters were renumbered, but { $file } cannot be renamed: { $cause }. Until it can, no file is read or written.
    .hint = Nothing is lost. Close the file or fix its permissions; the next call finishes the renaming.
renumbering-pending = some chapter files still have their names from before the last renumbering.
    .hint = See the note below, then try again.
renumbering-finished = The renaming of the chapter files was interrupted earlier, and is now finished.
file-added = { $file } was added or renamed by hand, and is now revision { $revision }.
file-displaced = { $file } has the text of { $chapter }, but that chapter's facts and outline did not move with it.
    .hint = To renumber chapters, undo this with webnovel_revise, and use its insert or move.
file-outdated = { $file } held an earlier revision, and was brought up to date.
file-restored = { $file } was missing or empty, and was written again.
file-set-aside = { $file } held something else, which was moved to { $kept }.
file-not-written = The text is saved in the book's history, but { $file } could not be written: { $cause }.
    .hint = Fix the cause, then write the file with webnovel_doctor action=reconcile.
file-unreadable = { $file } cannot be read as text, so the last saved text is used.
    .hint = Save it as a plain UTF-8 file of at most { $limit } characters, inside the book's folder.
file-conflict-markers = { $file } has the markers of an unfinished git merge (<<<<<<<), so it is not taken into the book.
    .hint = Keep the passages that you want, delete the marker lines, and save the file.
file-cut-off = { $file } has only the start of its chapter and stops in mid-sentence, so the last saved text is used.
    .hint = Delete the file to get the whole chapter back. If you cut it on purpose, finish its last sentence.
file-conflict-copy = { $file } looks like a second copy of another file, as a sync tool leaves after a conflict. It is not part of the book.
    .hint = Move what you want to keep into the original, then delete the copy. If it is a new text, give it a name of its own.
text-shrank = The word count of { $document } fell from { $old } to { $new }.
    .hint = If that is a mistake, webnovel_revise action=undo brings the longer text back.
file-behind = { $file } is missing or out of date.
    .hint = webnovel_doctor action=reconcile writes it again.
file-edited = { $file } was edited by hand.
    .hint = The book takes in the edit when the text is next used, or at once with webnovel_doctor action=reconcile.
file-stray = { $file } is not part of the book.
    .hint = To include it, name it like the files beside it, then run webnovel_doctor action=reconcile.
file-kept = { $file } was set aside.
    .hint = Look through it, then delete it.
