### English messages. A `.hint` names the way out. Rules keep their own messages.

## Every reply

failed = Failed: { $why }
notices = Notes:
more = More follows ({ $total } in all): repeat the call with cursor={ $cursor }.
status-line = { "[" }{ $book }] { $chapters ->
        [one] 1 chapter
       *[other] { $chapters } chapters
    } · { $length } · next: { $next } · open debts: { $debts }
and-more = and { $count } more
found = { $count } found.
labelled = { $label }: { $value }
with-aside = { $name } ({ $aside })
quoted = “{ $text }”
did-you-mean = Did you mean { $near }?
length-words = { $count ->
        [one] 1 word
       *[other] { $count } words
    }
length-characters = { $count ->
        [one] 1 character
       *[other] { $count } characters
    }
length-bare = { $count } without punctuation
chapter-number = chapter { $number }
chapter-count = { $count ->
        [one] 1 chapter
       *[other] { $count } chapters
    }
part-number = Part { $number }
volume-number = Volume { $number }
former-chapter = deleted { $chapter }
already-applied = This was already done, so nothing changed.

## Arguments that are refused

bad-arguments = the arguments cannot be used.
    .hint = Nothing was changed. Correct them and call again.
unknown-tool = there is no tool { $tool }.
    .hint = The tools are { $tools }.
arg-missing = { $path } is missing.
arg-missing-choice = { $path } is missing; it is one of { $choices }.
arg-unknown = { $path } is not an argument here. The arguments are: { $known }.
arg-twice = { $path } was given twice, with different values.
arg-not-a-choice = { $path } is “{ $given }”, but must be one of { $choices }.
arg-not-whole = { $path } is “{ $given }”, but must be a whole number from { $min } to { $max }.
arg-not-number = { $path } is “{ $given }”, but must be a number of at most 30 digits.
arg-not-chapter = { $path } is “{ $given }”, but must be a number from 0 to { $max }, or a short label such as Prologue.
arg-not-text = { $path } is { $given }, but must be text.
arg-not-object = { $path } is “{ $given }”, but must be an object.
arg-has-nul = { $path } contains a NUL character, which is not allowed in text; remove it.
arg-broken-json = { $path } looks like JSON inside a string, but is broken: { $cause }.
arg-unreadable = { $path } cannot be read: { $cause }.
arg-too-long = { $path } is longer than the limit of { $limit } characters.
arg-too-many = { $path } has more than the limit of { $limit } entries; send the rest in another call.
arg-too-many-values = { $path } has more than the limit of { $limit } values; send the rest in another call.
arg-too-deep = { $path } is nested deeper than the limit of { $limit } levels.
bad-range = chapterRange is “{ $given }”, but must be like 1-65.
bad-ranges = { $path } is “{ $given }”, but must be like 7, 1-14 or 1-14,247.
bad-date = date is “{ $given }”, but must be like 2026-03-09.
chapter-or-range = chapters reviews committed chapters, so it cannot be used with chapter, text, deltas, verdict, evidence, contradictions or plagiarism.
text-or-draft = Give text or useDraft, not both.
name-is-pronoun = { $path } is the pronoun “{ $name }”; give the character's name.
name-has-no-letters = to is “{ $name }”, but a name needs a letter or a digit.
name-is-shared = { $path } is “{ $name }”, which could be { $names }; give the full name.
protagonist-unnamed = deltas.protagonist needs a name the first time.
quantity-empty = { $path } needs change or balance.
fact-unknown = retract names fact { $id }, which does not exist; webnovel_query kind=chapter lists the ids.
fact-elsewhere = retract names fact { $id }, which belongs to { $chapter }; retract it there.
brief-too-small = maxChars must be at least { $min } for a brief.
as-of-has-no-meaning = asOf cannot be used here: this call works on the whole book as it is now.
    .hint = Leave it out. To see the book as of a chapter, pass asOf to context, query or status.
pov-has-no-meaning = pov cannot be used with this kind, because the book does not track who knows these things.
    .hint = Leave it out, or use the kind search, timeline or knowledge, or the list of chapters.
range-has-no-meaning = range cannot be used with this kind, which shows how things stand at one chapter.
    .hint = Pass the last chapter of the range as asOf instead.

## Arguments that are repaired

arg-read-as = { $path }: { $given } was read as { $value }.
arg-moved = { $path } was read as { $to }.
arg-nested = { $path } was read as nested fields.
arg-unwrapped = The contents of { $path } were moved up a level.
arg-unpacked = { $path } was JSON inside a string, and was unpacked.
arg-read-as-list = { $path } was read as a list.
arg-read-as-object = { $path } was a list, and was read as one object.
arg-run-together = Each object in { $path } was joined into one piece of text.
arg-blank = { $path } was blank, and was ignored.
arg-ignored = { $path } has no use here, and was ignored.

## Books and access

bad-book-id = “{ $book }” cannot be used as a book id.
    .hint = Use 1-64 letters, digits, - or _, not starting with -.
book-not-found = there is no book { $book }.
    .hint = webnovel_books lists yours; webnovel_init starts one.
book-escapes = { $book } is a link that leads out of your library.
    .hint = Move the book's real folder into the library.
no-books = There are no books yet.
    .hint = Start one with webnovel_init.
which-book = you have several books, such as { $books }.
    .hint = Pass bookId, or choose one with webnovel_books action=use.
book-busy = this book is busy with another request.
    .hint = Try again shortly.
role-too-low = this needs the role { $needed }, and your token has the role { $role }.
    .hint = Ask the author, who has the owner token.
token-ended = your token was revoked or expired before this call could run.
    .hint = Ask the author for a new one.
token-for-one-book = this token is only for the book { $book }.
    .hint = Ask the owner for a token that can start books.
