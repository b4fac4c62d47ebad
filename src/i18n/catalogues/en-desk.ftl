### The dashboard's editor, corrections and publishing

## Starting something

web-new-book = Start a new book
web-book-title = Title
web-book-language = Written in
web-logline = What it is about, in one sentence (optional)
web-create = Create
web-title-taken = you already have a book called “{ $title }”.
    .hint = Open it from the library, or choose another title.
web-import-title = Title of a new book
web-title-from-file = Taken from the manuscript
web-write = Write
web-edit = Edit
web-write-chapter = Write { $chapter }
web-write-another = Another chapter, or an outline
web-new-text = Chapter: its number, or a name such as Prologue
web-new-outline = Outline of a chapter: its number
web-new-volume = Outline of a volume: its number
web-new-setting = Setting: its name
web-new-plan = New outline or setting
web-edit-master = Edit the master outline
web-add-outline = Add an outline

## The editor

web-needs-script = The editor needs JavaScript. Turn it on in your browser.
web-start-typing = Start writing here.
web-chapter-title = Chapter title
web-undo-typing = Undo
web-redo-typing = Redo
web-find = Find
web-save = Save
web-commit = Commit
web-commit-anyway = Commit without a review
web-previous-match = Previous match
web-next-match = Next match
web-replace-with = Replace with
web-replace = Replace
web-replace-all = Replace all
web-replaced = { $count } replaced
web-close = Close
web-details = About what you tapped
web-findings = Findings
web-finding-count = Findings: { $count }
web-no-findings = The checks found nothing.
web-people-here = People in this chapter
web-last-seen = Last seen or named in { $chapter }
web-first-seen-here = No earlier chapter has them.
web-nobody-yet = Nothing is known of them as of this chapter.
web-status-saved = Saved
web-status-kept = Kept on this device
web-status-offline = Offline. Kept on this device
web-status-unkept = Not saved yet. Keep this page open
web-signed-out = You have been signed out. Your typing is still here, and is saved once you sign in again.
web-typing-restored = This is what you typed last time, which had not been saved to the book.
web-text-updated = The text was changed elsewhere, and this is the new one. The old one is under Revisions.
web-conflict = Your model or another device has changed this text. Yours is kept, and is saved once you merge the two.
web-compare-and-merge = Compare and merge
web-merge-help = These are the places where the two differ. Where only one side changed something, that change is chosen already.
web-mine = Mine
web-theirs = The other one
web-both = Keep both
web-nothing-here = (nothing here)
web-at-the-start = At the start
web-use-merged = Use the merged text
web-call-no-reply = No reply came. Your text is kept. Check the connection, and try again.
web-not-settled = That was not recorded. The finding may be gone, or the connection may have dropped.
web-editing-draft = This is a draft. The book keeps its committed text until you commit this one.
web-discard = Discard the draft
web-discard-confirm = Discard this draft? What was saved of it stays under Revisions.
web-editor-locked = This chapter is marked as published, so it is locked. To edit it, remove the mark:
web-committed = Committed as revision { $revision }: { $length }.
web-committed-already = This text is committed already.
web-now-contradicts = Later chapters that now disagree with it
web-unsaved-here = This browser has typing that is not in the book yet:
web-unsaved-open = Open it in the editor
web-unsaved-drop = Throw it away
web-unsaved-confirm = Throw this typing away? It cannot be brought back.
typed-text-empty = an empty text is not saved.
    .hint = Type something first.
editor-has-secret = this text has a hidden secret in it.
    .hint = To edit it, tap “Show hidden secrets”.
editor-chapter-gone = this chapter has been deleted.
    .hint = Your typing is kept in this browser. Copy it into another chapter, or undo the deletion under History.
editor-changed = the text was changed elsewhere just now, so nothing was done.
    .hint = Look at the new text, and try again.

## Findings

