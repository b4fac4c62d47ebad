### How the dashboard words the messages that tell a model which tool to call.
### An entry replaces the message, its hint, or both.

## Forms

bad-arguments = what you entered cannot be used.
    .hint = Nothing was changed. Correct it, and try again.
arg-missing = { $path ->
        [file] Choose a file first.
        [name] Enter a name.
        [to] Enter a name.
        [title] Enter a title.
        [chapter] Enter a chapter.
        [range] Enter the chapters, such as 1-14.
       *[other] Something is missing. Open the page again, and fill it in.
    }
arg-too-long = { $path ->
        [headings] The heading pattern
       *[other] The name
    } has more than { $limit } characters.
arg-not-a-choice = “{ $given }” is not one of { $choices }.
arg-read-as = “{ $given }” was read as { $value }.
arg-ignored = { $path ->
        [title] The book keeps its title. The one that you entered was not used.
        [first] This manuscript keeps its own chapter numbers. The one that you entered was not used.
       *[other] One entry has no use here, and was ignored.
    }
bad-ranges = “{ $given }” is not a range of chapters. Enter one such as 7, 1-14 or 1-14,247.
query-has-no-words = Enter a word or a number. Punctuation is not searched.

## Books, access and limits

bad-book-id = “{ $book }” cannot be a book's short name.
book-not-found =
    .hint = Your books are in the library.
role-too-low =
    .hint = Sign in with a token that has that role, or ask the book's owner.
token-ended = your token has expired or was revoked.
    .hint = Sign in with a new one.
too-many-books = your library has reached its limit of { $limit } books.
    .hint = Ask whoever runs the server to remove one, or to raise the limit.
too-many-calls = your account may make { $limit } requests a minute.
    .hint = Nothing was done. Wait { $seconds } s, and try again.
disk-limit = this would take your library past its limit of { $limit } KiB; it uses { $used } KiB now.
    .hint = Nothing was saved. Ask whoever runs the server to remove a book, or to raise the limit.
internal-error =
    .hint = It is safe to try again. If it fails again, tell whoever runs the server.
storage-failed =
    .hint = Ask whoever runs the server to check its free space and permissions.
embedding-failed =
    .hint = Tell whoever runs the server.
embedding-refused = Search by meaning misses { $count ->
        [one] one passage
       *[other] { $count } passages
    } ({ $cause }). Exact words still find that text.
    .hint = If there are many, tell whoever runs the server.

## What is not there

document-not-found =
    .hint = You can start it under Chapters, or under “Plans and settings”.
chapter-after =
    .hint = Tap “Back to latest” to read it.
canon-has-no-text = chapter 0 holds only facts, and has no text or outline.
name-not-found =
    .hint = Check the spelling. If “As of chapter” is set, move it later.
nothing-known-yet =
    .hint = Move “As of chapter” later.
nothing-stated =
    .hint = Try looking for the words under Search.
reading-not-found = that passage or name is no longer in the prose.
    .hint = Open the page again.
revision-not-found =
    .hint = Choose one under Revisions.
record-not-found =
    .hint = Open History again.

## The editor and commits

text-needed =
    .hint = Write something first.
text-covered = Sentences that give away a hidden secret are blacked out. To read them, tap “Show hidden secrets”.
text-is-veiled = { $mark } stands for a hidden secret, and saving it would erase that.
    .hint = Tap “Show hidden secrets”, and edit it again.
stale-revision = the text was changed elsewhere.
    .hint = Open it again, and check it before you commit.
edited-by-hand = this text's file was edited by hand.
    .hint = Open it again, and check it before you commit.
gate-refused =
    .hint = Your text is kept. Fix each error or tap “It is deliberate”, then commit again.
chapter-gap =
    .hint = It is kept as a draft. Commit the chapters before it first.
chapters-locked = this would change chapters that are marked as published: { $chapters }.
    .hint = The owner can tap “Remove the mark” under Publish.