book-has-prose = { $book } has chapters or drafts in it.
    .hint = Add --force to move it to the trash anyway.
too-many-books = this tenant has reached its limit of { $limit } books.
    .hint = Ask the server's owner to remove one, or to raise --max-books.
too-many-calls = this tenant may make { $limit } calls a minute.
    .hint = Wait { $seconds } s and call again. Nothing was done.
disk-limit = this would take the tenant past its storage limit of { $limit } KiB; it uses { $used } KiB now.
    .hint = Nothing was saved. Ask the server's owner to remove a book, or to raise --max-disk.
backup-unusable = the backup cannot be used: { $cause }.
    .hint = Nothing was restored. Check the path, or try an earlier backup.
books-heading = { $count ->
        [one] 1 book
       *[other] { $count } books
    }:
book-row = `{ $book }` { $title } · { $chapters ->
        [one] 1 chapter
       *[other] { $chapters } chapters
    } · { $length }
book-chosen = Calls without bookId now go to { $book }.
book-created = Created “{ $title }” as { $book } ({ $language }), with templates for { $settings }.
    .hint = Now call webnovel_next, which guides you through the planning.
book-amended = “{ $title }” ({ $book }, { $language }) already exists; only what you passed was changed.
book-forked = Forked { $from } into the new book { $book }, with { $chapters }.
    .hint = From now on pass bookId, or choose one with webnovel_books action=use.
book-exists = a book called { $book } already exists.
    .hint = Give the fork another name in the argument to.

## Scale and status

scale = Scale
scale-target = Target
scale-old = Before
scale-new = Now
scale-length = Length
scale-chapters = Chapters
scale-chapter-range = Sensible range of chapters
scale-parts = Parts
scale-volumes = Volumes
scale-tiers = Power tiers
scale-villains = Villain layers
scale-suspense = Suspense layers
scale-summary = Target: { $length }, { $chapters ->
        [one] 1 chapter
       *[other] { $chapters } chapters
    }, { $parts ->
        [one] 1 part
       *[other] { $parts } parts
    }, { $volumes ->
        [one] 1 volume
       *[other] { $volumes } volumes
    }
status-totals = { $chapters ->
        [one] 1 chapter
       *[other] { $chapters } chapters
    } · { $length }
status-percent = { $percent }% of the target
division-progress = chapters { $range }, { $written } of { $planned } written
todo = To do
todo-impact = A change elsewhere caused findings in { $chapter } ({ $findings }): webnovel_review chapter={ $argument }, then commit a fix or waive them
todo-more-impact = Changes elsewhere also caused findings in { $chapters }
todo-empty = Write { $chapter }, which is empty: webnovel_context chapter={ $argument }, then webnovel_commit
todo-refused = The commit of { $chapter } was refused, and its text is kept as a draft: webnovel_review chapter={ $argument }, then commit it, or drop it with webnovel_outline action=discard_draft chapter={ $argument }
todo-draft = The draft of { $chapter } is not committed: webnovel_commit chapter={ $argument }
todo-unreviewed = The text of { $chapter } was edited by hand and is unchecked: webnovel_commit chapter={ $argument }
todo-overdue = Pay, drop or postpone { $count ->
        [one] 1 overdue debt
       *[other] { $count } overdue debts
    }, oldest first: { $debts }
todo-due-soon = { $count ->
        [one] 1 debt
       *[other] { $count } debts
    } due soon: { $debts }
debt-due = { $name } (chapter { $due })
todo-archive = Part { $number } is written, and needs its summary: webnovel_outline action=archive_part part={ $number }
todo-countdown = Part { $number } has { $left ->
        [one] 1 chapter
       *[other] { $left } chapters
    } left: start closing its threads
todo-pacing = Pacing: { $line }
todo-settings = Fill in the templates { $names }: webnovel_outline action=write_setting with name and text
todo-master = Write the master outline: webnovel_outline action=write_master
todo-canon = Put the opening cast on file: webnovel_commit chapter=0 with deltas
todo-outline = Outline chapter { $number }: webnovel_outline action=write_chapter chapter={ $number }
todo-write = Write chapter { $number }: webnovel_context chapter={ $number }, then webnovel_commit

## Documents

doc-master = Master outline
doc-part = Outline of part { $number }
doc-part-summary = Summary of part { $number }
doc-volume = Outline of volume { $number }
doc-volume-summary = Summary of volume { $number }
doc-outline = Outline of { $chapter }
doc-text = Text of { $chapter }
doc-draft = Uncommitted draft of { $chapter }
doc-setting = Setting “{ $name }”
doc-note = Journal of { $date }
document-saved = Saved in { $book }: { $document } · revision { $revision } · { $length } · { $file }
document-read = { $document } · revision { $revision } · { $length }
document-not-found = this is not written yet: { $document }.
    .hint = webnovel_outline action=list shows what exists.
draft-next = Add to it with append, or change it with edits. When it is complete, call webnovel_next.
draft-discarded = Discarded the draft of { $chapter } in { $book }. Its text stays in webnovel_history.
no-draft = There is no draft of { $chapter }.
bad-setting-name = “{ $name }” cannot be the name of a setting.
    .hint = Use a name with letters or digits in it.
text-too-long = the text is longer than the limit of { $limit } characters.
    .hint = Split it into several chapters or documents.
text-covered = Sentences that give away a hidden secret are blacked out. To edit this text, read it with spoilers: true.
text-is-veiled = the text contains { $mark }, so saving it would erase the sentences that were blacked out.
    .hint = Read it again with spoilers: true, and edit that.