web-contradictions = Contradictions
web-all-contradictions = See every contradiction
web-contradictions-help = These are what the checks and your model have found, the latest chapters first. The checks miss some slips, and are sometimes wrong.
web-unsettled = Open
web-waivers = Marked as deliberate
web-check-from = Check { $chapter } and earlier
web-no-more-contradictions = Every chapter has been checked. Nothing else is open.
web-no-more-waivers = Nothing else is marked as deliberate.
web-fix-here = Fix here
web-fix-there = Fix there
web-misread-earlier = The earlier passage was misread
web-settled = Settled.
web-withdraw = Withdraw
web-done-withdrawn = Withdrawn. If the text still has that finding, it shows again.
web-waived-because = Reason: { $reason }
web-waived-until = It holds up to chapter { $number }.
web-waiver-idle = The text no longer has this finding:
word-unwaive = withdrawn waiver

## Corrections

word-correct = correction
web-done-saved = Saved.
web-remove = Remove
web-name = Name
web-status = Status
web-unset = not set
web-one-a-line = { $label } (one on each line)
web-new-card = New character
web-edit-card = Edit the card
web-make-card = Make a card
web-card-of = Card of { $name }
web-from-prose = read from the prose
web-not-a-person = This is not a person
web-not-people = Names that you said are not people. Tap one to bring it back
web-named = Named { $count } times, from chapter { $first } to { $last }
web-named-in = { $count ->
    [one] Named once, in chapter { $number }
   *[other] Named { $count } times in chapter { $number }
}
web-new-field = Another field
web-new-value = Its value
web-field-needs-both = A new field needs both its name and its value.
web-is-lead = This is the protagonist
web-since-when = Was it wrong, or does it change in the story?
web-since-when-help = If the card was wrong, leave the chapter empty, and it is corrected where it was recorded. If the story changes it, enter that chapter.
web-from-chapter = From chapter
web-why = Why (optional)
web-rename-or-merge = Rename or merge
web-rename-to = Rename throughout the book to
web-merge-into = Merge into (if both are the same)
web-reword-to = Reword it as
web-see-preview = Preview…
web-rename-question = Rename?
web-merge-question = Merge?
web-apply = Confirm
web-changes-nothing = This would change nothing.
web-would-contradict = Contradictions that this would cause
web-preview-stale = the book has changed since the preview, so nothing was done.
    .hint = Go back, and look at the new preview.
web-new-debt = New foreshadowing
web-debt-kind = Kind
web-planted-in = Planted in chapter
web-due-chapter = Due in chapter
web-closed-in = Closed in chapter
web-last-by-default = If you leave out where it is planted or closed, that is the last chapter.
web-new-secret = New secret
web-edit-secret = Edit a secret
web-secret-is = The secret, in one sentence
web-learn-in = Anybody you add knows it from chapter (the last, if empty)
web-from-model = Before it is revealed
web-secret-shown = the model may see it
web-secret-hidden = hide it from the model
web-reveal-chapter = Revealed in chapter
web-tells = Words that give it away when they are in one sentence, with spaces between them
web-stated = What the prose says
web-stated-here = What was read from this chapter ({ $count })
web-stated-help = These are read automatically, and the checks compare later chapters with them. Dismiss any that was misread.
web-confirm = Confirm
web-dismiss = Dismiss
web-dismissed = dismissed
web-not-a-number = “{ $given }” is not a whole number above zero.
    .hint = Enter one such as 12.
web-value-too-long = a field has more than { $limit } characters.
    .hint = Shorten it.
web-too-many-lines = a list has more than { $limit } lines.
    .hint = Shorten it.
correction-stale = that is no longer on file, or is hidden.
    .hint = Open the page again. If it is a hidden secret, tap “Show hidden secrets” first.
correction-closed-early = it would be closed before it is planted.
    .hint = Check both chapter numbers.