no-facts = No facts are recorded for this chapter. Tell your model to record them, so that later checks know what changed.
later-unchecked = Chapters { $first } to { $last } were not checked against this change. Open Contradictions to check them.
fact-with-id = { $fact }
facts-retracted = These facts were removed, because their passages are no longer in the text: { $facts }
facts-replaced = These facts were removed or replaced: { $facts }
facts-without-evidence = These facts were kept. If one no longer holds, tap “Remove” beside it on the chapter's page: { $facts }
evidence-reworded = The passages behind these facts were reworded; check that they still hold: { $facts }
facts-lost-evidence = These facts were kept, though their passages are no longer in the text: { $facts }
facts-outlast-evidence = These facts about a character or the world were kept, though their passages are gone. If one no longer holds, tap “Remove” beside it on the chapter's page: { $facts }
secret-unhidden = A hidden secret was removed, so your model can now see what outlines and settings say about it.
    .hint = If that was a mistake, undo it under History.
text-shrank =
    .hint = If that is a mistake, restore the longer text under Revisions.

## Reviews and approvals

verdict-needed = this book needs a review before a commit, and this text of { $chapter } has had none.
    .hint = Tell your model to review and commit the draft. The owner can also commit without a review.
verdict-lapsed = the outline, a setting or an earlier chapter changed after this text was reviewed.
    .hint = Tell your model to review it again.
verdict-against = this text failed its review on { $dimensions }.
    .hint = Revise it, then tell your model to review it again.
rounds-used-up = { $chapter } has failed { $rounds } rounds of review.
    .hint = Under Decisions, the owner can let it through or have it revised again.
receipt-needed = in a strict book, your model commits the chapters.
    .hint = Tell it to review and commit the draft. The owner can also commit without a review.
workflow-forced = It was committed without a review, and History shows that.
approval-needed = the current version of { $stage } is not approved yet.
    .hint = The owner can approve it under Decisions.
approval-stale =
    .hint = Open Decisions again, and read the new version.
template-unfilled =
    .hint = Fill it in under “Plans and settings”, or with your model.
spec-unfinished =
    .hint = Settle these in “{ $name }”, under “Plans and settings”.
outline-needed = in a strict book, { $chapter } needs an approved outline.
    .hint = Tap “Outline” in the editor to write it, then approve it under Decisions.
step-needed = a strict book needs this first: { $step }.
    .hint = Tell your model to go on with the book.
outline-contradicts =
    .hint = Edit the outline, or enter your reason under Decisions and approve it again.
outline-reveals =
    .hint = Move it under “must not reveal”, or set an earlier chapter for it under Secrets.
outline-omits-debt =
    .hint = Plan its payoff, or set a later due chapter under Foreshadowing.
outline-lacks =
    .hint = Add them, or tell your model to complete the outline.

## The next step

step-setting = Work out “{ $name }” with your model
step-approve = Approve { $stage }, under Decisions
step-review = Have your model review { $chapter }
step-decide = Decide on { $chapter }, under Decisions
step-commit = Have your model record and commit { $chapter }
step-report = Have your model report on chapters { $range }
step-close = Have your model sum up { $division }
step-audit = Have your model check chapters { $range } for contradictions
step-audit-one = Have your model check { $chapter } for contradictions
step-final = Have your model give chapters { $range } a final check
step-align = Have your model bring the plans and cards into line with the story
step-confirm-cast = Confirm the cast with your model (1 of 3)
step-present = Have your model settle how each person stands after chapter { $last } (2 of 3)
step-threads = Have your model list the open threads (3 of 3)
step-catch-up = Have your model catch up on the imported { $chapters }
todo-outdated = Sentences in outlines, summaries, settings or cards that may disagree with the story: { $count }. Tell your model to bring them into line.

## Names, renaming and undoing

