## Contradictions

contradictions-refused = some contradictions could not be verified, so none was recorded.
    .hint = Copy both quotes from the text, or leave those contradictions out, and send the call again.
quote-invented = { $path } is “{ $quote }”, which is not in { $place }.
quote-differs = { $path } is “{ $quote }”, which is not in { $place }. The nearest passage is “{ $near }”.
quote-ambiguous = { $path } is “{ $quote }”, which occurs more than once. Quote the whole sentence.
contradiction-elsewhere = { $path } is about a chapter that this call did not give to read.
contradiction-not-earlier = { $path }.because.chapter is { $chapter }, which comes later. Report it on that chapter, with the quotes the other way round.
contradiction-no-text = { $path }.because.chapter is { $chapter }, which has no committed text.
contradiction-one-passage = { $path } quotes the same words twice. If the slip is within one sentence, quote its two parts.
contradiction-repeated = { $path } repeats another one, and was left out.
contradiction-fixed = The edits changed a passage of { $path }, so it was not recorded.
contradictions-not-stored = The contradictions were checked but not recorded, because this token may only read.
contradictions-open = Open contradictions in { $book }: { $count }
    .hint = Change either passage with edits and useDraft: false in webnovel_commit, or waive the id on the later chapter if both are meant.
contradictions-none = { $book } has no open contradiction here.
    .hint = Only those that a second reading reported are listed. To read finished chapters for them: webnovel_next action=redo step=audit
review-contradicted = Contradictions to fix or waive: { $count }.
todo-contradictions = Open contradictions: { $count }, the latest in { $chapter }. List them: webnovel_query kind=contradiction
passage-of = { $chapter }: “{ $quote }”
change-later = Cheaper to change: the later passage, in { $chapter }. { $why }
change-earlier = Cheaper to change: the earlier passage, in { $chapter }. { $why }
cheaper-other-locked = The other chapter is locked.
cheaper-fewer-chapters = Chapters that seem to agree with it: { $these }, against { $those } for the other.
cheaper-same-chapter = Both are in that chapter, so the other costs about the same.
cheaper-less-follows = Less of the book was written after it.
word-sure = Sure
word-likely = Likely
word-possible = Possible
word-second_reading = second reading

## Edits

edits-refused = some edits do not fit the text, so none was made.
    .hint = Each find must occur exactly once, character for character. Correct those, and send all the edits again.
edit-not-found = { $path } is “{ $quote }”, which is not in the text.
edit-differs = { $path } is “{ $quote }”, but the text has “{ $near }”.
edits-made-already = An earlier call made these edits, so they were not made again.
edits-took-draft = The edits were made to the chapter's draft, which takes the place of the committed text. To edit that text instead, pass useDraft: false.
edit-ambiguous = { $path } is “{ $quote }”, which occurs more than once. Add the words around it.
edits-overlap = edits[{ $one }] and edits[{ $other }] overlap. Join them into one.
edits-leave-nothing = The edits would leave no text.
text-or-edits = Give text or edits, not both.
edits-not-saved = The edits were not saved. Send them again with the next commit, or save them with webnovel_outline action=write_text.
edits-need-choice = This chapter has both a committed text and a draft that is not meant to replace it. Pass useDraft: true to edit the draft, or useDraft: false to edit the committed text.

## Evidence

reading-heading = Second reading
evidence-heading = Earlier passages, by [chapter], under the sentence that they bear on (¦ marks a gap)
evidence-others = Other sentences of the chapter
evidence-ending = The end of the previous chapter
evidence-deeper = Here is more on the sentences that you doubted. Report a contradiction only if these passages bear it out.
evidence-unmentioned = No earlier chapter has exactly these words, though it may word them otherwise: { $words }
evidence-cut = The least likely passages were left out, to fit what this client shows. Ask about any sentence with doubts.

## Audits

contradictions-need-audit = contradictions goes with the step of an audit. For one chapter, pass it to webnovel_review.
audit-batch-done = Read chapters { $range }. Contradictions recorded: { $count }. Chapters left: { $left }.
audit-given-up = The audit was given up, because the call had neither contradictions nor text. To go on with it: webnovel_next action=redo step=audit chapters={ $range }
audit-read-first = The chapters did not fit in this reply. Read each with the calls at its end, before you complete the step.
step-audit-one = Audit { $chapter }
audit-clean = The audit of chapters { $range } is finished, and no contradiction is on file. Tell the author, and of any remarks that were sent as text, which are in the journal.
audit-finished = The audit of chapters { $range } is finished. Open contradictions: { $count }. The report is in { $file }.
    .hint = Show it to the author before anything else, and change nothing until they decide: webnovel_query kind=contradiction range={ $range }
audit-title = Audit of chapters { $range }, { $date }
audit-lead = Contradictions: { $count }. The surest come first, and then the latest. A model found them, so read both passages before you change one.