board-start = The volume starts from
board-promise = The volume promises
board-payoffs = To be paid off
board-mysteries = To be left open
board-outside = A turning point is planned for chapter { $number }, which is outside the volume ({ $range }).
card-saved = Saved in { $book }. The card now reads:
design-ignores-state = These fields change only through the story, so they were not saved: { $fields }. Record them in the deltas of the chapter where they change, or of chapter 0 for the start.
design-outdated = This was saved as of { $chapter }, but later chapters change it, and these changes still apply: { $facts }
summary-too-long = the summary has { $lines } lines, and the limit is { $limit }.
    .hint = Keep only what later parts depend on.
division-unfinished = { $division } runs to chapter { $end }, which is not written yet.
range-overlaps = The range overlaps { $other } ({ $range }).
stale-revision = the text has changed: it is at revision { $revision }, not { $base }.
    .hint = Read it again (for a chapter, with committed: true), merge your changes, and pass baseRevision={ $revision }.
edited-by-hand = the author edited this text by hand.
    .hint = Read it (for a chapter, with committed: true), keep their changes, and pass baseRevision={ $revision }.

## Chapters

bad-chapter-label = there is no chapter called “{ $label }”.
    .hint = Use a number. The label of an unnumbered chapter starts with Prologue, Epilogue, Interlude, Extra or the like.
no-room = too many unnumbered chapters were added at this place, so { $chapter } does not fit.
    .hint = Give it a number, or add it after the next chapter.
chapter-not-committed = { $chapter } is not committed.
    .hint = The last committed chapter is number { $last }.
chapter-after = { $chapter } comes after { $limit }.
    .hint = Leave out asOf to read it.
range-empty = no committed chapter is in that range.
    .hint = The last committed chapter is number { $last }.
canon-has-no-text = chapter 0 holds only facts, and has no text, outline, brief or strand.
    .hint = The story starts at chapter 1, or with a label such as Prologue.
canon-has-no-evidence = Chapter 0 has no text, so its evidence was ignored.
text-needed = { $chapter } has no text.
    .hint = Pass text, or save a draft with webnovel_outline action=write_text.

## Review and commit

review-passed = Passed: { $subject }, { $length }, { $others ->
        [one] 1 other finding
       *[other] { $others } other findings
    }.
review-failed = Not passed: { $subject }, { $length }, { $errors ->
        [one] 1 error
       *[other] { $errors } errors
    }, { $others ->
        [one] 1 other finding
       *[other] { $others } other findings
    }.
    .hint = Fix each error, or waive it by id in webnovel_commit.
reviewed-draft = This review is of the draft.
in-chapters = chapters { $chapters }
plagiarism-unconfigured = The plagiarism check did not run: no search server is set.
    .hint = The server's owner can set WEBNOVEL_SEARCH_URL.
plagiarism-no-phrases = The plagiarism check did not run: the text has no phrase long enough to search for.
plagiarism-unreachable = The plagiarism check did not run, because the search server failed ({ $cause }).
    .hint = Try again later, or check WEBNOVEL_SEARCH_URL and WEBNOVEL_SEARCH_TOKEN.
plagiarism-partial = The plagiarism check is incomplete: { $checked } of { $total } phrases were searched for, and { $found } found. The others failed ({ $cause }).
    .hint = Try again later.
plagiarism-clear = Plagiarism check: none of { $total } phrases was found on the web. The rest of the text was not searched for.
plagiarism-found = Plagiarism check: { $found } of { $total } phrases were found on the web.
phrase-on-the-web = This phrase is also at { $url }, in this passage from the web: “{ $passage }”
    .hint = Unless that page is your own, reword the passage.
review-stopped = Chapters from { $number } on were not reviewed; review them in another call.
because = See { $chapter }: { $quote }
committed = Committed to { $book }: { $chapter }, revision { $revision }
committed-already = Already committed to { $book }, so nothing changed: { $chapter }, revision { $revision }
fact-count = { $count ->
        [one] 1 fact
       *[other] { $count } facts
    }
gate-refused = { $chapter } was not committed, because of { $errors ->
        [one] 1 error
       *[other] { $errors } errors
    }.
    .hint = Fix each error, or pass waive with its id and a reason. Then commit again with the same deltas and fields: they were not saved.
chapter-gap = { $chapter } would leave a gap: the next chapter is { $next }.
    .hint = Commit it as chapter { $next }. An owner can leave the gap with force.
text-mostly-different = { $chapter } is already committed, and its text is mostly different from this one.
    .hint = If you mean to replace it, pass baseRevision={ $revision }. Otherwise check the chapter number.
too-many-facts = the commit has more than the limit of { $limit } facts.
    .hint = Commit the chapter with some of them, then again with the rest.
kept-as-draft = The text is kept as a draft; useDraft: true commits it without sending it again.
draft-left = This chapter's draft was not used, because it was refused, was edited by hand or is older than the text. To commit it, pass useDraft: true.
draft-superseded = This text replaced the chapter's draft, which stays in webnovel_history.
receipt-stale = The outline, a setting or an earlier chapter changed after the brief was read; webnovel_context gives the current brief.
no-facts = No facts were recorded, so later briefs and checks will not know what changed in this chapter. Commit it again with deltas to add them.
later-unchecked = This change affects more chapters than one call can check. For the rest: webnovel_review chapters={ $first }-{ $last }
facts-retracted = These facts were retracted, because their evidence is no longer in the text: { $facts }
facts-replaced = These facts were retracted or replaced: { $facts }
facts-without-evidence = These facts have no evidence and were kept; check that the new text still supports them: { $facts }
evidence-reworded = The evidence for these facts was reworded; check that it still supports them: { $facts }
facts-lost-evidence = These facts were kept, though their evidence is no longer in the text: { $facts }
facts-outlast-evidence = These facts lost their evidence, but were kept because they describe a character or the world. Retract any that are no longer true: { $facts }
facts-kept-beside = The new change has different evidence, so the chapter keeps these changes too. Retract any that you meant to replace: { $facts }
quantity-requoted = { $name } { $change } was already on file for this chapter with different evidence, so it is counted once. If it happens twice, send both.
secret-unhidden = A hidden secret was retracted, so replies will no longer hide what outlines and settings say about it.
    .hint = If that was a mistake, use webnovel_revise action=undo