name-is-pronoun = “{ $name }” is a pronoun. Enter the character's name.
name-is-shared = “{ $name }” could be { $names }. Enter the full name.
name-has-no-letters = “{ $name }” cannot be a name: it needs a letter or a digit.
name-read-in-full = “{ $given }” was read as { $name }. If this is somebody else, undo it under History, and enter a fuller name.
new-person = “{ $name }” was not on file, and is now a new character.
new-person-near = “{ $name }” was not on file, and is now a new character. Did you mean { $near }?
new-name-near = “{ $name }” is new, but looks much like { $near }. If they are the same, undo this under History.
nothing-called =
    .hint = To change other words, use Find in the editor, or tell your model to replace them throughout.
name-taken =
    .hint = If they are the same, use “Merge into” instead.
merge-same =
    .hint = To change the main name, use “Rename throughout the book”.
merge-unknown =
    .hint = Enter the name as it is under Characters or Foreshadowing.
replacement-too-large =
    .hint = Choose a shorter name.
effect-reworded = The name also changes in { $count ->
        [one] 1 piece of foreshadowing or secret
       *[other] { $count } pieces of foreshadowing or secrets
    }.
effect-tells = The words that give the secret away stay as they are. If they no longer fit, edit them under Secrets.
effect-part-left = “{ $part }” on its own is left as it is. Your model can replace it throughout.
effect-forms-left = These forms of the old name stay in the chapters. Some may mean someone else; tell your model which to replace.
effect-old-dates = Some foreshadowing or a secret comes back with its due chapter from before the renumbering; check it.
nothing-to-undo =
    .hint = A book's own options and its published marks cannot be undone.
undo-needs-owner =
    .hint = Sign in with the owner token. For one chapter, restore an earlier text under Revisions.

## Importing and exporting

too-many-chapters =
    .hint = Under “If the preview is wrong”, set the chapter heading or the number of the first chapter.
piece-too-long =
    .hint = Add headings to the text, or describe them under “If the preview is wrong”.
no-headings =
    .hint = Under “If the preview is wrong”, describe your headings, or enter none to import it as one chapter.
file-binary =
    .hint = Save it as TXT, Markdown, DOCX or EPUB. If it is text already, try the encoding UTF-16LE under “If the preview is wrong”.
file-garbled =
    .hint = Choose its encoding under “If the preview is wrong”, or save the file again as UTF-8.
encoding-wrong =
    .hint = Choose the right one under “If the preview is wrong”, or import its parts one by one.
too-many-facts = a chapter has more than the limit of { $limit } facts.
    .hint = Import the prose alone, then tell your model to catch up.
lines-joined = { $count ->
        [one] 1 wrapped line was
       *[other] { $count } wrapped lines were
    } joined up. To prevent that, tick “Keep wrapped lines and indents” under “If the preview is wrong”.
aozora-stripped = Aozora Bunko's readings and notes were left out. To keep them, tick “Keep wrapped lines and indents” under “If the preview is wrong”.
import-renumbered = { $count ->
        [one] 1 chapter was
       *[other] { $count } chapters were
    } renumbered to count through the whole book, and the printed labels are kept. The first is { $printed }, now { $chapter }. For other numbers, set the first one under “If the preview is wrong”, after undoing any import.
import-held = This book reviews every new chapter, so these come in as drafts ({ $count }): { $chapters }. Tell your model to review and commit them. If a chapter already has a draft, the imported text is in the journal. To import without review, sign in with the owner token.
import-held-facts = The summaries and facts that came with those drafts are in the journal. Tell your model to use them when it commits each chapter.
import-language = The text does not seem to be in the book's language, so its counts and checks may be wrong. Your model can change the book's language.
import-differs = The book already has a different text for these chapters, and keeps it: { $chapters }. The imported text becomes each chapter's draft, which you can commit in the editor, or goes to the journal if there is a draft already.
project-commits-unknown = { $count ->
        [one] 1 file of facts is
       *[other] { $count } files of facts are
    } in an unknown format ({ $files }), and went to the journal. Tell your model to catch up on those chapters.
export-title-withheld = The title of { $division } gives away a hidden secret, so the export has only its number. To keep it, tap “Show hidden secrets” and export again.

## Files and damage