correction-contradicted = After this change, these chapters disagree with the story: { $chapters }. They are listed under Contradictions.
correction-superseded = From { $chapter } on, a later fact still holds: { $fact }.
word-typed = typed in the editor
correction-cannot-end = that field cannot be emptied from a chapter on.
    .hint = Enter what holds from then, such as “none”. To remove it from the whole book, leave the chapter empty.
correction-exists = “{ $name }” is on file already, so nothing was saved.
    .hint = Choose another name, or change the one on file.
web-facts-still-hold = Do these still happen in this chapter?
web-facts-still-hold-help = You rewrote or removed the passages that told them. Untick any that no longer happens.
web-commit-with-facts = Go on and commit
web-by-owner-token = owner token
web-by-command-line = command line
web-chapter-goal = Length of a chapter
correction-due-early = it would be due before it is planted.
    .hint = Check both chapter numbers.

## Charts

web-figures = Figures
web-no-figures = There are no figures to show.
    .hint = Ranks, ages, money and status panels appear here once the prose has given them twice.
web-history-of = History: { $figure }
web-figure-range = Lowest: { $lowest }. Highest: { $highest }.
web-chart-help = Tap a point to read its passage. For earlier ones, move “As of chapter” back.
web-clock = The story's clock
web-clock-span = Days that the prose tells of since { $chapter }: { $days }
web-clock-passages = The passages that move the clock
web-deadlines = Deadlines
web-events = Recorded events

## Publishing

web-publish = Publish
word-qidian = 起点
word-fanqie = 番茄
word-jinjiang = 晋江
word-royal_road = Royal Road
word-kakuyomu = カクヨム
word-narou = なろう
web-site = Site
web-stock = In stock
web-stock-lasts = { $days ->
    [one] enough for 1 day at your daily goal
   *[other] enough for { $days } days at your daily goal
}
web-daily-goal = Daily goal
web-to-publish = Next to publish
web-nothing-to-publish = No committed chapter is waiting.
web-copy = Copy
web-copy-to-publish = Copy for a site
web-copy-title = Copy the title
web-copy-text = Copy the text
web-copied = Copied.
web-copy-by-hand = The browser did not allow it. The text is selected, so copy it by hand.
web-post-without-draft = This is the committed text. The chapter also has a draft, which is not in it.
web-several = Several chapters
web-range-or-stock = Chapters (if empty, all that are not published)
web-check-words = Check for sensitive words
web-download = Download
web-range-published = Chapters that readers have seen
web-mark-published = Mark as published
web-unmark = Remove the mark
web-published = published
web-publish-question = Mark these as published?
web-unpublish-question = Remove the mark?
web-done-published = Marked as published. Neither you nor your model can change the text by accident now.
web-done-unpublished = The mark is removed, and the text can be edited again.
web-owner-publishes = To mark chapters as published, sign in with the owner token.
web-other-formats = Export as DOCX, EPUB and more
web-word-lists = Sensitive-word lists
web-word-lists-help = Upload a text file with one word on each line, or with commas between them. The editor and your model are warned of these words too.
web-word-list-file = A list to add
web-upload = Upload
web-word-count = { $count ->
    [one] 1 word
   *[other] { $count } words
}
web-no-word-lists = It was not checked for sensitive words. Add a list of them first.
web-no-sensitive = It has no word from your sensitive-word lists.
web-words-checked = Chapters checked: { $count }. With a sensitive word: { $found }.
word-list-added = The list “{ $list }” is saved. Words in it: { $count }.
word-list-empty = { $file } has no words in it.
    .hint = Save it as plain text, with one word on each line.
word-lists-missing = this book has no sensitive-word list.
    .hint = Add one at the foot of the Publish page.

## Reading

web-no-such-chapter = The book has no { $chapter }.
web-nearest = The nearest is
web-before-volumes = Chapters before these, in no volume: { $count }
web-compare-from = Compare
web-compare-to = with
web-compare-these = Compare
web-restore = Restore: { $revision }
web-restore-question = Restore this revision?
web-done-restored = Restored. The text that it replaced is still under Revisions.