fact-already-gone = Fact { $id } was already retracted.
finding-unknown = There is no finding { $id } to waive. If it was about the deltas, send them again with the waiver.
waiver-unknown = This chapter has no waiver { $id }. If it covers several chapters, withdraw it in the chapter where it was given.
waived-until = Waived up to chapter { $number }: { $id }
until-chapter = up to chapter { $number }
findings-forced = These errors were forced through, and the history shows it: { $ids }
debt-not-recorded = “{ $name }” was never planted, so nothing was recorded for it.
debt-amended = “{ $name }” was already planted in { $chapter }, so only its details were updated.
debt-already-closed = “{ $name }” was already { $outcome } in { $chapter }. A new debt needs a new name.
new-people = New on file: { $names }
new-person = { $path }: “{ $name }” was not on file, and is treated as a new character.
new-person-near = { $path }: “{ $name }” was not on file, and is treated as a new character. Did you mean { $near }?
protagonist-changed = From here the protagonist is { $new }, not { $old }.
new-name-near = “{ $name }” is new on file, but looks much like { $near }. If they are the same, commit again with replaceFacts and the existing name.
name-read-in-full = { $path }: “{ $given }” was read as { $name }. If this is somebody else, give a fuller name.
alias-shared = “{ $alias }” is also a name of { $other }.
quantity-unowned = { $path } has no owner and the book has no protagonist, so { $name } is counted as belonging to nobody.
nothing-to-lose = { $name } had no item, alias, ability or false belief “{ $entry }” before this chapter.
item-handed-over = { $item } passes from { $from } to { $to }.
ladder-merged = The ranks were added to the power system, which is now { $tiers }.

## Verdicts and approvals

plan-alone = plan checks one chapter's saved outline, and takes only chapter.
verdict-incomplete = verdict has no ruling on { $dimensions }.
verdict-unquoted = { $path } needs a quote from the text; a failure may have a note instead.
verdict-misquotes = { $path } quotes “{ $quote }”, which is not in the text. Copy a few words exactly.
verdict-quote-short = { $path } quotes “{ $quote }”, which is too short to show anything. Quote at least { $words } words, or { $characters } Chinese or Japanese characters.
verdict-quote-shared = { $path } quotes all or part of the same passage as { $other }. Quote a different passage that is relevant to it.
verdict-quotes-few = This text is short, so dimensions may share a quote, but verdict must quote { $needed } different sentences, and quotes { $count }.
verdict-on-own-text = in this book, the token that saved a text cannot give the verdict on it.
    .hint = Save the draft, and let the reviewer call webnovel_next.
verdict-passed = Recorded in { $book }: this text passes.
    .hint = Go on with webnovel_next.
verdict-failed = Recorded in { $book }: round { $round } fails on { $dimensions }.
    .hint = Go on with webnovel_next.
verdict-faulted = Recorded in { $book }: the committed text fails on { $dimensions }. It was not changed.
    .hint = If the author wants it fixed: webnovel_next action=redo step=revise chapter={ $argument }
verdict-needed = this text of { $chapter } has no verdict, which this book requires.
    .hint = Give one with webnovel_review chapter={ $argument } useDraft=true and verdict, then commit the same text. webnovel_next has the details.
verdict-lapsed = the outline, a setting or an earlier chapter changed after the verdict on this text.
    .hint = Judge it again: webnovel_review chapter={ $argument } useDraft=true with verdict.
verdict-against = this text failed its verdict on { $dimensions }.
    .hint = Revise it, and save it for another verdict: webnovel_outline action=write_text chapter={ $argument }
rounds-used-up = { $chapter } has failed { $rounds } rounds of review, so the author decides.
    .hint = With the owner token: webnovel_next action=advance chapter={ $argument } lets it through, and webnovel_next action=redo step=revise chapter={ $argument } allows more rounds.
rounds-left = { $chapter } has not failed { $rounds } rounds of review, so there is nothing to overrule.
    .hint = Go on with webnovel_next. An owner can also commit it with force.
overruled = Recorded in { $book }: the author lets { $chapter } through despite its verdict.
receipt-needed = in a strict book, a commit needs the receipt of a current brief.
    .hint = Read webnovel_context chapter={ $argument }, and pass its receipt.
workflow-forced = The commit was forced, and the history shows it. Otherwise it would have been refused: { $why }
paper-rules = the ground rules
paper-spec = the story spec
paper-canon = the settings and chapter 0
paper-outline = the outline (master, parts and volumes)
approved = Approved in { $book }: { $stage }.
approval-needed = the author has not approved the current version of { $stage }.
    .hint = Read it with webnovel_next; then, with the owner token: webnovel_next action=approve document={ $argument }
approval-stale = { $stage } changed after it was shown for approval.
    .hint = Read it again with webnovel_next, which gives the new hash.
approval-void = It was approved before, but it or something that it depends on has changed since.
no-approvals = only a strict book has approvals.
    .hint = Go on with webnovel_next. An owner can switch with webnovel_init workflow=strict
nothing-to-approve = nothing is waiting for approval.
    .hint = Go on with webnovel_next.
template-unfilled = “{ $name }” is not filled in yet, so it cannot be approved.
    .hint = Fill it in: webnovel_outline action=write_setting name={ $name }
spec-unfinished = the story spec is not ready to be approved.
    .hint = Settle these with the author, then: webnovel_outline action=write_setting name={ $name }