chain-missing = The book's history is missing or empty.
    .hint = Tell your model to repair the book, or ask whoever runs the server to restore a backup. Your chapter files are untouched.
chain-damaged = The book is read-only, because its history is damaged (line { $line } of { $segment }).
    .hint = Tell your model to repair the book, which deletes nothing, or ask whoever runs the server to restore a backup. Your chapter files are untouched.
cache-and-chain-damaged =
    .hint = Ask whoever runs the server to restore a backup, or tell your model to repair the book.
cache-differs = The cache does not match the book's history, so pages may be wrong.
    .hint = Tell your model to rebuild the book's cache.
cache-not-written =
    .hint = You can still read the book, more slowly. Ask whoever runs the server to check its free space and permissions.
newer-format =
    .hint = The book was not touched. Ask whoever runs the server to upgrade webnoveld.
other-copy-drafts =
    .hint = Open each and tap “Compare the two”. Then commit or discard the draft in the editor.
renumbering-stuck =
    .hint = Nothing is lost. Close the file or fix its permissions, then open this page again.
file-renamed-back =
    .hint = Renaming a file can change only a chapter's title. To change its number, tell your model to move it.
file-displaced =
    .hint = To renumber chapters, undo this under History, and tell your model to insert or move them.
file-not-written =
    .hint = Fix the cause, then tap “Take in my edits and restore missing files” under Doctor.
file-behind =
    .hint = Tap “Take in my edits and restore missing files” under Doctor.
file-edited =
    .hint = The book takes in the edit when the text is next used, or when you tap “Take in my edits and restore missing files”.
file-stray =
    .hint = To include it, name it like the files beside it, then tap “Take in my edits and restore missing files”.

## Findings on people

absent-speaks =
    .hint = Give the line to someone else, or make plain that it is a memory, a dream or a letter. For a ghost or a return, tap “It is deliberate”. After a return, also change the status on the card.
absent-acts =
    .hint = Give the action to someone else, or make plain that it is a memory or a dream. For a ghost or a return, tap “It is deliberate”. After a return, also change the status on the card.
injury-ignored =
    .hint = Rewrite the action to fit the injury, or tap “It is deliberate”. If it has healed, clear the condition on the card.
item-elsewhere =
    .hint = Show the hand-over and edit both cards, give { $name } something else, or tap “It is deliberate”.
rank-misstated =
    .hint = Correct the rank here or on the card. If they are only pretending, tap “It is deliberate”.
trait-differs =
    .hint = Correct it here or on the card. If it is a disguise or a trick of the light, tap “It is deliberate”.
rank-fell =
    .hint = Correct the rank on the card. If the fall is meant, tap “It is deliberate”.
rank-unchecked =
    .hint = Tell your model all the ranks, lowest first.
return-unexplained = { $name } was { $status } and is now on file as { $now }, but no reason is given.
    .hint = Correct the status on the card. If the change is meant, tap “It is deliberate”.
card-incomplete =
    .hint = Tell your model to fill them in.
long-unseen =
    .hint = Mention them, bring them back, or set their card's status to departed.
cast-missing =
    .hint = Bring them in, or change the outline. If the prose calls them something else, add that name to their card.
name-misspelt =
    .hint = Correct it. If it is another name of theirs, add it to their card. Otherwise tap “It is deliberate”.
death-undeclared =
    .hint = Set the card's status to dead, or later chapters will treat them as alive. If { $name } survives, tap “It is deliberate”.
advance-undeclared = { $name } seems to reach { $rank } here, and the card does not say so.
    .hint = Change the rank on the card, or tap “It is deliberate”.
gift-undeclared = { $item } seems to pass to { $name } here, and the card does not say so.
    .hint = Add it to the card. If it is only lent for the scene, tap “It is deliberate”.
person-unknown =
    .hint = Make a card under Characters, or add the name to the card of whoever it means.
place-unknown =
    .hint = Tell your model to record it, so that later chapters spell it the same way.

## Findings on secrets and foreshadowing

