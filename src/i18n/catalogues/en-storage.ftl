### Storage

internal-error = the server hit a fault of its own.
    .hint = Repeating the call is safe. If it fails again, please report it with the server's log.
storage-failed = the library could not be read or written: { $cause }.
    .hint = Check free space and permissions on the server, then try again.
recorded-all-the-same = The write itself is saved in the chain; only the cache is behind.
cache-unusable = The cache could not be used ({ $cause }).
    .hint = It is rebuilt from the chain, and nothing is lost.
cache-other-version = webnoveld has changed version, so the book's cache was made afresh. Nothing is lost.
cache-empty = The cache was empty.
    .hint = It is rebuilt from the chain, and nothing is lost.
cache-rebuilt = The cache was rebuilt from the chain.
cache-differs = The cache differs from a fresh replay in: { $tables }.
    .hint = webnovel_doctor action=rebuild repairs it.
chain-replaced = The chain no longer holds the last record that was seen, as after a sync, a restore or a checkout. The book now follows the chain as it is, and the records that it lost are kept.
other-copy-found = This book has two histories, which part after record { $record }. The book follows one. The other has { $count ->
        [one] 1 more change
       *[other] { $count } more changes
    }, and none of its text is lost.
other-copy-taken = These chapters came from the other copy, with their summaries and facts: { $chapters }.
other-copy-drafts = The other copy's text of these chapters is now their draft: { $chapters }.
    .hint = Ask the author which version to keep. webnovel_status says how to take or drop each draft.
other-copy-texts = These texts of the other copy are not in the book, and are kept in { $folder }: { $files }.
other-copy-unreadable = { $count } changes from another copy of this book cannot be read, because the records before them are missing or damaged.
other-copy-kept = { $folder } holds the texts that another copy of this book wrote.
    .hint = Take what you still want from it, then delete it.
chain-copy-kept = { $file } holds the records of another copy of this book.
    .hint = Delete it once you have what you want from that copy.
todo-other-copy = Another copy of the book has a different text of { $chapter }, which is now its draft. If the author wants that text, commit it with useDraft: true, replaceFacts: true and its own summary and deltas. To drop it: webnovel_outline action=discard_draft chapter={ $argument }
cache-not-written = The cache could not be written: { $cause }.
    .hint = Check free space and permissions on the server. Reading goes on meanwhile, more slowly.
torn-record = The last write was cut short and does not count. Its bytes are kept in { $file }.
chain-missing = The book's chain, .webnovel/chain, is missing or empty.
    .hint = Restore that folder from a backup or from git, or see what webnovel_doctor action=repair can save. The Markdown files are untouched.
chain-damaged = The book is read-only: line { $line } of .webnovel/chain/{ $segment } { $fault }.
    .hint = webnovel_doctor action=repair shows what it can mend, and deletes nothing; or restore that file from a backup. The Markdown files are untouched.
fault-hash = does not match its hash
fault-link = does not follow the record before it
fault-unreadable = cannot be read
newer-format = the book is in format { $format }, and this version knows only format { $known }.
    .hint = Upgrade webnoveld. The book was not touched.
cache-and-chain-damaged = The chain is damaged, and so the cache, which failed too, was not thrown away: it may hold the only copy of some records.
    .hint = Restore the chain from a backup, or try webnovel_doctor action=repair. If that fails, use action=rebuild with confirm: true, and then repair.
rebuild-needs-confirm = the chain is damaged, and a rebuild would forget what the cache holds from beyond the damage.
    .hint = Use action=repair, which saves that too, or restore the chain first. To rebuild all the same, pass confirm: true.
repair-whole = The repair recovers every record exactly as it was written.
repair-lost = { $count ->
        [one] Record { $first } cannot be recovered
       *[other] { $count } records cannot be recovered, the first of them number { $first }
    }. The repair keeps the others, and takes the texts from the Markdown files.
    .hint = A backup may have more. Otherwise declare the lost facts again: webnovel_status lists the chapters that came back from their files.