spec-question = This question is still open; follow it with "Answer:" and the decision: { $line }
spec-unticked = This item is not ticked; make it true, then mark it [x]: { $line }
spec-blank = Nothing is written under “{ $heading }”.
spec-no-checklist = It needs a section called Checklist, with each item marked [x].
outline-needed = in a strict book, { $chapter } needs an approved outline.
    .hint = Write it: webnovel_outline action=write_chapter chapter={ $argument }
step-needed = a strict book needs this first: { $step }.
    .hint = webnovel_next says how to do it.
outline-contradicts = the outline contradicts the facts on file.
    .hint = Fix it with webnovel_outline action=write_chapter, or approve it again with the reason in text.
analysis-clear = The checks found no conflict with the facts on file.
outline-absent = The cast includes { $name }, who is { $status }.
    .hint = Take them out, or say in brackets how they appear, such as “remembered” or “returning”.
outline-near-name = The cast includes “{ $name }”, who is not on file. Did you mean { $near }?
    .hint = If this is somebody new, leave it.
outline-conflicts = Following the outline would cause a conflict: { $conflict }
    .hint = Change the outline, or plan the scene that makes it possible.
outline-reveals = The outline mentions “{ $fact }”, which must not be revealed before chapter { $number }.
    .hint = Move it under "must not reveal", or record the secret again with an earlier revealAt.
outline-omits-debt = “{ $name }” is due in this chapter, and the outline does not name it.
    .hint = Plan its payoff, or give it a later plannedPayoff.
outline-lacks = The outline has no line for: { $clauses }.
    .hint = See [[outline.contract]].
clause-cast = cast
clause-event = core event

## Steps

step-setting = Work out “{ $name }” with the author
step-scale = Settle the genre and the length
step-cast = Design the cast
step-roadmap = Write the master outline
step-plan = Plan { $division }
step-outline = Outline { $chapter }
step-outlines = Outline { $chapter }, and on to chapter { $last }
step-approve = Ask the author to approve: { $stage }
step-write = Write { $chapter }
step-review = Judge { $chapter }
step-revise = Revise { $chapter }
step-decide = Ask the author to decide on { $chapter }
step-commit = Record and commit { $chapter }
step-report = Report on chapters { $range }
step-close = Close { $division }
step-audit = Audit chapters { $range }
step-final = Final continuity pass, chapters { $range }
step-done = The book is finished
step-note = The author asks: { $note }
step-call = This call completes the step:
step-call-with = This call completes the step, with your { $fill } added:
step-for-author = Only the author can do this, and you do not have their token. Show them this command and what follows it, then stop. They run it on the server, or make the same call with the owner token:
step-labels = step: { $step }, model: { $hint }
step-was-refused = Its last commit was refused. The text passes the checks on its own, so look at the deltas: { $why }
init-needs-title = a new book needs a title or a bookId.
    .hint = A working title will do; it can be changed later.
force-needs-owner = Instead of force, use waive to accept findings one by one.
brief-story-day = latest story day: { $day }
brief-unsettled = These chapters contradict a change made elsewhere, or were edited by hand and not checked: { $chapters }. Ask the author whether to fix them first, with webnovel_next action=redo step=revise and the chapter.
brief-next-turn = The { $kind } is { $count ->
        [one] 1 chapter
       *[other] { $count } chapters
    } away.
review-faulted = Not passed: { $subject }, { $length }. The verdict failed it; the checks found no error and { $others ->
        [one] 1 other finding
       *[other] { $others } other findings
    }.
step-for-another = Somebody with the role { $role } or above must do this step. There is nothing for you to do until it is done.
step-skip = To skip it at the author's wish: `{ $call }`
step-leave = This step is a side trip; afterwards, work goes on where it left off. To abandon it: `{ $call }`
step-guide = From the guide
step-subject = What you work on: { $label }
step-template = a template to fill in
step-settled = Settled so far
step-titles = Also on file (webnovel_outline action=list and webnovel_query kind=character list them)
step-remarks = To bear in mind
step-rulings = Where the last verdict found fault
step-findings = What the checks found
step-story = The chapters
step-reveal = To be revealed in chapter { $number }: “{ $fact }”
step-filed = Filed in the journal of { $book }: { $step }.
step-skipped = Skipped in { $book }: { $step }.
step-not-current = The book is not at the step { $step }, so nothing changed.
step-not-skipped = this step cannot be skipped: { $step }.
    .hint = webnovel_next gives the call that completes it.
step-not-redone = you cannot go back to the step { $step }: it comes up only when the book needs it.
    .hint = To work on a chapter again, use webnovel_next action=redo step=revise with its chapter.
step-needs-redo = step can be used only with action=redo, which goes to that step, or with action=advance.
one-range = chapters is “{ $given }”, but must be one range, such as 1-14.
nothing-to-close = there is no such part or volume to close.
    .hint = webnovel_status structure=full lists them.
detour-begun = A side trip has started in { $book }.
too-many-detours = { $limit } side trips are still unfinished.
    .hint = Finish some with webnovel_next, or abandon them with webnovel_next action=advance

## The guide, prompts and resources

slice-not-found = the guide has nothing called “{ $id }”.
    .hint = webnovel_craft action=sections lists the ids.
craft-related = Related rules
craft-checked = References and calls checked: { $checked }. Slices overridden: { $overridden }. Problems: { $problems }.
reference-broken = { $place } refers to [[{ $id }]], which does not exist.
override-unknown = { $file } matches no slice of the guide, so it is not used.
    .hint = Name it after a slice, such as prose.dialogue.md.
override-unreadable = { $file } is not used, since it cannot be read as text.
    .hint = Save it as a plain UTF-8 file of at most { $limit } characters.