secret-unlearned =
    .hint = Take it out, or show how { $name } finds out and add them under Secrets. If the text is right as it is, tap “It is deliberate”.
secret-overheard = { $name } repeats “{ $fact }” after { $teller } said it, but is not on file as knowing it.
    .hint = Add them under Secrets, so that later chapters are checked correctly.
knowledge-used =
    .hint = Under Secrets, add them from the chapter where they find out. If they already know it in other words, tap “It is deliberate”.
knowledge-told =
    .hint = Under Secrets, add { $name } from the chapter where they find out.
knowledge-unsourced =
    .hint = Tell your model who told them, or how they found out.
reveal-forbidden =
    .hint = Hold it back, or change the outline. If the words mean something else here, tap “It is deliberate”.
debt-unplanted =
    .hint = Under Foreshadowing, add it or correct the chapter where it is planted.
debt-misnamed =
    .hint = If they are the same, merge them under Foreshadowing.
debt-overdue =
    .hint = Pay it off, or edit it under Foreshadowing: mark it paid or dropped, or set a later due chapter.
cheque-breached =
    .hint = Readers were given a date: pay it now, or explain the delay in the story and set a later one under Foreshadowing.
more-debts-due = { $count } more pieces of foreshadowing are due or overdue.
    .hint = They are listed under Foreshadowing.
debt-reopened =
    .hint = Pay it in another chapter, or mark it dropped under Foreshadowing. It may also stay open.
suspense-idle =
    .hint = Mention it and tell your model to record the hint, or else answer it or drop it.
herring-incomplete =
    .hint = Edit it under Foreshadowing, and fill in the false assumption and the real explanation.

## Findings on facts and figures

evidence-absent = A fact rests on this passage, which is not in the chapter.
    .hint = If the fact no longer holds, tap “Remove” beside it on the chapter's page. Otherwise tap “It is deliberate”.
evidence-gone = A fact rests on this passage, which is no longer in the chapter.
    .hint = If the fact no longer holds, tap “Remove” beside it on the chapter's page. Otherwise tap “It is deliberate”.
evidence-misquoted = A fact rests on this passage, which is not in the chapter.
    .hint = The closest is “{ $closest }”. If that says the same, tap “It is deliberate”.
day-backwards =
    .hint = Tell your model the right day, or that the event is a flashback.
sum-wrong =
    .hint = Correct the number, or tell your model which gain or loss is missing.
balance-jumps = { $name }: the running total was { $before } and no change is recorded, but the balance is given as { $balance }. The total is now { $balance }.
    .hint = If the story changes it by { $change }, tell your model to record that. Otherwise correct the number.
overspent =
    .hint = Correct the number, or tell your model where the rest came from. If it is owed, tap “It is deliberate”.
contradiction-reported =
    .hint = Change either passage, or tap “It is deliberate” if both are meant.

## Findings on the text

stops-mid-sentence =
    .hint = Finish the sentence. A chapter that breaks off on purpose ends in a dash or an ellipsis.
omits-passage =
    .hint = Put the passage back. Earlier texts are under Revisions.
ending-missing =
    .hint = Copy the ending back from Revisions. If you mean to cut it, tap “It is deliberate”.
reasoning-left =
    .hint = Delete the reasoning.
outline-missing =
    .hint = Tap “Outline” in the editor to write one, or tell your model to turn this check off for the book.
passage-reused =
    .hint = Write it afresh. If it is a refrain or a quotation, tap “It is deliberate”.
habits-found =
    .hint = Reword the passages listed, and others like them. The Style tab shows the whole book.
phrase-overused =
    .hint = Find another way to say it here. If it is a name, tell your model to record it as one.
style-drifted =
    .hint = Reread the opening chapters. If the change is wanted, tell your model to set a new style baseline.

## Single words

source-debt = Foreshadowing
stated-declared = recorded
word-debt = foreshadowing
word-verdict = review
word-waive = marked as deliberate
word-unwaive = no longer marked as deliberate
word-lock = mark as published
word-unlock = unmark as published