repair-orphaned = Later changes that are left out, because their chapter was made in a lost record: { $count }.
repair-stand-ins = These lost their names, and keep their later facts: { $names }.
    .hint = Name them again with webnovel_revise action=rename or merge.
repair-foreign = Entries that belong to another copy of the book, and are kept apart: { $count }.
repair-kept = The damaged chain is kept in { $folder }.
repair-previewed = Nothing was changed yet.
    .hint = To repair the book, call again with confirm: true. The damaged files are kept.
word-repair = repair
only-checked = confirm was false, so the book was only checked.
doctor-ok = { $book } is sound: { $records ->
        [one] 1 record
       *[other] { $records } records
    } verified, and the cache equals a fresh replay.
doctor-not-ok = { $book } has problems; { $records ->
        [one] 1 record
       *[other] { $records } records
    } verified.
file-adopted = { $file } was edited by hand, and is now revision { $revision }.
file-not-adopted = { $file } cannot be read as text, and is not part of the book.
    .hint = Save it as a plain UTF-8 file of at most { $limit } characters.
file-duplicate = { $file } was left alone, since the book has that text in { $own }.
    .hint = Put what you want to keep in that file, and remove the other.
file-renamed-back = { $file } is called { $own } again.
    .hint = A file's name can change a chapter's title. To change its number, use webnovel_revise action=move.
locked-but-edited = { $chapter } is locked, but an edit by hand is never refused.
renumbering-stuck = The chapters were renumbered, but { $file } cannot be renamed: { $cause }. Until it can, no file is read or written.
    .hint = The book itself is whole. Close the file or mend its permissions; the next call finishes the job.
renumbering-pending = the files of the last renumbering are not renamed yet.
    .hint = See the note below, then try again.
renumbering-finished = The renaming of the chapters' files had been cut short, and is now finished.
file-added = { $file } was added or renamed by hand, and is now revision { $revision }.
file-displaced = { $file } has the text of { $chapter }, whose facts and outline did not move with it.
    .hint = To renumber chapters, undo this with webnovel_revise, and use its insert or move.
file-outdated = { $file } held an earlier revision, and was brought up to date.
file-restored = { $file } was missing or empty, and was written again.
file-set-aside = { $file } held something else, which was moved to { $kept }.
file-not-written = The text is saved in the chain, but { $file } could not be written: { $cause }.
    .hint = Once that is mended, webnovel_doctor action=reconcile writes it.
file-unreadable = { $file } cannot be read as text, so the recorded text is used.
    .hint = Save it as a plain UTF-8 file of at most { $limit } characters, inside the book's folder.
file-conflict-markers = { $file } has the markers of an unfinished git merge (<<<<<<<), so it is not taken into the book.
    .hint = Keep the passages that you want, delete the marker lines, and save the file.
file-cut-off = { $file } has only the start of its chapter and stops in mid-sentence, so the recorded text is used.
    .hint = Delete the file to get the whole chapter back. If you cut it on purpose, finish its last sentence.
file-conflict-copy = { $file } looks like a second copy of another file, as a sync tool leaves after a conflict. It is not part of the book.
    .hint = Move what you want to keep into the original, then delete the copy. If it is a new text, give it a name of its own.
text-shrank = The word count of { $document } fell from { $old } to { $new }.
    .hint = If that is a mistake, webnovel_revise action=undo brings the longer text back.
file-behind = { $file } is missing or out of date.
    .hint = webnovel_doctor action=reconcile writes it again.
file-edited = { $file } was edited by hand.
    .hint = It is adopted when next used, or by webnovel_doctor action=reconcile.
file-stray = { $file } is not part of the book.
    .hint = To include it, name it like the files beside it, then run webnovel_doctor action=reconcile.
file-kept = { $file } was set aside.
    .hint = Look through it, then delete it.