mention-unknown = There is no tool { $tool }.
mention-broken = The arguments of { $tool } are not valid JSON.
prompt-not-found = There is no prompt { $name }, only { $names }.
prompt-request = The author says:
resource-not-found = There is no resource { $uri }.
    .hint = resources/templates/list shows the forms.
bad-cursor = This cursor did not come from this server.
    .hint = List again without one.

## Revising

impact = Impact on other chapters ({ $count }; it does not block the change):
impact-own = In this chapter itself:
impact-more = There is more in { $chapters }; webnovel_review shows each.
debt-reopened = “{ $name }” is open again, because its payoff or drop was removed.
    .hint = Pay it in another chapter or drop it. To leave it open, waive this in the chapter that planted it.
revise-previewed = Preview for { $book }; nothing has changed yet. To apply it, repeat the call with ticket={ $ticket }
revise-applied = Applied to { $book }.
revise-nothing = Nothing in { $book } needs to change.
ticket-stale = the ticket belongs to another call, or the book has changed since the preview.
    .hint = Call again without a ticket, and check the new preview.
chapters-locked = this would change or renumber chapters that are locked as published: { $chapters }.
    .hint = An owner can unlock them with webnovel_revise action=unlock and their range.
canon-is-fixed = chapter 0 cannot be deleted or moved.
    .hint = Commit it again to change its facts.
number-out-of-range = { $path } must be a chapter number from { $min } to { $max }.
    .hint = webnovel_status gives the next chapter. An unnumbered chapter is added by committing it.
nothing-called = nothing on file is called “{ $name }”.
    .hint = For other words, use action=replace_all.
name-taken = the name “{ $name }” already belongs to someone or something else.
    .hint = If they are the same, use action=merge.
merge-same = “{ $name }” and “{ $to }” are already the same.
    .hint = To change which name is the main one, use action=rename.
merge-unknown = “{ $name }” is not on file, or the two are different kinds of thing.
    .hint = webnovel_query kind=character lists the characters.
replacement-empties = the replacement would leave this text empty: { $document }.
    .hint = To remove a chapter, use action=delete.
revision-not-found = there is no revision { $revision }, only { $known }.
    .hint = To list them, ask the history for action=revisions without a revision.
record-not-found = the history has no change #{ $record }.
    .hint = webnovel_history lists the changes.
nothing-to-undo = there is nothing to undo.
    .hint = webnovel_history shows what was done. Book settings and locks cannot be undone.
undo-is-for-the-book = undo takes no chapter: it reverses the book's last change. For one chapter, use action=rollback.
undo-needs-owner = this would undo somebody else's work or an edit by hand: { $entry }.
    .hint = Ask the author, who has the owner token. For one chapter, use action=rollback.
renamed = { $old } → { $new }
effect-insert = An empty { $chapter } is added.
effect-delete = This deletes { $chapter }.
effect-remove = It also removes { $facts ->
        [one] 1 fact
       *[other] { $facts } facts
    } and these texts: { $documents }. The texts stay in webnovel_history action=revisions chapter={ $argument }
effect-secrets-kept = Its { $count ->
        [one] hidden secret moves to chapter 0 and stays
       *[other] { $count } hidden secrets move to chapter 0 and stay
    } hidden.
effect-move = What is now { $chapter } becomes chapter { $to }.
effect-move-extra = { $chapter } goes after chapter { $to }.
effect-shift = Chapters are renumbered, with their files and outlines: { $old } → { $new }.
effect-dates = The due chapter changes to match for { $count ->
        [one] 1 debt or secret
       *[other] { $count } debts or secrets
    }.
effect-outlines = The chapter numbers change to match in: { $documents }.
effect-orphaned-plans = Plans for the deleted chapter stay in the outlines, marked as deleted. Briefs leave them out.
effect-range = { $division } becomes chapters { $range }.
effect-no-range = { $division } is left with no chapters.
effect-rename = The name on file changes: { $names }.
effect-reworded = The name also changes in { $count ->
        [one] 1 debt or secret
       *[other] { $count } debts or secrets
    }.
effect-tells = The secret's tells (the words that give it away) stay as they are. If they no longer fit, record it again with new ones.
effect-namesake = “{ $name }” is also a short name of { $other }, so readers may confuse them.
effect-old-dates = A debt or secret comes back with the due chapter that it had before chapters were renumbered; check it.
effect-name-in-use = “{ $name }” already appears in the chapters, and will be read as this name there too.
replacement-too-large = the replacement would add more than the limit of { $limit } MiB to the book.
    .hint = Check replace, or work on one range of chapters at a time.
effect-old-names = That revision is from before a rename, and brings the old name back.
effect-part-left = “{ $part }” on its own is left as it is; action=replace_all can change it.
effect-forms-left = These forms of the old name stay in the chapters. Some may mean someone else; change the others with action=replace_all.
effect-form-left = Not changed: “{ $form }” ×{ $count }, in chapters { $chapters }.
effect-rare-forms-left = Also not changed: { $forms }.
effect-places = It is replaced in { $count ->
        [one] 1 place
       *[other] { $count } places
    }: { $documents }.
effect-no-places = There is nothing to replace in the texts.
effect-sample = { $document }: “{ $old }” → “{ $new }”
effect-merge = { $old } is merged into { $new }, along with { $facts ->
        [one] 1 fact
       *[other] { $facts } facts
    }. No chapter's text changes.
effect-rollback = The text, title, summary and facts of { $chapter } return to revision { $revision }.
effect-unrestored = { $count ->
        [one] 1 fact is not restored, because it names
       *[other] { $count } facts are not restored, because they name
    } someone or something that was merged since.
effect-undo = The book goes back to how it was after change #{ $record }. This undoes: { $entries }.
effect-lock = Locked: { $chapters }.
effect-unlock = Unlocked: { $chapters }.

## History

entry = #{ $record } { $operation } ({ $about })
entry-bare = #{ $record } { $operation }
back-to-record = back to #{ $record }
log-heading = These are the changes, latest first. Chapters are shown with their current numbers.
log-earlier = For earlier ones, pass record={ $record }.
revisions-heading = { $count ->
        [one] There is 1 revision
       *[other] There are { $count } revisions, latest first
    }. To read one, pass its # number as record.
diff-heading = { $document }, revision { $from } → { $to }. Sentences removed: { $removed }; added: { $added }.
calls-heading = These are the calls on this book, latest first.
file-digest = { $file } · revision { $revision } · { $length } · { $bytes } bytes · SHA-256 { $sha256 }

## Facts

fact-with-id = #{ $id } { $fact }
fact-appears = { $name } appears
fact-protagonist = { $name } is the protagonist
fact-status = { $name } is { $status }
fact-field = { $name }, { $field }: { $value }
fact-cleared = { $name }, { $field }: no longer any
fact-gains = { $name } gains { $entry }
fact-loses = { $name } loses { $entry }
fact-relationship = { $name } towards { $other }: { $value }
fact-power-system = power system: { $tiers }
fact-event = event: { $event }
fact-planted = “{ $name }” is planted
fact-hinted = “{ $name }” is hinted at
fact-paid = “{ $name }” is paid
fact-dropped = “{ $name }” is dropped
fact-term = term: { $name }
fact-secret = secret: “{ $fact }”
fact-knows = { $name } knows “{ $fact }”
fact-unaware = { $name } does not know “{ $fact }”
fact-learns = { $name } learns “{ $fact }”
fact-uses = { $name } acts on “{ $fact }”
fact-reveals = { $name } reveals “{ $fact }”
fact-quantity = quantity: { $quantity }

## Ledgers

name-not-found = no { $kind } is called “{ $name }”.
    .hint = webnovel_query with that kind and no name lists those on file, and kind=cast the people of the prose. With asOf, later ones are not known yet.
nothing-known-yet = nothing is on file about { $name } as of chapter { $number }.
    .hint = Ask as of a later chapter, or record them in deltas.characters.
status-since = { $status } in { $chapter }
debt-planted-in = planted in { $chapter }
debt-hinted-in = last hint in { $chapter }
debt-due-in = due in chapter { $due }
debt-overdue-since = { "*" }*overdue**, due in chapter { $due }
debt-unnoticed = not noticed by the reader
told-by = told by { $name }
reveal-at = to be revealed in chapter { $number }
story-day = day { $day }
label-absent = Dead or away
label-archived = archived
label-by-rule = By rule
label-chosen = chosen
label-ending = Ends at
label-extras = unnumbered
label-false-assumption = false assumption
label-flashback = flashback
label-forced = forced
label-hook = hook
label-importance = importance
label-known-by = known by
label-knows = knows
label-layer = layer
label-locked = locked
label-not-knows = does not know
label-pov = viewpoint
label-power-system = Power system
label-protagonist = protagonist
label-quantities = has
label-quote = Quote
label-real-explanation = real explanation
label-relationships = relationships
label-strands = strands
label-unknown-to = unknown to
label-waived = Waived

## The brief

brief-book = Book
brief-style = Style guide
brief-lessons = The author's lessons
brief-chapter = Writing { $chapter }
brief-task = Aim for about { $length }. Save it as a draft, and webnovel_next gives its second reading. To do without that, call webnovel_commit with the text, a summary, the deltas and receipt={ $receipt }.
brief-task-gated = Aim for about { $length }. Save it as a draft: it needs a verdict, and then a commit with receipt={ $receipt }.
brief-marks = { $mark } stands for something that the author is keeping from you for now. Do not copy it, or guess at it.
brief-locked = This chapter is locked as published. An owner must unlock it first: webnovel_revise action=unlock chapter={ $argument }
brief-gap = Only chapters up to { $last } are committed, so this brief does not cover the chapters in between.
brief-rewrite = This chapter is committed already (revision { $revision }); the brief shows the story before it.
brief-no-outline = This chapter has no outline: webnovel_outline action=write_chapter chapter={ $argument }
brief-cast-absent = { $name } ({ $since }) may be remembered or spoken of, but cannot act unless the deltas record a return with its reason.
brief-outline = Outline (follow it; it is a plan, and has not happened yet)
brief-reveals = What the reader may learn
brief-withheld = Not before chapter { $number }: “{ $fact }”
brief-to-reveal = Planned for this chapter: “{ $fact }”
brief-previous = Previous chapter
brief-no-summary = It has no summary; rely on its ending.
brief-ending = How the previous chapter ends (go on from here; do not retell it)
brief-cast = Cast
brief-viewpoint = What { $name } knows (the latest, and what matters to this chapter)
brief-known-to = { $fact } (known to { $names })
brief-debts = Debts to the reader
brief-other-debts = { $count } more open: { $call }
brief-plan = Place in the book
brief-place = { $division }: chapter { $place } of { $count }
brief-board = The volume's plan: { $line }
brief-closing-hook = The planned closing hook: { $hook }
brief-payoff-due = Nothing has been paid off for { $count } chapters: give the reader a small win or an answer.
brief-hooks-weak = The last { $count } chapters ended weakly: end this one on a strong hook.
brief-hooks-alike = The last { $count } chapters ended on the same kind of hook ({ $kind }): choose another.
phase-start = The volume is opening: set its scene and make its promise.
phase-build = The volume is building towards its midpoint: raise the obstacles.
phase-midpoint = This is the volume's midpoint: turn the situation around.
phase-tighten = The volume is past its midpoint: raise the cost, and open no long thread.
phase-climax = The volume is at its climax: pay what it promised.
phase-aftermath = The volume is past its climax: show what it cost, and what has changed.
brief-turn = Planned for this chapter ({ $kind }): { $event }
brief-rules = Rules for every chapter
brief-craft = Rules for this chapter
phase-close = This chapter closes the volume: resolve its plot, and leave one question open.
brief-settings = Settings that this chapter touches
brief-world = The laws of the world
brief-holder = { $item } is with { $name }, since { $chapter }
brief-cards = More on the cast
brief-summaries = The story so far, the latest first
brief-recalled = Earlier passages that share words with the outline (not all may matter; do not copy them)
brief-overused = Phrases used too often lately (avoid them)
brief-omitted = Left out, in whole or in part
label-not-yet-due = Open, and not yet due
label-also-due = Also due
label-also-on-stage = Also in the outline (cards not shown)
label-strangers = Not on file yet (record them in the deltas)
label-banned = Banned words
label-forbidden = Must not be revealed
label-must-not-know = does not know, and must not act on

## Search

source-summary = Summary of { $chapter }
source-record = Events and world facts of { $chapter }
source-card = Card of { $name }
source-debt = Debt
source-secret = Secret
source-memory = Lesson #{ $id }
best-hits = These are the best { $count }. For more, raise limit, or narrow the search with source, range or pov.
no-hits = Nothing was found. Try other words. To look for Chinese characters one by one, put spaces between them.
hits-limited = A search gives at most { $limit } hits. Use range to see the rest.
query-has-no-words = query has no letters or digits, and punctuation is not searched.
embedding-failed = Search by meaning is not working ({ $cause }), so results may only match your exact words.
    .hint = Check WEBNOVEL_EMBED_URL, _MODEL and _TOKEN.
embedding-behind = { $count ->
        [one] 1 text is
       *[other] { $count } texts are
    } not ready for search by meaning yet, and can be found only by exact words.

## Pacing and memory

pacing-heading = Pacing of the last { $count ->
        [one] 1 chapter
       *[other] { $count } chapters
    }:
strand-share = { $strand }: { $count ->
        [one] 1 chapter
       *[other] { $count } chapters
    }, { $share }% (target { $target }%)
strand-gap = last seen { $count ->
        [one] 1 chapter
       *[other] { $count } chapters
    } ago
strand-set = Saved in { $book }. Strands of { $chapter }: { $strands }.
quest-run = { $count } chapters in a row served only the main plot
strand-absent = The { $strand } strand has been absent for { $count } chapters
memory-learned = Lesson saved in { $book }: #{ $id } { $title }
memory-forgotten = Lesson removed from { $book }: #{ $id } { $title }
memory-replaced = It replaces the earlier lesson “{ $title }”: { $content }
memory-not-found = there is no such lesson.
    .hint = webnovel_memory action=recall lists them.
memory-count = { $count ->
        [one] 1 lesson
       *[other] { $count } lessons
    }
too-many-words = { $path } has more than { $limit } words.
too-many-samples = a style baseline can use at most { $limit } chapters.
    .hint = Choose fewer chapters.
baseline-set = Set the style baseline of { $book }.
baseline-none = No style baseline is set.
baseline-figures = Style baseline: sentences { $sentence } ± { $spread }, paragraphs { $paragraph }, punctuation { $punctuation }%, dialogue { $dialogue }%

## The interface's own words

word-error = error
word-warning = warning
word-info = note
word-active = active
word-departed = departed
word-missing = missing
word-dead = dead
word-male = male
word-female = female
word-other = other
word-gender = gender
word-role = role
word-realm = rank
word-location = location
word-condition = condition
word-return_condition = returns if
word-aliases = also called
word-excludes = not meant by
word-items = holds
word-abilities = abilities
word-mistaken = wrongly believes
word-factions = Factions
word-locations = Places
word-rules = Rule
word-traits = looks
word-eyes = eyes
word-hair = hair
word-age = age
word-goal = goal
word-belief = belief
word-desire = desire
word-fear = fear
word-secret = secret
word-contradiction = contradiction
word-catchphrase = catchphrase
word-style = style
word-habit = habit
word-name = name
word-limit = limit
word-flaw = flaw
word-voice = voice
word-power = power
word-bottleneck = bottleneck
word-goldenFinger = special advantage
word-humanFlaws = flaws
word-foreshadow = foreshadowing
word-suspense = suspense
word-cheque = promise
word-red_herring = red herring
word-short = short
word-volume = volume
word-part = part
word-cross_part = cross-part
word-book = book
word-low = low
word-normal = normal
word-high = high
word-paid = paid
word-dropped = dropped
word-person = person
word-place = place
word-org = organisation
word-item = item
word-skill = skill
word-term = term
word-character = character
word-debt = debt
word-quest = main plot
word-fire = relationships
word-constellation = world
word-question = question
word-conflict = conflict
word-emotion = emotion
word-information = information
word-anticipation = anticipation
word-weak = weak
word-medium = medium
word-strong = strong
word-init = book settings
word-fork = fork
word-write = write
word-draft = draft
word-refused_commit = refused commit
word-commit = commit
word-forced_commit = forced commit
word-pacing = strands
word-memory = lesson
word-insert = insert
word-delete = delete
word-move = move
word-rename = rename
word-merge = merge
word-replace_all = replace
word-rollback = roll back
word-undo = undo
word-lock = lock
word-unlock = unlock
word-template = unfilled template
word-refused = refused
word-hand_edit = edited by hand
word-turn = turn
word-midpoint = midpoint
word-climax = climax
word-design = card design
word-verdict = verdict
word-approve = approval
word-advance = advance
word-redo = side trip
word-beats = beats
word-plot = plot
word-foreshadowing = foreshadowing
word-settings = settings
word-continuity = continuity
word-rhythm = rhythm
word-high_points = high points
word-hook = hook
word-repetition = repetition
